package wheel

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/sampling"
	"luckyday/internal/platform/wheelproof"
)

// Payment is what pays for a spin.
type Payment string

// Payment values, in the order in which they are used.
const (
	Free           Payment = "FREE"
	PaidWithGift   Payment = "GIFT"
	PaidWithPoints Payment = "POINTS"
)

// MemberWheel is the state of one wheel for one member. Both a read and a spin derive their rules from it.
type MemberWheel struct {
	Wheel *Wheel

	memberID string
	// usage has been advanced to the member's today.
	usage           usage
	giftedSpins     int
	soldOutPrizeIDs []int64
	// freezeCapacity is the number of further freezes that the member can hold.
	freezeCapacity int
}

func getFreezeCapacity(m *member.Member) int { return max(0, m.Rules.MaxFreezes-m.Freezes) }

// MemberSlice states whether a member can win Slice.
type MemberSlice struct {
	Slice             *Slice
	UnavailableReason *wheelproof.FallbackReason
}

// ID is unique among all wheels and members.
func (w *MemberWheel) ID() string { return fmt.Sprintf("%d:%s", w.Wheel.ID, w.memberID) }

// SpinCount is the number of the member's last spin.
func (w *MemberWheel) SpinCount() int { return w.usage.SpinCount }

// Ticket is the member's pseudonym, in hex.
func (w *MemberWheel) Ticket() string { return w.computeTicket().String() }

func (w *MemberWheel) computeTicket() sampling.Ticket {
	return sampling.ComputeTicket(w.Wheel.Salt, w.Wheel.ID, w.memberID)
}

// FreeSpins is the remainder of today's free spins, plus the gifted ones.
func (w *MemberWheel) FreeSpins() int {
	return max(0, w.Wheel.FreeSpinsPerDay-w.usage.FreeOnDate) + w.giftedSpins
}

// SpinsLeftToday is nil if the wheel has no daily limit.
func (w *MemberWheel) SpinsLeftToday() *int {
	return computeRemaining(w.Wheel.SpinsPerDay, w.usage.SpinsOnDate)
}

func (w *MemberWheel) hasDailyFreeSpin() bool { return w.usage.FreeOnDate < w.Wheel.FreeSpinsPerDay }

func (w *MemberWheel) selectPayment() Payment {
	switch {
	case w.Wheel.Price == 0 || w.hasDailyFreeSpin():
		return Free
	case w.giftedSpins > 0:
		return PaidWithGift
	}
	return PaidWithPoints
}

// NextPrice is the cost of the next spin.
func (w *MemberWheel) NextPrice() int64 {
	if w.selectPayment() != PaidWithPoints {
		return 0
	}
	return w.Wheel.Price
}

// Slices returns the wheel's slices, in order.
func (w *MemberWheel) Slices() []MemberSlice {
	current := w.Wheel.Slices()
	memberSlices := make([]MemberSlice, len(current))
	for i := range current {
		memberSlices[i] = MemberSlice{Slice: &current[i], UnavailableReason: w.findUnavailableReason(i)}
	}
	return memberSlices
}

// findUnavailableReason returns nil if the member can win the slice at index. The fallback can always be won:
// if its codes have run out, its award is pending, and its freezes stop at the maximum.
func (w *MemberWheel) findUnavailableReason(index int) *wheelproof.FallbackReason {
	slice := w.Wheel.period.getSlice(index)
	switch stock, prizeID := slice.getAvailableStock(), slice.getGift().PrizeID; {
	case slice.Fallback:
	case stock != nil && *stock == 0:
		return new(wheelproof.SoldOut)
	case slice.WinsPerMember != nil && w.usage.Wins[slice.ID] >= *slice.WinsPerMember:
		return new(wheelproof.MemberLimit)
	case prizeID != nil && slices.Contains(w.soldOutPrizeIDs, *prizeID):
		return new(wheelproof.OutOfCodes)
	case slice.getGift().Freezes > w.freezeCapacity:
		return new(wheelproof.FreezeLimit)
	}
	return nil
}

// SoldOut reports whether the next spin would use points or a gifted spin, which may have been bought, and
// could give only a fallback that has nothing for the member.
func (w *MemberWheel) SoldOut() bool {
	for i, slice := range w.Wheel.period.slices {
		receivable := slice.getGift()
		receivable.Freezes = min(receivable.Freezes, w.freezeCapacity)
		if (!slice.Fallback || !receivable.IsEmpty()) && w.findUnavailableReason(i) == nil {
			return false
		}
	}
	return w.selectPayment() != Free
}

