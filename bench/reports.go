package main

import (
	"context"
	"flag"
	"fmt"
	"time"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

var reportMemberCount = flag.Int("report-members", 1_000_000, "members in the reports benchmark")

const (
	reportSampleCount = 21
	// Each member has one entry of each kind in seedReportSQL, which leave reportBalance.
	reportEntriesPerMember, reportBalance = 8, 215

	// seedReportSQL stores a year as an earlier release would have, so that the backfill derives the totals. Every day
	// has entries of every kind.
	seedReportSQL = `
		INSERT INTO member (id, balance, lifetime, ledger_length, last_marked, settled_through, days_from, era)
		SELECT 'report-' || n, 215, 295, 8, -536870912, -536870912, -536870912, 0 FROM generate_series(1, %[1]d) AS n;
		INSERT INTO ledger_entry (member, seq, kind, amount, balance_after, made_on, created_at, time_zone, note, predates_reports)
		SELECT number, seq, kind, amount, balance_after, day, to_timestamp(day * 86400::bigint + number %% 86400), 'UTC', '', true
		FROM member, (VALUES (1, 'SIGN_IN', 10, 10), (2, 'STREAK_REWARD', 20, 30), (3, 'DAILY_TASK', 15, 45), (4, 'CAMPAIGN_GIFT', 50, 95),
			(5, 'GRANT', 200, 295), (6, 'SPEND', -50, 245), (7, 'FREEZE_PURCHASE', -20, 225), (8, 'EXPIRY', -10, 215)
		) AS entry (seq, kind, amount, balance_after), LATERAL (SELECT %[2]d - (number + seq) %% 365) AS made (day)
		ORDER BY number, seq;
		ANALYZE member, ledger_entry;
		UPDATE report_state SET backfill_member = 0`

	pointFlowsSelection = `from issued spent refunded expired reversed outstanding pending`
	kindsSelection      = ` kinds { kind entryCount added removed }`
)

// benchmarkReports times the reports of a year. The site is seeded through SQL, because the API would take an hour.
func benchmarkReports(ctx context.Context, r *rig.Rig, setup rig.Setup, results *report) error {
	site, err := r.StartLuckyday(ctx, setup)
	if err != nil {
		return err
	}
	defer site.Stop()
	if err := site.SetClock(firstDay); err != nil {
		return err
	}
	if _, err := site.DB.Exec(ctx, fmt.Sprintf(seedReportSQL, *reportMemberCount, firstDay.Unix()/86400)); err != nil {
		return fmt.Errorf("seed the ledger: %w", err)
	}
	started := time.Now()
	if err := rig.WaitUntil(ctx, "the backfill", func() (isComplete bool, err error) {
		err = site.DB.QueryRow(ctx, `SELECT backfill_member IS NULL FROM report_state`).Scan(&isComplete)
		return isComplete, err
	}); err != nil {
		return err
	}
	entryCount := reportEntriesPerMember * *reportMemberCount
	results.addMeasurement(setup, fmt.Sprintf("Backfill of %d ledger entries, s", entryCount), time.Since(started).Seconds(), target{})

	// The first report after setClock scans the members for expiries, which a real site does in the background.
	year := fmt.Sprintf(`(from: %q, to: %q`, firstDay.AddDate(0, 0, -364).Format(time.DateOnly), firstDay.Format(time.DateOnly))
	yearTotal := `pointsReport` + year + `) { complete total { ` + pointFlowsSelection + kindsSelection + ` } periods { ` + pointFlowsSelection
	completeReport := fmt.Sprintf(`[true,%d,365]`, reportBalance**reportMemberCount)
	const reportPath = `[complete,total.outstanding,periods.#]`
	for _, query := range []struct {
		label, field, checkedFields, expected string
		bound                                 target
	}{
		{"A year's points report by day", yearTotal + ` } }`, reportPath, completeReport, target{atMost: 100}},
		{"A year's points report by day and kind", yearTotal + kindsSelection + ` } }`, reportPath, completeReport, target{atMost: 100}},
		{
			"100 entries of a year's ledger, of one kind", `ledger` + year + `, kinds: [SPEND]) { totalCount nodes { id amount member { id } } }`,
			`[totalCount,nodes.#]`, fmt.Sprintf(`[%d,100]`, *reportMemberCount), target{},
		},
	} {
		durations := samples{}
		for range reportSampleCount {
			started := time.Now()
			data, err := site.ExecuteAsAdmin(`{ result: `+query.field+` }`, load.Vars{})
			if err != nil {
				return err
			}
			durations.add(query.label, toMilliseconds(time.Since(started)))
			if actual := data.Get("result").Get(query.checkedFields).Raw; actual != query.expected {
				return fmt.Errorf("%s: %s is %s, expected %s", query.label, query.checkedFields, actual, query.expected)
			}
		}
		label := fmt.Sprintf("%s, %d members", query.label, *reportMemberCount)
		results.addMeasurement(setup, label+", median ms", durations.getMedian(query.label), query.bound)
		results.addMeasurement(setup, label+", first ms", durations[query.label][0], target{})
	}
	return nil
}
