package resolvers

import (
	"context"

	"luckyday/graph/generated"
	"luckyday/graph/loader"
	"luckyday/graph/model"
	"luckyday/internal/access/auth"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/payout"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/idempotency"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
)

type (
	wheelResolver       struct{ *Resolver }
	wheelPeriodResolver struct{ *Resolver }
	spinResolver        struct{ *Resolver }
)

func (r *Resolver) Wheel() generated.WheelResolver             { return wheelResolver{r} }
func (r *Resolver) WheelPeriod() generated.WheelPeriodResolver { return wheelPeriodResolver{r} }
func (r *Resolver) Spin() generated.SpinResolver               { return spinResolver{r} }

func (r queryResolver) Wheel(ctx context.Context, id string) (*wheel.Wheel, error) {
	return r.WheelStore.Get(ctx, parseRowID(id))
}

func (r queryResolver) Wheels(ctx context.Context, first int, after *string) (*wheel.Page, error) {
	return r.WheelStore.List(ctx, pagination.Request{First: first, After: after})
}

// receiptOnceKey limits an operation to one receipt, which costs far more than its one value suggests.
type receiptOnceKey struct{}

func (r queryResolver) SpinReceipt(ctx context.Context, spinID string) (*string, error) {
	isFirst := false
	receipt, err := loader.LoadOnce(ctx, receiptOnceKey{}, func() (*string, error) {
		isFirst = true
		return r.loadSpinReceipt(ctx, wheel.ParseSpinID(spinID))
	})
	if !isFirst {
		return nil, apperror.New(apperror.BadUserInput, "An operation may select spinReceipt only once.")
	}
	return receipt, err
}

// loadSpinReceipt returns nil for another member's spin, as for one that does not exist.
func (r *Resolver) loadSpinReceipt(ctx context.Context, ref wheel.SpinRef) (*string, error) {
	spins, err := wheel.LoadSpins(ctx, r.DB, []wheel.SpinRef{ref})
	if err != nil || spins[ref] == nil {
		return nil, err
	}
	m, err := r.loadMemberByNumber(ctx, spins[ref].MemberNumber)
	if caller := auth.GetCaller(ctx); m == nil || m.ID != caller.MemberID && !caller.HasAnyRole(auth.RolePoints|auth.RoleReader) {
		return nil, err
	}
	encoded, err := r.WheelStore.EncodeSpinReceipt(ctx, spins[ref], m.ID)
	if encoded == nil {
		return nil, err
	}
	return new(string(encoded)), nil
}

func (r mutationResolver) CreateWheel(ctx context.Context, input model.CreateWheelInput) (*model.WheelPayload, error) {
	return newWheelPayload(r.WheelStore.Create(ctx, wheel.Terms{
		Name: input.Name, Price: input.Price, FreeSpinsPerDay: input.FreeSpinsPerDay, SpinsPerDay: input.SpinsPerDay,
		StartsOn: input.StartsOn, EndsOn: input.EndsOn, Paused: input.Paused,
	}, input.Slices, idempotency.Request{Key: input.IdempotencyKey, Input: input}))
}

func (r mutationResolver) UpdateWheel(ctx context.Context, input model.UpdateWheelInput) (*model.WheelPayload, error) {
	return newWheelPayload(r.WheelStore.Update(ctx, wheel.Change{
		WheelID: parseRowID(input.WheelID), Slices: input.Slices, Revision: input.Revision,
		EditTerms: func(t *wheel.Terms) {
			optional.Assign(&t.Name, input.Name)
			optional.Assign(&t.Price, input.Price)
			optional.Assign(&t.FreeSpinsPerDay, input.FreeSpinsPerDay)
			optional.Assign(&t.Paused, input.Paused)
			optional.Assign(&t.Archived, input.Archived)
			if input.SpinsPerDay.IsSet() {
				t.SpinsPerDay = input.SpinsPerDay.Value()
			}
			if input.StartsOn.IsSet() {
				t.StartsOn = input.StartsOn.Value()
			}
			if input.EndsOn.IsSet() {
				t.EndsOn = input.EndsOn.Value()
			}
		},
	}))
}

func newWheelPayload(w *wheel.Wheel, err error) (*model.WheelPayload, error) {
	userErrors, err := splitUserErrors(err)
	return &model.WheelPayload{Wheel: w, UserErrors: userErrors}, err
}

func (r mutationResolver) Spin(ctx context.Context, input model.SpinInput) (*model.SpinPayload, error) {
	id, err := auth.ResolveMemberID(ctx, input.MemberID)
	if err != nil {
		return nil, err
	}
	result, err := r.WheelStore.Spin(ctx, wheel.SpinRequest{
		WheelID: parseRowID(input.WheelID), MemberID: id, IdempotencyKey: input.IdempotencyKey,
		Price: input.Price, Revision: input.Revision, Commitment: input.Commitment, SpinCount: input.SpinCount,
	})
	userErrors, err := splitUserErrors(err)
	return &model.SpinPayload{Spin: result.Spin, MemberWheel: result.MemberWheel, Member: result.Member, UserErrors: userErrors}, err
}

func (r memberResolver) Wheels(ctx context.Context, m *member.Member) ([]wheel.MemberWheel, error) {
	return r.loaders.memberWheels.Load(ctx, m, r.WheelStore.ListAvailable)
}

func (r memberResolver) Spins(ctx context.Context, m *member.Member, first int, after *string) (*wheel.SpinPage, error) {
	return r.WheelStore.ListMemberSpins(ctx, m.Number, pagination.Request{First: first, After: after})
}

func (r wheelResolver) ExpectedPayout(ctx context.Context, w *wheel.Wheel) (*float64, error) {
	// Free spins link the wheels, so all payouts are computed together.
	return loader.Load(ctx, "expected payout", w.ID, func(ctx context.Context, _ []int64) (map[int64]*float64, error) {
		return payout.LoadExpectedPayouts(ctx, r.DB)
	})
}

func (r wheelResolver) Periods(ctx context.Context, w *wheel.Wheel, first int, after *string) (*wheel.PeriodPage, error) {
	return r.WheelStore.ListPeriods(ctx, w, pagination.Request{First: first, After: after})
}

func (r wheelResolver) Spins(ctx context.Context, w *wheel.Wheel, first int, after *string) (*wheel.SpinPage, error) {
	return r.WheelStore.ListWheelSpins(ctx, w.ID, pagination.Request{First: first, After: after})
}

func (r wheelPeriodResolver) ReceiptURL(_ context.Context, p *wheel.Period) (*string, error) {
	if p.EndedAt == nil {
		return nil, nil
	}
	return new(r.PublicURL + p.ReceiptPath()), nil
}

func (r spinResolver) Wheel(ctx context.Context, spin *wheel.Spin) (*wheel.Wheel, error) {
	return r.loaders.wheels.Load(ctx, spin.WheelID, r.WheelStore.GetMany)
}

func (r spinResolver) Member(ctx context.Context, spin *wheel.Spin) (*member.Member, error) {
	return r.loadMemberByNumber(ctx, spin.MemberNumber)
}

func (r spinResolver) Award(ctx context.Context, spin *wheel.Spin) (*gift.Award, error) {
	if spin.AwardSeq == nil || spin.NewAward != nil {
		return spin.NewAward, nil
	}
	return r.loadAward(ctx, gift.AwardRef{Member: spin.MemberNumber, Seq: *spin.AwardSeq})
}
