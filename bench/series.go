package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const seriesMinDays = 5

var qualifierCount = flag.Int("qualifiers", 1_000_000, "members who qualify in the series benchmark")

// benchmarkSeries times a month of a series from its draw time until its winners are stored, and the
// sign-ins of its qualifiers meanwhile.
func benchmarkSeries(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	site, err := r.StartLuckyday(ctx, setup)
	if err != nil {
		return err
	}
	defer site.Stop()
	members := generateMemberIDs("series", *qualifierCount)
	if err := seedSeries(ctx, r, site, members); err != nil {
		return err
	}
	conn, err := load.Dial(site.Address)
	if err != nil {
		return err
	}
	defer conn.Close()

	const label = "sign-in"
	latencies, drawTime := samples{}, firstDay.AddDate(0, 1, 2-firstDay.Day())
	wall, _, err := site.Measure(func() error {
		if err := site.SetClock(drawTime); err != nil {
			return err
		}
		drawn := make(chan error, 1)
		go func() { drawn <- waitForSeriesWinners(ctx, site) }()
		// The stride is a prime, so the sign-ins reach the rows that the pool's transaction has and has not locked yet.
		for i := 0; i < len(members) && len(drawn) == 0; i++ {
			request, started := load.NewRequest(load.MintToken(rig.Secret, members[i*104_729%len(members)], false), documentSet.MinimalSignIn, nil), time.Now()
			reply, err := conn.Send(request)
			if err != nil {
				return err
			}
			latencies.add(label, toMilliseconds(time.Since(started)))
			if _, err := load.ParseData(reply); err != nil {
				return err
			}
			time.Sleep(time.Millisecond)
		}
		return <-drawn
	})
	if err != nil {
		return err
	}
	results.addMeasurement(setup, fmt.Sprintf("Close and draw a period of %d qualifiers, s", len(members)), wall.Seconds(), target{atMost: 15})
	results.addMeasurement(setup, "A qualifier's sign-in meanwhile, p99 ms", latencies.getPercentile(label, 99), target{atMost: 100})
	results.addMeasurement(setup, "A qualifier's sign-in meanwhile, maximum ms", slices.Max(latencies[label]), target{})
	return nil
}

// seedSeries creates a monthly series of 111 seats, in whose first period all of members qualify.
func seedSeries(ctx context.Context, r *rig.Rig, site *rig.Site, members []string) error {
	if err := site.SetClock(firstDay); err != nil {
		return err
	}
	prize, err := site.ExecuteAsAdmin(`mutation { createPrize(input: {name: "Kettle"}) { prize { id } userErrors { message } } }`, nil)
	if err != nil {
		return err
	}
	if _, err := site.ExecuteAsAdmin(`mutation($prize: ID!, $minDays: Int!) { createDrawSeries(input: {
		name: "Monthly", period: MONTH, minDays: $minDays, weightByDaysSigned: true, tiers: [
			{name: "First", prizeId: $prize, quantity: 1}, {name: "Second", prizeId: $prize, quantity: 10}, {name: "Third", prizeId: $prize, quantity: 100}
		]}) { userErrors { message } } }`, load.Vars{"prize": prize.Get("createPrize.prize.id").Str, "minDays": seriesMinDays}); err != nil {
		return err
	}
	path := filepath.Join(r.Dir, "qualifiers.csv")
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer os.Remove(path)
	defer file.Close()
	out, days := bufio.NewWriter(file), listDaysBefore(firstDay, firstDay.Day()-1)
	for i, id := range members {
		for _, day := range days[:seriesMinDays+i%(len(days)-seriesMinDays+1)] {
			_, _ = out.WriteString(id + "," + day + "\n") // Flush reports any failure.
		}
	}
	if err := out.Flush(); err != nil {
		return err
	}
	if err := r.RunCommand(ctx, slices.Concat(site.Flags, []string{"import-sign-ins", path})...); err != nil {
		return err
	}
	if err := site.WaitUntilIdle(ctx); err != nil {
		return err
	}
	return site.WaitUntilSearchIndexed(ctx)
}

// waitForSeriesWinners waits until every tier of the first period is drawn from all the qualifiers.
func waitForSeriesWinners(ctx context.Context, site *rig.Site) error {
	return rig.WaitUntil(ctx, "the period's draws", func() (isDrawn bool, err error) {
		err = site.DB.QueryRow(ctx, `SELECT count(*) = 3 AND max(pool_size) = $1 FROM draw WHERE status = 'COMPLETED'`, *qualifierCount).Scan(&isDrawn)
		return isDrawn, err
	})
}
