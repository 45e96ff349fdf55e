package points

import (
	"context"
	"fmt"
	"slices"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// Correction is the kind of an entry that undoes a voided one.
const Correction Kind = "CORRECTION"

// dayKinds are the kinds of the entries that signing Entry.Date causes.
var dayKinds = []Kind{SignIn, StreakReward, FullMonthReward, RetroactiveSignIn, CampaignGift}

var voidedTable = &member.Table[Ref, Ref]{Save: db.NewBulkInsert("voided_entry", "",
	db.NewColumn("member", "bigint", func(ref Ref) int64 { return ref.Member }),
	db.NewColumn("seq", "bigint", func(ref Ref) int64 { return ref.Seq }),
).Queue}

// LoadVoidCandidates returns the argument of VoidFutureEntries for each locked member in numbers.
func LoadVoidCandidates(ctx context.Context, tx *db.Tx, numbers []int64, latestDate calendar.Date) (map[int64][]*Entry, error) {
	// The range covers the current week and month in every time zone.
	const lookbackDays = 35
	entries, err := db.QueryRows(ctx, tx, scanEntry, `
		SELECT `+entryColumns+` FROM ledger_entry WHERE member = ANY ($1) AND made_on >= $2 AND `+member.IsNotVoidedSQL+` ORDER BY member, seq`,
		numbers, latestDate-lookbackDays)
	if err != nil {
		return nil, fmt.Errorf("load recent ledger entries of %d members: %w", len(numbers), err)
	}
	byMember := map[int64][]*Entry{}
	for _, entry := range entries {
		byMember[entry.Member] = append(byMember[entry.Member], entry)
	}
	return byMember, nil
}

// VoidFutureEntries undoes and returns the candidates that a wrong clock caused: expiries of points that
// are still valid on m.Today, releases of points that are still pending, and the rewards and prices of days
// after latestDate. Each gets a CORRECTION entry. Points are taken back only as far as the balance covers them.
func VoidFutureEntries(m *member.LockedMember, candidates []*Entry, latestDate calendar.Date) (voided []*Entry) {
	var retained []*Entry
	reversedAmounts := map[int64]int64{}
	for _, e := range candidates {
		reversedAmounts[e.OriginalSeq] += e.ReversedAmount()
		if e.Kind == Expiry && *e.Date >= m.Today || e.Kind == PendingRelease && *e.Date > m.Today || slices.Contains(dayKinds, e.Kind) && *e.Date > latestDate {
			voided = append(voided, e)
		} else {
			retained = append(retained, e)
		}
	}
	lots := settleLots(m)
	// Debits are undone first, so that they can cover the rewards.
	for _, e := range voided {
		voidedTable.Put(m, e.Ref(), e.Ref())
		if e.Amount < 0 {
			restored := Lot{Amount: -e.Amount, LastDay: *e.Date}
			if e.Kind != Expiry {
				restored.LastDay = Posting{}.computeLastDay(m)
			}
			lots = lots.add(restored)
			appendCorrection(m, e, -e.Amount)
		}
	}
	for _, e := range voided {
		if e.Kind == PendingRelease {
			lots = undoRelease(m, e, lots)
			continue
		}
		unreversedAmount := e.GetEarnedAmount() - reversedAmounts[e.Seq]
		m.Lifetime -= unreversedAmount
		if amount := min(unreversedAmount, m.Balance); amount > 0 {
			lots = lots.removeReward(amount, m.Rules.PointsExpireAfterDays > 0)
			appendCorrection(m, e, -amount)
		}
	}
	m.Lots = lots.encode()
	recomputePeriodPoints(m, retained, reversedAmounts)
	return voided
}

// appendCorrection gives the entry the MadeOn of voided, so that the two cancel on one day of a report.
func appendCorrection(m *member.LockedMember, voided *Entry, amount int64) *Entry {
	entry := appendEntry(m, Posting{Kind: Correction, Amount: amount, Date: voided.Date})
	entry.MadeOn = voided.MadeOn
	return entry
}

// undoRelease makes the points of release pending again, and returns what remains of lots.
func undoRelease(m *member.LockedMember, release *Entry, lots lotQueue) lotQueue {
	amount := min(release.Amount, m.Balance)
	if amount == 0 {
		return lots
	}
	addPendingLot(m, member.PendingLot{Amount: amount, AvailableOn: *release.Date, LastDay: release.getLastDay()})
	entry := appendCorrection(m, release, -amount)
	entry.PendingAmount, entry.AvailableOn = amount, release.Date
	return lots.removePreferring(release.getLastDay(), amount)
}

// removeReward removes amount points, starting with the lot that a future-dated reward added: the
// last one that expires if isExpiring, and otherwise the last one. l must hold at least amount.
func (l lotQueue) removeReward(amount int64, isExpiring bool) lotQueue {
	slices.Reverse(l)
	if isExpiring && l[0].LastDay == noExpiry {
		l = append(l[1:], l[0])
	}
	_, unordered := l.takeEarliest(amount)
	var remaining lotQueue
	for _, lot := range unordered {
		remaining = remaining.add(lot)
	}
	return remaining
}

// recomputePeriodPoints restores the totals of the current week and month, which addEarnedPoints
// resets under a future clock.
func recomputePeriodPoints(m *member.LockedMember, entries []*Entry, reversedAmounts map[int64]int64) {
	siteClock := m.Rules.GetClock(nil)
	today := siteClock.GetDate(m.Now)
	m.EarnedOn, m.WeekPoints, m.MonthPoints = today, 0, 0
	for _, e := range entries {
		amount, earnedOn := max(0, e.GetEarnedAmount()-reversedAmounts[e.Seq]), siteClock.GetDate(e.CreatedAt)
		if earnedOn >= today.GetWeekStart() {
			m.WeekPoints += amount
		}
		if earnedOn >= today.Month().FirstDate() {
			m.MonthPoints += amount
		}
	}
}
