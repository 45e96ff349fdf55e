package app

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"

	"luckyday/internal/platform/telemetry"
)

// The values of --role.
const (
	roleAll    = "all"
	roleAPI    = "api"
	roleWorker = "worker"
)

// serverFlags describe one site. Every command accepts them, so that one environment serves all.
type serverFlags struct {
	Listen       string `default:"127.0.0.1:8080" help:"The address to serve on."`
	LAN          bool   `name:"lan" help:"Serve the local network too, on the port of --listen, and make links that phones on it can open."`
	PublicURL    string `help:"The base URL of every link and QR code. It may have a path, such as https://example.com/rewards. By default it follows from --listen or --lan."`
	DataDir      string `default:"luckyday-data" help:"Where the private PostgreSQL keeps its data."`
	DatabaseURL  string `help:"A PostgreSQL 15+ database. Without it, a private one runs under --data-dir."`
	RedisURL     string `help:"A Redis server, for pub/sub between instances, bitmaps and shared rate limits."`
	RedisCluster bool   `help:"--redis-url names a node of a Redis Cluster."`
	Role         string `default:"all" enum:"all,api,worker" help:"What this process does: api serves requests, worker runs jobs, and all does both."`
	Sandbox      bool   `help:"Create a new site as a sandbox, whose clock can be set and which sends no email or SMS."`

	accessFlags
	kafkaFlags
	notificationFlags
	cohortFlags
	beaconFlags

	// basePath is the path of PublicURL, without a trailing slash. normalizeAddresses sets it.
	basePath string
}

type cohortFlags struct {
	BitmapCacheMB uint16 `name:"bitmap-cache-mb" default:"64" help:"Megabytes of day bitmaps that each instance keeps in its own memory, in front of Redis and PostgreSQL."`
}

type commandLine struct {
	serverFlags

	Serve          serveCommand          `cmd:"" default:"1" help:"Run the server (the default)."`
	Demo           demoCommand           `cmd:"" help:"Run a throwaway sandbox with sample data, and print links to every page."`
	Doctor         doctorCommand         `cmd:"" help:"Check that the stored data is consistent, while it runs."`
	Backup         backupCommand         `cmd:"" help:"Save the whole site to one file, while it runs."`
	Restore        restoreCommand        `cmd:"" help:"Restore a backup into --data-dir or --database-url."`
	Migrate        migrateCommand        `cmd:"" help:"Migrate the database to this build's schema version, without serving."`
	Version        versionCommand        `cmd:"" help:"Print the version."`
	Token          tokenCommand          `cmd:"" help:"Print a token for a member or an admin."`
	Schema         schemaCommand         `cmd:"" help:"Print the GraphQL schema."`
	Verify         verifyCommand         `cmd:"" help:"Check a receipt, offline."`
	ImportSignIns  importSignInsCommand  `cmd:"" help:"Import sign-in history from a CSV or xlsx file of members and dates."`
	ImportBalances importBalancesCommand `cmd:"" help:"Import opening point balances from a CSV or xlsx file of members and balances."`
	ExportSignIns  exportSignInsCommand  `cmd:"" help:"Write every signed day as a CSV file of members and dates."`
}

// invocation is what each command's Run method receives.
type invocation struct {
	ctx            context.Context
	flags          *serverFlags
	log            *slog.Logger
	stdout, stderr io.Writer
}

const heapBallast = 64 << 20

// Main runs the program and returns its exit code.
func Main(args []string) int {
	// Under load a small heap is collected dozens of times a second. The ballast is never written, so
	// it uses no physical memory and only raises the heap size that triggers a collection.
	defer runtime.KeepAlive(make([]byte, heapBallast))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second Ctrl-C ends the program without waiting for the shutdown.
	context.AfterFunc(ctx, stop)
	if err := Run(ctx, args, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "luckyday:", err)
		return 1
	}
	return 0
}

// Run runs one command until it returns or ctx is cancelled.
func Run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var cli commandLine
	parser, err := newParser(&cli, stdout, stderr)
	if err != nil {
		return err
	}
	command, err := parser.Parse(args)
	if err != nil {
		return err
	}
	if err := cli.normalizeAddresses(); err != nil {
		return err
	}
	log := telemetry.NewLogger(stderr, cli.LogFormat, cli.LogLevel)
	return command.Run(&invocation{ctx: ctx, flags: &cli.serverFlags, log: log, stdout: stdout, stderr: stderr})
}

func newParser(cli *commandLine, stdout, stderr io.Writer) (*kong.Kong, error) {
	return kong.New(cli, kong.Name("luckyday"), kong.DefaultEnvars("LUCKYDAY"), kong.Writers(stdout, stderr),
		kong.Description("Daily check-ins and live prize draws, over GraphQL."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true}))
}
