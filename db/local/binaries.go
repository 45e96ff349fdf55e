package local

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"

	"luckyday/db"
)

const anyVersion = ""

// installDirPatterns match the directories where package managers install the PostgreSQL binaries,
// which are often not on PATH.
var installDirPatterns = []string{
	"/usr/lib/postgresql/*/bin", "/usr/pgsql-*/bin", "/usr/libexec/postgresql*",
	"/opt/homebrew/opt/postgresql*/bin", "/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin", `C:\Program Files\PostgreSQL\*\bin`,
}

var majorVersionPattern = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// findBinaries returns the directory of an installed PostgreSQL of majorVersion, and downloads one if
// none is installed. A cluster is readable only by the major version that created it.
func findBinaries(ctx context.Context, majorVersion string, runAs account, noticeWriter io.Writer) (string, error) {
	for _, dir := range listCandidateDirs() {
		// Running initdb as runAs skips the directories that runAs cannot access.
		output, _ := runAs.newCommand(ctx, filepath.Join(dir, "initdb"), "--version").Output()
		match := majorVersionPattern.FindSubmatch(output)
		if match == nil {
			continue
		}
		if installedVersion, _ := strconv.Atoi(string(match[1])); installedVersion >= db.MinPostgresVersion && (majorVersion == anyVersion || majorVersion == string(match[1])) {
			return dir, nil
		}
	}
	cacheDir, err := runAs.getCacheDir()
	if err != nil {
		return "", fmt.Errorf("locate cache directory: %w", err)
	}
	requirement := "PostgreSQL " + majorVersion + ", which created this cluster,"
	if majorVersion == anyVersion {
		requirement = fmt.Sprintf("PostgreSQL %d or later", db.MinPostgresVersion)
	}
	dir, err := downloadBinaries(ctx, majorVersion, cacheDir, os.Getenv("LUCKYDAY_POSTGRES_MIRROR"), noticeWriter)
	if err != nil {
		return "", fmt.Errorf("%s is not installed and could not be downloaded; install it, or set --database-url: %w", requirement, err)
	}
	if err := checkDownloadRuns(ctx, dir, runAs, runtime.GOOS); err != nil {
		return "", fmt.Errorf("%s is not installed, and %w", requirement, err)
	}
	return dir, nil
}

// downloadRequirementsByOS says what the downloaded binaries need, and what to do without it.
var downloadRequirementsByOS = map[string]string{
	"linux":   "glibc 2.36 or musl 1.2.4: install PostgreSQL from https://www.postgresql.org/download/linux/",
	"darwin":  "macOS 15: install PostgreSQL with `brew install postgresql@17`, or from https://postgresapp.com",
	"windows": "the Visual C++ runtime: install it from https://aka.ms/vs/17/release/vc_redist.x64.exe",
}

// checkDownloadRuns returns an error that says what to install if the loader rejects the binaries in dir.
func checkDownloadRuns(ctx context.Context, dir string, runAs account, goos string) error {
	for _, program := range []string{"initdb", "postgres"} {
		if output, err := runAs.newCommand(ctx, filepath.Join(dir, program), "--version").CombinedOutput(); err != nil {
			return fmt.Errorf("the downloaded build does not run here. It needs %s, or set --database-url.\n%s: %w\n%s",
				downloadRequirementsByOS[goos], program, err, output)
		}
	}
	return nil
}

func listCandidateDirs() (dirs []string) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		dirs = append(dirs, filepath.Dir(initdb))
	}
	for _, pattern := range installDirPatterns {
		matches, _ := filepath.Glob(pattern) // The patterns are valid.
		slices.Reverse(matches)              // Newest version first.
		dirs = append(dirs, matches...)
	}
	return dirs
}
