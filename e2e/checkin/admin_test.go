package checkin_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func TestTimelineListsStreakEvents(t *testing.T) {
	t.Parallel()
	m := newTestMember(t, fixture.StartServer(t)).setClock("2030-06-01 08:30").signInFromZone("Europe/Paris").grantFreezes(2)
	m.setClock("2030-06-02 20:00").updateRules(`signInPoints: 0`).signInFromZone("Asia/Tokyo").mustMutate("repairDay", `date: "2030-05-31", reason: "Outage"`).setClock("2030-06-09")

	var lines []string
	for after, hasNextPage := any(nil), true; hasNextPage; {
		timeline := m.admin.MustExecute(`query($id: ID!, $after: String) { member(id: $id) {
			timeline(first: 2, after: $after) { totalCount nodes { kind date at timeZone } pageInfo { hasNextPage endCursor } }
		} }`, vars{"id": m.id, "after": after}).Get("member.timeline")
		for _, entry := range timeline.Get("nodes").Array() {
			lines = append(lines, strings.NewReplacer(`"`, "", ",", " ").Replace(entry.Get("@values").Raw))
		}
		require.EqualValues(t, 9, timeline.Get("totalCount").Int())
		after, hasNextPage = timeline.Get("pageInfo.endCursor").String(), timeline.Get("pageInfo.hasNextPage").Bool()
	}

	require.Equal(t, []string{
		"[STREAK_ENDED 2030-06-06 2030-06-06T15:00:00Z Asia/Tokyo]",
		"[FREEZE_USED 2030-06-05 2030-06-05T15:00:00Z Asia/Tokyo]",
		"[FREEZE_USED 2030-06-04 2030-06-04T15:00:00Z Asia/Tokyo]",
		"[DAY_REPAIRED 2030-05-31 2030-06-02T20:00:00Z Asia/Tokyo]",
		"[SIGNED_IN 2030-06-03 2030-06-02T20:00:00Z Asia/Tokyo]",
		"[DAY_EXCUSED 2030-06-02 2030-06-02T20:00:00Z Asia/Tokyo]",
		"[ZONE_CHANGED 2030-06-02 2030-06-02T20:00:00Z Asia/Tokyo]",
		"[FREEZES_GAINED 2030-06-01 2030-06-01T08:30:00Z Europe/Paris]",
		"[SIGNED_IN 2030-06-01 2030-06-01T08:30:00Z Europe/Paris]",
	}, lines)
}

func TestInvalidRulesReportFieldPaths(t *testing.T) {
	t.Parallel()
	admin := fixture.StartServer(t).NewAdminClient()
	for input, fields := range map[string]string{
		`timeZone: "Moon/Base", dayStartHour: 13`:                     `[["timeZone"], ["dayStartHour"]]`,
		`retroactivePrices: [5, -1]`:                                  `[["retroactivePrices", "1"]]`,
		`streakRewards: [{days: 3, points: 1}, {days: 3, points: 2}]`: `[["streakRewards", "1", "days"]]`,
		`streakRewards: [{days: 0, points: -1}]`:                      `[["streakRewards", "0", "days"], ["streakRewards", "0", "points"]]`,
		`restWeekdays: [MONDAY, MONDAY], retroactiveWindowDays: 366`:  `[["restWeekdays"], ["retroactiveWindowDays"]]`,
		`dailyRewards: [9007199254740991], maxFreezes: -1`:            `[["dailyRewards", "0"], ["maxFreezes"]]`,
	} {
		reply := admin.Execute(`mutation { updateRules(input: {signInPoints: 1, ` + input + `}) { userErrors { code field } } }`)
		require.Equal(t, "INVALID_INPUT", reply.Code(), input)
		require.JSONEq(t, fields, reply.Get("data.updateRules.userErrors.#.field").Raw)
	}

	admin.MustExecute(`mutation { updateRules(input: {retroactivePrices: [], maxFreezes: null}) { userErrors { code } } }`)
	require.JSONEq(t, `{"signInPoints": 10, "retroactivePrices": [], "maxFreezes": 2, "restWeekdays": []}`,
		admin.MustExecute(`{ rules { signInPoints retroactivePrices maxFreezes restWeekdays } }`).Get("rules").Raw)
}

func TestImportIsAtomic(t *testing.T) {
	t.Parallel()
	m := newTestMember(t, fixture.StartServer(t)).setClock("2030-01-10")
	validHistory := vars{"memberId": m.id, "dates": []string{"2030-01-10", "2030-01-09", "2030-01-09"}}

	reply := m.admin.Execute(importMutation, vars{"members": []vars{validHistory, {"memberId": "other", "dates": []string{"2030-01-01", "2030-01-11"}}}})
	require.JSONEq(t, `["members", "1", "dates", "1"]`, reply.Get("data.*.userErrors.0.field").Raw)
	reply = m.admin.Execute(importMutation, vars{"members": []vars{validHistory, {"memberId": "", "dates": []string{}}}})
	require.JSONEq(t, `["members", "1", "memberId"]`, reply.Get("data.*.userErrors.0.field").Raw)
	m.assertFields(fieldValues{"total": 0})

	for _, expectedCount := range []int{2, 0} {
		require.EqualValues(t, expectedCount, m.admin.MustExecute(importMutation, vars{"members": []vars{validHistory, validHistory}}).Get("*.imported").Int())
	}
	m.assertFields(fieldValues{"total": 2, "signedInToday": true})
}

func TestProfilesAreValidatedAndSearchable(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	const updateMutation = `mutation($input: UpdateProfileInput!) {
		updateProfile(input: $input) { member { displayName email language reminders } userErrors { code field } }
	}`
	ann := server.NewMemberClient("auth0|1")
	ann.MustExecute(updateMutation, vars{"input": vars{"displayName": " Ann Sample ", "email": "ann@example.com", "language": "zh-CN", "reminders": true}})
	server.NewMemberClient("auth0|2").MustExecute(updateMutation, vars{"input": vars{"displayName": "100% Sample"}})

	rejected := ann.Execute(updateMutation, vars{"input": vars{"displayName": "B", "email": "a@b.c\r\nBcc: d@e.f", "phone": "call me", "language": "not a tag"}})
	require.JSONEq(t, `["email", "phone", "language"]`, rejected.Get("data.*.userErrors.#.field.0").Raw)
	require.JSONEq(t, `{"displayName": "Ann Sample", "email": "ann@example.com", "language": null, "reminders": true}`,
		ann.MustExecute(updateMutation, vars{"input": vars{"language": ""}}).Get("*.member").Raw)

	for search, expectedIDs := range map[string]string{"": `["auth0|1", "auth0|2"]`, "ANN@": `["auth0|1"]`, "%": `["auth0|2"]`, "|2": `["auth0|2"]`, "zed": `[]`} {
		page := server.NewAdminClient().MustExecute(`query($search: String!) { members(search: $search) { totalCount nodes { id } } }`, vars{"search": search}).Get("members")
		require.JSONEq(t, expectedIDs, page.Get("nodes.#.id").Raw, search)
		require.Equal(t, page.Get("nodes.#").Int(), page.Get("totalCount").Int())
	}
	require.JSONEq(t, `{"member": null}`, server.NewAdminClient().MustExecute(`{ member(id: "nobody") { id } }`).Raw)
}
