package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const scriptRunCount = 3

// benchmarkScaling times every operation and command, on a site of typical size and on one ten times as large.
func benchmarkScaling(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	baseline, err := measureSite(ctx, r, setup, 1)
	if err != nil {
		return err
	}
	large, err := measureSite(ctx, r, setup, 10)
	if err != nil {
		return err
	}
	for _, label := range baseline.labels {
		results.addScalingRow(setup, label, baseline.durations.getMedian(label), large.durations.getMedian(label))
	}
	if count := baseline.failedStepCount + large.failedStepCount; count > 0 {
		return fmt.Errorf("%d steps of operations.txt failed, so their timings are invalid", count)
	}
	return nil
}

// scaledSite is a site whose every list and table is in proportion to scale.
type scaledSite struct {
	*rig.Site
	rig   *rig.Rig
	conn  *load.Conn
	scale int

	members      []string
	mainActivity *activity
	// values are substituted for $name in the script's steps.
	values          load.Vars
	lastPageCursors map[string]string
	coveredFields   map[string]bool
	failedStepCount int

	samplesMu sync.Mutex
	durations samples
	labels    []string
}

func measureSite(ctx context.Context, r *rig.Rig, setup rig.Setup, scale int) (*scaledSite, error) {
	site, err := r.StartLuckyday(ctx, setup, "--webhook-allow-private")
	if err != nil {
		return nil, err
	}
	defer site.Stop()
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()
	w := &scaledSite{
		Site: site, rig: r, scale: scale, values: load.Vars{"receiver": receiver.URL},
		lastPageCursors: map[string]string{}, coveredFields: map[string]bool{}, durations: samples{},
	}
	if err := w.seedSite(ctx); err != nil {
		return nil, err
	}
	if w.conn, err = load.Dial(site.Address); err != nil {
		return nil, err
	}
	defer w.conn.Close()
	for i := range scriptRunCount {
		w.runScript(ctx, w.members[len(w.members)-1-i])
	}
	missing, err := w.listUncoveredFields()
	if len(missing) > 0 {
		log.Printf("  operations.txt lacks %v", missing)
	}
	for _, benchmark := range []func(context.Context) error{w.measureSubscriptions, w.measureDistinctDocuments, w.measureConcurrentDraws, w.measureDrawsUnderLoad, w.measureCommands} {
		if err == nil {
			err = benchmark(ctx)
		}
	}
	return w, err
}

func (w *scaledSite) recordDuration(label string, elapsed time.Duration) {
	w.samplesMu.Lock()
	defer w.samplesMu.Unlock()
	if w.durations[label] == nil {
		w.labels = append(w.labels, label)
		if elapsed > 100*time.Millisecond {
			log.Printf("  ×%d %s: %s at first", w.scale, label, elapsed.Round(time.Millisecond))
		}
	}
	w.durations.add(label, toMilliseconds(elapsed))
}

func (w *scaledSite) measure(label string, action func() error) error {
	started := time.Now()
	if err := action(); err != nil {
		return fmt.Errorf("%s: %w", label, err)
	}
	w.recordDuration(label, time.Since(started))
	return nil
}
