package series_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
)

// largePoolSize is enough for a second connection to insert half of the pool.
const largePoolSize = 20_001

// startLargeSeries returns a site without workers, and a series whose first period is due.
func startLargeSeries(t *testing.T) (s *site, seriesID string) {
	s = startSite(t, "2030-01-07T12:00:00Z", "--role=api")
	seriesID = s.createSeries(`period: DAY`, 1)
	s.SetClock("2030-01-09T12:00:00Z")
	var history strings.Builder
	for i := range largePoolSize {
		fmt.Fprintf(&history, "m%d,2030-01-07\n", i)
	}
	path := filepath.Join(t.TempDir(), "history.csv")
	require.NoError(t, os.WriteFile(path, []byte(history.String()), 0o600))
	_, err := s.RunCommand("import-sign-ins", path)
	require.NoError(t, err)
	return s, seriesID
}

// startHalfInsertedSeries is startLargeSeries after a worker has stopped between the two commits of the pool.
func startHalfInsertedSeries(t *testing.T) (s *site, seriesID string) {
	s, seriesID = startLargeSeries(t)
	lock := s.LockRows(lockFirstPeriodSQL)
	worker := s.StartInstance("--role=worker")
	lock.WaitForBlockedSession()
	worker.Stop()
	lock.Release()
	require.Equal(t, 10_001, s.countParticipantRows(s.OpenDB()))
	return s, seriesID
}

func (s *site) countParticipantRows(q db.Querier) int {
	s.t.Helper()
	rowCount, err := db.NewCountQuery(q, `SELECT count(*) FROM participant`)(s.t.Context())
	require.NoError(s.t, err)
	return rowCount
}

func (s *site) requireWholePoolDrawn(seriesID string) {
	s.t.Helper()
	drawn := s.waitForDraws(seriesID, 0, 1)
	assert.Equal(s.t, largePoolSize, s.countParticipantRows(s.OpenDB()))
	assert.EqualValues(s.t, largePoolSize, drawn.Get("participantCount").Int())
	assert.EqualValues(s.t, largePoolSize, drawn.Get("seriesPeriod.qualifierCount").Int())
	s.RequireHealthy()
}

func TestHalfInsertedPoolIsNeitherDrawnNorCopied(t *testing.T) {
	s, seriesID := startHalfInsertedSeries(t)
	a := s.listActivities(seriesID).Get("0")

	copied := s.admin.MustMutatef("copyActivity", "activity { participantCount }", "activityId: %q", a.Get("id"))
	draw := s.admin.Mutate("drawPrize", "", fmt.Sprintf(`tierId: %q, idempotencyKey: "early"`, a.Get("tiers.0.id")))

	assert.Zero(t, copied.Get("activity.participantCount").Int())
	assert.Equal(t, "NOT_ENOUGH_PARTICIPANTS", draw.Code())
	s.StartInstance("--role=worker")
	s.requireWholePoolDrawn(seriesID)
}

func TestDrawWaitsForAHalfThatIsStillCommitting(t *testing.T) {
	s, seriesID := startLargeSeries(t)
	database := s.OpenDB()
	_, err := database.Exec(t.Context(), `
		CREATE FUNCTION delay_commit() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
		CREATE CONSTRAINT TRIGGER delay_commit AFTER UPDATE ON partial_insert INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION delay_commit()`)
	require.NoError(t, err)
	tierID := s.listActivities(seriesID).Get("0.tiers.0.id")
	commitLock := s.LockRows(`SELECT pg_advisory_xact_lock(1)`)
	s.StartInstance("--role=worker")
	commitLock.WaitForBlockedSession()
	// The main transaction's last statement is an empty SELECT.
	_, err = database.Exec(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND query = 'SELECT'`)
	require.NoError(t, err)

	replies := make(chan fixture.Reply, 1)
	go func() {
		replies <- s.admin.Mutate("drawPrize", "", fmt.Sprintf(`tierId: %q, idempotencyKey: "early"`, tierID))
	}()
	fixture.WaitUntil(t, "the draw to wait for the commit", func() bool {
		waitingCount, err := db.NewCountQuery(database, `
			SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid'`)(t.Context())
		return err == nil && waitingCount > 0
	})
	commitLock.Release()

	assert.Equal(t, "NOT_ENOUGH_PARTICIPANTS", (<-replies).Code())
}

func TestHalfInsertedPoolIsRemovedWithoutARetry(t *testing.T) {
	s, _ := startHalfInsertedSeries(t)
	database := s.OpenDB()
	_, err := database.Exec(t.Context(), `UPDATE draw_series_period SET retry_at = now() + interval '1 hour'`)
	require.NoError(t, err)

	s.StartInstance("--role=worker")

	fixture.WaitUntil(t, "the participants to be removed", func() bool { return s.countParticipantRows(database) == 0 })
}

func TestLargePoolIsFixedWithAnyNumberOfConnections(t *testing.T) {
	t.Parallel()
	for _, connectionCount := range []int{3, 5, 20} {
		t.Run(fmt.Sprint(connectionCount), func(t *testing.T) {
			s, seriesID := startLargeSeries(t)

			s.StartInstance("--role=all", fmt.Sprintf("--database-url=%s&pool_max_conns=%d", s.DatabaseURL, connectionCount))

			s.requireWholePoolDrawn(seriesID)
		})
	}
}
