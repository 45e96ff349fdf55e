package points

import (
	"cmp"
	"slices"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// maxPendingLots bounds the size of a member's row.
const maxPendingLots = 1000

// PendingPoints is an amount of points that cannot be spent before AvailableOn.
type PendingPoints struct {
	Amount      int64
	AvailableOn calendar.Date
}

// ListPendingPoints returns m's pending points, with one element per AvailableOn, in ascending order.
func ListPendingPoints(m *member.Member) (list []PendingPoints) {
	_, pending := splitDueLots(m)
	for _, lot := range pending {
		if len(list) == 0 || list[len(list)-1].AvailableOn != lot.AvailableOn {
			list = append(list, PendingPoints{AvailableOn: lot.AvailableOn})
		}
		list[len(list)-1].Amount += lot.Amount
	}
	return list
}

// splitDueLots partitions m.PendingLots by whether they are available on m.Today.
func splitDueLots(m *member.Member) (due, pending []member.PendingLot) {
	index, _ := findPendingLot(m.PendingLots, m.Today+1, calendar.MinDate)
	return m.PendingLots[:index], m.PendingLots[index:]
}

func findPendingLot(lots []member.PendingLot, availableOn, lastDay calendar.Date) (index int, exists bool) {
	return slices.BinarySearchFunc(lots, availableOn, func(lot member.PendingLot, _ calendar.Date) int {
		return cmp.Or(cmp.Compare(lot.AvailableOn, availableOn), cmp.Compare(lot.LastDay, lastDay))
	})
}

func sumPendingLots(m *member.Member) (sum int64) {
	for _, lot := range m.PendingLots {
		sum += lot.Amount
	}
	return sum
}

// addPendingLot inserts lot, or merges it into the lot with the same dates.
func addPendingLot(m *member.LockedMember, lot member.PendingLot) {
	if index, exists := findPendingLot(m.PendingLots, lot.AvailableOn, lot.LastDay); exists {
		m.PendingLots[index].Amount += lot.Amount
	} else {
		m.PendingLots = slices.Insert(m.PendingLots, index, lot)
	}
}

// takePendingPoints removes up to amount points from the pending lot with the given dates, and returns
// the number removed.
func takePendingPoints(m *member.LockedMember, availableOn, lastDay calendar.Date, amount int64) int64 {
	index, exists := findPendingLot(m.PendingLots, availableOn, lastDay)
	if !exists {
		return 0
	}
	amount = min(amount, m.PendingLots[index].Amount)
	if m.PendingLots[index].Amount -= amount; m.PendingLots[index].Amount == 0 {
		m.PendingLots = slices.Delete(m.PendingLots, index, index+1)
	}
	return amount
}

// postPending appends a PENDING_GRANT entry for p, whose points count as earned now and join the
// balance on availableOn. That is also the day from which Rules.PointsExpireAfterDays counts.
func postPending(m *member.LockedMember, p Posting, availableOn calendar.Date) (*Entry, error) {
	Settle(m)
	if err := CheckEarningLimit(m, p.Amount); err != nil {
		return nil, err
	}
	lastDay := noExpiry
	if days := m.Rules.PointsExpireAfterDays; p.lastDay != nil {
		lastDay = *p.lastDay
	} else if days > 0 {
		lastDay = availableOn + calendar.Date(days)
	}
	addPendingLot(m, member.PendingLot{Amount: p.Amount, AvailableOn: availableOn, LastDay: lastDay})
	if len(m.PendingLots) > maxPendingLots {
		return nil, apperror.NewInvalidInputError("availableOn", "TOO_MANY_PENDING_DATES",
			"A member's pending points may have up to {max} different pairs of availableOn and expiresOn.", maxPendingLots)
	}
	addEarnedPoints(m, p)
	entry := appendRequestedEntry(m, Posting{Kind: PendingGrant, Note: p.Note})
	entry.PendingAmount, entry.AvailableOn = p.Amount, &availableOn
	entry.setLastDay(lastDay)
	return entry, nil
}
