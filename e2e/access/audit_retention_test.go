package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestAuditRetentionDeletesOnlyOlderEntries(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	admin.MustMutate("createPrize", "", `name: "Kettle"`)
	admin.MustExecute(setClockMutation)
	_, err := server.OpenDB().Exec(t.Context(), `UPDATE audit_entry SET at = at - make_interval(days => CASE mutation WHEN 'createPrize' THEN 31 ELSE 29 END)`)
	require.NoError(t, err)
	listMutations := func() []string {
		return fixture.GetStrings(admin.MustExecute(`{ auditLog { nodes { mutation } } }`), "auditLog.nodes.#.mutation")
	}
	require.Len(t, listMutations(), 2)

	server.StartInstance("--audit-retention-days=30")

	fixture.WaitUntil(t, "the old entry to be pruned", func() bool { return len(listMutations()) < 2 })
	require.Equal(t, []string{"setClock"}, listMutations())
}
