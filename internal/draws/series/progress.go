package series

import (
	"context"
	"fmt"
	"strconv"

	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/campaign"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/settings"
)

const (
	// lastDrawVisibilitySQL is how long every member sees the last drawn period of a series.
	lastDrawVisibilitySQL = `interval '31 days'`

	// visiblePeriodsSQL selects the periods that member $2 sees at time $1: those that await their draw, and the last
	// drawn one of each series. A later draw hides a participant's period only after 48 hours, because downtime
	// makes several draws due at once, and a winner's only once it is closed.
	visiblePeriodsSQL = `
	WHERE activity_id = ANY (ARRAY (
		SELECT activity_id FROM draw_series_period WHERE NOT is_finished AND pool_fixed_at IS NULL
		UNION ALL
		SELECT activity_id FROM draw_series s, LATERAL (
			SELECT activity_id, pool_fixed_at FROM draw_series_period WHERE series_id = s.id AND pool_fixed_at IS NOT NULL ORDER BY starts_on DESC LIMIT 1
		) AS last_drawn WHERE pool_fixed_at >= $1::timestamptz - ` + lastDrawVisibilitySQL + `
		UNION ALL
		SELECT activity_id FROM draw_series_period drawn, LATERAL (SELECT pool_fixed_at >= $1::timestamptz - interval '48 hours') AS age (is_recent)
		WHERE (is_recent OR NOT is_finished)
			AND (SELECT is_recent OR seats > 0 FROM participant WHERE member_number = $2 AND activity_id = drawn.activity_id)
	)) ORDER BY series_id, starts_on DESC`
)

// ProgressStatus is a member's status in a period.
type ProgressStatus string

// ProgressStatus values.
const (
	InProgress ProgressStatus = "IN_PROGRESS"
	Qualified  ProgressStatus = "QUALIFIED"
	Missed     ProgressStatus = "MISSED"
	TooLate    ProgressStatus = "TOO_LATE"
	SittingOut ProgressStatus = "SITTING_OUT"
	Excluded   ProgressStatus = "EXCLUDED"
	Drawing    ProgressStatus = "DRAWING"
	Entered    ProgressStatus = "ENTERED"
	Cancelled  ProgressStatus = "CANCELLED"
)

// Progress is one member's view of one period.
type Progress struct {
	// ID uses the member id, because a member without a row has no number.
	ID     string
	Period *Period
	Board  *activity.Board
	Status ProgressStatus
	Days   int
	// Entry is nil unless the member is a participant.
	Entry *activity.Entry
}

// HasVisiblePeriods reports whether ListProgress may return a period for any member.
func (s *Store) HasVisiblePeriods(ctx context.Context) (exists bool, err error) {
	query := `SELECT EXISTS (SELECT FROM draw_series_period
		WHERE NOT is_finished OR pool_fixed_at >= ` + settings.CalendarTimeSQL + `::timestamptz - ` + lastDrawVisibilitySQL + `)`
	if err := s.db.QueryRow(ctx, query).Scan(&exists); err != nil {
		return false, fmt.Errorf("find visible series periods: %w", err)
	}
	return exists, nil
}

// ListProgress returns m's progress in each visible period, by series and then newest first.
func (s *Store) ListProgress(ctx context.Context, m *member.Member) ([]Progress, error) {
	periods, err := queryPeriods(ctx, s.db, m.Rules.DayStartHour, visiblePeriodsSQL, m.Now, m.Number)
	if len(periods) == 0 {
		return nil, err
	}
	activityIDs := make([]int64, len(periods))
	for i, p := range periods {
		activityIDs[i] = p.ID
		if p.StartsOn < m.History.LoadedFrom {
			m = m.Clone()
			if err := member.RestoreHistories(ctx, s.db, m); err != nil {
				return nil, err
			}
		}
	}
	activities, err := activity.LoadActivities(ctx, s.db, activityIDs)
	if err != nil {
		return nil, err
	}
	entries, err := activity.LoadMemberEntries(ctx, s.db, m.Number, activityIDs)
	if err != nil {
		return nil, err
	}
	progress := make([]Progress, len(periods))
	for i, p := range periods {
		isSittingOut, err := p.findMembersSittingOut(ctx, s.db, &m.Number)
		if err != nil {
			return nil, err
		}
		progress[i] = Progress{
			ID: strconv.FormatInt(p.ID, 10) + ":" + m.ID, Period: p, Board: activities[p.ID].Board(), Days: p.countDays(m.History.Days), Entry: entries[p.ID],
		}
		progress[i].Status = progress[i].computeStatus(m, isSittingOut[m.Number])
	}
	return progress, nil
}

func (p *Progress) computeStatus(m *member.Member, isSittingOut bool) ProgressStatus {
	isPoolFixed, hasEnoughDays := p.Period.PoolFixedAt != nil, p.Days >= p.Period.MinDays
	switch {
	case !isPoolFixed && p.Board.ClosedAt != nil:
		return Cancelled
	case p.Entry != nil && p.Entry.Status == activity.ParticipantExcluded:
		return Excluded
	case isPoolFixed && p.Entry != nil:
		return Entered
	case m.Suspended:
		return Excluded
	case isSittingOut && p.Entry == nil:
		return SittingOut
	case isPoolFixed && hasEnoughDays:
		return TooLate
	case isPoolFixed:
		return Missed
	case !m.Now.Before(p.Period.DrawAt):
		return Drawing
	case hasEnoughDays || p.Entry != nil:
		return Qualified
	case p.Period.isReachable(m):
		return InProgress
	}
	return Missed
}

// isReachable reports whether p's remaining days, and the make-ups that the rules allow, could bring m to MinDays.
func (p *Period) isReachable(m *member.Member) bool {
	equivalent := campaign.Campaign{StartsOn: p.StartsOn, EndsOn: p.EndsOn, Condition: campaign.InTotal, Days: p.MinDays, MakeUpsCount: p.MakeUpsCount}
	return m.Today <= p.EndsOn && equivalent.IsReachable(m)
}
