package settings

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
)

// Site contains the values that are set when the database is created or restored.
type Site struct {
	// Epoch is included in Redis keys and jobs, so that data from another epoch is ignored.
	Epoch     string
	Sandbox   bool
	JWTSecret string
}

// generateEpoch returns a random epoch.
func generateEpoch() string { return rand.Text()[:12] }

// RotateEpoch stores a new epoch, which invalidates everything that Redis and Kafka hold for the site.
func RotateEpoch(tx *db.Tx) { tx.Queue(`UPDATE site SET epoch = $1`, generateEpoch()) }

func loadOrCreateSite(ctx context.Context, database *db.DB, sandbox bool) (site Site, err error) {
	if _, err := database.Exec(ctx, `INSERT INTO site (epoch, sandbox, jwt_secret) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		generateEpoch(), sandbox, rand.Text()+rand.Text()); err != nil {
		return site, fmt.Errorf("create site: %w", err)
	}
	if err := database.QueryRow(ctx, `SELECT sandbox, jwt_secret FROM site`).Scan(&site.Sandbox, &site.JWTSecret); err != nil {
		return site, fmt.Errorf("load site: %w", err)
	}
	if sandbox && !site.Sandbox {
		return site, errors.New("--sandbox: this database holds a real site, which can never become a sandbox; use another --data-dir or --database-url")
	}
	site.Epoch, err = database.LoadEpoch(ctx)
	return site, err
}

// SetClock stops a sandbox's calendar clock at stoppedAt, or resumes it if stoppedAt is nil. It
// returns the resulting calendar time.
func (s *Store) SetClock(ctx context.Context, stoppedAt *time.Time) (time.Time, error) {
	if !s.Site.Sandbox {
		return time.Time{}, apperror.New(apperror.Forbidden, "The clock can be set only in a sandbox.")
	}
	err := s.Update(ctx, func(tx *db.Tx) error {
		tx.Queue(`UPDATE site SET clock_stopped_at = $1`, stoppedAt)
		return nil
	})
	return (&Snapshot{stoppedAt: stoppedAt}).Now(), err
}
