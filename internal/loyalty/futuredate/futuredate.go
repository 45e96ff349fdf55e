// Package futuredate finds and undoes what was written to members while the clock was ahead: marked
// days, which block sign-ins until their date, spent freezes, expired points and task attempts.
package futuredate

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/checkin"
	"luckyday/internal/loyalty/gift"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/loyalty/points"
	"luckyday/internal/loyalty/task"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/optional"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/settings"
)

const (
	// clockTolerance is the skew between machines that is not reported.
	clockTolerance = 5 * time.Minute
	// undoBatchSize is the number of members that one transaction locks.
	undoBatchSize = 500
)

// easternmostClock has the latest date of any time zone.
var easternmostClock = calendar.Clock{Zone: time.FixedZone("UTC+14", 14*60*60)}

func getLatestDate(now time.Time) calendar.Date {
	return easternmostClock.GetDate(now.Add(clockTolerance))
}

// Finding describes a future-dated record of one member.
type Finding struct {
	MemberNumber int64
	Description  string
}

// ListFindings returns the records that are dated after now, by member number, at most one per member
// and kind. A non-zero onlyNumber restricts it to that member.
func ListFindings(ctx context.Context, q db.Querier, now time.Time, onlyNumber int64) ([]Finding, error) {
	// After a westward zone change, a valid expiry can be dated a few hours ahead, but not after last_marked.
	findings, err := db.QueryRows(ctx, q, pgx.RowToStructByPos[Finding], `
		SELECT member, format(description, 'epoch'::date + max(date)) FROM (
			SELECT number AS member, 'the calendar is marked up to %s' AS description, last_marked AS date FROM member WHERE last_marked > $1
			UNION ALL
			SELECT member, 'points valid until %s have expired', date FROM ledger_entry JOIN member ON number = ledger_entry.member
			WHERE kind = 'EXPIRY' AND created_at > $2 AND made_on > last_marked AND `+member.IsNotVoidedSQL+`
			UNION ALL
			SELECT member, 'points pending until %s were released', date FROM ledger_entry JOIN member ON number = ledger_entry.member
			WHERE kind = 'PENDING_RELEASE' AND created_at > $2 AND made_on > last_marked AND `+member.IsNotVoidedSQL+`
			UNION ALL
			SELECT member, 'the end of %s was evaluated', date FROM member_note WHERE kind = ANY ($3) AND at > $2
			UNION ALL
			SELECT member, 'a task is dated %s', day FROM task_progress WHERE day > $1
		) AS finding WHERE $4::bigint = 0 OR member = $4 GROUP BY member, description ORDER BY member, description`,
		getLatestDate(now), now.Add(clockTolerance), member.EndOfDayKinds, onlyNumber)
	if err != nil {
		return nil, fmt.Errorf("find records dated after %s: %w", now.Format(time.RFC3339), err)
	}
	return findings, nil
}

// Repairer lists and repairs the members that have Findings, by the site's clock.
type Repairer struct {
	DB       *db.DB
	Settings *settings.Store
	Members  *member.Store
}

func (r Repairer) listNumbers(ctx context.Context, onlyNumber int64) ([]int64, error) {
	snapshot, err := r.Settings.GetCurrentSnapshot(ctx, r.DB)
	if err != nil {
		return nil, err
	}
	findings, err := ListFindings(ctx, r.DB, snapshot.Now(), onlyNumber)
	numbers := make([]int64, len(findings))
	for i, finding := range findings {
		numbers[i] = finding.MemberNumber
	}
	return slices.Compact(numbers), err
}

// ListMembers returns a page of the affected members, by ascending number.
func (r Repairer) ListMembers(ctx context.Context, request pagination.Request) (*member.Page, error) {
	numbers, err := r.listNumbers(ctx, 0)
	if err != nil {
		return nil, err
	}
	return pagination.List[*member.Member, int64]{
		Fetch: func(ctx context.Context, after *int64, limit int) ([]*member.Member, error) {
			startIndex, _ := slices.BinarySearch(numbers, optional.GetOrDefault(after, 0)+1)
			return r.Members.ListByNumbers(ctx, r.DB, numbers[startIndex:min(startIndex+limit, len(numbers))])
		},
		GetKey: func(m *member.Member) int64 { return m.Number },
		Count:  func(context.Context) (int, error) { return len(numbers), nil },
	}.FetchPage(ctx, request)
}

// UndoRecords repairs member memberID, or every affected member if it is nil, and returns the number of
// members repaired. Each batch commits separately, so a repeated call continues after an error.
func (r Repairer) UndoRecords(ctx context.Context, memberID *string) (memberCount int, err error) {
	var onlyNumber int64
	if memberID != nil {
		m, err := r.Members.Get(ctx, *memberID)
		if err != nil || m.Number == 0 {
			return 0, err
		}
		onlyNumber = m.Number
	}
	numbers, err := r.listNumbers(ctx, onlyNumber)
	if err != nil {
		return 0, err
	}
	for batch := range slices.Chunk(numbers, undoBatchSize) {
		if err := r.DB.RunTx(ctx, func(tx *db.Tx) error { return r.undoBatch(ctx, tx, batch) }); err != nil {
			return memberCount, err
		}
		memberCount += len(batch)
	}
	return memberCount, nil
}

func (r Repairer) undoBatch(ctx context.Context, tx *db.Tx, numbers []int64) error {
	locked, err := r.Members.LockByNumbers(ctx, tx, numbers...)
	if err != nil || len(locked) == 0 {
		return err
	}
	latestDate := getLatestDate(locked[0].Now)
	entries, err := points.LoadVoidCandidates(ctx, tx, numbers, latestDate)
	if err != nil {
		return err
	}
	campaign.RevokeGiftsAfter(tx, numbers, latestDate)
	revocations, err := gift.PrepareRevocations(ctx, tx, numbers, latestDate)
	if err != nil {
		return err
	}
	undoMember := func(m *member.LockedMember) (struct{}, error) {
		if err := m.UnmarkFutureDays(latestDate); err != nil {
			return struct{}{}, err
		}
		revokedPayments, err := revocations[m.Number].Apply(m)
		if err != nil {
			return struct{}{}, err
		}
		checkin.ResetStreakRewards(m, points.VoidFutureEntries(m, entries[m.Number], latestDate), revokedPayments)
		return struct{}{}, nil
	}
	commands := make([]member.Command[struct{}], len(locked))
	for i, m := range locked {
		commands[i] = member.Command[struct{}]{MemberNumber: m.Number, Decide: undoMember}
	}
	outcomes, err := member.ExecuteInTx(ctx, r.Members, tx, commands...)
	if err != nil {
		return err
	}
	for _, outcome := range outcomes {
		task.RedateAttemptsAfter(tx, outcome.Member, latestDate)
	}
	member.DeleteFutureRows(tx, numbers, latestDate)
	return nil
}
