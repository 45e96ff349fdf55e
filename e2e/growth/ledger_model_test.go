package growth_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/internal/platform/calendar"
)

const (
	neverExpires      = math.MaxInt32
	defaultExpiryDays = 4
)

// ledgerModel is the reference model of one member's points. It has one slice element per point.
type ledgerModel struct {
	memberID string
	today    calendar.Date
	// lastDays holds the last day of each point in the balance, in ascending order.
	lastDays []calendar.Date
	grants   []*grantRecord
	spends   []*spendRecord
	// uncountedExpired holds, by last day, the expired points that no reversal has counted.
	uncountedExpired map[calendar.Date]int
	// extendedCounts holds the points that refunds have moved from one last day to a later one.
	extendedCounts map[calendar.Date]map[calendar.Date]int
	// totals are the expected sums of the ledger's columns.
	totals map[string]int
}

type grantRecord struct {
	entryID                        string
	earnedOn, availableOn, lastDay calendar.Date
	remainder                      int
	isPending                      bool
}

type spendRecord struct {
	entryID  string
	lastDays []calendar.Date
}

func (m *ledgerModel) addPoints(lastDays ...calendar.Date) {
	m.lastDays = append(m.lastDays, lastDays...)
	slices.Sort(m.lastDays)
}

func (m *ledgerModel) advanceToDate(today calendar.Date) {
	m.today = today
	for _, grant := range m.grants {
		if grant.isPending && grant.availableOn <= today {
			grant.isPending = false
			m.addPoints(slices.Repeat([]calendar.Date{grant.lastDay}, grant.remainder)...)
			m.totals["PENDING_RELEASE"] += grant.remainder
		}
	}
	for ; len(m.lastDays) > 0 && m.lastDays[0] < today; m.lastDays = m.lastDays[1:] {
		m.uncountedExpired[m.lastDays[0]]++
		m.totals["EXPIRY"]--
	}
}

// reversePoint reverses one point of grant, and returns the field of the entry that accounts for it.
func (m *ledgerModel) reversePoint(grant *grantRecord) string {
	grant.remainder--
	if grant.isPending {
		return "pendingAmount"
	}
	extended := m.extendedCounts[grant.lastDay]
	if m.uncountedExpired[grant.lastDay] > 0 {
		m.uncountedExpired[grant.lastDay]--
		return "expiredAmount"
	}
	for _, day := range slices.Sorted(maps.Keys(extended)) {
		if extended[day] > 0 && m.uncountedExpired[day] > 0 {
			extended[day]--
			m.uncountedExpired[day]--
			return "expiredAmount"
		}
	}
	if len(m.lastDays) == 0 {
		return "shortfall"
	}
	index := max(0, slices.Index(m.lastDays, grant.lastDay))
	m.lastDays = slices.Delete(m.lastDays, index, index+1)
	if extended[m.today] > 0 {
		extended[m.today]--
	}
	return "amount"
}

// refundPoints gives back the last amount points of spend.
func (m *ledgerModel) refundPoints(spend *spendRecord, amount int) {
	countsByDay := map[calendar.Date]int{}
	for _, lastDay := range spend.lastDays[len(spend.lastDays)-amount:] {
		m.addPoints(max(lastDay, m.today))
		if lastDay < m.today {
			countsByDay[lastDay]++
		}
	}
	spend.lastDays = spend.lastDays[:len(spend.lastDays)-amount]
	for lastDay, count := range countsByDay {
		for _, extended := range m.extendedCounts {
			extended[m.today] += min(count, extended[lastDay])
		}
		if m.extendedCounts[lastDay] == nil {
			m.extendedCounts[lastDay] = map[calendar.Date]int{}
		}
		m.extendedCounts[lastDay][m.today] += count
	}
	m.totals["REFUND"] += amount
}

// formatState returns the balance, the lifetime total, and the expiring and pending points by date.
func (m *ledgerModel) formatState() string {
	expiring, pending := map[calendar.Date]int{}, map[calendar.Date]int{}
	for _, lastDay := range m.lastDays {
		expiring[lastDay]++
	}
	delete(expiring, neverExpires)
	for _, grant := range m.grants {
		if grant.isPending && grant.remainder > 0 {
			pending[grant.availableOn] += grant.remainder
		}
	}
	return fmt.Sprint(len(m.lastDays), m.sumEarnedSince(calendar.MinDate), formatAmountsByDate(expiring), formatAmountsByDate(pending))
}

