package wheel

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/member"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/platform/wheelproof"
)

const (
	// maxWinsPerPeriod bounds the size of a receipt.
	maxWinsPerPeriod = 20_000
	// maxZoneShiftDays is the most that a change of time zone can move a date back.
	maxZoneShiftDays = 2
)

// Results are the totals of a wheel's spins.
type Results struct {
	SpinCount, PaidSpinCount int
	PointsSpent, PointsWon   int64
}

// PeriodRef is the primary key of a period.
type PeriodRef struct {
	WheelID int64
	Number  int
}

// ID is unique among all wheels' periods.
func (r PeriodRef) ID() string { return fmt.Sprintf("%d-%d", r.WheelID, r.Number) }

// Period is an interval in which a wheel has one seed and one list of slices. It lies in one of the site's days.
type Period struct {
	PeriodRef
	Date      calendar.Date
	StartedAt time.Time
	EndedAt   *time.Time
	EndReason *wheelproof.EndReason
	SpinCount int

	revision                        int
	seedEpoch                       string
	secretSeed, committed, winsHash wheelproof.Hash
	headHash                        []byte
	// slices have their counts as of StartedAt. sampledCounts and givenCounts are the additions since.
	slices                     []Slice
	sampledCounts, givenCounts []int
	winCount                   int
	// results include the earlier periods.
	results Results
}

// PeriodPage is a page of periods.
type PeriodPage = pagination.Page[*Period]

// Commitment is the hash of the seed and the slices.
func (p *Period) Commitment() string { return p.committed.String() }

// Seed is nil until the period has ended.
func (p *Period) Seed() *string {
	if p.EndedAt == nil {
		return nil
	}
	return new(p.secretSeed.String())
}

// Head is nil until the period has ended.
func (p *Period) Head() *string {
	if p.EndedAt == nil {
		return nil
	}
	return new(wheelproof.Hash(p.headHash).String())
}

// isSameDay reports whether counts stored for storedDate apply on today. A later storedDate comes from a
// change of zone or a queued request, unless it is so late that the clock must have been wrong.
func isSameDay(storedDate, today calendar.Date) bool {
	return today <= storedDate && storedDate <= today+maxZoneShiftDays
}

// findEndReason returns why no further spin may use p, or "".
func (p *Period) findEndReason(epoch string, siteToday calendar.Date) wheelproof.EndReason {
	switch {
	case p.seedEpoch != epoch:
		return wheelproof.Restore
	case !isSameDay(p.Date, siteToday):
		return wheelproof.DayEnded
	case p.winCount >= maxWinsPerPeriod:
		return wheelproof.RecordFull
	}
	return ""
}

func (p *Period) listWeights() []int {
	weights := make([]int, len(p.slices))
	for i := range p.slices {
		weights[i] = p.slices[i].Weight
	}
	return weights
}

func (p *Period) sumWeights() (totalWeight int) {
	for i := range p.slices {
		totalWeight += p.slices[i].Weight
	}
	return totalWeight
}

// getSlice returns the slice at index with its current counts, and without its Probability.
func (p *Period) getSlice(index int) Slice {
	slice := p.slices[index]
	slice.SampledCount += p.sampledCounts[index]
	slice.GivenCount += p.givenCounts[index]
	slice.GivenOnDate += p.givenCounts[index]
	return slice
}

func (p *Period) listSlices() []Slice {
	current, totalWeight := make([]Slice, len(p.slices)), p.sumWeights()
	for i := range current {
		current[i] = p.getSlice(i)
		current[i].Probability = float64(current[i].Weight) / float64(totalWeight)
	}
	return current
}

func (p *Period) listSliceTerms() []SliceTerms {
	terms := make([]SliceTerms, len(p.slices))
	for i := range terms {
		terms[i] = p.slices[i].SliceTerms
	}
	return terms
}

func (p *Period) findFallbackIndex() int {
	return slices.IndexFunc(p.slices, func(s Slice) bool { return s.Fallback })
}

// addSpin returns a copy of p that counts spin, and the win to list, if any.
func (p *Period) addSpin(spin *Spin) (*Period, *wheelproof.Win) {
	next, given := *p, &p.slices[spin.givenIndex]
	next.sampledCounts, next.givenCounts = slices.Clone(p.sampledCounts), slices.Clone(p.givenCounts)
	next.sampledCounts[spin.sampledIndex]++
	next.givenCounts[spin.givenIndex]++
	next.SpinCount++
	next.results.SpinCount++
	next.results.PointsWon += given.getGift().Points
	if spin.Payment == PaidWithPoints {
		next.results.PaidSpinCount++
		next.results.PointsSpent += spin.Price
	}
	if given.getAvailableStock() == nil {
		return &next, nil
	}
	win := &wheelproof.Win{Position: spin.position, Slice: wheelproof.ID(given.ID), Nonce: spin.nonce}
	next.winCount, next.winsHash = p.winCount+1, win.ExtendHash(p.winsHash)
	return &next, win
}

