package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestCallerListsItsForbiddenFields(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	listFields := func(client *fixture.Client) []string {
		return fixture.GetStrings(client.MustExecute(`{ caller { forbiddenFields } }`), "caller.forbiddenFields")
	}
	require.Empty(t, listFields(server.NewAdminClient()))

	readerFields := listFields(server.NewAPIKeyClient("READ_ONLY"))
	require.Subset(t, readerFields, []string{"Mutation.createTask", "Mutation.createApiKey", "Query.claims", "Winner.claim"})
	require.NotContains(t, readerFields, "Query.activities")

	growthFields := listFields(server.NewAPIKeyClient("GROWTH"))
	require.Contains(t, growthFields, "Mutation.createApiKey")
	require.NotContains(t, growthFields, "Mutation.createTask")
}
