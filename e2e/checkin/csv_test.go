package checkin_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

func writeTempFile(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "history.csv")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func mustRunCommand(t testing.TB, server *fixture.Server, args ...string) string {
	t.Helper()
	output, err := server.RunCommand(args...)
	require.NoError(t, err)
	return output
}

func TestHistoryRoundTripsThroughCSV(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	server.SetClock("2030-01-10T12:00:00Z")
	server.NewMemberClient("ann").MustExecute(signInMutation)
	importPath := writeTempFile(t, "member,date\nbob,2030-01-09\nann,2030-01-10\n'=1+1,2019-05-05\nann,2030-01-09\nbob,2030-01-09\n")

	require.Equal(t, "Would import 3 new days from 5 rows for 3 members.\n", mustRunCommand(t, server, "import-sign-ins", "--dry-run", importPath))
	require.Equal(t, "member,date\nann,2030-01-10\n", mustRunCommand(t, server, "export-sign-ins"))

	require.Equal(t, "Imported 3 new days from 5 rows for 3 members.\n", mustRunCommand(t, server, "import-sign-ins", importPath))
	require.EqualValues(t, 2, server.NewMemberClient("ann").MustExecute(`{ streak { current } }`).Get("streak.current").Int())
	require.EqualValues(t, 1, server.NewMemberClient("=1+1").MustExecute(`{ streak { total } }`).Get("streak.total").Int())

	exportPath := filepath.Join(t.TempDir(), "export.csv")
	mustRunCommand(t, server, "export-sign-ins", exportPath)
	content, err := os.ReadFile(exportPath)
	require.NoError(t, err)
	require.Equal(t, "member,date\nann,2030-01-09\nann,2030-01-10\n'=1+1,2019-05-05\nbob,2030-01-09\n", string(content))
	require.Equal(t, "Imported 0 new days from 4 rows for 3 members.\n", mustRunCommand(t, server, "import-sign-ins", exportPath))
	_, err = server.RunCommand("export-sign-ins", exportPath)
	require.ErrorContains(t, err, "exists already")
}

func TestInvalidFileImportsNothing(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	server.SetClock("2030-01-10T12:00:00Z")
	// The valid rows cover more members than one transaction imports, and all precede the invalid row.
	validRows := "member,date\n"
	for _, id := range listDates("2000-01-01", "2003-01-01") {
		validRows += id + ",2030-01-01\n"
	}

	for invalidRow, expectedMessage := range map[string]string{"zed,2030-02-30": "Row 1099", "zed,2030-01-11": `2030-01-11 cannot be imported for member "zed"`} {
		_, err := server.RunCommand("import-sign-ins", writeTempFile(t, validRows+invalidRow))
		require.ErrorContains(t, err, expectedMessage)
		require.ErrorContains(t, err, "nothing was imported")
	}
	require.Equal(t, "member,date\n", mustRunCommand(t, server, "export-sign-ins"))
}
