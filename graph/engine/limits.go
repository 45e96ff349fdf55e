package engine

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"luckyday/internal/access/auth"
	"luckyday/internal/access/ratelimit"
	"luckyday/internal/platform/apperror"
)

// Per-operation limits, documented in docs/limits.md.
const (
	// MaxAdminRequestBytes is large enough for an upload, or a year of history for 10,000 members.
	MaxAdminRequestBytes = 64 << 20
	MaxRequestBytes      = 256 << 10

	MaxTokens = 30_000
	// MaxSelections is checked before validation, which is quadratic in the number of selections.
	MaxSelections  = 2_000
	MaxDefinitions = 200
	MaxDepth       = 20
	MaxCost        = 200_000
	// MaxValues bounds the actual size of a response, because cost only estimates lists that have no
	// `first`.
	MaxValues = 500_000
	MaxErrors = 100
	// MaxAnonymousMutations stops one request with aliases from joining many guests.
	MaxAnonymousMutations = 5

	operationTimeout      = 30 * time.Second
	adminOperationTimeout = 10 * time.Minute
)

const (
	// Each costPerRequest units of an operation's cost count as one more request against the rate limit.
	costPerRequest = 20_000
	// Operations whose cost exceeds highCostThreshold share a semaphore, which bounds their memory.
	highCostThreshold = 5_000
	semaphoreTimeout  = 5 * time.Second
)

// ErrOverloaded rejects a request when a concurrency or memory limit is reached.
var ErrOverloaded = apperror.New(apperror.Unavailable, "The server is overloaded and did nothing. Try again shortly.")

var errTooManyMutations = apperror.New(apperror.BadUserInput,
	"A request with no credential may hold up to %d mutations. Send the others separately.", MaxAnonymousMutations)

// RateLimits are the maximum requests per caller in one ratelimit.Window. Zero means unlimited.
type RateLimits struct{ Member, Address, Staff int }

// GetMaxRequestBytes returns the maximum size of a request body or WebSocket message from caller.
func GetMaxRequestBytes(caller auth.Caller) int64 {
	if caller.HasAnyRole(auth.RoleAdmin) {
		return MaxAdminRequestBytes
	}
	return MaxRequestBytes
}

// clientIdentity is what limits are counted by.
type clientIdentity struct{ kind, id string }

func (c Client) getIdentity() clientIdentity {
	switch {
	case c.KeyID != 0:
		return clientIdentity{"key", strconv.FormatInt(c.KeyID, 10)}
	case c.IsStaff():
		return clientIdentity{"admin", c.MemberID}
	case c.HasAnyRole(auth.RoleMember):
		return clientIdentity{"member", c.MemberID}
	}
	return clientIdentity{"address", c.Address}
}

// shareKey owns a share of a capacity. Built-in operations have their own, because a projector and every
// guest at its venue may have the same address.
type shareKey struct {
	clientIdentity
	isBuiltIn bool
}

func (e *Engine) consumeRateLimit(client Client, requestCount int) error {
	limit := e.RateLimits.Address
	if client.IsStaff() {
		limit = e.RateLimits.Staff
	} else if client.HasAnyRole(auth.RoleMember) {
		limit = e.RateLimits.Member
	}
	if limit == 0 {
		return nil
	}
	identity := client.getIdentity()
	// The charge is capped at limit-1, so that any single operation is allowed in an unused window.
	retryAfter := e.Limiter.ConsumeQuota(identity.kind, identity.id, max(1, min(requestCount, limit-1)), limit)
	if retryAfter == 0 {
		return nil
	}
	seconds := int(math.Ceil(retryAfter.Seconds()))
	return gqlerror.List{{
		Message:    fmt.Sprintf("The rate limit is %d requests in %s for each %s. Try again in %ds.", limit, ratelimit.Window, identity.kind, seconds),
		Extensions: map[string]any{"code": apperror.RateLimited, retryAfterKey: seconds},
	}}
}

// tryAdmitOperation increments runningCount, or returns false if MaxOperations is reached. Staff get 10%
// more capacity, so that a host can still run a draw while member requests are being shed.
func (e *Engine) tryAdmitOperation(caller auth.Caller) bool {
	capacity := int64(e.MaxOperations)
	if caller.IsStaff() {
		capacity += capacity/10 + 1
	}
	if e.runningCount.Add(1) > capacity {
		e.runningCount.Add(-1)
		return false
	}
	return true
}
