package entry_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/pgtest"
)

func readPeakResidentBytes(t *testing.T, processID int) int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", processID))
	require.NoError(t, err)
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	require.NoError(t, err)
	return kilobytes << 10
}

func TestLargeRosterTakesAtMostTenTimesItsSize(t *testing.T) {
	if testing.Short() {
		t.Skip("-short omits memory measurements")
	}
	t.Parallel()
	file := bytes.NewBufferString("Name,Email,Note\n")
	for i := range 120_000 {
		fmt.Fprintf(file, "Person %d,person%[1]d@example.com,%s\n", i, strings.Repeat("x", 170))
	}
	command := exec.Command(fixture.GetBinaryPath(t), "--listen=127.0.0.1:0", "--role=api", "--beacon-relays=",
		"--jwt-secret="+fixture.Secret, "--database-url="+pgtest.CreateMigratedDatabase(t))
	command.Env = append(os.Environ(), "GOGC=100")
	process := fixture.StartCommand(t, command)
	admin := process.NewAdminClient()
	activityID := admin.CreateActivity(fixture.ActivityOptions{Seats: []int{1}}).ID

	for _, mutation := range []string{"previewRoster", "importParticipants"} {
		admin.RequireSuccess(admin.Upload(fmt.Sprintf(`mutation($file: Upload!) {
			%s(input: {activityId: %q, file: $file}) { userErrors { code } }
		}`, mutation, activityID), nil, "roster.csv", file.Bytes()))
		require.Less(t, readPeakResidentBytes(t, process.ID()), 10*file.Len(), mutation)
	}
}
