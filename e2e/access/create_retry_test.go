package access_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestRetriedCreateReturnsTheFirstRow(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin := server.NewAdminClient()

	for _, test := range []struct{ mutation, field, textField, otherInput string }{
		{"createApiKey", "apiKey", "name", `scopes: [HOST], expiresAt: "2099-01-01T00:00:00Z"`},
		{"createPrize", "prize", "name", `price: {amount: "5", currency: "USD"}`},
		{"createPerson", "person", "name", ``},
		{"createTask", "task", "title", `kind: DAILY, points: 5`},
		{"createCampaign", "campaign", "title", `startsOn: "2099-01-01", endsOn: "2099-01-07", gift: {points: 5}`},
	} {
		create := func(key, text string) fixture.Reply {
			return admin.Mutatef(test.mutation, test.field+" { id }", `idempotencyKey: %q, %s: %q, %s`, key, test.textField, text, test.otherInput)
		}
		getID := func(reply fixture.Reply) string {
			require.Empty(t, reply.Code(), reply.Raw)
			return reply.Payload().Get(test.field + ".id").String()
		}
		ids := map[string]bool{}
		for _, reply := range fixture.RunConcurrently(4, func(int) fixture.Reply { return create("first", "A") }) {
			ids[getID(reply)] = true
		}
		assert.Len(t, ids, 1, test.mutation)
		assert.Equal(t, "IDEMPOTENCY_KEY_REUSED", create("first", "B").Code(), test.mutation)
		assert.NotContains(t, ids, getID(create("second", "A")), test.mutation)
	}

	t.Run("a deleted row is not created again", func(t *testing.T) {
		const input = `idempotencyKey: "deleted", name: "Ada"`
		admin.MustMutatef("deletePerson", "", `personId: %q`, admin.MustMutate("createPerson", "person { id }", input).Get("person.id"))
		assert.Equal(t, "NOT_FOUND", admin.Mutate("createPerson", "", input).Code())
	})

	t.Run("every reply's secret works until the API key is revoked", func(t *testing.T) {
		const input, selection = `idempotencyKey: "secrets", name: "Shop", scopes: [ADMIN]`, "secret apiKey { id }"
		first, retry := admin.MustMutate("createApiKey", selection, input), admin.MustMutate("createApiKey", selection, input)
		requireCodes := func(expectedCode string) {
			for _, secret := range []string{first.Get("secret").String(), retry.Get("secret").String()} {
				require.Equal(t, expectedCode, server.NewClient(secret).Execute(`{ apiKeys { totalCount } }`).Code())
			}
		}
		requireCodes("")
		admin.MustMutatef("revokeApiKey", "", `apiKeyId: %q`, first.Get("apiKey.id"))
		requireCodes("UNAUTHENTICATED")
		assert.Equal(t, "null", admin.MustMutate("createApiKey", selection, input).Get("secret").Raw)
	})

	t.Run("only a prompt retry by the creator receives a secret", func(t *testing.T) {
		const input = `idempotencyKey: "bounded", name: "Till", scopes: [POINTS]`
		admin.MustMutate("createApiKey", "", input)
		assert.Equal(t, "IDEMPOTENCY_KEY_REUSED", server.NewAPIKeyClient("ADMIN").Mutate("createApiKey", "", input).Code())
		_, err := server.OpenDB().Exec(t.Context(), `UPDATE api_key SET created_at = now() - interval '16 minutes' WHERE name = 'Till'`)
		require.NoError(t, err)
		assert.Equal(t, `[null,"Till"]`, admin.MustMutate("createApiKey", "secret apiKey { name }", input).Get("[secret,apiKey.name]").Raw)
	})
}

func TestRetriedRotationKeepsTheFirstNewKey(t *testing.T) {
	t.Parallel()
	a := fixture.StartServer(t).NewAdminClient().CreateActivity(fixture.ActivityOptions{Seats: []int{1}})
	a.MustMutate("configureJoining", "", "mode: OPEN_LIST")
	const selection = "boardKey joining { key }"
	for _, mutation := range []string{"rotateBoardKey", "rotateJoinKey"} {
		rotateKey := func(input string) string {
			return a.MustMutate(mutation, "activity { "+selection+" }", input).Get("activity").Raw
		}
		keysBefore := a.Query(selection).Raw
		rotatedKeys := rotateKey(`idempotencyKey: "first"`)
		assert.NotEqual(t, keysBefore, rotatedKeys, mutation)
		assert.Equal(t, rotatedKeys, rotateKey(`idempotencyKey: "first"`), mutation)
		assert.NotEqual(t, rotatedKeys, rotateKey(`idempotencyKey: "second"`), mutation)
	}
}
