package access_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/graph/engine"
)

const adjustPointsMutation = `mutation($amount: Points!, $key: String!) {
	adjustPoints(input: {memberId: "ada", amount: $amount, reason: "Rang from 555-0100", idempotencyKey: $key}) { userErrors { code } }
}`

func TestAuditLogRecordsMutationsAndRedactsText(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	activity := createPublishedActivity(server, 21)
	admin, backend := server.NewAdminClient(), server.NewAPIKeyClient("ADMIN")
	backend.MustExecute(adjustPointsMutation, vars{"amount": 5, "key": "a"})
	require.Equal(t, "INSUFFICIENT_POINTS", backend.Execute(adjustPointsMutation, vars{"amount": -9, "key": "b"}).Code())
	server.NewMemberClient("ada").MustMutate("updateProfile", "", `displayName: "Ada"`)
	postQuery(t, server, `mutation { updateProfile(input: {memberId: "bo", email: "bo@example.com"}) { userErrors { code } } }`,
		"Authorization", "Bearer "+admin.Token, "X-Request-Id", "from-the-proxy")

	log := admin.MustExecute(`{ auditLog { totalCount nodes { actor apiKey { scopes } mutation memberId arguments outcome requestId } } }`).Get("auditLog")

	require.JSONEq(t, `["updateProfile","adjustPoints","adjustPoints","createApiKey","publishActivity","addParticipants","createActivity","createPrize"]`,
		log.Get("nodes.#.mutation").Raw)
	require.EqualValues(t, 8, log.Get("totalCount").Int())
	require.JSONEq(t, `{"actor":"admin","memberId":"bo","outcome":"OK","requestId":"from-the-proxy"}`, log.Get("nodes.0.{actor,memberId,outcome,requestId}").Raw)
	require.JSONEq(t, `{"actor":"A test's key","apiKey":{"scopes":["ADMIN"]},"outcome":"INSUFFICIENT_POINTS"}`, log.Get("nodes.1.{actor,apiKey,outcome}").Raw)
	require.JSONEq(t, `{"input":{"memberId":"…","amount":5,"reason":"…","idempotencyKey":"…"}}`, log.Get("nodes.2.arguments").String())
	require.JSONEq(t, `{"input":{"activityId":"`+activity.ID+`","participants":"21 items"}}`, log.Get("nodes.5.arguments").String())
	for _, privateText := range []string{"example.com", "555-0100", backend.Token, "Guest"} {
		require.NotContains(t, log.Raw, privateText)
	}

	const filteredQuery = `query($after: String) { auditLog(memberId: "ada", mutation: "adjustPoints", first: 1, after: $after) { totalCount nodes { outcome } pageInfo { endCursor } } }`
	firstPage := admin.MustExecute(filteredQuery).Get("auditLog")
	require.EqualValues(t, 2, firstPage.Get("totalCount").Int())
	require.Equal(t, "OK", admin.MustExecute(filteredQuery, vars{"after": firstPage.Get("pageInfo.endCursor").String()}).Get("auditLog.nodes.0.outcome").String())
}

func TestNestedExportIsAuditedWithItsSubjectAndLimited(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	server.SetClock("2030-03-01T12:00:00Z")
	admin := server.NewAdminClient()
	createCampaign := func() {
		admin.MustMutate("createCampaign", "", `title: "Spring", startsOn: "2030-03-01", endsOn: "2030-03-02", gift: {points: 70}`)
	}
	createCampaign()
	const listQuery = `{ campaigns { nodes { title qualifiersExport(format: CSV) { __typename } } } }`
	march := make([]string, 31)
	for i := range march {
		march[i] = fmt.Sprintf(`"2030-03-%02d"`, i+1)
	}
	dates := "[" + strings.Join(march, ",") + "]"

	for _, test := range []struct{ query, expectedField, expectedArguments string }{
		{listQuery, "qualifiersExport", `{"format": "CSV", "id": 1}`},
		{`{ campaign(id: "1") { qualifiersExport { __typename } } }`, "qualifiersExport", `{"format": "XLSX", "campaign": {"id": "1"}}`},
		{
			`{ cohort(filter: {anyOf: ` + dates + `}) { membersExport(format: CSV) { __typename } } }`, "membersExport",
			`{"format": "CSV", "cohort": {"filter": {"anyOf": ` + dates + `}}}`,
		},
		{
			`{ taskReport(from: "2030-03-01", to: "2030-03-02") { export(format: CSV) { __typename } } }`, "export",
			`{"format": "CSV", "taskReport": {"from": "2030-03-01", "to": "2030-03-02", "per": "DAY"}}`,
		},
	} {
		admin.MustExecute(test.query)
		entry := admin.MustExecute(`{ auditLog(first: 1) { nodes { mutation arguments } } }`).Get("auditLog.nodes.0")
		require.Equal(t, test.expectedField, entry.Get("mutation").Str)
		require.JSONEq(t, test.expectedArguments, entry.Get("arguments").Str)
	}

	for range engine.MaxExports - 1 {
		createCampaign()
	}
	admin.MustExecute(listQuery)
	createCampaign()
	require.Equal(t, "BAD_USER_INPUT", admin.Execute(listQuery).Code())
}

func TestMutationRunsOnlyAfterItsAuditEntryIsStored(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	admin, database := server.NewAdminClient(), server.OpenDB()
	const stateQuery = `{ member(id: "ada") { balance } auditLog(mutation: "adjustPoints") { nodes { outcome } } }`
	// Audit writes fail once a ledger entry exists, as if the process were killed after the first mutation.
	_, err := database.Exec(t.Context(), `
		CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS
			$$ BEGIN IF EXISTS (SELECT FROM ledger_entry) THEN RAISE 'broken'; END IF; RETURN NEW; END $$;
		CREATE TRIGGER broken BEFORE INSERT OR UPDATE ON audit_entry FOR EACH ROW EXECUTE FUNCTION fail()`)
	require.NoError(t, err)

	admin.MustExecute(adjustPointsMutation, vars{"amount": 5, "key": "a"})
	require.JSONEq(t, `[5,["UNKNOWN"]]`, admin.MustExecute(stateQuery).Get("[member.balance,auditLog.nodes.#.outcome]").Raw)

	require.Equal(t, "INTERNAL_SERVER_ERROR", admin.Execute(adjustPointsMutation, vars{"amount": 5, "key": "b"}).Code())
	require.JSONEq(t, `[5,["UNKNOWN"]]`, admin.MustExecute(stateQuery).Get("[member.balance,auditLog.nodes.#.outcome]").Raw, "a mutation must not run if its audit entry cannot be stored")
}
