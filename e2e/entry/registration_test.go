package entry_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func (a *activity) configureJoining(settings string) (joinKey string) {
	a.t.Helper()
	return a.MustMutate("configureJoining", "activity { joining { key } }", settings).Get("activity.joining.key").String()
}

func formatDeviceKey(device any) string { return fmt.Sprint("the secret of the device ", device) }

func joinActivity(client *fixture.Client, joinKey string, device any, extraInput string) fixture.Reply {
	return client.Execute(fmt.Sprintf(`mutation($key: String!, $device: String!) {
		joinActivity(input: {joinKey: $key, deviceKey: $device, %s}) { entry { id name ticket wins { token } } userErrors { code message } }
	}`, extraInput), vars{"key": joinKey, "device": formatDeviceKey(device)})
}

func countDistinctEntries(replies []fixture.Reply) int {
	ids := map[string]bool{}
	for _, reply := range replies {
		if id := reply.Get("data.*.entry.id"); id.Exists() {
			ids[id.String()] = true
		}
	}
	return len(ids)
}

func TestOpenListNeverExceedsCapacity(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	joinKey, instances := a.configureJoining("capacity: 15"), []*fixture.Server{a.Server, a.StartInstance()}
	replies := fixture.RunConcurrently(60, func(i int) fixture.Reply {
		return joinActivity(instances[i%2].NewClient(""), joinKey, i/3, `name: "Ann"`)
	})
	assert.Equal(t, map[string]int{"": 45, "JOINING_FULL": 15}, fixture.CountCodes(replies))
	assert.Equal(t, 15, countDistinctEntries(replies))
	assert.JSONEq(t, `{"headCount": 15, "joining": {"joinedCount": 15}}`, a.Query("headCount joining { joinedCount }").Raw)

	firstParticipant := a.Query("participants(first: 1) { nodes { id joinedAt } }").Get("*.nodes.0")
	assert.Equal(t, "2030-01-10T12:00:00Z", firstParticipant.Get("joinedAt").String())
	a.MustMutate("excludeParticipants", "", "participantIds: ["+firstParticipant.Get("id").Raw+"]")
	assert.Empty(t, joinActivity(a.NewClient(""), joinKey, "next", `name: "Bo"`).Code())
	assert.Equal(t, "JOINING_FULL", joinActivity(a.NewClient(""), joinKey, "last", `name: "Cy"`).Code())
}

func TestOpenListDeduplicatesByEmailAndMember(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	joinKey := a.configureJoining("asks: [EMAIL]")
	assert.Equal(t, "INVALID_INPUT", joinActivity(a.NewClient(""), joinKey, 0, `name: "Ann"`).Code())
	assert.Equal(t, map[string]int{"": 1, "ALREADY_JOINED": 7}, fixture.CountCodes(fixture.RunConcurrently(8, func(i int) fixture.Reply {
		return joinActivity(a.NewClient(""), joinKey, i, fmt.Sprintf(`name: "Ann", email: %q`, []string{"ann@example.com", " ANN@example.com"}[i%2]))
	})))

	a.configureJoining("asks: [], allowGuests: false")
	assert.Equal(t, "SIGN_IN_REQUIRED", joinActivity(a.NewClient(""), joinKey, "guest", `name: "Bo"`).Code())
	replies := fixture.RunConcurrently(8, func(i int) fixture.Reply { return joinActivity(a.NewMemberClient("bo"), joinKey, 100+i, `name: "Bo"`) })
	assert.Equal(t, map[string]int{"": 8}, fixture.CountCodes(replies))
	assert.Equal(t, 1, countDistinctEntries(replies))
	assert.Equal(t, `["Bo"]`, a.NewMemberClient("bo").MustExecute(`{ me { entries { nodes { name } } } }`).Get("me.entries.nodes.#.name").Raw)
}

func TestLockAndJoinKeyRotationKeepEntries(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	joinKey, guest := a.configureJoining(""), a.NewClient("")
	assert.Equal(t, "NOT_FOUND", joinActivity(guest, a.Query("boardKey").Get("*").String(), 1, `name: "Ann"`).Code())
	entry := guest.RequireSuccess(joinActivity(guest, joinKey, 1, `name: "Ann"`)).Raw
	a.MustMutate("lockJoining", "", "")
	assert.Equal(t, "JOINING_LOCKED", joinActivity(guest, joinKey, 2, `name: "Bo"`).Code())

	rotatedKey := a.MustMutate("rotateJoinKey", "activity { joining { key } }", "").Get("activity.joining.key").String()
	assert.Equal(t, "NOT_FOUND", joinActivity(guest, joinKey, 1, "").Code())
	assert.Equal(t, entry, joinActivity(guest, rotatedKey, 1, "").Get("data").Raw)

	token := a.drawWinners(1).Get("winners.0.claim.token").Raw
	const invitationQuery = `query($key: String!, $device: String) { invitation(joinKey: $key) { open entry(deviceKey: $device) { wins { token } } } }`
	assert.JSONEq(t, `{"open": false, "entry": {"wins": [{"token": `+token+`}]}}`, guest.MustExecute(invitationQuery, vars{"key": rotatedKey, "device": formatDeviceKey(1)}).Get("*").Raw)
	assert.JSONEq(t, `{"open": false, "entry": null}`, guest.MustExecute(invitationQuery, vars{"key": rotatedKey, "device": formatDeviceKey(2)}).Get("*").Raw)
}

