package upgrade_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
)

func TestReleasedGrantsGetTheirExpiryFromTheAuditLog(t *testing.T) {
	t.Parallel()
	databaseURL := loadReleasedDatabase(t)
	database := fixture.OpenDB(t, databaseURL)
	// The dump grants ada 900 points, 50 with expiresOn and 60 with neverExpires. These rows give bo, in the schema of
	// 0.1.0, two grants each of 7 and of 9 points with different expiries, and one of 8. The 8 and one 9 were retried.
	_, err := database.Exec(t.Context(), `
		INSERT INTO ledger_entry SELECT 2, 1 + index, amount, 0, now(), NULL, 21974, 'GRANT', 'UTC', ''
		FROM unnest('{7,7,8,9,9}'::bigint[]) WITH ORDINALITY AS grants (amount, index);
		INSERT INTO audit_entry (mutation, member_id, arguments, outcome, request_id)
		SELECT 'grantPoints', 'bo', jsonb_build_object('input', jsonb_build_object('amount', amount, 'expiresOn', expires_on)), outcome, ''
		FROM (VALUES (7, '2020-01-01', 'INVALID_INPUT'), (7, '2030-04-02', 'OK'), (7.0, '2030-04-01', 'OK'), (8, '2030-04-03', 'OK'), (8, '2030-04-03', 'OK'),
			(9, '2030-04-04', 'OK'), (9, '2030-04-04', 'OK'), (9, NULL, 'OK')) AS calls (amount, expires_on, outcome)`)
	require.NoError(t, err)

	fixture.StartServer(t, "--database-url="+databaseURL, "--role=api")

	expiries, err := db.QueryRows(t.Context(), database, pgx.RowTo[string], `
		SELECT amount || ' ' || CASE WHEN expires_on = -1 THEN 'unknown' ELSE coalesce((DATE '1970-01-01' + expires_on)::text, 'never') END
		FROM ledger_entry WHERE kind = 'GRANT' ORDER BY member, seq`)
	require.NoError(t, err)
	require.Equal(t, []string{
		"900 unknown", "50 2031-01-01", "60 never", "7 2030-04-02", "7 2030-04-01", "8 2030-04-03", "9 unknown", "9 unknown",
	}, expiries)
}
