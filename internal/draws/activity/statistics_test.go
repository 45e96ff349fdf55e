package activity

import (
	"log/slog"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/sampling"
	"luckyday/internal/platform/settings"
	"luckyday/internal/testutil/pgtest"
)

// The statistics describe an earlier activity, and autovacuum is off. Without db.RefreshStatistics the planner
// estimates one row for the new activity, and scans all of its participants to find one member.
func TestMemberLookupReadsFewRowsAfterActivityGrows(t *testing.T) {
	t.Parallel()
	const participantCount, maxRowsRead = 3000, 10
	for name, test := range map[string]struct {
		batchSize int
		isCopied  bool
	}{
		"one import":    {batchSize: participantCount},
		"small batches": {batchSize: 50},
		"copy":          {isCopied: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, database := t.Context(), pgtest.Open(t)
			settingsStore, err := settings.Open(ctx, database, false)
			require.NoError(t, err)
			store := NewStore(database, settingsStore, pubsub.NewHub(nil), nil, slog.New(slog.DiscardHandler))
			entrants := make([]Entrant, participantCount)
			for i := range entrants {
				ref := strconv.Itoa(i)
				entrants[i] = Entrant{Ref: ref, Name: "Guest", Weight: 1, MemberID: &ref}
			}
			createActivity := func(batchSize int) *Activity {
				a, err := store.Create(ctx, NewActivity{Options: Options{Name: "Gala", Method: sampling.ServerSeed, WinsPerPerson: 1}})
				require.NoError(t, err)
				for batch := range slices.Chunk(entrants, batchSize) {
					_, err = NewParticipantStore(store).Add(ctx, a.ID, batch, UpsertOptions{})
					require.NoError(t, err)
				}
				return a
			}

			_, err = database.Exec(ctx, `ALTER TABLE participant SET (autovacuum_enabled = false)`)
			require.NoError(t, err)
			a := createActivity(participantCount)
			_, err = database.Exec(ctx, `ANALYZE participant`)
			require.NoError(t, err)
			if test.isCopied {
				a, err = store.Copy(ctx, CopyRequest{ActivityID: a.ID, WithParticipants: true}, func(*db.Tx, *Activity) error { return nil })
				require.NoError(t, err)
			} else {
				a = createActivity(test.batchSize)
			}

			require.NoError(t, database.RunTx(ctx, func(tx *db.Tx) error {
				countRowsRead := db.NewCountQuery(tx, `SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'participant'`)
				// PostgreSQL considers a generic plan from the sixth execution of a prepared statement.
				for execution := range 8 {
					countBefore, err := countRowsRead(ctx)
					require.NoError(t, err)
					participants, err := a.FindMemberParticipants(ctx, tx, []int64{participantCount / 2})
					require.NoError(t, err)
					require.Len(t, participants, 1)
					countAfter, err := countRowsRead(ctx)
					require.NoError(t, err)
					assert.Positive(t, countAfter-countBefore, "execution %d", execution)
					assert.LessOrEqual(t, countAfter-countBefore, maxRowsRead, "execution %d", execution)
				}
				return nil
			}))
		})
	}
}