func TestRosterModeDrawsOnlyPresentParticipants(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 3)
	a.mustImportRoster("id,name\nE7,Émile O'Hara\nE8,Bo\nE9,Cy\n", "")
	joinKey, guest := a.configureJoining("mode: ROSTER"), a.NewClient("")
	const emile = `name: " émile o’hara", ref: "ｅ７"`
	assert.Equal(t, "NOT_ON_ROSTER", joinActivity(guest, joinKey, 0, `name: "Bo", ref: "E7"`).Code())
	assert.Equal(t, map[string]int{"": 1, "ALREADY_JOINED": 7},
		fixture.CountCodes(fixture.RunConcurrently(8, func(i int) fixture.Reply { return joinActivity(guest, joinKey, i, emile) })))
	assert.EqualValues(t, 1, a.Query("headCount").Get("*").Int())

	winner := a.drawWinners(1).Get("winners.0")
	assert.Equal(t, "Émile O'Hara", winner.Get("name").String())
	assert.Equal(t, "null", joinActivity(guest, joinKey, "colleague", emile).Get("data.*.entry").Raw)

	ids := a.Query("participants { nodes { id } }").Get("*.nodes.#.id").Array()
	a.MustMutate("releaseEntry", "", "participantId: "+ids[0].Raw)
	assert.Equal(t, "null", guest.MustExecute(`{ claim(token: `+winner.Get("claim.token").Raw+`) { id } }`).Get("claim").Raw)
	assert.EqualValues(t, 1, joinActivity(guest, joinKey, "right", emile).Get("data.*.entry.wins.#").Int())

	a.admin.RequireSuccess(a.WithClient(a.NewAPIKeyClient("HOST")).Mutate("setPresence", "participants { present }", "participantIds: ["+ids[1].Raw+"]"))
	assert.Equal(t, "ALREADY_JOINED", joinActivity(guest, joinKey, "colleague", `name: "Bo", ref: "E8"`).Code())
	assert.Equal(t, "Bo", a.drawWinners(1).Get("winners.0.name").String())

	copied := a.MustMutate("copyActivity", "activity { headCount joining { key mode } }", "rehearsal: false").Get("activity")
	assert.Equal(t, `[0,"ROSTER"]`, copied.Get("[headCount,joining.mode]").Raw)
	assert.NotEqual(t, joinKey, copied.Get("joining.key").String())
}

func TestRosterJoinRejectsAmbiguousNamesAndUnauthenticatedMembers(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.mustImportRoster("姓名,手机,account\n张伟,13800000001,\n张 伟,13800000002,\n李娜,13800000003,lina\n", "columns: [{index: 2, role: MEMBER_ID}]")
	joinKey, guest := a.configureJoining("mode: ROSTER"), a.NewClient("")
	assert.Contains(t, joinActivity(guest, joinKey, 1, `name: "张伟"`).Raw, "More than one person")
	assert.Equal(t, "SIGN_IN_REQUIRED", joinActivity(guest, joinKey, 1, `name: "李娜"`).Code())
	require.Empty(t, joinActivity(a.NewMemberClient("lina"), joinKey, 3, "").Code())

	a.configureJoining("asks: [PHONE]")
	require.Empty(t, joinActivity(guest, joinKey, 1, `name: "张伟", phone: "+86 138 0000 0002"`).Code())
	assert.Equal(t, `[[false],[true],[true]]`, a.listParticipantFields("present"))
}

func TestDrawErrorMentionsPresenceAndRefMatchIsCaseInsensitive(t *testing.T) {
	t.Parallel()
	a := startActivity(t, 1)
	a.mustImportRoster("id,name\nEmp01,Ann\n", "")
	joinKey := a.configureJoining("mode: ROSTER")
	assert.Contains(t, a.admin.Mutate("drawPrize", "", a.FormatDrawInput(0, "")).Raw,
		"Only those marked present")
	assert.Empty(t, joinActivity(a.NewClient(""), joinKey, "ann", `name: "Ann", ref: "EMP01"`).Code())
}
