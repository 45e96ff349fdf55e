//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"luckyday/e2e/fixture"
)

const (
	activityCount     = 3
	hostsPerActivity  = 2
	guestsPerActivity = 300
	bouncingAddress   = "bounces@example.com"
)

// drawWorkload is an activity whose hosts draw concurrently, and forfeit wins whenever a tier is full.
type drawWorkload struct {
	*site
	index    int
	activity *fixture.Activity
	boards   []*boardClient

	mu sync.Mutex
	// draws maps the ID of each acknowledged draw to its seat count.
	draws    map[string]int
	forfeits map[string]int
}

// createDrawWorkloads must be called before any fault is injected, because its client does not retry.
func createDrawWorkloads(s *site, members *memberWorkload) (workloads []*drawWorkload) {
	admin := fixture.NewClient(s.t, s.apis[0].url, s.adminToken)
	prizeID := admin.MustMutate("createPrize", "prize { id }", `name: "Kettle"`).Get("prize.id").String()
	for index := range activityCount {
		var guests []vars
		for i, m := range members.members[:guestsPerActivity] {
			guest := vars{"ref": m.id, "name": m.id, "memberId": m.id, "email": m.id + "@example.com", "phone": fmt.Sprintf("+1202555%04d", 100+i%100)}
			if i%10 == 0 {
				guest["email"] = bouncingAddress
			}
			guests = append(guests, guest)
		}
		activity := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{2, 8, 30}, PrizeID: prizeID}).AddParticipants(guests...).Publish()
		w := &drawWorkload{site: s, index: index, activity: activity, draws: map[string]int{}, forfeits: map[string]int{}}
		for apiIndex := range s.apis {
			w.boards = append(w.boards, startBoardClient(s, apiIndex, activity.BoardKey))
		}
		workloads = append(workloads, w)
	}
	return workloads
}

func (w *drawWorkload) startHosts(ctx context.Context, hosts *sync.WaitGroup) {
	for host := range hostsPerActivity {
		hosts.Go(func() {
			random := newRandom(hostStream, w.index*hostsPerActivity+host)
			for iteration := 0; sleepContext(ctx, pickDuration(random, 0, 2*time.Second)); iteration++ {
				w.drawOrForfeit(fmt.Sprintf("draw %d.%d.%d", w.index, host, iteration), random)
			}
		})
	}
}

func (w *drawWorkload) drawOrForfeit(key string, random *rand.Rand) {
	tierIDs := w.activity.TierIDs
	tier, count, apiIndexes := tierIDs[random.IntN(len(tierIDs))], 1+random.IntN(2), pickAPIIndexes(random)
	results := w.executeOnInstances(apiIndexes, w.adminToken, `mutation($tier: ID!, $count: Int!, $key: String!) {
		drawPrize(input: {tierId: $tier, count: $count, idempotencyKey: $key}) { draw { id } userErrors { code } } }`,
		vars{"tier": tier, "count": count, "key": key})
	if id := w.getAcceptedID(key, results, "draw.id", "NOT_ENOUGH_SEATS", "ACTIVITY_NOT_RUNNING"); id != "" {
		w.recordAcknowledged(w.draws, id, count)
		return
	}
	oldestWinners := w.executeWithRetry(apiIndexes[0], w.adminToken, `query($id: ID!, $tier: ID) { winners(activityId: $id, tierId: $tier, first: 4) { nodes { id } } }`,
		vars{"id": w.activity.ID, "tier": tier})
	for _, winner := range oldestWinners.Get("nodes.#.id").Array() {
		results := w.executeOnInstances(apiIndexes, w.adminToken, `mutation($id: ID!) {
			forfeitWin(input: {winnerId: $id, reason: "Absent", keepEligible: true}) { winner { id } userErrors { code } } }`, vars{"id": winner.String()})
		w.recordAcknowledged(w.forfeits, w.getAcceptedID("a forfeit", results, "winner.id"), 1)
	}
}

func (w *drawWorkload) recordAcknowledged(acknowledged map[string]int, id string, count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	acknowledged[id] = count
}
