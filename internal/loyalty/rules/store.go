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

// Version is the rules of a period with constant TimeZone, DayStartHour and RestWeekdays: one row
// of rules_era. Members are advanced lazily, so each day is evaluated under the version that was in
// effect when it ended.
type Version struct {
	Rules
	BeganAt time.Time
}

// Versions lists every Version, oldest first. It is never empty.
type Versions []Version

// Current returns the rules of the latest version.
func (v Versions) Current() *Rules { return &v[len(v)-1].Rules }

// Store reads and updates the rules, which are cached in the settings snapshot.
type Store struct {
	settings *settings.Store
	versions settings.Part[Versions]
	replaced settings.Part[[]replacedRules]
}

// NewStore registers the rules loader with settingsStore and returns a Store.
func NewStore(settingsStore *settings.Store) *Store {
	return &Store{
		settings: settingsStore,
		versions: settings.RegisterPart(settingsStore, loadVersions),
		replaced: settings.RegisterPart(settingsStore, loadReplacedRules),
	}
}

// GetVersions returns the rules versions in snapshot.
func (s *Store) GetVersions(snapshot *settings.Snapshot) Versions {
	return s.versions.GetValue(snapshot)
}

// Update applies change for every request that starts after it returns.
func (s *Store) Update(ctx context.Context, q db.Querier, change Change) (*Rules, error) {
	snapshot, err := s.settings.GetCurrentSnapshot(ctx, q)
	if err != nil {
		return nil, err
	}
	var updated Rules
	err = s.settings.Update(ctx, func(tx *db.Tx) error {
		versions, err := loadVersions(ctx, tx)
		if err != nil {
			return err
		}
		if updated, err = versions.Current().ApplyChange(change); err != nil {
			return err
		}
		if err := change.validateGifts(ctx, tx); err != nil {
			return err
		}
		number, now := len(versions), snapshot.Now()
		if updated.hasSameCalendar(versions.Current()) {
			number--
		}
		tx.Queue(`
			INSERT INTO rules_era (number, began_at, rules) VALUES ($1, $2, $3)
			ON CONFLICT (number) DO UPDATE SET rules = excluded.rules`, number, now, updated)
		queuePrizeReferences(tx, &updated)
		queueReplacedRules(tx, versions.Current(), now)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &updated, nil
}

func loadVersions(ctx context.Context, q db.Querier) (Versions, error) {
	versions := Versions{{Rules: NewDefaultRules()}}
	_, err := db.QueryRows(ctx, q, func(row pgx.CollectableRow) (number int, err error) {
		var version Version
		if err := row.Scan(&number, &version.BeganAt, &version.Rules); err != nil {
			return 0, err
		}
		version.zone, err = calendar.LoadZone(version.TimeZone)
		// Version 0 has a row only if the defaults were changed.
		versions = append(versions[:number], version)
		return number, err
	}, `SELECT number, began_at, rules FROM rules_era ORDER BY number`)
	if err != nil {
		return nil, fmt.Errorf("load rules versions: %w", err)
	}
	return versions, nil
}
