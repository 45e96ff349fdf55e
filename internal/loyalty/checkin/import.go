package checkin

import (
	"context"
	"slices"
	"strconv"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
)

// MaxImportMembers is the maximum number of members in one ImportHistories call.
const MaxImportMembers = 10_000

// FirstImportDate, 1970-01-01, bounds the size of a member's bitmap.
const FirstImportDate calendar.Date = 0

// MemberHistory lists the dates on which a member signed in to another system.
type MemberHistory struct {
	MemberID string
	Dates    []calendar.Date
}

// ImportHistories atomically marks the unsigned dates in histories as imported and returns their
// count. It pays no rewards, but grants the campaign gifts that the days earn.
func (p *Processor) ImportHistories(ctx context.Context, histories []MemberHistory) (dayCount int, err error) {
	ids, err := collectMemberIDs(histories)
	if err != nil {
		return 0, err
	}
	commands := make([]member.Command[int], len(ids))
	for i, id := range ids {
		commands[i] = member.Command[int]{MemberID: id, Decide: func(m *member.LockedMember) (int, error) {
			addedCount, err := importHistory(m, histories, i)
			if dates := histories[i].Dates; addedCount > 0 {
				_, err = p.campaigns.AwardOwedGifts(m, slices.Min(dates), slices.Max(dates))
			}
			return addedCount, err
		}}
	}
	outcomes, err := db.RunTxWithResult(ctx, p.db, func(tx *db.Tx) ([]member.Outcome[int], error) {
		return member.ExecuteInTx(ctx, p.members, tx, commands...)
	})
	for _, outcome := range outcomes {
		dayCount += outcome.Result
	}
	return dayCount, err
}

// PreviewImport returns what ImportHistories would, without locking or writing.
func (p *Processor) PreviewImport(ctx context.Context, histories []MemberHistory) (dayCount int, err error) {
	ids, err := collectMemberIDs(histories)
	if err != nil {
		return 0, err
	}
	members, err := p.members.GetMany(ctx, ids)
	if err != nil {
		return 0, err
	}
	if err := member.RestoreHistories(ctx, p.db, members...); err != nil {
		return 0, err
	}
	for i, m := range members {
		addedCount, err := importHistory(member.NewDetached(m), histories, i)
		if err != nil {
			return 0, err
		}
		dayCount += addedCount
	}
	return dayCount, nil
}

func collectMemberIDs(histories []MemberHistory) ([]string, error) {
	if len(histories) > MaxImportMembers {
		return nil, apperror.NewInvalidInputError("members", "TOO_MANY_ITEMS",
			"One call imports at most {max} members, not {count}.", MaxImportMembers, len(histories))
	}
	ids := make([]string, len(histories))
	for i, history := range histories {
		if err := member.CheckID(history.MemberID); err != nil {
			return nil, apperror.NewInvalidInputError("memberId", "INVALID_MEMBER_ID", "{detail}", err).WithFieldPath("members", strconv.Itoa(i))
		}
		ids[i] = history.MemberID
	}
	return ids, nil
}

// importHistory applies histories[index] to m and returns the number of days added.
func importHistory(m *member.LockedMember, histories []MemberHistory, index int) (int, error) {
	dates := histories[index].Dates
	if invalidIndex := slices.IndexFunc(dates, func(date calendar.Date) bool { return date < FirstImportDate || date > m.Today }); invalidIndex >= 0 {
		return 0, apperror.NewUserError(apperror.InvalidInput, "IMPORT_DATE_OUT_OF_RANGE",
			"{date} cannot be imported for member {memberId:q}: dates run from {earliest} to their today, {latest}.", dates[invalidIndex], m.ID, FirstImportDate, m.Today).WithFieldPath("members", strconv.Itoa(index), "dates", strconv.Itoa(invalidIndex))
	}
	if err := m.RestoreHistory(); err != nil {
		return 0, err
	}
	return m.ImportDates(dates), nil
}