func (m *ledgerModel) sumEarnedSince(date calendar.Date) (sum int) {
	for _, grant := range m.grants {
		if grant.earnedOn >= date {
			sum += grant.remainder
		}
	}
	return sum
}

func formatAmountsByDate(amounts map[calendar.Date]int) (lines []string) {
	for _, date := range slices.Sorted(maps.Keys(amounts)) {
		lines = append(lines, fmt.Sprintf("[%d %s]", amounts[date], date))
	}
	return lines
}

func TestPointsMatchReferenceModel(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			compareWithModel(newSite(t), rand.New(rand.NewPCG(seed, 2030)))
		})
	}
}

func compareWithModel(s *site, random *rand.Rand) {
	s.updateRules(fmt.Sprint("pointsExpireAfterDays: ", defaultExpiryDays))
	models := make([]*ledgerModel, 2)
	for i := range models {
		models[i] = &ledgerModel{
			memberID: fmt.Sprint("sample-", i), totals: map[string]int{},
			uncountedExpired: map[calendar.Date]int{}, extendedCounts: map[calendar.Date]map[calendar.Date]int{},
		}
	}
	database, today := s.OpenDB(), startDate
	for step := range 500 {
		if random.IntN(10) == 0 {
			today += calendar.Date(1 + random.IntN(3))
			s.setClock(today.String())
		}
		model := models[random.IntN(len(models))]
		model.advanceToDate(today)
		model.applyRandomOperation(s, random)

		me := s.NewMemberClient(model.memberID).MustExecute(`{
			me { balance lifetimePoints expiringPoints { amount expiresOn } pendingPoints { amount availableOn } }
		}`).Get("me")
		require.Equal(s.t, model.formatState(), fmt.Sprint(me.Get("balance").Int(), me.Get("lifetimePoints").Int(),
			me.Get("expiringPoints.#.[amount,expiresOn]").Value(), me.Get("pendingPoints.#.[amount,availableOn]").Value()), "step %d", step)

		// Leaderboards lag by a second, so the test reads the columns that they rank.
		weekStart, monthStart := today.GetWeekStart(), today.Month().FirstDate()
		var scores [2]int
		require.NoError(s.t, database.QueryRow(s.t.Context(), `
			SELECT coalesce(sum(week_points) FILTER (WHERE earned_on >= $2), 0), coalesce(sum(month_points) FILTER (WHERE earned_on >= $3), 0)
			FROM member WHERE id = $1`, model.memberID, weekStart, monthStart).Scan(&scores[0], &scores[1]))
		require.Equal(s.t, [2]int{model.sumEarnedSince(weekStart), model.sumEarnedSince(monthStart)}, scores, "step %d", step)
	}

	for _, model := range models {
		model.advanceToDate(today)
		model.checkLedgerTotals(s)
	}
	s.RequireHealthy()
}

func (m *ledgerModel) checkLedgerTotals(s *site) {
	actual := map[string]int{}
	for _, entry := range s.NewMemberClient(m.memberID).MustExecute(`{
		me { ledger(first: 1000) { nodes { kind amount shortfall expiredAmount } } }
	}`).Get("me.ledger.nodes").Array() {
		actual[entry.Get("kind").String()] += int(entry.Get("amount").Int())
		actual["shortfall"] += int(entry.Get("shortfall").Int())
		actual["expiredAmount"] += int(entry.Get("expiredAmount").Int())
	}
	delete(actual, "PENDING_GRANT")
	require.Equal(s.t, m.totals, actual)
	for name, total := range actual {
		require.NotZero(s.t, total, "the sequence must exercise %s", name)
	}
}

