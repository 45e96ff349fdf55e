package access_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"luckyday/e2e/fixture"
)

func TestAuditLogNamesKeysAndFiltersByActor(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()
	created := admin.MustMutate("createApiKey", "secret apiKey { id }", `name: "Front desk", scopes: [ADMIN]`)
	server.NewClient(created.Get("secret").String()).MustMutate("createPrize", "", `name: "Kite"`)
	admin.MustMutatef("revokeApiKey", "", "apiKeyId: %q", created.Get("apiKey.id"))

	const query = `query($actor: String, $mutation: String) { auditLog(actor: $actor, mutation: $mutation) { totalCount nodes { mutation targetKey { name } } } }`
	assert.JSONEq(t, `{"totalCount": 1, "nodes": [{"mutation": "createPrize", "targetKey": null}]}`,
		admin.MustExecute(query, fixture.Vars{"actor": "DESK"}).Get("auditLog").Raw)
	assert.Equal(t, []string{"Front desk", "Front desk"},
		fixture.GetStrings(admin.MustExecute(query, fixture.Vars{"actor": "admin"}), "auditLog.nodes.#.targetKey.name"))
	assert.Zero(t, admin.MustExecute(query, fixture.Vars{"actor": "admin", "mutation": "createPrize"}).Get("auditLog.totalCount").Int())
}
