package growth_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestLedgerFilterMergesKindsInOrder(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("ada")
	for amount := 1; amount <= 2; amount++ {
		for _, mutation := range []string{"grantPoints", "spendPoints", "adjustPoints"} {
			s.admin.MustMutate(mutation, "", formatPointsInput("ada", amount))
		}
	}

	assert.Equal(t, []string{"ADJUSTMENT 2", "SPEND -2", "ADJUSTMENT 1", "SPEND -1"}, s.listLedgerEntries("ada", "kinds: [SPEND, ADJUSTMENT]"))
	assert.Equal(t, []string{"SPEND -2", "GRANT 2", "SPEND -1", "GRANT 1"}, s.listLedgerEntries("ada", "kinds: [SPEND, GRANT]"))
	assert.Empty(t, s.listLedgerEntries("ada", `kinds: [SPEND], from: "2030-01-02"`))
	s.assertFields("ada", `ledger(first: 1, filter: {kinds: [SPEND, ADJUSTMENT]}) { totalCount nodes { amount } }`,
		`{"ledger": {"totalCount": 4, "nodes": [{"amount": 2}]}}`)
}

func TestAliasedLedgerFiltersOfOneMemberRunOneAtATime(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.signIn("ada", "bo")
	s.WaitForJournal() // The reports' consumer reads the ledger too.
	var aliases strings.Builder
	for i := range 100 {
		fmt.Fprintf(&aliases, `a%d: ledger(first: 1, filter: {kinds: [GRANT]}) { nodes { id } } `, i)
	}
	database := s.OpenDB()
	countBlockedQueries := func() (count int) {
		require.NoError(t, database.QueryRow(t.Context(), `
			SELECT count(*) FROM pg_locks JOIN pg_database ON database = oid
			WHERE datname = current_database() AND relation = 'ledger_entry'::regclass AND NOT granted`).Scan(&count))
		return count
	}
	ledgerLock := s.LockRows(`LOCK TABLE ledger_entry; SELECT 1`)
	replies := make(chan fixture.Reply, 1)
	go func() { replies <- s.NewMemberClient("ada").Execute(`{ me { ` + aliases.String() + ` } }`) }()
	fixture.WaitUntil(t, "a blocked ledger query", func() bool { return countBlockedQueries() > 0 })
	// The round trip gives the other aliases time to start.
	s.assertFields("bo", "balance", `{"balance": 10}`)

	assert.Equal(t, 1, countBlockedQueries(), "the other batch worker stays free for other members")
	ledgerLock.Release()
	assert.Empty(t, (<-replies).Code())
}
