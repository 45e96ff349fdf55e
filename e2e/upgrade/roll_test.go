package upgrade_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestReleasedRollCanBeDrawn(t *testing.T) {
	t.Parallel()
	databaseURL := loadReleasedDatabase(t)
	_, err := fixture.OpenDB(t, databaseURL).Exec(t.Context(), `UPDATE activity SET stage_tier_id = 1, stage_rolling = true WHERE id = 1`)
	require.NoError(t, err)
	admin := fixture.StartServer(t, "--database-url="+databaseURL, "--role=api").NewAdminClient()

	rollID := admin.MustExecute(`{ activity(id: "1") { board { stage { rollId } } } }`).Get("activity.board.stage.rollId").String()
	admin.MustMutatef("drawPrize", "", `tierId: "1", count: 1, rollId: %q, idempotencyKey: "roll"`, rollID)
}
