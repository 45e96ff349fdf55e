package points

import (
	"context"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
)

// maxDaysAhead is the maximum number of days between a grant and its ExpiresOn or AvailableOn.
const maxDaysAhead = 3650

var errAmountNotPositive = apperror.NewInvalidInputError("amount", "NOT_POSITIVE", "amount must be 1 or more.")

// Request is an idempotent change of a balance. Its JSON is hashed into stored idempotency keys:
// keep the tags and the field order.
type Request struct {
	MemberID       string `json:"MemberID"`
	Amount         int64  `json:"Amount"`
	Reason         string `json:"Reason"`
	IdempotencyKey string `json:"IdempotencyKey"`
}

// GrantRequest adds points. If neither ExpiresOn nor NeverExpires is set,
// Rules.PointsExpireAfterDays applies. Its JSON is hashed into stored idempotency keys: keep the
// tags and the field order.
type GrantRequest struct {
	Request
	ExpiresOn    *calendar.Date `json:"ExpiresOn"`
	NeverExpires bool           `json:"NeverExpires"`
	// AvailableOn makes the points pending, if it is after the member's today.
	AvailableOn *calendar.Date `json:"AvailableOn,omitempty"`
}

// Outcome is a ledger entry and the current state of its member. A retry returns the original entry.
type Outcome = member.Outcome[*Entry]

// Adjust adds request.Amount, which may be negative, to the balance.
func (l *Ledger) Adjust(ctx context.Context, request Request) (Outcome, error) {
	if request.Amount == 0 {
		return Outcome{}, apperror.NewInvalidInputError("amount", "ZERO_AMOUNT", "amount must not be 0.")
	}
	return l.postRequest(ctx, request, request, Posting{Kind: Adjustment, Amount: request.Amount}, Post)
}

// Grant adds points that count as earned.
func (l *Ledger) Grant(ctx context.Context, request GrantRequest) (Outcome, error) {
	posting := Posting{Kind: Grant, Amount: request.Amount, lastDay: request.ExpiresOn}
	switch {
	case request.Amount <= 0:
		return Outcome{}, errAmountNotPositive
	case request.NeverExpires && request.ExpiresOn != nil:
		return Outcome{}, apperror.NewInvalidInputError("expiresOn", "CONFLICTING_EXPIRY", "Give expiresOn or neverExpires, not both.")
	case request.NeverExpires:
		posting.lastDay = new(noExpiry)
	}
	return l.postRequest(ctx, request.Request, request, posting, request.postGrant)
}

func (r GrantRequest) postGrant(m *member.LockedMember, posting Posting) (*Entry, error) {
	availableOn, latest := max(m.Today, optional.GetOrDefault(r.AvailableOn, m.Today)), m.Today+maxDaysAhead
	switch {
	case availableOn > latest:
		return nil, apperror.NewInvalidInputError("availableOn", "AVAILABILITY_OUT_OF_RANGE", "availableOn must be {latest} or earlier.", latest)
	case r.ExpiresOn != nil && (*r.ExpiresOn < availableOn || *r.ExpiresOn > latest):
		return nil, apperror.NewInvalidInputError("expiresOn", "EXPIRY_OUT_OF_RANGE",
			"expiresOn must be from the first day on which the points can be spent ({earliest}) to {latest}.", availableOn, latest)
	case availableOn > m.Today:
		return postPending(m, posting, availableOn)
	}
	return Post(m, posting)
}

// Spend deducts request.Amount from the balance, starting with the points that expire first.
func (l *Ledger) Spend(ctx context.Context, request Request) (Outcome, error) {
	if request.Amount <= 0 {
		return Outcome{}, errAmountNotPositive
	}
	return l.postRequest(ctx, request, request, Posting{Kind: Spend, Amount: -request.Amount}, Post)
}

// postRequest calls post for request.MemberID, once per idempotency key. A retry must pass the same input.
func (l *Ledger) postRequest(ctx context.Context, request Request, input any, posting Posting, post func(*member.LockedMember, Posting) (*Entry, error)) (Outcome, error) {
	if err := apperror.CheckName("reason", request.Reason); err != nil {
		return Outcome{}, err
	}
	key, err := idempotency.NewKey(string(posting.Kind), request.IdempotencyKey, input)
	if err != nil {
		return Outcome{}, err
	}
	posting.Note = request.Reason
	return member.Command[*Entry]{MemberID: request.MemberID, Decide: func(m *member.LockedMember) (*Entry, error) {
		return PostOnce(m, key, func() (*Entry, error) { return post(m, posting) })
	}}.Execute(ctx, l.executor)
}