const (
	countColumns = `spin_count, win_count, wins_hash, sampled_counts, given_counts, total_spins, total_paid_spins, points_spent, points_won`

	isCurrentSQL = `WHERE wheel_id = ANY ($1) AND ended_at IS NULL`
	// lockCurrentSQL omits a wheel whose period ends while it waits.
	lockCurrentSQL = isCurrentSQL + ` ORDER BY wheel_id FOR NO KEY UPDATE`
)

// listCountValues returns the values of countColumns.
func (p *Period) listCountValues() []any {
	return []any{
		p.SpinCount, p.winCount, p.winsHash[:], p.sampledCounts, p.givenCounts,
		p.results.SpinCount, p.results.PaidSpinCount, p.results.PointsSpent, p.results.PointsWon,
	}
}

func queryPeriods(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Period, error) {
	periods, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (*Period, error) {
		p := &Period{}
		var seed, commitment, winsHash []byte
		err := row.Scan(&p.WheelID, &p.Number, &p.revision, &p.Date, &seed, &p.seedEpoch, &commitment, &p.slices, &p.StartedAt,
			&p.EndedAt, &p.EndReason, &p.headHash, &p.SpinCount, &p.winCount, &winsHash, &p.sampledCounts, &p.givenCounts,
			&p.results.SpinCount, &p.results.PaidSpinCount, &p.results.PointsSpent, &p.results.PointsWon)
		copy(p.secretSeed[:], seed)
		copy(p.committed[:], commitment)
		copy(p.winsHash[:], winsHash)
		return p, err
	}, `SELECT wheel_id, number, revision, date, seed, seed_epoch, commitment, slices, started_at, ended_at, end_reason, head, `+countColumns+`
		FROM wheel_period `+clauses, args...)
	if err != nil {
		return nil, fmt.Errorf("query wheel periods: %w", err)
	}
	return periods, nil
}

func indexByWheel(periods []*Period, err error) (map[int64]*Period, error) {
	return db.IndexRows(periods, func(p *Period) int64 { return p.WheelID }), err
}

// periodTable holds the current period of each wheel, as a shared row.
var periodTable = &member.Table[int64, *Period]{
	Load: func(ctx context.Context, q db.Querier, wheelIDs []int64) (map[int64]*Period, error) {
		return indexByWheel(queryPeriods(ctx, q, lockCurrentSQL, wheelIDs))
	},
	Save: func(tx *db.Tx, periods []*Period) {
		for _, p := range periods {
			tx.Queue(`UPDATE wheel_period SET (`+countColumns+`) = ($1, $2, $3, $4, $5, $6, $7, $8, $9) WHERE wheel_id = $10 AND number = $11`,
				append(p.listCountValues(), p.WheelID, p.Number)...)
		}
	},
}

func loadPeriods(ctx context.Context, q db.Querier, refs []PeriodRef) (map[PeriodRef]*Period, error) {
	wheelIDs, numbers := make([]int64, len(refs)), make([]int, len(refs))
	for i, ref := range refs {
		wheelIDs[i], numbers[i] = ref.WheelID, ref.Number
	}
	periods, err := queryPeriods(ctx, q, `WHERE (wheel_id, number) IN (SELECT * FROM unnest($1::bigint[], $2::integer[]))`, wheelIDs, numbers)
	return db.IndexRows(periods, func(p *Period) PeriodRef { return p.PeriodRef }), err
}

// ListPeriods returns a page of the periods of w, newest first.
func (s *Store) ListPeriods(ctx context.Context, w *Wheel, request pagination.Request) (*PeriodPage, error) {
	return pagination.List[*Period, int32]{
		Fetch: func(ctx context.Context, after *int32, limit int) ([]*Period, error) {
			return queryPeriods(ctx, s.db, `WHERE wheel_id = $1 AND number < coalesce($2, 2147483647) ORDER BY number DESC LIMIT $3`, w.ID, after, limit)
		},
		GetKey: func(p *Period) int32 { return int32(p.Number) },
		Count:  db.NewCountQuery(s.db, `SELECT max(number) FROM wheel_period WHERE wheel_id = $1`, w.ID),
	}.FetchPage(ctx, request)
}
