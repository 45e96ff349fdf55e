package messaging_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestUndecodableJournalRowBecomesADeadLetter(t *testing.T) {
	t.Parallel()
	s := startSite(t)
	e := s.startEndpoint("SIGNED_IN")
	_, err := s.OpenDB().Exec(t.Context(), `INSERT INTO journal (events) VALUES ('\x0102')`)
	require.NoError(t, err)
	s.signIn("ada")
	e.WaitForItems(t, 1)

	deadLetters := s.listDeadLetters()
	require.Len(t, deadLetters, 1)
	require.Equal(t, `["0102",false]`, deadLetters[0].Get("[payload,replayable]").Raw)
	require.Contains(t, deadLetters[0].Get("origin").String(), "journal@")
}

func TestFailingConsumerBlocksOnlyTheEventThatItFailsOn(t *testing.T) {
	t.Parallel()
	s := startSite(t, "--role=api")
	e := s.startEndpoint("SIGNED_IN")
	const memberCount = 5
	for i := range memberCount {
		s.signIn(fmt.Sprint("member", i))
	}
	database := s.OpenDB()
	_, err := database.Exec(t.Context(), fmt.Sprintf(`ALTER TABLE webhook_delivery ADD CONSTRAINT injected CHECK (member <> %d)`,
		s.queryInt(`SELECT number FROM member WHERE id = 'member3'`)))
	require.NoError(t, err)
	s.StartInstance("--role=worker")
	s.WaitUntilIdle()
	e.WaitForItems(t, memberCount-1)
	s.RequireHealthy() // It compares the cohorts with the members.

	deadLetters := s.listDeadLetters()
	require.Len(t, deadLetters, 1)
	require.Equal(t, "journal.webhooks", deadLetters[0].Get("kind").String())
	_, err = database.Exec(t.Context(), `ALTER TABLE webhook_delivery DROP CONSTRAINT injected`)
	require.NoError(t, err)
	s.replayDeadLetter(deadLetters[0])
	s.WaitUntilIdle()
	require.Equal(t, "member3", e.WaitForItems(t, memberCount)[memberCount-1].body.Get("data.memberId").String())
}
