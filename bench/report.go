package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"luckyday/bench/rig"
)

// report holds the rows of two Markdown tables: results against targets, and results against data size.
type report struct{ rows, scalingRows []string }

// target bounds the ratio of Luckyday's value to the peer's, or the value itself if there is no peer.
type target struct{ atLeast, atMost float64 }

func (t target) formatVerdict(value float64, unit string) string {
	var boundText string
	switch {
	case t.atLeast > 0:
		boundText = fmt.Sprintf("≥ %.3g%s", t.atLeast, unit)
	case t.atMost > 0:
		boundText = fmt.Sprintf("≤ %.3g%s", t.atMost, unit)
	default:
		return ""
	}
	if value < t.atLeast || t.atMost > 0 && value > t.atMost {
		return boundText + ", MISSED"
	}
	return boundText + ", met"
}

func (r *report) addComparison(setup rig.Setup, label string, luckydayValue float64, peer string, peerValue float64, bound target) {
	r.rows = append(r.rows, fmt.Sprintf("| %s | %s | %s | %s: %s | %.2f× | %s |",
		setup, label, formatNumber(luckydayValue), peer, formatNumber(peerValue), luckydayValue/peerValue, bound.formatVerdict(luckydayValue/peerValue, "×")))
}

func (r *report) addMeasurement(setup rig.Setup, label string, luckyday float64, bound target) {
	r.rows = append(r.rows, fmt.Sprintf("| %s | %s | %s | | | %s |", setup, label, formatNumber(luckyday), bound.formatVerdict(luckyday, "")))
}

func (r *report) addScalingRow(setup rig.Setup, label string, baseline, large float64) {
	r.scalingRows = append(r.scalingRows, fmt.Sprintf("| %s | %s | %s | %s | %.1f× |", setup, label, formatNumber(baseline), formatNumber(large), large/baseline))
}

func (r *report) printTables(w io.Writer) {
	printTable(w, "| Setup | Work | Luckyday | Peer | Ratio | Target |", r.rows)
	printTable(w, "| Setup | Work | Usual size, ms | Ten times that, ms | Growth |", r.scalingRows)
}

func printTable(w io.Writer, header string, rows []string) {
	if len(rows) > 0 {
		fmt.Fprintf(w, "%s\n|%s\n%s\n\n", header, strings.Repeat("---|", strings.Count(header, "|")-1), strings.Join(rows, "\n"))
	}
}

func formatNumber(value float64) string {
	if value >= 100 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.3g", value)
}

// samples are repeated measurements, by name.
type samples map[string][]float64

func (s samples) add(name string, value float64) { s[name] = append(s[name], value) }

func (s samples) getLast(name string) float64 { return s[name][len(s[name])-1] }

func (s samples) getMedian(name string) float64 { return s.getPercentile(name, 50) }

func (s samples) getPercentile(name string, percent int) float64 {
	return slices.Sorted(slices.Values(s[name]))[len(s[name])*percent/100]
}

func toMilliseconds(d time.Duration) float64 { return d.Seconds() * 1e3 }

func toMicrosecondsPerItem(d time.Duration, count int) float64 {
	return d.Seconds() * 1e6 / float64(count)
}
