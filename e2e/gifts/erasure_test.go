package gifts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/db"
	"luckyday/e2e/fixture"
)

func TestMessageCommittedAfterAnErasureIsDeleted(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--role=api")
	server.NewMemberClient("ann").MustMutate("signIn", "", "")
	server.NewAdminClient().MustMutate("erasePersonalData", "", `memberId: "ann"`)
	database := server.OpenDB()
	_, err := database.Exec(t.Context(), `INSERT INTO inbox_message (member, occasion, title, body, url) VALUES (1, 'AWARD', 'For Ann', '', '')`)
	require.NoError(t, err)

	server.StartInstance("--role=worker")
	server.WaitUntilIdle()

	messageCount, err := db.NewCountQuery(database, `SELECT count(*) FROM inbox_message`)(t.Context())
	require.NoError(t, err)
	assert.Zero(t, messageCount)
}
