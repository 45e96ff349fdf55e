// Command bench measures the real Luckyday binary against its peers, back to back, through the
// public API and with default durability. Run it from this directory, on Linux: go run .
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"

	"luckyday/bench/documents"
	"luckyday/bench/rig"
)

var (
	benchmarkNames = flag.String("only", "members,rewards,fanout,draw,isolation", "the benchmarks to run: members, rewards, fanout, draw, isolation, series, reports, wide")
	setups         = flag.String("setups", "embedded,full", "how to deploy Luckyday")
	roundCount     = flag.Int("rounds", 3, "how many times each server is measured; the median is reported")
	memberCount    = flag.Int("members", 10_000, "members in each round of the members benchmark")
	boardCount     = flag.Int("boards", 10_000, "boards that watch a draw")
	peerPoolSize   = flag.Int("peer-pool", 16, "database connections of the gqlgen peer")
)

// documentSet is loaded before any benchmark runs.
var documentSet *documents.Set

var benchmarks = map[string]func(context.Context, *rig.Rig, rig.Setup, *report) error{
	"members":   benchmarkMembers,
	"rewards":   benchmarkRewards,
	"isolation": benchmarkIsolation,
	"fanout":    benchmarkFanOut,
	"draw":      benchmarkDrawLatency,
	"series":    benchmarkSeries,
	"reports":   benchmarkReports,
	"wide":      benchmarkScaling,
}

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	// Collecting the generator's garbage would take CPU time from the servers.
	debug.SetGCPercent(800)
	if err := runBenchmarks(); err != nil {
		log.Fatal(err)
	}
}

func runBenchmarks() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if documentSet, err = documents.Load(".."); err != nil {
		return err
	}
	r, err := rig.New(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	var results report
	defer results.printTables(os.Stdout)
	for setup := range strings.SplitSeq(*setups, ",") {
		if setup != string(rig.Embedded) && setup != string(rig.Full) {
			return fmt.Errorf("-setups: there is no setup %q", setup)
		}
		for name := range strings.SplitSeq(*benchmarkNames, ",") {
			benchmark, ok := benchmarks[name]
			if !ok {
				return fmt.Errorf("-only: there is no benchmark %q", name)
			}
			log.Printf("%s, %s", name, setup)
			if err := benchmark(ctx, r, rig.Setup(setup), &results); err != nil {
				return fmt.Errorf("%s, %s: %w", name, setup, err)
			}
		}
	}
	return nil
}
