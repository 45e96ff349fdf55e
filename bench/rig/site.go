package rig

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Setup is how Luckyday is deployed.
type Setup string

// The two setups that every target must hold in.
const (
	Embedded Setup = "embedded" // The default: a private PostgreSQL and nothing else.
	Full     Setup = "full"     // An external PostgreSQL, Redis and Kafka.
)

// Site is a new Luckyday sandbox. A sandbox differs from a real site only in that its clock can be set.
type Site struct {
	*Server
	// Postgres is the PostgreSQL server, which peers share so that all use the same configuration.
	Postgres ProcessTree
	// Flags point another command at the same site.
	Flags []string
	// DB is for checking what was stored.
	DB *pgxpool.Pool
}

// StartLuckyday starts the real binary on an empty database.
func (r *Rig) StartLuckyday(ctx context.Context, setup Setup, extraFlags ...string) (*Site, error) {
	site := &Site{Flags: []string{"--sandbox", "--jwt-secret=" + Secret, "--beacon-relays="}}
	dataDir := filepath.Join(r.Dir, generateName())
	var databaseURL string
	var stores []ProcessTree
	var err error
	if setup == Embedded {
		site.Flags = append(site.Flags, "--data-dir="+dataDir)
	} else {
		address := map[string]string{}
		for _, name := range []string{"postgres", "redis", "kafka"} {
			var process ProcessTree
			if address[name], process, err = r.StartService(ctx, name); err != nil {
				return nil, err
			}
			stores = append(stores, process)
		}
		if databaseURL, err = createDatabase(ctx, "postgres://postgres@"+address["postgres"]+"/postgres?sslmode=disable"); err != nil {
			return nil, err
		}
		site.Flags = append(site.Flags, "--database-url="+databaseURL, "--redis-url=redis://"+address["redis"],
			"--kafka-brokers="+address["kafka"], "--kafka-prefix="+generateName())
	}

	if site.Server, err = r.StartServer(ctx, "Luckyday", r.GetBinaryPath("luckyday"), slices.Concat(site.Flags, extraFlags)...); err != nil {
		return nil, err
	}
	site.Stores = stores
	if err := site.connect(ctx, databaseURL, dataDir); err != nil {
		site.Server.Stop()
		return nil, err
	}
	return site, nil
}

func (s *Site) connect(ctx context.Context, databaseURL, dataDir string) (err error) {
	if databaseURL == "" {
		storedURL, err := os.ReadFile(filepath.Join(dataDir, "database-url"))
		if err != nil {
			return err
		}
		databaseURL = string(storedURL)
	}
	if s.DB, err = pgxpool.New(ctx, databaseURL); err != nil {
		return err
	}
	return s.DB.QueryRow(ctx, `SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)::int`).Scan(&s.Postgres)
}

// Stop terminates the server.
func (s *Site) Stop() {
	s.DB.Close()
	s.Server.Stop()
}

// CreateSiblingDatabase creates an empty database on the site's PostgreSQL server.
func (s *Site) CreateSiblingDatabase(ctx context.Context) (string, error) {
	return createDatabase(ctx, s.DB.Config().ConnString())
}

// WaitUntilIdle waits until no background work is left, except for jobs that are not due yet.
func (s *Site) WaitUntilIdle(ctx context.Context) error {
	isIdleSQL, err := os.ReadFile("../e2e/fixture/is_idle.sql")
	if err != nil {
		return err
	}
	return WaitUntil(ctx, "background work to drain", func() (idle bool, err error) {
		err = s.DB.QueryRow(ctx, string(isIdleSQL), false).Scan(&idle)
		return idle, err
	})
}

// WaitUntilSearchIndexed waits for the rate-limited job that adds new members to the search index.
// The job leaves up to 5,000 members unindexed.
func (s *Site) WaitUntilSearchIndexed(ctx context.Context) error {
	return WaitUntil(ctx, "the search index", func() (isIndexed bool, err error) {
		err = s.DB.QueryRow(ctx, `SELECT NOT EXISTS (SELECT FROM member WHERE NOT is_search_indexed OFFSET 5000)`).Scan(&isIndexed)
		return isIndexed, err
	})
}

func createDatabase(ctx context.Context, serverURL string) (string, error) {
	conn, err := pgx.Connect(ctx, serverURL)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	address, err := url.Parse(serverURL)
	if err != nil {
		return "", err
	}
	name := generateName()
	address.Path = "/" + name
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name)
	return address.String(), err
}

func generateName() string { return "bench_" + strings.ToLower(rand.Text()[:8]) }
