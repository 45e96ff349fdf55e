package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

// These are appended to a workload's label, which is that of its rate.
const (
	cpuSuffix      = ", CPU µs each"
	latencySuffix  = ", alone, ms"
	indexingSuffix = ", CPU µs each for the search index afterwards"
)

const (
	webhookLabel    = "Minimal `signIn`, each delivered to a webhook"
	grantBytesLabel = "Bytes stored for a grant, with its key and indexes"
)

var firstDay = time.Date(2027, time.March, 10, 0, 0, 0, 0, time.UTC)

// benchmarkMembers runs the same workloads against each server, one server at a time.
func benchmarkMembers(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	site, luckyday, err := startLuckydayForMembers(ctx, r, setup)
	if err != nil {
		return err
	}
	defer site.Stop()
	preparedPeer, err := startPeer(ctx, r, site, false)
	if err != nil {
		return err
	}
	defer preparedPeer.stop()
	redisPeer, err := startPeer(ctx, r, site, true)
	if err != nil {
		return err
	}
	defer redisPeer.stop()

	// The first round warms up connections, statements and caches, and does not count.
	if err := runRound(ctx, "warm-up", *memberCount/10, luckyday, preparedPeer, redisPeer); err != nil {
		return err
	}
	for _, s := range []*memberServer{luckyday, preparedPeer, redisPeer} {
		clear(s.samples)
	}
	for round := range *roundCount {
		if err := runRound(ctx, fmt.Sprint("round-", round), *memberCount, luckyday, preparedPeer, redisPeer); err != nil {
			return err
		}
	}
	if err := measureLatencies(ctx, luckyday, preparedPeer); err != nil {
		return err
	}
	if err := measureSignInsWithWebhook(ctx, luckyday); err != nil {
		return err
	}

	compare := func(label string, peer *memberServer, peerLabel string, bound target) {
		peerName := peer.Name
		if peerLabel != label {
			peerName += ", minimal `signIn`"
		}
		results.addComparison(setup, label, luckyday.samples.getMedian(label), peerName, peer.samples.getMedian(peerLabel), bound)
	}
	for _, w := range listWorkloads() {
		compare(w.label, preparedPeer, w.label, target{atLeast: 2})
		if w.minSignInRatio > 0 {
			compare(w.label, preparedPeer, returningMembersLabel, target{atLeast: w.minSignInRatio})
		}
		if redisPeer.samples[w.label] != nil {
			compare(w.label, redisPeer, w.label, target{atLeast: 4})
		}
		compare(w.label+cpuSuffix, preparedPeer, w.label+cpuSuffix, target{})
		var latencyBound target
		if w.label == returningMembersLabel {
			latencyBound.atMost = 1.5
		}
		compare(w.label+latencySuffix, preparedPeer, w.label+latencySuffix, latencyBound)
	}
	compare(webhookLabel, preparedPeer, newMembersLabel, target{})
	results.addMeasurement(setup, newMembersLabel+indexingSuffix, luckyday.samples.getMedian(newMembersLabel+indexingSuffix), target{})
	results.addMeasurement(setup, grantBytesLabel, luckyday.samples.getMedian(grantBytesLabel), target{atMost: 300})
	return nil
}

// runRound runs each workload on one server after the other, so that drift in the machine's speed affects both.
// redisPeer has only the minimal sign-in.
func runRound(ctx context.Context, name string, memberCount int, luckyday, preparedPeer, redisPeer *memberServer) error {
	groups := map[*memberServer]*memberGroup{}
	for _, s := range []*memberServer{luckyday, preparedPeer, redisPeer} {
		groups[s] = &memberGroup{ids: generateMemberIDs(name, memberCount)}
	}
	for _, w := range listWorkloads() {
		bytesBefore, err := luckyday.readStoredBytes(ctx)
		if err != nil {
			return err
		}
		servers := []*memberServer{luckyday, preparedPeer}
		if w.label == newMembersLabel || w.label == returningMembersLabel {
			servers = append(servers, redisPeer)
		}
		for _, s := range servers {
			if err := s.runWorkload(ctx, w, groups[s]); err != nil {
				return err
			}
			log.Printf("  %s, %s, %s: %.0f a second, %.0f µs", name, w.label, s.Name, s.samples.getLast(w.label), s.samples.getLast(w.label+cpuSuffix))
		}
		if w.label == grantLabel {
			bytesAfter, err := luckyday.readStoredBytes(ctx)
			if err != nil {
				return err
			}
			luckyday.samples.add(grantBytesLabel, float64(bytesAfter-bytesBefore)/float64(memberCount))
		}
	}
	return nil
}

