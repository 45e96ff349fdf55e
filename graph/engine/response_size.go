package engine

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/fairshare"
)

// A response key or a string counts as one more value for each bytesPerValue of its length.
const bytesPerValue = 32

var (
	errTooManyValues = apperror.New(apperror.BadUserInput,
		"The answer would hold more than %d values. Ask for fewer fields, or for smaller pages with `first`.", MaxValues)
	errTooManyLargeResponses = apperror.New(apperror.Unavailable, "The server is building too many large answers. Try again shortly, with the same input.")
)

// sizeClass limits the concurrent executions whose responses exceed their cost by up to maxExcess values.
type sizeClass struct {
	maxExcess int64
	slots     *fairshare.Semaphore[shareKey]
}

// executionLimiter bounds the memory of concurrent executions. Cost only estimates a list that has no
// `first`, so an execution that outgrows its cost also takes a slot of each sizeClass that it reaches. All
// executions acquire in the same order, which prevents deadlocks.
type executionLimiter struct {
	costSemaphore *fairshare.Semaphore[shareKey]
	sizeClasses   []sizeClass
}

// newExecutionLimiter allows one caller half of each capacity.
func newExecutionLimiter() *executionLimiter {
	return &executionLimiter{
		costSemaphore: fairshare.NewSemaphore[shareKey](2*MaxCost, MaxCost),
		sizeClasses: []sizeClass{
			{10 * highCostThreshold, fairshare.NewSemaphore[shareKey](8, 4)},
			{MaxValues, fairshare.NewSemaphore[shareKey](2, 1)},
		},
	}
}

// responseMeter counts the values of one response while it is built, and holds its part of an
// executionLimiter. Fields outside any list are not counted, because their cost is exact.
type responseMeter struct {
	limiter *executionLimiter
	owner   shareKey
	cost    int64
	// isAdmin exempts all strings. For other callers only the content of the first export is exempt.
	isAdmin           bool
	hasAdmittedExport atomic.Bool

	valueCount, admittedCount atomic.Int64
	// abortErr is set once the response is abandoned.
	abortErr atomic.Pointer[apperror.Error]

	mu             sync.Mutex
	heldClassCount int
}

// startResponse resets m, and waits for the cost semaphore if o.cost exceeds highCostThreshold. On success
// the caller must call finishResponse.
func (m *responseMeter) startResponse(ctx context.Context, o *Operation, limiter *executionLimiter) error {
	*m = responseMeter{limiter: limiter, owner: o.owner, cost: int64(o.cost), isAdmin: o.caller.HasAnyRole(auth.RoleAdmin)}
	m.admittedCount.Store(m.cost + highCostThreshold)
	if m.cost > highCostThreshold && !m.acquireWithTimeout(ctx, limiter.costSemaphore, m.cost) {
		return ErrOverloaded
	}
	return nil
}

func (m *responseMeter) finishResponse() {
	for _, class := range m.limiter.sizeClasses[:m.heldClassCount] {
		class.slots.Release(m.owner, 1)
	}
	if m.cost > highCostThreshold {
		m.limiter.costSemaphore.Release(m.owner, m.cost)
	}
}

func (m *responseMeter) acquireWithTimeout(ctx context.Context, semaphore *fairshare.Semaphore[shareKey], weight int64) bool {
	ctx, cancel := context.WithTimeout(ctx, semaphoreTimeout)
	defer cancel()
	return semaphore.Acquire(ctx, m.owner, weight) == nil
}

// isAborted reports whether the response will be discarded.
func (m *responseMeter) isAborted() bool { return m.abortErr.Load() != nil }

// admitValue counts the resolved value of field, and returns false if the response is aborted.
func (m *responseMeter) admitValue(ctx context.Context, field graphql.CollectedField, value any) bool {
	if text, isText := value.(string); isText {
		isExport := field.Name == exportContentField && field.ObjectDefinition.Name == exportType
		return isExport && !m.hasAdmittedExport.Swap(true) || m.AdmitText(ctx, text)
	}
	if text, _ := value.(*string); text != nil {
		return m.AdmitText(ctx, *text)
	}
	if list := reflect.ValueOf(value); field.Definition.Type.Elem != nil && list.Kind() == reflect.Slice {
		return m.AdmitList(ctx, field.Selections, list.Len())
	}
	return !m.isAborted()
}

// AdmitList counts all that a list's items select before any item is resolved, so that an oversized response
// is rejected without being built. It returns false if the response is aborted.
func (m *responseMeter) AdmitList(ctx context.Context, selections ast.SelectionSet, length int) bool {
	return length == 0 || m.admitCount(ctx, length*(1+countSelectedValues(selections)))
}

// AdmitText counts a long string, and returns false if the response is aborted.
func (m *responseMeter) AdmitText(ctx context.Context, text string) bool {
	return len(text) < bytesPerValue || m.isAdmin || m.admitCount(ctx, len(text)/bytesPerValue)
}

// admitCount waits until count more values are admitted, and aborts the response if they are not.
func (m *responseMeter) admitCount(ctx context.Context, count int) bool {
	total := m.valueCount.Add(int64(count))
	if total > MaxValues {
		m.abortErr.Store(errTooManyValues)
	}
	if total > m.admittedCount.Load() {
		m.acquireSizeClasses(ctx, total)
	}
	return !m.isAborted()
}

func (m *responseMeter) acquireSizeClasses(ctx context.Context, valueCount int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for valueCount > m.admittedCount.Load() && !m.isAborted() {
		class := m.limiter.sizeClasses[m.heldClassCount]
		if !m.acquireWithTimeout(ctx, class.slots, 1) {
			m.abortErr.CompareAndSwap(nil, errTooManyLargeResponses)
			return
		}
		m.heldClassCount++
		m.admittedCount.Store(m.cost + class.maxExcess)
	}
}

// countSelectedValues returns the most values that selections yield for one object, without the items of
// its lists.
func countSelectedValues(selections ast.SelectionSet) (count int) {
	for _, selection := range selections {
		switch selection := selection.(type) {
		case *ast.Field:
			if count += countKeyValues(selection); selection.Definition.Type.Elem == nil {
				count += countSelectedValues(selection.SelectionSet)
			}
		case *ast.InlineFragment:
			count += countSelectedValues(selection.SelectionSet)
		case *ast.FragmentSpread:
			count += countSelectedValues(selection.Definition.SelectionSet)
		}
	}
	return count
}

func countKeyValues(field *ast.Field) int { return 1 + len(field.Alias)/bytesPerValue }
