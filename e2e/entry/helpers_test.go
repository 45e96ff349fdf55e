// Package entry_test tests how participants enter an activity (rosters, the directory, cohorts,
// registration and purchases), the prize catalog, and claims.
package entry_test

import (
	"fmt"
	"testing"

	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

type vars = fixture.Vars

// activity is a published activity with one tier, and the server that hosts it.
type activity struct {
	*fixture.Server
	*fixture.Activity
	t     testing.TB
	admin *fixture.Client
}

// startActivity starts a server and calls startActivityOn.
func startActivity(t testing.TB, seatCount int) *activity {
	t.Helper()
	return startActivityOn(t, fixture.StartServer(t), seatCount)
}

// startActivityOn sets the clock of server to the time that the tests assume, then creates an activity.
func startActivityOn(t testing.TB, server *fixture.Server, seatCount int) *activity {
	t.Helper()
	server.SetClock("2030-01-10T12:00:00Z")
	return createActivity(t, server, seatCount)
}

func createActivity(t testing.TB, server *fixture.Server, seatCount int) *activity {
	t.Helper()
	admin := server.NewAdminClient()
	return &activity{Server: server, Activity: admin.CreateActivity(fixture.ActivityOptions{Seats: []int{seatCount}}).Publish(), t: t, admin: admin}
}

// listParticipantFields returns a JSON array that has, for each participant, an array of the values
// of the comma-separated fields.
func (a *activity) listParticipantFields(fields string) string {
	a.t.Helper()
	return a.Query(`participants { nodes { ` + fields + ` } }`).Get(`participants.nodes.#.[` + fields + `]`).Raw
}

func (a *activity) importRoster(content, extraInput string) fixture.Reply {
	a.t.Helper()
	return a.admin.Upload(fmt.Sprintf(`mutation($file: Upload!) {
		importParticipants(input: {activityId: %q, file: $file, %s}) { activity { participantCount } userErrors { code message field } }
	}`, a.ID, extraInput), nil, "roster", []byte(content))
}

func (a *activity) mustImportRoster(content, extraInput string) {
	a.t.Helper()
	a.admin.RequireSuccess(a.importRoster(content, extraInput))
}

// drawWinners draws count winners and returns the completed draw with their claim tokens.
func (a *activity) drawWinners(count int) gjson.Result {
	a.t.Helper()
	drawID := a.Draw(0, fmt.Sprint("count: ", count)).Get("id").String()
	return a.QueryDraw(drawID, "id winners { id name claim { token } }")
}