// measureLatencies alternates between servers in short blocks, so that drift in the machine's speed affects all equally.
func measureLatencies(ctx context.Context, servers ...*memberServer) error {
	const blockCount, membersPerBlock = 5, 100
	for block := range blockCount {
		groups := make([]memberGroup, len(servers))
		for i := range groups {
			groups[i].ids = generateMemberIDs(fmt.Sprint("alone-", block), membersPerBlock)
		}
		for _, w := range listWorkloads() {
			for i, s := range servers {
				if err := s.runSequentially(ctx, w, &groups[i]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func startLuckydayForMembers(ctx context.Context, r *rig.Rig, setup rig.Setup) (*rig.Site, *memberServer, error) {
	site, err := r.StartLuckyday(ctx, setup, "--webhook-allow-private")
	if err != nil {
		return nil, nil, err
	}
	luckyday := &memberServer{Server: site.Server, db: site.DB, drain: site.WaitUntilIdle, waitUntilIndexed: site.WaitUntilSearchIndexed, samples: samples{}}
	if luckyday.apiKey, err = configureSite(site); err != nil {
		site.Stop()
	}
	return site, luckyday, err
}

// configureSite sets the rules, the campaign and the three tasks that the peer has, and returns a backend's API key.
// No reward falls within the workloads' days, because the peer pays none.
func configureSite(site *rig.Site) (apiKey string, err error) {
	if err := site.SetClock(firstDay); err != nil {
		return "", err
	}
	reply, err := site.ExecuteAsAdmin(`mutation($from: Date!, $to: Date!, $price: Points!, $points: Points!) {
		updateRules(input: {streakRewards: [{days: 7, points: 50}, {days: 15, points: 100}], retroactivePrices: [$price, $price, $price]}) { userErrors { message } }
		createCampaign(input: {title: "A week running", startsOn: $from, endsOn: $to, condition: IN_A_ROW, days: 7, gift: {points: 100}}) { userErrors { message } }
		a: createTask(input: {title: "Read article 1", kind: DAILY, points: $points}) { userErrors { message } }
		b: createTask(input: {title: "Read article 2", kind: DAILY, points: $points}) { userErrors { message } }
		c: createTask(input: {title: "Read article 3", kind: DAILY, points: $points}) { userErrors { message } }
		createApiKey(input: {name: "Backend", scopes: [POINTS]}) { secret userErrors { message } }
	}`, load.Vars{"from": firstDay.Format(time.DateOnly), "to": firstDay.AddDate(0, 0, 13).Format(time.DateOnly), "price": makeUpPrice, "points": taskPoints})
	return reply.Get("createApiKey.secret").Str, err
}

// measureSignInsWithWebhook measures the time until the last delivery. The receiver runs on the same CPUs.
func measureSignInsWithWebhook(ctx context.Context, luckyday *memberServer) error {
	if err := luckyday.drain(ctx); err != nil {
		return err
	}
	var received atomic.Int64
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { received.Add(1) }))
	defer receiver.Close()
	if _, err := luckyday.ExecuteAsAdmin(`mutation($url: String!) {
		updateNotificationSettings(input: {sendFromSandbox: true}) { userErrors { message } }
		createWebhook(input: {url: $url, events: [SIGNED_IN]}) { userErrors { message } }
	}`, load.Vars{"url": receiver.URL}); err != nil {
		return err
	}
	signIns := workload{label: webhookLabel, actions: []memberAction{newMinimalSignInAction(1)}}
	for round := range min(*roundCount, 3) {
		if err := luckyday.runWorkload(ctx, signIns, &memberGroup{ids: generateMemberIDs(fmt.Sprint("hooked-", round), *memberCount)}); err != nil {
			return err
		}
		if actual, expected := received.Swap(0), int64(*memberCount); actual != expected {
			return fmt.Errorf("the webhook got %d deliveries for %d sign-ins", actual, expected)
		}
	}
	return nil
}
