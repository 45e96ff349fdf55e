package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"slices"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const rewardPrice = 10

// purchase is a request that every member sends once, for the one item or wheel.
type purchase struct {
	label, document, idField string
	// resultPath is a gjson path in the reply's root field, whose value must differ for each member.
	resultPath string
	hasPeer    bool
}

// benchmarkRewards measures concurrent orders of one item with stock and codes, and spins of one wheel with a limited slice.
func benchmarkRewards(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	site, luckyday, err := startLuckydayForMembers(ctx, r, setup)
	if err != nil {
		return err
	}
	defer site.Stop()
	peer, err := startPeer(ctx, r, site, false)
	if err != nil {
		return err
	}
	defer peer.stop()
	if err := createRewards(ctx, site, peer); err != nil {
		return err
	}
	signInPeer, err := startPeer(ctx, r, site, false)
	if err != nil {
		return err
	}
	defer signInPeer.stop()
	ids := generateMemberIDs("buyer", *memberCount)
	baseline := &signInBaseline{server: signInPeer, group: &memberGroup{ids: slices.Clone(ids)}}
	if err := baseline.runRound(ctx, newMembersLabel); err != nil {
		return err
	}
	for _, s := range []*memberServer{luckyday, peer} {
		group := &memberGroup{ids: ids}
		for _, w := range []workload{
			{label: newMembersLabel, actions: []memberAction{newMinimalSignInAction(1)}},
			{label: grantLabel, actions: []memberAction{newPointsAction(documentSet.GrantPoints, grantAmount)}},
			{label: returningMembersLabel, dayIndex: 1, actions: []memberAction{newMinimalSignInAction(2)}},
		} {
			if err := s.runWorkload(ctx, w, group); err != nil {
				return err
			}
		}
	}
	spins := purchase{"`spin` on one wheel", documentSet.MinimalSpin, "wheelId", "spin.id", true}
	for _, p := range []purchase{
		{"`redeem` of one item, for a code", documentSet.MinimalRedeem, "itemId", "award.code", true},
		spins,
		{"The member page's `Redeem`", documentSet.Redeem, "itemId", "award.code", false},
		{"The member page's `Spin`", documentSet.Spin, "wheelId", "spin.id", false},
	} {
		if err := p.compare(ctx, luckyday, peer, baseline, ids, setup, results); err != nil {
			return fmt.Errorf("%s: %w", p.label, err)
		}
	}
	spinners := interference{label: "256 members who spin one wheel", concurrency: connectionCount, requests: spins.newRequests(ids)}
	return spinners.reportSignInLatency(ctx, site, setup, results)
}

// signInBaseline is the peer's minimal sign-in. It is measured in every round, because the machine's speed drifts.
type signInBaseline struct {
	server   *memberServer
	group    *memberGroup
	dayCount int
}

func (b *signInBaseline) runRound(ctx context.Context, label string) error {
	b.dayCount++
	return b.server.runWorkload(ctx, workload{label: label, dayIndex: b.dayCount - 1, actions: []memberAction{newMinimalSignInAction(b.dayCount)}}, b.group)
}

func (p purchase) compare(ctx context.Context, luckyday, peer *memberServer, baseline *signInBaseline, ids []string, setup rig.Setup, results *report) error {
	servers, signInBound := []*memberServer{luckyday}, target{}
	if p.hasPeer {
		servers, signInBound = append(servers, peer), target{atLeast: 1.5}
	}
	for range *roundCount {
		if err := baseline.runRound(ctx, p.label); err != nil {
			return err
		}
		for _, s := range servers {
			replies, err := s.measureSessions(ctx, p.label, 1, p.newRequests(ids))
			if err != nil {
				return err
			}
			if err := p.checkReplies(replies); err != nil {
				return fmt.Errorf("%s: %w", s.Name, err)
			}
			log.Printf("  %s, %s: %.0f a second, %.0f µs", p.label, s.Name, s.samples.getLast(p.label), s.samples.getLast(p.label+cpuSuffix))
		}
	}
	rate := luckyday.samples.getMedian(p.label)
	results.addComparison(setup, p.label, rate, peer.Name+", minimal `signIn`", baseline.server.samples.getMedian(p.label), signInBound)
	if p.hasPeer {
		results.addComparison(setup, p.label, rate, "one transaction a request", peer.samples.getMedian(p.label), target{atLeast: 3})
	}
	return nil
}

func (p purchase) newRequests(ids []string) []load.Request {
	requests := make([]load.Request, len(ids))
	for i, id := range ids {
		input := load.Vars{p.idField: "1", "price": rewardPrice, "idempotencyKey": rand.Text()}
		requests[i] = load.NewRequest(load.MintToken(rig.Secret, id, false), p.document, load.Vars{"input": input})
	}
	return requests
}

func (p purchase) checkReplies(replies [][]byte) error {
	seen := map[string]bool{"": true}
	for _, reply := range replies {
		data, err := load.ParseData(reply)
		if err != nil {
			return err
		}
		result := data.Get("*." + p.resultPath).Str
		if seen[result] {
			return fmt.Errorf("%s is missing or repeated in %s", p.resultPath, reply)
		}
		seen[result] = true
	}
	return nil
}

// createRewards creates the item and the wheel that the peer has, and gives both servers enough codes.
func createRewards(ctx context.Context, site *rig.Site, peer *memberServer) error {
	codes := make([]string, 2**roundCount**memberCount)
	for i := range codes {
		codes[i] = rand.Text()[:16]
	}
	if _, err := peer.db.Exec(ctx, `INSERT INTO code (code) SELECT unnest($1::text[])`, codes); err != nil {
		return err
	}
	if _, err := site.ExecuteAsAdmin(`mutation { createPrize(input: {name: "Coupon"}) { userErrors { message } } }`, nil); err != nil {
		return err
	}
	for chunk := range slices.Chunk(codes, 10_000) {
		if _, err := site.ExecuteAsAdmin(`mutation($codes: [String!]!) { addPrizeCodes(input: {prizeId: "1", codes: $codes}) { userErrors { message } } }`,
			load.Vars{"codes": chunk}); err != nil {
			return err
		}
	}
	_, err := site.ExecuteAsAdmin(`mutation($price: Points!) {
		createShopItem(input: {name: "Coupon", price: $price, gift: {prizeId: "1"}, stock: 1000000}) { userErrors { message } }
		createWheel(input: {name: "Lucky wheel", price: $price, slices: [
			{label: "One point", weight: 1, gift: {points: 1}, stock: 100000}, {label: "Try again", weight: 3, fallback: true}
		]}) { userErrors { message } }
	}`, load.Vars{"price": rewardPrice})
	return err
}
