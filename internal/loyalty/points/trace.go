package points

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
)

// unrecordedLastDay is the LastDay of the entries written before schema 22 whose expiry the audit log did not have.
const unrecordedLastDay calendar.Date = -1

// traceExpiry returns the last day of the points that original earned, and the expired points that a
// reversal of original may count as its own. lots is m's settled balance.
//
// Points with the same last day are interchangeable, so each expired one counts for the first reversal
// of an entry with that day.
func traceExpiry(m *member.LockedMember, original *Entry, lots lotQueue) (lastDay calendar.Date, expired lotQueue, err error) {
	// A westward zone change can put Today up to two days before an expiry that is already written.
	if lastDay = original.getLastDay(); lastDay > m.Today+1 {
		return lastDay, nil, nil
	}
	laterEntries, err := listLaterEntries(m, original.Ref())
	if err != nil {
		return 0, nil, err
	}
	if lastDay == unrecordedLastDay {
		if lastDay, err = inferLastDay(m, original, laterEntries, lots); err != nil {
			return 0, nil, err
		}
	}
	return lastDay, findExpiredLots(lastDay, laterEntries), nil
}

// findExpiredLots returns the points with lastDay that entries expired and no reversal has counted. That
// includes points which a refund extended to a later day, and which expired then.
func findExpiredLots(lastDay calendar.Date, entries []*Entry) (lots lotQueue) {
	uncounted := map[calendar.Date]int64{}
	// limits holds, for each day, how many of the points with that last day originally had lastDay.
	limits := map[calendar.Date]int64{lastDay: MaxBalance}
	for _, e := range entries {
		if e.Kind == Expiry {
			uncounted[*e.Date] -= e.Amount
		}
		isSameLastDay := e.Kind == Reversal && e.getLastDay() == lastDay
		if isSameLastDay && e.MadeOn > lastDay {
			limits[e.MadeOn] = max(0, limits[e.MadeOn]+e.Amount)
		}
		for _, lot := range decodeLots(e.expiredLots, 0) {
			if e.Kind != Reversal {
				limits[e.MadeOn] += min(lot.Amount, limits[lot.LastDay])
			} else if uncounted[lot.LastDay] -= lot.Amount; isSameLastDay {
				limits[lot.LastDay] -= lot.Amount
			}
		}
	}
	for day, limit := range limits {
		if amount := min(limit, uncounted[day]); amount > 0 {
			lots = lots.add(Lot{Amount: amount, LastDay: day})
		}
	}
	return lots
}

// laterEntryTable holds, by entry, the stored entries after it that traceExpiry needs.
var laterEntryTable = &member.Table[Ref, []*Entry]{Load: loadLaterEntries}

func loadLaterEntries(ctx context.Context, q db.Querier, refs []Ref) (map[Ref][]*Entry, error) {
	numbers, seqs := SplitRefs(refs)
	rows, err := q.Query(ctx, `
		SELECT later.*, original.seq FROM ledger_entry AS original `+JoinRefsSQL+`, LATERAL (
			SELECT `+entryColumns+` FROM ledger_entry WHERE member = original.member AND seq > original.seq AND (
				kind = 'EXPIRY' AND `+member.IsNotVoidedSQL+` OR original_seq IS NOT NULL OR
				original.expires_on = $3 AND (expires_on > $3 OR amount < 0 AND kind <> 'EXPIRY'))
			ORDER BY seq
		) AS later ORDER BY later.seq`, numbers, seqs, unrecordedLastDay)
	if err != nil {
		return nil, fmt.Errorf("query the entries after %d ledger entries: %w", len(refs), err)
	}
	byOriginal := map[Ref][]*Entry{}
	var entry Entry
	var originalSeq int64
	if _, err := pgx.ForEachRow(rows, append(entry.getScanTargets(), &originalSeq), func() error {
		ref := Ref{Member: entry.Member, Seq: originalSeq}
		byOriginal[ref] = append(byOriginal[ref], new(entry))
		return nil
	}); err != nil {
		return nil, fmt.Errorf("scan the entries after %d ledger entries: %w", len(refs), err)
	}
	return byOriginal, nil
}

// listLaterEntries returns the rows of laterEntryTable for ref, and then the entries after ref that this
// transaction has appended.
func listLaterEntries(m *member.LockedMember, ref Ref) ([]*Entry, error) {
	entries, err := laterEntryTable.Get(m, ref)
	entries = slices.Clip(entries)
	for seq := max(ref.Seq, m.StoredLedgerLength) + 1; seq <= m.LedgerLength && err == nil; seq++ {
		var entry *Entry
		entry, err = entryTable.Get(m, Ref{Member: ref.Member, Seq: seq})
		entries = append(entries, entry)
	}
	return entries, err
}
