package engine

import (
	"io"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/fairshare"
)

const (
	// Bodies of up to smallRequestBytes are not counted against a budget; the number of requests bounds
	// them.
	smallRequestBytes = 16 << 10
	// Larger bodies count against these budgets until the response is sent, because decoding multiplies
	// their size.
	adminBodyBudgetBytes  = 2 * MaxAdminRequestBytes
	callerBodyBudgetBytes = 32 * MaxRequestBytes
	classBodyBudgetBytes  = 4 * callerBodyBudgetBytes
)

// bodyBudgets has a budget for each class of caller, so that stalled bodies block no other class. All
// anonymous callers have one share.
type bodyBudgets struct {
	admin, staff, public *fairshare.Semaphore[auth.Caller]
}

func newBodyBudgets() bodyBudgets {
	return bodyBudgets{
		admin:  fairshare.NewSemaphore[auth.Caller](adminBodyBudgetBytes, adminBodyBudgetBytes),
		staff:  fairshare.NewSemaphore[auth.Caller](classBodyBudgetBytes, callerBodyBudgetBytes),
		public: fairshare.NewSemaphore[auth.Caller](classBodyBudgetBytes, callerBodyBudgetBytes),
	}
}

func (b bodyBudgets) selectBudget(caller auth.Caller) *fairshare.Semaphore[auth.Caller] {
	switch {
	case caller.HasAnyRole(auth.RoleAdmin):
		return b.admin
	case caller.IsStaff():
		return b.staff
	}
	return b.public
}

// ErrTooLarge rejects a body or message that exceeds GetMaxRequestBytes.
var ErrTooLarge = apperror.New(apperror.BadUserInput, "The request is too large: the limit is %d MiB for an admin and %d KiB for others.",
	MaxAdminRequestBytes>>20, MaxRequestBytes>>10)

// Body is a request body that counts against the server's memory budget until Release is called.
type Body struct {
	Bytes []byte

	budget        *fairshare.Semaphore[auth.Caller]
	caller        auth.Caller
	reservedBytes int64
}

// ReadBody reads a body or message from source. declaredSize is -1 if the size is unknown. The budget is
// reserved as bytes arrive, so a large declaredSize alone reserves nothing.
func (e *Engine) ReadBody(caller auth.Caller, source io.Reader, declaredSize int64) (*Body, error) {
	maxBytes, body := GetMaxRequestBytes(caller), &Body{budget: e.bodyBudgets.selectBudget(caller), caller: caller}
	if declaredSize > maxBytes {
		return nil, ErrTooLarge
	}
	// One extra byte of capacity avoids growing the buffer for the read that returns io.EOF.
	body.Bytes = make([]byte, 0, min(max(declaredSize, 511)+1, smallRequestBytes))
	for {
		if len(body.Bytes) == cap(body.Bytes) {
			capacity := 2 * int64(len(body.Bytes))
			if declaredSize >= int64(len(body.Bytes)) {
				capacity = min(capacity, declaredSize+1)
			}
			body.Bytes = append(make([]byte, 0, capacity), body.Bytes...)
		}
		n, err := source.Read(body.Bytes[len(body.Bytes):cap(body.Bytes)])
		body.Bytes = body.Bytes[:len(body.Bytes)+n]
		if size := int64(len(body.Bytes)); size > maxBytes {
			err = ErrTooLarge
		} else if size > smallRequestBytes && !body.tryReserveBytes(size) {
			err = ErrOverloaded
		}
		if err == io.EOF {
			return body, nil
		}
		if err != nil {
			body.Release()
			return nil, err
		}
	}
}

// tryReserveBytes raises this body's reservation to size, or returns false if the budget is exhausted.
func (b *Body) tryReserveBytes(size int64) bool {
	if size > b.reservedBytes && !b.budget.TryAcquire(b.caller, size-b.reservedBytes) {
		return false
	}
	b.reservedBytes = size
	return true
}

// Release returns the reserved bytes to the budget. It is idempotent, and safe on a nil Body.
func (b *Body) Release() {
	if b != nil && b.reservedBytes > 0 {
		b.budget.Release(b.caller, b.reservedBytes)
		b.reservedBytes = 0
	}
}
