package cohort_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/loyalty/cohort"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/pagination"
	"luckyday/internal/testutil/pgtest"
)

const (
	dayCount = 20
	// The member numbers span a chunk boundary and are numerous enough to use every Roaring container type.
	firstMember, memberCount = 60_000, 9000
)

var firstDay = calendar.NewDate(2030, 1, 20)

// referenceModel stores a list of signed dates per member, for comparison with the store's results.
type referenceModel struct {
	t      *testing.T
	random *rand.Rand
	db     *db.DB
	store  *cohort.Store
	signed map[int64][]calendar.Date
	erased map[int64]bool
}

func TestCohortsMatchReferenceModel(t *testing.T) {
	t.Parallel()
	roundCount := 20
	if testing.Short() {
		roundCount = 5
	}
	for seed, memoryBytes := range []int{0, 30_000, 64 << 20} {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			database := pgtest.Open(t)
			model := &referenceModel{
				t: t, random: rand.New(rand.NewPCG(uint64(seed), 4)), db: database, store: cohort.NewStore(database, nil, memoryBytes),
				signed: map[int64][]calendar.Date{}, erased: map[int64]bool{},
			}
			for range roundCount {
				model.emitRandomEvents()
				if model.random.IntN(2) == 0 {
					_, err := journal.ConsumeEvents(t.Context(), database, []journal.Consumer{cohort.ConsumeEvents})
					require.NoError(t, err)
				}
				model.assertFilter()
				model.assertFilter()
				model.assertHeadCounts()
				model.assertRetention()
			}
		})
	}
}

// emitRandomEvents emits sign-ins for a sparse, dense or contiguous set of members, and a few
// make-ups, imports and erasures.
func (model *referenceModel) emitRandomEvents() {
	var events []journal.Event
	addEvent := func(e journal.Event, dates ...calendar.Date) {
		if !model.erased[e.Member] {
			events, model.signed[e.Member] = append(events, e), append(model.signed[e.Member], dates...)
		}
	}
	for range 2 {
		day, density := model.pickDate(), []float64{0.01, 0.3, 0.85, 1}[model.random.IntN(4)]
		for member := int64(firstMember); member < firstMember+memberCount; member++ {
			if model.random.Float64() < density {
				addEvent(journal.Event{Kind: journal.SignedIn, Member: member, Date: day}, day)
			}
		}
	}
	for range 50 {
		day, dayOffset := model.pickDate(), model.random.IntN(64)
		addEvent(journal.Event{Kind: journal.DayMadeUp, Member: model.pickMember(), Date: day}, day)
		addEvent(journal.Event{Kind: journal.DaysImported, Member: model.pickMember(), Date: day, Value: 1 | 1<<dayOffset}, day, day+calendar.Date(dayOffset))
	}
	for range model.random.IntN(3) {
		member := model.pickMember()
		events, model.erased[member] = append(events, journal.Event{Kind: journal.MemberErased, Member: member}), true
		delete(model.signed, member)
	}
	require.NoError(model.t, model.db.RunTx(model.t.Context(), func(tx *db.Tx) error {
		journal.EmitEvents(tx, events...)
		return nil
	}))
}

func (model *referenceModel) pickDate() calendar.Date {
	return firstDay + calendar.Date(model.random.IntN(dayCount))
}

func (model *referenceModel) pickMember() int64 {
	return firstMember + model.random.Int64N(memberCount)
}

func (model *referenceModel) pickDates(minCount, maxCount int) []calendar.Date {
	var dates []calendar.Date
	for _, offset := range model.random.Perm(dayCount)[:minCount+model.random.IntN(maxCount-minCount+1)] {
		dates = append(dates, firstDay+calendar.Date(offset))
	}
	return dates
}

// filterMembers returns the members whose signed dates satisfy predicate.
func (model *referenceModel) filterMembers(predicate func(signed []calendar.Date) bool) (members []int64) {
	for member, signed := range model.signed {
		if predicate(signed) {
			members = append(members, member)
		}
	}
	return members
}

func countSigned(dates, signed []calendar.Date) (count int) {
	for _, date := range dates {
		if slices.Contains(signed, date) {
			count++
		}
	}
	return count
}

