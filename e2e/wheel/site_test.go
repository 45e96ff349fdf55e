// Package wheel_test tests wheels, their spins and their proof.
package wheel_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"luckyday/e2e/fixture"
)

const (
	// Beside a slice of heavyWeight, one sample in a million lands on emptyFallback. The tests assume that none does.
	heavyWeight   = "weight: 1000000"
	emptyFallback = `{label: "Thanks", weight: 1, fallback: true}`

	spinSelection = `spin { id number hash payment price fallbackReason slice { id label } sampledSlice { label } award { id code status } period { commitment } }
		member { balance lifetimePoints } memberWheel { nextPrice freeSpins spinsLeftToday soldOut spinCount ticket }`
)

type site struct {
	*fixture.Server
	t     *testing.T
	admin *fixture.Client
}

func startSite(t *testing.T, flags ...string) *site {
	t.Parallel()
	server := fixture.StartServer(t, append(flags, "--member-rate-limit=0", "--staff-rate-limit=0")...)
	server.SetClock("2030-01-01T12:00:00Z")
	return &site{Server: server, t: t, admin: server.NewAdminClient()}
}

// createWheel returns the id of a wheel whose input is format and args.
func (s *site) createWheel(format string, args ...any) string {
	s.t.Helper()
	return s.admin.MustMutatef("createWheel", "wheel { id }", `name: "Lucky", `+format, args...).Get("wheel.id").String()
}

func (s *site) updateWheel(wheelID, format string, args ...any) {
	s.t.Helper()
	s.admin.MustMutatef("updateWheel", "", "wheelId: "+wheelID+", "+format, args...)
}

func (s *site) queryWheel(wheelID, selection string) gjson.Result {
	s.t.Helper()
	return s.admin.MustExecute(fmt.Sprintf(`{ wheel(id: %s) { %s } }`, wheelID, selection)).Get("wheel")
}

func (s *site) queryMemberWheel(wheelID, memberID, selection string) gjson.Result {
	s.t.Helper()
	return s.NewMemberClient(memberID).MustExecute(`{ me { wheels { wheel { id } ` + selection + ` } } }`).Get(`me.wheels.#(wheel.id=="` + wheelID + `")`)
}

// createPrize returns the id of a prize with codeCount codes, or of goods if that is 0.
func (s *site) createPrize(codeCount int) string {
	id := s.admin.MustMutatef("createPrize", "prize { id }", `name: %q`, rand.Text()).Get("prize.id").String()
	for i := range codeCount {
		s.admin.MustMutatef("addPrizeCodes", "", `prizeId: %s, codes: ["CODE-%[1]s-%d"]`, id, i)
	}
	return id
}

func (s *site) grantPoints(memberID string, amount int64) {
	s.t.Helper()
	s.admin.MustMutatef("grantPoints", "", `memberId: %q, amount: %d, reason: "Test", idempotencyKey: %q`, memberID, amount, rand.Text())
}

// sendSpin spins as memberID with a new key.
func (s *site) sendSpin(wheelID, memberID, extraInput string) fixture.Reply {
	s.t.Helper()
	return s.NewMemberClient(memberID).Mutatef("spin", spinSelection, `wheelId: %s, idempotencyKey: %q, %s`, wheelID, rand.Text(), extraInput)
}

func (s *site) mustSpin(wheelID, memberID string) gjson.Result {
	s.t.Helper()
	return s.admin.RequireSuccess(s.sendSpin(wheelID, memberID, "")).Get("spin")
}

// downloadReceipt returns the status and the body of the public receipt with commitment.
func (s *site) downloadReceipt(commitment string) (int, string) {
	status, body := fixture.Download(s.t, s.URL+"/receipts/wheels/"+commitment)
	return status, string(body)
}

func queryReceipt(client *fixture.Client, spinID string) string {
	return client.MustExecute(fmt.Sprintf(`{ spinReceipt(spinId: %q) }`, spinID)).Get("spinReceipt").String()
}

// runVerify runs `luckyday verify` on receipt.
func (s *site) runVerify(receipt string, flags ...string) (string, error) {
	path := filepath.Join(s.t.TempDir(), "receipt.json")
	require.NoError(s.t, os.WriteFile(path, []byte(receipt), 0o600))
	return s.RunCommand(append([]string{"verify", path}, flags...)...)
}

// verifyEndedPeriods requires that every period but the current one verifies, and returns their receipts, newest first.
func (s *site) verifyEndedPeriods(wheelID string) (receipts []gjson.Result) {
	s.t.Helper()
	for _, period := range s.queryWheel(wheelID, `periods(first: 1000) { nodes { commitment head } }`).Get("periods.nodes").Array()[1:] {
		status, receipt := s.downloadReceipt(period.Get("commitment").String())
		require.Equal(s.t, http.StatusOK, status, receipt)
		_, err := s.runVerify(receipt, "--head", period.Get("head").String())
		require.NoError(s.t, err, receipt)
		receipts = append(receipts, gjson.Parse(receipt))
	}
	return receipts
}

// assertValues requires that the gjson multipath paths of result is expected, in compact JSON.
func (s *site) assertValues(result gjson.Result, paths, expected string) {
	s.t.Helper()
	require.Equal(s.t, expected, result.Get("["+paths+"]").Raw, result.Raw)
}
