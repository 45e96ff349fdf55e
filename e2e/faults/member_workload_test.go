//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"luckyday/e2e/fixture"
)

const (
	memberConcurrency = 1000
	// One new member runs commandScript for every sessionsPerScript sessions.
	sessionsPerScript = 50
)

var firstDay = time.Date(2030, time.December, 20, 12, 0, 0, 0, time.UTC)

func formatDate(day int) string { return firstDay.AddDate(0, 0, day).Format(time.DateOnly) }

// memberWorkload signs members in, spends points and reads balances, one sandbox day at a time.
type memberWorkload struct {
	*site
	members []*memberModel
	// scriptedMembers have run commandScript. site.mu guards the slice while sessions run.
	scriptedMembers []*memberModel
	scriptIDs       map[string]string
	wheel           wheelWorkload
	promotions      promotionWorkload
	// dayIndex is the current day's offset from firstDay. After run returns, it is the number of days run.
	dayIndex int
}

// memberModel holds the writes that the site has acknowledged for one member.
type memberModel struct {
	id, token  string
	signedDays map[int]bool
	// spends maps an idempotency key to the amount spent.
	spends map[string]int64
	// contestedOrderID is the result of raceForStock.
	contestedOrderID string
}

// newMemberWorkload must be called before any fault is injected, because its client does not retry.
func newMemberWorkload(s *site, memberCount int) *memberWorkload {
	w, admin := &memberWorkload{site: s}, fixture.NewClient(s.t, s.apis[0].url, s.adminToken)
	w.prepareScript(admin)
	w.prepareWheel()
	w.preparePromotions(admin)
	for i := range memberCount {
		id := fmt.Sprint("m", i)
		w.members = append(w.members, &memberModel{id: id, token: s.mintToken(id, false), signedDays: map[int]bool{}, spends: map[string]int64{}})
	}
	return w
}

// run advances the sandbox clock day by day until ctx is done, and then waits for the running sessions.
func (w *memberWorkload) run(ctx context.Context) {
	for ; ctx.Err() == nil; w.dayIndex++ {
		w.setClock(w.dayIndex)
		memberIndexes := make(chan int)
		var sessions sync.WaitGroup
		for range memberConcurrency {
			sessions.Go(func() {
				for i := range memberIndexes {
					random := newRandom(memberStream, w.dayIndex*len(w.members)+i)
					w.runSession(w.members[i], random)
					if i%sessionsPerScript == 0 {
						w.runScript(fmt.Sprint("scripted-", w.dayIndex, "-", i), random)
						w.runSpinSession(i/sessionsPerScript, func() []int { return pickAPIIndexes(random) })
					}
				}
			})
		}
		for i := 0; i < len(w.members) && ctx.Err() == nil; i++ {
			memberIndexes <- i
		}
		close(memberIndexes)
		sessions.Wait()
		for apiIndex := range w.apis {
			if violation := w.compareCohorts(apiIndex, w.dayIndex); violation != "" {
				w.recordViolation("%s", violation)
			}
		}
		w.giveCohortGift()
		w.claimSeriesWins()
	}
}

func (w *memberWorkload) setClock(dayIndex int) {
	result := w.executeWithRetry(dayIndex, w.adminToken, `mutation($now: DateTime) { setClock(input: {now: $now}) { userErrors { code } } }`,
		vars{"now": firstDay.AddDate(0, 0, dayIndex)})
	if !result.isSuccess() {
		w.recordViolation("setClock to %s returned %s", formatDate(dayIndex), result.Raw)
	}
}

// pickAPIIndexes returns the index of one API instance, or of both with probability 0.1.
func pickAPIIndexes(random *rand.Rand) []int {
	if random.IntN(10) == 0 {
		return []int{0, 1}
	}
	return []int{random.IntN(2)}
}

