// Package gift pays a Gift inside a member.Command. It owns what a gift leaves behind: awards, the codes
// of prizes, and the members' free spins.
//
// Like member.Table.Get, every function that takes a LockedMember can return an error that only means
// that rows must be loaded first. Decide must return each error that it does not match by its code.
package gift

import (
	"cmp"

	"luckyday/internal/loyalty/giftspec"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// User error codes for a gift that cannot be received in full.
const (
	SoldOut            apperror.Code = "SOLD_OUT"
	FreezeLimitReached apperror.Code = "FREEZE_LIMIT_REACHED"
)

// Gift is any combination of points, freezes, a prize and free spins.
type Gift = giftspec.Gift

// SourceKind is the feature that paid a gift.
type SourceKind string

// SourceKind values.
const (
	SourceStreakReward SourceKind = "STREAK_REWARD"
	SourceFullMonth    SourceKind = "FULL_MONTH"
	SourceTask         SourceKind = "TASK"
	SourceCampaign     SourceKind = "CAMPAIGN"
	SourceDraw         SourceKind = "DRAW"
	SourceShop         SourceKind = "SHOP"
	SourceWheel        SourceKind = "WHEEL"
	SourceCohort       SourceKind = "COHORT"
)

// Source is the cause of a payment.
type Source struct {
	Kind SourceKind `json:"kind"`
	// ID identifies the task, campaign, win, shop item or wheel. It is 0 if there is none.
	ID int64 `json:"-"`
	// Title is shown to the member, on the award and as the note of the ledger entry.
	Title string `json:"title"`
}

// Mode selects what Pay does with the parts of a gift that the member cannot receive.
type Mode int

// Mode values.
const (
	// BestEffort caps freezes at the maximum, and leaves the award pending if no code can be issued. It
	// never waits for the lock of a prize's codes.
	BestEffort Mode = iota
	// AllOrNothing returns the error of CheckReceivable. The command must list LockCodes in its SharedRows.
	AllOrNothing
)

// Payment describes one call of Pay.
type Payment struct {
	Gift   Gift
	Source Source
	Mode   Mode
	// LedgerKind is the kind of the entry for Gift.Points. The points count as earned, in the lifetime
	// total and the leaderboards, if and only if it is one of the earning kinds of package points.
	LedgerKind points.Kind
	// Date is the calendar day that the payment refers to, if any.
	Date *calendar.Date
	// MultiplierPercent is the multiplier that Gift.Points includes, if any.
	MultiplierPercent *int
}

// Receipt is what Pay gave.
type Receipt struct {
	// Entry is nil if the gift has no points.
	Entry *points.Entry
	// Award is nil if the gift has no prize.
	Award *Award
	// FreezeCount is less than Gift.Freezes if BestEffort capped it.
	FreezeCount int
}

// Receipts is the sum of several Receipts.
type Receipts struct {
	Entries     []*points.Entry
	Awards      []*Award
	FreezeCount int
}

// Add adds receipt to r.
func (r *Receipts) Add(receipt Receipt) {
	if receipt.Entry != nil {
		r.Entries = append(r.Entries, receipt.Entry)
	}
	if receipt.Award != nil {
		r.Awards = append(r.Awards, receipt.Award)
	}
	r.FreezeCount += receipt.FreezeCount
}

// Merge adds other to r.
func (r *Receipts) Merge(other Receipts) {
	r.Entries, r.Awards = append(r.Entries, other.Entries...), append(r.Awards, other.Awards...)
	r.FreezeCount += other.FreezeCount
}

// Pay gives p.Gift to m, and calls m.MarkEarning unless it is empty. A gift of only points and freezes
// reads no rows. If Pay returns an error, the command must be rejected.
func Pay(m *member.LockedMember, p Payment) (receipt Receipt, err error) {
	if p.Gift.IsEmpty() {
		return Receipt{}, nil
	}
	m.MarkEarning()
	receipt.Award, err = takeCarriedAward(m, p)
	if err = cmp.Or(requestRows(m, p.Gift), err); err != nil {
		return Receipt{}, err
	}
	if p.Mode == AllOrNothing {
		if err := CheckReceivable(m, p.Gift); err != nil {
			return Receipt{}, err
		}
	}
	receipt.FreezeCount = m.AddFreezes(p.Gift.Freezes, "A gift")
	recordDayGift(m, p, receipt.FreezeCount)
	if p.Gift.Points > 0 {
		receipt.Entry, err = points.Post(m, points.Posting{
			Kind: p.LedgerKind, Amount: p.Gift.Points, Date: p.Date, Note: p.Source.Title, MultiplierPercent: p.MultiplierPercent,
		})
	}
	if err == nil && p.Gift.WheelID != nil {
		_, err = AddFreeSpins(m, *p.Gift.WheelID, p.Gift.Spins)
	}
	if err == nil && p.Gift.PrizeID != nil && receipt.Award == nil {
		receipt.Award, err = createAward(m, *p.Gift.PrizeID, p.Source, p.Date)
	}
	return receipt, err
}

// requestRows requests every row that Pay needs for g, so that the executor loads them in one round.
func requestRows(m *member.LockedMember, g Gift) error {
	var spinsErr, prizeErr, seqErr error
	if g.WheelID != nil {
		_, spinsErr = GetFreeSpins(m, *g.WheelID)
	}
	if g.PrizeID != nil {
		_, prizeErr = prizeTable.Get(m, *g.PrizeID)
		_, seqErr = lastSeqTable.Get(m, m.Number)
	}
	return cmp.Or(spinsErr, prizeErr, seqErr)
}

// CheckReceivable returns a SoldOut user error if the prize of g has no code left, or else a
// FreezeLimitReached one if m cannot hold its freezes. It changes nothing. The command must list
// LockCodes in its SharedRows.
func CheckReceivable(m *member.LockedMember, g Gift) error {
	if g.PrizeID != nil {
		prize, err := prizeTable.Get(m, *g.PrizeID)
		if err != nil {
			return err
		}
		if prize == nil || prize.Codes != nil && prize.Codes.RemainingCount() == 0 {
			return apperror.NewUserError(SoldOut, "CODES_SOLD_OUT", "This prize has no codes left.")
		}
	}
	return CheckFreezeLimit(m.Member, g.Freezes)
}

// CheckFreezeLimit returns a FreezeLimitReached user error if m cannot hold count more freezes.
func CheckFreezeLimit(m *member.Member, count int) error {
	if count > 0 && m.Freezes+count > m.Rules.MaxFreezes {
		return apperror.NewUserError(FreezeLimitReached, "FREEZE_LIMIT_REACHED", "At most {max} freezes can be held.", m.Rules.MaxFreezes)
	}
	return nil
}
