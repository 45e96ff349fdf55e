package rules

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
)

// MaxReportAge is how long after its occurrence a sign-in can be reported, and therefore how long
// replaced rules are retained.
const MaxReportAge = 72 * time.Hour

// replacedRules were in effect until replacedAt. Unlike a Version, they record every change.
type replacedRules struct {
	rules      Rules
	replacedAt time.Time
}

// GetRulesAt returns the rules that were in effect at instant, which is at most MaxReportAge before now.
func (s *Store) GetRulesAt(snapshot *settings.Snapshot, instant, now time.Time) *Rules {
	history := s.replaced.GetValue(snapshot)
	for i := range history {
		// replacedAt is later than now in a sandbox whose clock was set back.
		if replacedAt := history[i].replacedAt; replacedAt.After(instant) && !replacedAt.After(now) {
			return &history[i].rules
		}
	}
	return s.GetVersions(snapshot).Current()
}

func queueReplacedRules(tx *db.Tx, replaced *Rules, now time.Time) {
	tx.Queue(`DELETE FROM replaced_rules WHERE replaced_at NOT BETWEEN $1 AND $2`, now.Add(-MaxReportAge), now)
	tx.Queue(`INSERT INTO replaced_rules (replaced_at, rules) VALUES ($1, $2) ON CONFLICT DO NOTHING`, now, replaced)
}

func loadReplacedRules(ctx context.Context, q db.Querier) ([]replacedRules, error) {
	history, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (r replacedRules, err error) {
		if err = row.Scan(&r.replacedAt, &r.rules); err == nil {
			r.rules.zone, err = calendar.LoadZone(r.rules.TimeZone)
		}
		return r, err
	}, `SELECT replaced_at, rules FROM replaced_rules ORDER BY replaced_at`)
	if err != nil {
		return nil, fmt.Errorf("load replaced rules: %w", err)
	}
	return history, nil
}