// applyRandomOperation applies one random operation to both s and the model.
func (m *ledgerModel) applyRandomOperation(s *site, random *rand.Rand) {
	switch amount, choice := 1+random.IntN(30), random.IntN(12); {
	case choice < 4:
		m.applyGrant(s, random, amount)
	case choice < 7 && len(m.grants) > 0:
		m.applyReversal(s, pickRecent(random, m.grants), amount/2)
	case choice < 9 && len(m.spends) > 0:
		spend := pickRecent(random, m.spends)
		if _, amount := sendUndo(s, "refundPoints", "ALREADY_REFUNDED", spend.entryID, amount/3, len(spend.lastDays)); amount > 0 {
			m.refundPoints(spend, amount)
		}
	case choice == 9: // No write, so that some reads cover days that began since the last write.
	case amount > len(m.lastDays):
		require.Equal(s.t, "INSUFFICIENT_POINTS", s.admin.Mutate("spendPoints", "", formatPointsInput(m.memberID, amount)).Code())
	default:
		if choice == 10 { // An empty balance makes shortfalls likely.
			amount = len(m.lastDays)
		}
		entryID := s.admin.MustMutate("spendPoints", "entry { id }", formatPointsInput(m.memberID, amount)).Get("entry.id").String()
		m.spends, m.lastDays = append(m.spends, &spendRecord{entryID, slices.Clone(m.lastDays[:amount])}), m.lastDays[amount:]
		m.totals["SPEND"] -= amount
	}
}

func pickRecent[T any](random *rand.Rand, records []T) T {
	return records[len(records)-1-random.IntN(min(len(records), 8))]
}

func (m *ledgerModel) applyGrant(s *site, random *rand.Rand, amount int) {
	grant, input := &grantRecord{earnedOn: m.today, availableOn: m.today, remainder: amount}, formatPointsInput(m.memberID, amount)
	if random.IntN(3) == 0 {
		availableOn := m.today - 1 + calendar.Date(random.IntN(7))
		grant.availableOn, input = max(availableOn, m.today), input+fmt.Sprintf(", availableOn: %q", availableOn)
	}
	switch random.IntN(8) {
	case 0:
		grant.lastDay, input = neverExpires, input+", neverExpires: true"
	case 1, 2, 3:
		grant.lastDay = grant.availableOn + defaultExpiryDays
	default:
		grant.lastDay = grant.availableOn + calendar.Date(random.IntN(6))
		input += fmt.Sprintf(", expiresOn: %q", grant.lastDay)
	}
	grant.entryID = s.admin.MustMutate("grantPoints", "entry { id }", input).Get("entry.id").String()
	if grant.isPending = grant.availableOn > m.today; !grant.isPending {
		m.addPoints(slices.Repeat([]calendar.Date{grant.lastDay}, amount)...)
		m.totals["GRANT"] += amount
	}
	m.grants = append(m.grants, grant)
}

func (m *ledgerModel) applyReversal(s *site, grant *grantRecord, requestedAmount int) {
	entry, amount := sendUndo(s, "reversePoints", "ALREADY_REVERSED", grant.entryID, requestedAmount, grant.remainder)
	counts := map[string]int{}
	for range amount {
		counts[m.reversePoint(grant)]++
	}
	for field, sign := range map[string]int{"amount": -1, "pendingAmount": -1, "expiredAmount": 1, "shortfall": 1} {
		require.EqualValues(s.t, sign*counts[field], entry.Get(field).Int(), "%s of %s", field, entry.Raw)
	}
	m.totals["REVERSAL"] -= counts["amount"]
	m.totals["shortfall"] += counts["shortfall"]
	m.totals["expiredAmount"] += counts["expiredAmount"]
}

// sendUndo sends a refund or a reversal, without an amount if requestedAmount is 0. It returns the entry
// and the amount undone, which is 0 after the expected user error.
func sendUndo(s *site, mutation, exhaustedCode, entryID string, requestedAmount, remainder int) (entry gjson.Result, amount int) {
	reply := s.admin.Mutate(mutation, "entry { amount pendingAmount expiredAmount shortfall }", formatUndoInput(entryID, requestedAmount))
	switch {
	case remainder == 0:
		s.admin.RequireUserError(reply, exhaustedCode)
	case requestedAmount > remainder:
		s.admin.RequireUserError(reply, "AMOUNT_TOO_LARGE")
	default:
		s.admin.RequireSuccess(reply)
		return reply.Payload().Get("entry"), cmp.Or(requestedAmount, remainder)
	}
	return entry, 0
}
