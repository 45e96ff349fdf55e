package app

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"luckyday/db"
)

// release is set by scripts/release.sh. Any other build reports the version that Go derives from git.
var release string

type versionCommand struct{}

func (versionCommand) Run(in *invocation) error {
	version := release
	if build, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = build.Main.Version
	}
	fmt.Fprintf(in.stdout, "luckyday %s (database schema %d, %s, %s/%s)\n",
		version, db.GetLatestSchemaVersion(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return nil
}
