package points

import (
	"cmp"
	"maps"
	"slices"

	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// inferLastDay chooses a last day for an entry that did not record one, among the lots that were large
// enough to hold its points. It prefers the day that the rules give, then a lot of the entry's size, and
// then the earliest, which favours the member.
func inferLastDay(m *member.LockedMember, original *Entry, laterEntries []*Entry, lots lotQueue) (calendar.Date, error) {
	if index := slices.IndexFunc(laterEntries, func(e *Entry) bool { return e.OriginalSeq == original.Seq }); index >= 0 {
		return laterEntries[index].getLastDay(), nil
	}
	amounts, untracedAmount, err := rewindLots(m, laterEntries, lots)
	if err != nil {
		return 0, err
	}
	maps.DeleteFunc(amounts, func(day calendar.Date, amount int64) bool {
		return amount <= 0 || amount+untracedAmount < original.Amount || day < original.MadeOn
	})
	expiryDays := m.Rules.PointsExpireAfterDays
	if ruleDay := original.MadeOn + calendar.Date(expiryDays); expiryDays > 0 && amounts[ruleDay] > 0 {
		return ruleDay, nil
	}
	days := append(slices.Sorted(maps.Keys(amounts)), noExpiry)
	return days[max(0, slices.IndexFunc(days, func(day calendar.Date) bool { return amounts[day] == original.Amount }))], nil
}

// rewindLots returns the amounts of lots by last day as they were before entries, as far as those
// record it. untracedAmount is the number of points that may have left any of the lots.
func rewindLots(m *member.LockedMember, entries []*Entry, lots lotQueue) (amounts map[calendar.Date]int64, untracedAmount int64, err error) {
	amounts = map[calendar.Date]int64{}
	addLots := func(lots lotQueue) {
		for _, lot := range lots {
			amounts[lot.LastDay] += lot.Amount
		}
	}
	addLots(lots)
	for _, e := range entries {
		switch _, isRefundable := refundKinds[e.Kind]; {
		case e.Kind == Expiry:
			amounts[*e.Date] -= e.Amount
		case isRefundable:
			// The loop continues after an error, so that one round loads the rows of all spends.
			target, spend, spendErr := getRefundTarget(m, e.Ref())
			if err = cmp.Or(err, spendErr); spendErr == nil && spend != nil {
				addLots(spend.listUnrefundedLots(target))
				untracedAmount += target.undoneAmount // A refund may have extended these points.
			}
		case e.Amount < 0:
			untracedAmount -= e.Amount
		case e.LastDay != nil:
			amounts[*e.LastDay] -= e.Amount
		}
	}
	return amounts, untracedAmount, err
}
