package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const (
	claimCount = 20
	buyerCount = 2000
)

// interference is a load that must not delay other members.
type interference struct {
	label       string
	concurrency int
	requests    []load.Request
	// mayBeRejected is set if the server may answer the load itself with errors.
	mayBeRejected bool
}

// benchmarkIsolation times the sign-ins of unrelated members beside each interference.
func benchmarkIsolation(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	site, err := r.StartLuckyday(ctx, setup)
	if err != nil {
		return err
	}
	defer site.Stop()
	for _, prepare := range []func(context.Context, *rig.Site) (interference, error){prepareClaimsDuringCopy, prepareProfileUpdates, prepareBuyers, prepareLedgerAliases} {
		i, err := prepare(ctx, site)
		if err != nil {
			return err
		}
		if err := i.reportSignInLatency(ctx, site, setup, results); err != nil {
			return err
		}
	}
	return nil
}

func (i interference) reportSignInLatency(ctx context.Context, site *rig.Site, setup rig.Setup, results *report) error {
	log.Printf("  %s", i.label)
	latencies, err := i.measureSignIns(ctx, site)
	if err != nil {
		return fmt.Errorf("%s: %w", i.label, err)
	}
	results.addMeasurement(setup, "A sign-in beside "+i.label+", p99 ms", latencies.getPercentile(i.label, 99), target{atMost: 100})
	return nil
}

// measureSignIns signs in new members, one at a time, for as long as the interference lasts.
func (i interference) measureSignIns(ctx context.Context, site *rig.Site) (samples, error) {
	conn, err := load.Dial(site.Address)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	loadCtx, finishLoad := context.WithCancel(ctx)
	var group errgroup.Group
	group.Go(func() error {
		defer finishLoad()
		if i.mayBeRejected {
			_, err := load.SendAll(site.Address, i.concurrency, i.requests)
			return err
		}
		return site.ExecuteAll(i.concurrency, i.requests)
	})
	latencies := samples{}
	group.Go(func() error {
		for ; loadCtx.Err() == nil; time.Sleep(time.Millisecond) {
			request, started := load.NewRequest(load.MintToken(rig.Secret, rand.Text(), false), documentSet.MinimalSignIn, nil), time.Now()
			reply, err := conn.Send(request)
			if err != nil {
				return err
			}
			latencies.add(i.label, toMilliseconds(time.Since(started)))
			if _, err := load.ParseData(reply); err != nil {
				return err
			}
		}
		return nil
	})
	return latencies, group.Wait()
}

func prepareClaimsDuringCopy(ctx context.Context, site *rig.Site) (interference, error) {
	a, err := newActivity(site, 200_000, claimCount)
	if err != nil {
		return interference{}, err
	}
	if err := a.drawWinners(ctx, claimCount); err != nil {
		return interference{}, err
	}
	winners, err := site.ExecuteAsAdmin(`query($id: ID!) { winners(activityId: $id) { nodes { claim { token } } } }`, load.Vars{"id": a.id})
	requests := []load.Request{newAdminRequest(`mutation($id: ID!) { copyActivity(input: {activityId: $id}) { userErrors { message } } }`, load.Vars{"id": a.id})}
	for _, token := range winners.Get("winners.nodes.#.claim.token").Array() {
		requests = append(requests, load.NewRequest("", `mutation($token: String!) {
			claimPrize(input: {token: $token, delivery: {address: "1 Sample Street"}}) { userErrors { message } } }`, load.Vars{"token": token.Str}))
	}
	return interference{label: "20 claims and a copy of their activity of 200,000", concurrency: len(requests), requests: requests}, err
}

func prepareProfileUpdates(context.Context, *rig.Site) (interference, error) {
	requests, token := make([]load.Request, 1800), load.MintToken(rig.Secret, "renamer", false)
	for i := range requests {
		requests[i] = load.NewRequest(token, `mutation($name: String) { updateProfile(input: {displayName: $name}) { userErrors { message } } }`, load.Vars{"name": fmt.Sprint("Name ", i)})
	}
	return interference{label: "one member's 600 concurrent profile updates", concurrency: 600, requests: requests}, nil
}

func prepareBuyers(_ context.Context, site *rig.Site) (interference, error) {
	a, err := newActivity(site, 1, 1)
	if err != nil {
		return interference{}, err
	}
	if _, err := site.ExecuteAsAdmin(`mutation($id: ID!) { setEntryPrice(input: {activityId: $id, price: 10}) { userErrors { message } } }`, load.Vars{"id": a.id}); err != nil {
		return interference{}, err
	}
	var grants, purchases []load.Request
	for _, id := range generateMemberIDs("buyer", buyerCount) {
		grants = append(grants, newAdminRequest(documentSet.GrantPoints, load.Vars{"member": id, "amount": 10, "key": id}))
		purchases = append(purchases, load.NewRequest(load.MintToken(rig.Secret, id, false),
			`mutation($id: ID!) { buyEntries(input: {activityId: $id, idempotencyKey: "first"}) { userErrors { message } } }`, load.Vars{"id": a.id}))
	}
	return interference{label: "256 buyers of entries", concurrency: connectionCount, requests: purchases}, site.ExecuteAll(connectionCount, grants)
}

func prepareLedgerAliases(_ context.Context, site *rig.Site) (interference, error) {
	grants := make([]load.Request, 20_000)
	for i := range grants {
		grants[i] = newAdminRequest(documentSet.GrantPoints, load.Vars{"member": "saver", "amount": 1, "key": rand.Text()})
	}
	var aliases strings.Builder
	for i := range 600 {
		fmt.Fprintf(&aliases, "a%d: ledger(first: 1, filter: {kinds: [REFUND]}) { totalCount } ", i)
	}
	request := load.NewRequest(load.MintToken(rig.Secret, "saver", false), "{ me { "+aliases.String()+"} }", nil)
	return interference{
		label: "one member's 600 aliases of a filtered ledger", concurrency: 16, requests: slices.Repeat([]load.Request{request}, 48), mayBeRejected: true,
	}, site.ExecuteAll(connectionCount, grants)
}

func newAdminRequest(query string, vars load.Vars) load.Request {
	return load.NewRequest(load.MintToken(rig.Secret, "admin", true), query, vars)
}
