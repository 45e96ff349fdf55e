package report

import (
	"context"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/journal"
	"luckyday/internal/platform/settings"
)

// A member's expiries and releases get their entries when the member is next written. Reports must not wait for
// members who never return, so all members are settled at the start of the site's day, and then every
// settleInterval for those in other zones.
const (
	settleInterval = time.Hour
	// A longer gap may be a wrong clock, which must not expire everybody's points unless somebody asks for a report.
	maxUnattendedGap = 48 * time.Hour
	// commitDelay lets a request that arrived before midnight spend the points that expire then.
	commitDelay   = 30 * time.Second
	settleTimeout = 30 * time.Minute

	// maxReportWait is how long a report waits for a settlement before it is returned as incomplete.
	maxReportWait = 10 * time.Second
	// maxJournalAge is the lag of the workers beyond which a report is incomplete.
	maxJournalAge = time.Minute
)

var errIncomplete = apperror.NewUnavailableError("REPORTS_INCOMPLETE", "The reports are still being brought up to date. Try again shortly.")

// status is report_state, with the settings that it is compared to.
type status struct {
	isBackfilling bool
	journalAge    time.Duration
	// hasDeferredEvents is set while a job or a dead letter holds events that ConsumeEvents failed on.
	hasDeferredEvents bool
	// settledAt is the zero time before the first settlement.
	settledAt time.Time
	now       time.Time
	// hasSandboxChanged is set if a sandbox's clock may have been set since settledAt, even to the same instant.
	hasSandboxChanged bool
	settingsVersion   int64
	rules             *rules.Rules
}

func (s *Store) loadStatus(ctx context.Context) (current status, err error) {
	var settledAt *time.Time
	var settledVersion int64
	if err := s.DB.QueryRow(ctx, `SELECT backfill_member IS NOT NULL, settled_at, settled_version, `+settings.VersionSQL+` FROM report_state`).
		Scan(&current.isBackfilling, &settledAt, &settledVersion, &current.settingsVersion); err != nil {
		return current, fmt.Errorf("load the state of reports: %w", err)
	}
	if current.journalAge, err = journal.GetOldestEventAge(ctx, s.DB); err != nil {
		return current, err
	}
	if current.hasDeferredEvents, err = journal.HasDeferredEvents(ctx, s.DB, ConsumerName); err != nil {
		return current, err
	}
	snapshot, err := s.Settings.GetSnapshotAtLeast(ctx, s.DB, current.settingsVersion)
	if err != nil {
		return current, err
	}
	current.now, current.rules = snapshot.Now(), s.Rules.GetVersions(snapshot).Current()
	if settledAt != nil {
		current.settledAt = *settledAt
	}
	if s.Settings.Site.Sandbox {
		current.hasSandboxChanged = settledVersion != current.settingsVersion
	} else {
		current.now = current.now.Add(-commitDelay)
	}
	return current, nil
}

// isCounted reports whether the totals cover the written entries, except for the latest.
func (st status) isCounted() bool {
	return !st.isBackfilling && !st.hasDeferredEvents && st.journalAge < maxJournalAge
}

func (st status) isSettledWithin(maxAge time.Duration) bool {
	clock := st.rules.GetClock(nil)
	return !st.hasSandboxChanged && st.now.Sub(st.settledAt).Abs() < maxAge && clock.GetDate(st.now) <= clock.GetDate(st.settledAt)
}

func (st status) needsScheduledSettlement() bool {
	return !st.isSettledWithin(settleInterval) && (st.settledAt.IsZero() || st.now.Sub(st.settledAt) < maxUnattendedGap)
}

// SettleOnSchedule settles all members if that is due. It does nothing in a sandbox, whose clock may be set back.
func (s *Store) SettleOnSchedule(ctx context.Context) error {
	if s.Settings.Site.Sandbox {
		return nil
	}
	current, err := s.loadStatus(ctx)
	if err != nil || !current.needsScheduledSettlement() {
		return err
	}
	_, err, _ = s.settleGroup.Do("", func() (any, error) { return nil, s.settleAllMembers(ctx, current) })
	return err
}

func (s *Store) settleAllMembers(ctx context.Context, current status) error {
	ctx, cancel := context.WithTimeout(db.WithWorkload(ctx, db.JobWorkload), settleTimeout)
	defer cancel()
	memberCount, err := s.Ledger.SettleAllMembers(ctx, current.rules, current.now)
	if err == nil && memberCount > 0 {
		err = journal.WaitUntilConsumed(ctx, s.DB)
	}
	if err == nil {
		_, err = s.DB.Exec(ctx, `UPDATE report_state SET settled_at = $1, settled_version = $2`, current.now, current.settingsVersion)
	}
	if err != nil {
		return fmt.Errorf("settle all members: %w", err)
	}
	return nil
}

// synchronizeTotals settles all members unless that was done recently, and reports whether the totals now cover
// the whole ledger. A settlement that outlasts maxReportWait continues in the background.
func (s *Store) synchronizeTotals(ctx context.Context) (isComplete bool, err error) {
	timeout := time.After(maxReportWait)
	for {
		current, err := s.loadStatus(ctx)
		if err != nil {
			return false, err
		}
		if current.isSettledWithin(2 * settleInterval) {
			return current.isCounted(), nil
		}
		// A settlement that is already running may be for an earlier time, so the status is checked again.
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-timeout:
			return false, nil
		case result := <-s.settleGroup.DoChan("", func() (any, error) { return nil, s.settleAllMembers(context.WithoutCancel(ctx), current) }):
			if result.Err != nil {
				return false, result.Err
			}
		}
	}
}

// requireCompleteTotals is synchronizeTotals for a result that cannot say that it is incomplete.
func (s *Store) requireCompleteTotals(ctx context.Context) error {
	isComplete, err := s.synchronizeTotals(ctx)
	if err == nil && !isComplete {
		return errIncomplete
	}
	return err
}