func (model *referenceModel) assertFilter() {
	filter := cohort.Filter{AllOf: model.pickDates(0, 2), AnyOf: model.pickDates(0, 3), NoneOf: model.pickDates(0, 2)}
	if atLeastDates := model.pickDates(1, 12); model.random.IntN(2) == 0 || len(filter.AllOf)+len(filter.AnyOf) == 0 {
		filter.AtLeast = &cohort.AtLeast{Count: 1 + model.random.IntN(len(atLeastDates)), Of: atLeastDates}
	}
	expected := model.filterMembers(func(signed []calendar.Date) bool {
		return countSigned(filter.AllOf, signed) == len(filter.AllOf) && countSigned(filter.NoneOf, signed) == 0 &&
			(len(filter.AnyOf) == 0 || countSigned(filter.AnyOf, signed) > 0) &&
			(filter.AtLeast == nil || countSigned(filter.AtLeast.Of, signed) >= filter.AtLeast.Count)
	})
	slices.Sort(expected)

	matching, err := model.store.NewCohort(filter)
	require.NoError(model.t, err)
	count, err := matching.Count(model.t.Context())
	require.NoError(model.t, err)
	require.Len(model.t, expected, count)

	var paged []int64
	for pageInfo := (pagination.Info{HasNextPage: true}); pageInfo.HasNextPage; {
		page, err := matching.ListNumbers(model.t.Context(), pagination.Request{First: pagination.MaxSize, After: pageInfo.EndCursor})
		require.NoError(model.t, err)
		paged, pageInfo = append(paged, page.Nodes...), page.PageInfo
	}
	require.Equal(model.t, expected, paged)

	filterDates := slices.Concat(filter.AllOf, filter.AnyOf, filter.NoneOf)
	if filter.AtLeast != nil {
		filterDates = append(filterDates, filter.AtLeast.Of...)
	}
	filterDates = slices.Compact(slices.Sorted(slices.Values(filterDates)))
	expectedDays, actualDays := map[int64]int{}, map[int64]int{}
	for _, member := range expected {
		expectedDays[member] = countSigned(filterDates, model.signed[member])
	}
	require.NoError(model.t, model.store.ForEachMember(model.t.Context(), filter, func(member int64, daysSigned int) error {
		actualDays[member] = daysSigned
		return nil
	}))
	require.True(model.t, maps.Equal(expectedDays, actualDays), "daysSigned per member")
}

func (model *referenceModel) assertHeadCounts() {
	per := []cohort.Period{cohort.Day, cohort.Week, cohort.Month}[model.random.IntN(3)]
	counts, err := model.store.CountActiveMembers(model.t.Context(), firstDay, firstDay+dayCount-1, per)
	require.NoError(model.t, err)
	require.Len(model.t, counts, map[cohort.Period]int{cohort.Day: dayCount, cohort.Week: 4, cohort.Month: 2}[per])
	for _, period := range counts {
		active := model.filterMembers(func(signed []calendar.Date) bool {
			return slices.ContainsFunc(signed, func(date calendar.Date) bool { return period.From <= date && date <= period.To })
		})
		require.Len(model.t, active, period.Count, "%s from %s", per, period.From)
	}
}

func (model *referenceModel) assertRetention() {
	from, today := model.pickDate(), firstDay+dayCount
	query := cohort.RetentionQuery{From: from, To: from + 2, Days: []int{1, 7}, Basis: []cohort.Basis{cohort.NewMembers, cohort.ActiveMembers}[model.random.IntN(2)]}
	rows, err := model.store.ComputeRetention(model.t.Context(), query, today)
	require.NoError(model.t, err)
	require.Len(model.t, rows, 3)
	for _, row := range rows {
		isInRow := func(signed []calendar.Date) bool {
			return slices.Contains(signed, row.Date) && (query.Basis == cohort.ActiveMembers || slices.Min(signed) == row.Date)
		}
		require.Len(model.t, model.filterMembers(isInRow), row.Size)
		for _, cell := range row.Returns {
			var expected *int
			if returnDate := row.Date + calendar.Date(cell.Day); returnDate <= today {
				expected = new(len(model.filterMembers(func(signed []calendar.Date) bool { return isInRow(signed) && slices.Contains(signed, returnDate) })))
			}
			require.Equal(model.t, expected, cell.Count, "day %d of %s", cell.Day, row.Date)
		}
	}
}
