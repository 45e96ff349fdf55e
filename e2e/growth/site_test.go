// Package growth_test tests points, tasks, campaigns, cohorts and leaderboards.
package growth_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/platform/calendar"
)

type vars = fixture.Vars

var startDate = calendar.GetYearStart(2030)

// site is a sandbox in which a sign-in pays 10 points, with no streak rewards and free make-ups.
type site struct {
	*fixture.Server
	t     testing.TB
	admin *fixture.Client
}

func newSite(t testing.TB, flags ...string) *site {
	t.Helper()
	server := fixture.StartServer(t, flags...)
	s := &site{Server: server, t: t, admin: server.NewAdminClient()}
	s.setClock("2030-01-01").updateRules(`streakRewards: [], fullMonthPoints: 0, retroactivePrices: [0, 0, 0]`)
	return s
}

// setClock freezes the sandbox clock at dateTime in UTC: "2030-01-31T23:59", or "2030-01-31" for noon.
func (s *site) setClock(dateTime string) *site {
	if len(dateTime) == len(time.DateOnly) {
		dateTime += "T12:00"
	}
	s.SetClock(dateTime + ":00Z")
	return s
}

func (s *site) updateRules(input string) {
	s.t.Helper()
	s.admin.MustMutate("updateRules", "", input)
}

// requireFieldError sends mutation as an admin, and requires a user error with expectedCode whose
// field path ends in expectedField.
func (s *site) requireFieldError(expectedCode, expectedField, mutation, input string) {
	s.t.Helper()
	reply := s.admin.Mutate(mutation, "", input)
	s.admin.RequireUserError(reply, expectedCode)
	require.Equal(s.t, expectedField, reply.Payload().Get("userErrors.0.field|@reverse|0").String(), reply.Raw)
}

func (s *site) signIn(memberIDs ...string) {
	s.t.Helper()
	for _, memberID := range memberIDs {
		s.admin.MustMutatef("signIn", "", "memberId: %q", memberID)
	}
}

func (s *site) importDates(memberID string, dates ...string) {
	s.t.Helper()
	s.admin.MustMutatef("importSignIns", "", `members: [{memberId: %q, dates: ["%s"]}]`, memberID, strings.Join(dates, `", "`))
}

// formatPointsInput returns the input of grantPoints or spendPoints, with a random idempotency key.
func formatPointsInput(memberID string, amount int) string {
	return fmt.Sprintf(`memberId: %q, amount: %d, reason: "Sample", idempotencyKey: %q`, memberID, amount, rand.Text())
}

// assertFields requires that `me { selection }`, queried as memberID, equals the JSON in expected.
func (s *site) assertFields(memberID, selection, expected string) {
	s.t.Helper()
	require.JSONEq(s.t, expected, s.NewMemberClient(memberID).MustExecute(`{ me { `+selection+` } }`).Get("me").Raw)
}

// listLedgerEntries returns the entries of memberID that match filter, newest first, as "KIND amount".
func (s *site) listLedgerEntries(memberID, filter string) []string {
	s.t.Helper()
	page := s.NewMemberClient(memberID).MustExecute(`{ me { ledger(filter: {` + filter + `}) { totalCount nodes { kind amount } } } }`).Get("me.ledger")
	var lines []string
	for _, entry := range page.Get("nodes").Array() {
		lines = append(lines, entry.Get("kind").String()+" "+entry.Get("amount").String())
	}
	require.Len(s.t, lines, int(page.Get("totalCount").Int()))
	return lines
}

// mutateConcurrently sends mutation count times in parallel as an admin, alternating between two
// instances. It returns the number of replies for each code, and the replies.
func (s *site) mutateConcurrently(count int, mutation, selection string, formatInput func(i int) string) (map[string]int, []fixture.Reply) {
	secondary := s.StartInstance()
	defer secondary.Stop()
	clients := []*fixture.Client{s.admin, secondary.NewAdminClient()}
	replies := fixture.RunConcurrently(count, func(i int) fixture.Reply { return clients[i%2].Mutate(mutation, selection, formatInput(i)) })
	return fixture.CountCodes(replies), replies
}

func repeatInput(input string) func(int) string { return func(int) string { return input } }