func (p *Period) listPrizeIDs() (prizeIDs []int64) {
	for i := range p.slices {
		if prizeID := p.slices[i].getGift().PrizeID; prizeID != nil {
			prizeIDs = append(prizeIDs, *prizeID)
		}
	}
	return prizeIDs
}

// getMemberWheel reads the state of wheel inside a command. It requests every missing row before it returns an error.
func getMemberWheel(m *member.LockedMember, wheel *Wheel) (*MemberWheel, error) {
	stored, usageErr := usageTable.Get(m, gift.SpinKey{Member: m.Number, WheelID: wheel.ID})
	giftedSpins, err := gift.GetFreeSpins(m, wheel.ID)
	w := &MemberWheel{Wheel: wheel, memberID: m.ID, usage: stored.advanceToToday(m.Member), giftedSpins: giftedSpins, freezeCapacity: getFreezeCapacity(m.Member)}
	for _, prizeID := range wheel.period.listPrizeIDs() {
		if codesErr := gift.CheckReceivable(m, gift.Gift{PrizeID: &prizeID}); apperror.HasCode(codesErr, gift.SoldOut) {
			w.soldOutPrizeIDs = append(w.soldOutPrizeIDs, prizeID)
		} else {
			err = cmp.Or(err, codesErr)
		}
	}
	return w, cmp.Or(usageErr, err)
}

// ListAvailable returns the wheels on offer to each of members, oldest first. It makes no query if there are none.
func (s *Store) ListAvailable(ctx context.Context, members []*member.Member) (map[*member.Member][]MemberWheel, error) {
	termsByMember := make(map[*member.Member][]*Terms, len(members))
	for _, m := range members {
		for _, active := range s.activeWheels.GetValue(m.Settings) {
			if active.isAvailableOn(m.Today) {
				termsByMember[m] = append(termsByMember[m], active.Terms)
			}
		}
	}
	if len(termsByMember) == 0 {
		return nil, nil
	}
	return s.loadMemberWheels(ctx, termsByMember)
}

// loadMemberWheels is getMemberWheel for reads outside a command.
func (s *Store) loadMemberWheels(ctx context.Context, termsByMember map[*member.Member][]*Terms) (map[*member.Member][]MemberWheel, error) {
	var distinctTerms []*Terms
	var keys []gift.SpinKey
	for m, termsList := range termsByMember {
		for _, terms := range termsList {
			if keys = append(keys, gift.SpinKey{Member: m.Number, WheelID: terms.ID}); !slices.Contains(distinctTerms, terms) {
				distinctTerms = append(distinctTerms, terms)
			}
		}
	}
	wheels, err := s.attachPeriods(ctx, distinctTerms)
	if err != nil {
		return nil, err
	}
	usages, err := loadUsages(ctx, s.db.WithIndexScans(), keys)
	if err != nil {
		return nil, err
	}
	balances, err := gift.LoadFreeSpins(ctx, s.db.WithIndexScans(), keys)
	if err != nil {
		return nil, err
	}
	soldOutPrizeIDs, err := s.listSoldOutPrizeIDs(ctx, wheels)
	if err != nil {
		return nil, err
	}
	memberWheels := make(map[*member.Member][]MemberWheel, len(termsByMember))
	for m, termsList := range termsByMember {
		for _, terms := range termsList {
			key := gift.SpinKey{Member: m.Number, WheelID: terms.ID}
			memberWheels[m] = append(memberWheels[m], MemberWheel{
				Wheel: wheels[slices.Index(distinctTerms, terms)], memberID: m.ID, usage: usages[key].advanceToToday(m),
				giftedSpins: balances[key].Count, soldOutPrizeIDs: soldOutPrizeIDs, freezeCapacity: getFreezeCapacity(m),
			})
		}
	}
	return memberWheels, nil
}

func (s *Store) listSoldOutPrizeIDs(ctx context.Context, wheels []*Wheel) ([]int64, error) {
	var prizeIDs []int64
	for _, wheel := range wheels {
		prizeIDs = append(prizeIDs, wheel.period.listPrizeIDs()...)
	}
	if prizeIDs == nil {
		return nil, nil
	}
	pools, err := gift.LoadCodePools(ctx, s.db, prizeIDs)
	return slices.DeleteFunc(prizeIDs, func(id int64) bool { return pools[id] == nil || pools[id].RemainingCount() > 0 }), err
}
