package upgrade_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestReleasedCampaignHasNoStepsAndPaysOnce(t *testing.T) {
	t.Parallel()
	databaseURL := loadReleasedDatabase(t)
	// The dump has no campaign, so these rows are added in the schema of 0.1.0. Member 2 is bo, who signed March 1.
	_, err := fixture.OpenDB(t, databaseURL).Exec(t.Context(), `
		INSERT INTO campaign VALUES (DEFAULT, 'March', '', 21974, 21980, 'IN_TOTAL', 1, false, 0, 0, 1, false, '2030-03-01T00:00:00Z');
		INSERT INTO campaign_gift VALUES (1, 2, 21974, '2030-03-01T12:00:00Z')`)
	require.NoError(t, err)
	server := fixture.StartServer(t, "--database-url="+databaseURL, "--role=api")
	admin := server.NewAdminClient()

	for memberID, expectedGiftCount := range map[string]int64{"bo": 0, "ada": 1} {
		require.Equal(t, expectedGiftCount, admin.MustMutatef("signIn", "gifts { id }", "memberId: %q", memberID).Get("gifts.#").Int(), memberID)
		require.JSONEq(t, `{
			"awards": {"totalCount": 1}, "campaigns": [{"status": "QUALIFIED", "steps": [], "campaign": {"days": 1, "gift": {"prize": {"name": "Kettle"}}}}]
		}`, admin.MustExecute(fmt.Sprintf(`{ member(id: %q) {
			awards { totalCount } campaigns { status steps { status } campaign { days gift { prize { name } } } }
		} }`, memberID)).Get("member").Raw, memberID)
	}
}