func (w *memberWorkload) runSession(m *memberModel, random *rand.Rand) {
	if random.IntN(100) < 15 {
		return
	}
	w.signIn(m, pickAPIIndexes(random))
	if random.IntN(100) < 2 {
		w.spendPoints(m, pickAPIIndexes(random), 1+random.Int64N(120))
	}
	if random.IntN(100) < 2 {
		if me := w.executeWithRetry(random.IntN(2), m.token, `{ me { balance streak { total } } }`, nil); me.Get("balance").Int() != m.computeBalance(w.dayIndex) ||
			me.Get("streak.total").Int() != int64(len(m.signedDays)) {
			w.recordViolation("%s has %d points and %d days, but read %s", m.id, m.computeBalance(w.dayIndex), len(m.signedDays), me.Raw)
		}
	}
}

func (w *memberWorkload) signIn(m *memberModel, apiIndexes []int) {
	results := w.executeOnInstances(apiIndexes, m.token, `mutation { signIn { date userErrors { code } } }`, nil)
	hasWrongDate := func(r operationResult) bool { return r.isSuccess() && r.Get("date").String() != formatDate(w.dayIndex) }
	if !isAppliedOnce(results, "ALREADY_SIGNED_IN") || slices.ContainsFunc(results, hasWrongDate) {
		w.recordViolation("signIn of %s on %s returned %v", m.id, formatDate(w.dayIndex), results)
	}
	m.signedDays[w.dayIndex] = true
}

func (w *memberWorkload) spendPoints(m *memberModel, apiIndexes []int, amount int64) {
	key := m.id + "/" + formatDate(w.dayIndex)
	results := w.executeOnInstances(apiIndexes, w.adminToken, `mutation($member: ID!, $amount: Points!, $key: String!) {
		spendPoints(input: {memberId: $member, amount: $amount, reason: $key, idempotencyKey: $key}) { entry { id } userErrors { code } } }`,
		vars{"member": m.id, "amount": amount, "key": key})
	spent := w.getAcceptedID(key, results, "entry.id", "INSUFFICIENT_POINTS") != ""
	if balance := m.computeBalance(w.dayIndex); spent != (amount <= balance) {
		w.recordViolation("%s had %d points, and a spend of %d returned %s", m.id, balance, amount, results[0].Raw)
	}
	if spent {
		m.spends[key] = amount
	}
}

// forEachReward calls visit for each streak or full-month reward that the default rules pay up to
// lastDay. It shares no code with the product.
func (m *memberModel) forEachReward(lastDay int, visit func(day int, points int64)) {
	streakRewards := [32]int64{3: 20, 7: 50, 15: 100}
	streak, longest := 0, 0
	for day := 0; day <= lastDay; day++ {
		date := firstDay.AddDate(0, 0, day)
		if date.Day() == 1 {
			streak, longest = 0, 0
		}
		if streak++; !m.signedDays[day] {
			streak = 0
		}
		if streak > longest && streakRewards[streak] > 0 {
			visit(day, streakRewards[streak])
		}
		if streak == date.Day() && date.AddDate(0, 0, 1).Day() == 1 {
			visit(day, 300)
		}
		longest = max(longest, streak)
	}
}

func (m *memberModel) computeBalance(lastDay int) int64 {
	balance := 10 * int64(len(m.signedDays))
	m.forEachReward(lastDay, func(_ int, points int64) { balance += points })
	for _, amount := range m.spends {
		balance -= amount
	}
	return balance
}

// compareCohorts compares two cohort counts with the model: the members who signed in on day, and
// those who also signed in on the previous day. It returns "" if both match.
func (w *memberWorkload) compareCohorts(apiIndex, day int) (violation string) {
	for _, otherDay := range []int{day, day - 1} {
		var expectedCount int64
		for _, m := range w.listAllMembers() {
			if m.signedDays[day] && m.signedDays[otherDay] {
				expectedCount++
			}
		}
		cohort := w.executeWithRetry(apiIndex, w.adminToken, `query($days: [Date!]) { cohort(filter: {allOf: $days}) { count } }`, vars{"days": []string{formatDate(otherDay), formatDate(day)}})
		if cohort.Get("count").Int() != expectedCount {
			return fmt.Sprintf("%d signed in on %s and %s, but the cohort is %s", expectedCount, formatDate(otherDay), formatDate(day), cohort.Raw)
		}
	}
	return ""
}
