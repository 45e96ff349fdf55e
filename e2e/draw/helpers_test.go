// Package draw_test tests activities, prize draws, boards and receipts through the API.
package draw_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/db"
	"luckyday/e2e/fixture"
)

type vars = fixture.Vars

// activity extends fixture.Activity with access to its board and receipt.
type activity struct {
	*fixture.Activity
	t      testing.TB
	server *fixture.Server
	// client is the client of Activity: an admin, unless withClient has replaced it.
	client *fixture.Client
}

// createDraft creates an activity with one tier per element of seats. extraInput is additional
// fields of CreateActivityInput.
func createDraft(t testing.TB, server *fixture.Server, extraInput string, seats ...int) *activity {
	t.Helper()
	admin := server.NewAdminClient()
	return &activity{Activity: admin.CreateActivity(fixture.ActivityOptions{Seats: seats, ExtraInput: extraInput}), t: t, server: server, client: admin}
}

// withPayload returns the activity in payload, which must have selected fixture.ActivitySelection.
func (a *activity) withPayload(payload gjson.Result) *activity {
	clone := *a
	clone.Activity = a.WithPayload(payload)
	return &clone
}

func (a *activity) withClient(client *fixture.Client) *activity {
	clone := *a
	clone.Activity, clone.client = a.WithClient(client), client
	return &clone
}

// withServer returns a copy of a that sends its requests to another instance.
func (a *activity) withServer(server *fixture.Server) *activity {
	clone := a.withClient(server.NewAdminClient())
	clone.server = server
	return clone
}

// addGuests, publish and update return a, so that calls to this type's methods can be chained.

func (a *activity) addGuests(count int) *activity {
	a.t.Helper()
	a.AddGuests(count)
	return a
}

func (a *activity) publish() *activity {
	a.t.Helper()
	a.Publish()
	return a
}

func (a *activity) update(mutation, inputFormat string, args ...any) *activity {
	a.t.Helper()
	a.MustMutate(mutation, "", fmt.Sprintf(inputFormat, args...))
	return a
}

// requireUserError sends mutation and returns the result of fixture.Client.RequireUserError.
func (a *activity) requireUserError(expectedCode, mutation, inputFormat string, args ...any) string {
	a.t.Helper()
	return a.client.RequireUserError(a.client.Mutatef(mutation, "", inputFormat, args...), expectedCode)
}

func (a *activity) requireDrawRejected(expectedCode string, tierIndex int, extraInput string) string {
	a.t.Helper()
	return a.requireUserError(expectedCode, "drawPrize", "%s", a.FormatDrawInput(tierIndex, extraInput))
}

func (a *activity) forfeitWin(winner gjson.Result, extraInput string) {
	a.t.Helper()
	a.client.MustMutatef("forfeitWin", "", `winnerId: %s, reason: "Absent", %s`, winner.Get("id"), extraInput)
}

// queryBoard returns the fields of the board in selection, as an anonymous client reads them.
func (a *activity) queryBoard(selection string) gjson.Result {
	a.t.Helper()
	return a.server.NewClient("").MustExecute(`{ board(key: "` + a.BoardKey + `") { ` + selection + ` } }`).Get("board")
}

func (a *activity) queryStatus() string { return a.Query("status").Get("status").String() }

func (a *activity) queryRemainingSeats(tierIndex int) int {
	return int(a.Query("tiers { remaining }").Get(fmt.Sprint("tiers.", tierIndex, ".remaining")).Int())
}

// listParticipantIDs returns the participants' IDs in insertion order.
func (a *activity) listParticipantIDs() []string {
	return fixture.GetStrings(a.Query("participants(first: 1000) { nodes { id } }"), "participants.nodes.#.id")
}

// listSeatHolderRefs returns the refs of the participants who hold a seat, in draw order.
func (a *activity) listSeatHolderRefs() []string {
	a.t.Helper()
	data := a.client.MustExecute(`{ winners(activityId: ` + a.ID + `, first: 1000) { nodes { participant { ref } } } }`)
	return fixture.GetStrings(data, "winners.nodes.#.participant.ref")
}

func (a *activity) downloadReceipt() gjson.Result {
	a.t.Helper()
	statusCode, body := fixture.Download(a.t, a.queryBoard("receiptUrl").Get("receiptUrl").String())
	require.Equal(a.t, http.StatusOK, statusCode)
	return gjson.ParseBytes(body)
}

// runVerify runs `luckyday verify` with flags on a file that contains receipt.
func (a *activity) runVerify(receipt string, flags ...string) (string, error) {
	path := filepath.Join(a.t.TempDir(), "receipt.json")
	require.NoError(a.t, os.WriteFile(path, []byte(receipt), 0o600))
	return a.server.RunCommand(append([]string{"verify", path}, flags...)...)
}

// requireValidReceipt verifies the receipt against the board's chainHead and returns the report.
func (a *activity) requireValidReceipt(flags ...string) string {
	a.t.Helper()
	chainHead := a.queryBoard("chainHead").Get("chainHead").String()
	report, err := a.runVerify(a.downloadReceipt().Raw, append(flags, "--head", chainHead)...)
	require.NoError(a.t, err)
	return report
}

func getWinnerRefs(draw gjson.Result) []string {
	return fixture.GetStrings(draw, "winners.#.participant.ref")
}

func countDistinct(values []string) int {
	return len(slices.Compact(slices.Sorted(slices.Values(values))))
}

func executeSQL(t testing.TB, database *db.DB, statement string, args ...any) {
	t.Helper()
	_, err := database.Exec(t.Context(), statement, args...)
	require.NoError(t, err)
}

func queryCount(t testing.TB, database *db.DB, query string) (count int) {
	t.Helper()
	require.NoError(t, database.QueryRow(t.Context(), query).Scan(&count))
	return count
}

// runScenarios runs scenarios as sequential subtests that share one server.
func runScenarios(t *testing.T, scenarios map[string]func(*testing.T, *fixture.Server)) {
	t.Parallel()
	server := fixture.StartServer(t)
	for name, scenario := range scenarios {
		t.Run(name, func(t *testing.T) { scenario(t, server) })
	}
}
