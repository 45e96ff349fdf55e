package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"luckyday/db"
	"luckyday/db/local"
)

const (
	shutdownTimeout   = 20 * time.Second
	readHeaderTimeout = 10 * time.Second
	reconnectDelay    = time.Second
	// idleTimeout exceeds the idle timeout of common load balancers, so that they close first.
	idleTimeout = 11 * time.Minute
)

type serveCommand struct{}

func (serveCommand) Run(in *invocation) error {
	return in.runServer(local.StartServer, func(_ context.Context, a *app) (string, error) { return a.formatBanner(isTerminal(in.stdout)) })
}

// runServer serves until in.ctx is cancelled. prepare runs while the server accepts requests, and
// returns the banner to print.
func (in *invocation) runServer(openPostgres postgresOpener, prepare func(context.Context, *app) (string, error)) error {
	listener, err := net.Listen("tcp", in.flags.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	in.flags.Listen = listener.Addr().String()
	// The private PostgreSQL outlives each app.
	var postgres *local.Postgres
	access := databaseAccess{openPostgres: func(ctx context.Context, config local.Config) (_ *local.Postgres, err error) {
		if postgres == nil {
			if postgres, err = openPostgres(ctx, config); err != nil {
				return nil, err
			}
		}
		return &local.Postgres{URL: postgres.URL}, nil
	}}
	defer func() {
		if postgres != nil {
			in.stopPostgres(postgres)
		}
	}()
	a, err := in.openAppWith(access)
	if err != nil {
		return err
	}
	if err := a.privacy.ApplyPendingTombstones(in.ctx); err != nil {
		a.close()
		return err
	}

	group, ctx := errgroup.WithContext(in.ctx)
	group.Go(func() error { return in.serveEpochs(ctx, a, access, listener.(*net.TCPListener)) })
	group.Go(func() error {
		banner, err := prepare(ctx, a)
		if err == nil {
			fmt.Fprintf(in.stdout, "Luckyday is listening on %s\n%s", formatLocalURL(in.flags.Listen), banner)
		}
		return err
	})
	return group.Wait()
}

// serveEpochs serves with a, and closes it. After each failover or recovery of the database it continues
// with a new app, because the caches of the previous one may hold commits that were lost.
func (in *invocation) serveEpochs(ctx context.Context, a *app, access databaseAccess, listener *net.TCPListener) error {
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	for {
		stopLoops := a.startLoops(ctx)
		err := a.serveHTTP(ctx, reusableListener{listener})
		stopLoops()
		a.close()
		if !errors.Is(err, db.ErrRecovered) {
			return err
		}
		in.log.Warn("discarding caches and renewing seeds", "cause", err)
		for a, err = in.openAppWith(access); err != nil; a, err = in.openAppWith(access) {
			if ctx.Err() != nil {
				return nil //nolint:nilerr // The shutdown caused err.
			}
			if !db.IsOutage(err) {
				return err
			}
			in.log.Warn("failed to reconnect to PostgreSQL", "error", err)
			time.Sleep(reconnectDelay)
		}
		// It fails only after the shutdown has closed listener.
		_ = listener.SetDeadline(time.Time{})
	}
}

// reusableListener is a listener whose Close only interrupts Accept, until the deadline is reset. New
// connections wait in the backlog meanwhile.
type reusableListener struct{ *net.TCPListener }

func (l reusableListener) Close() error {
	_ = l.SetDeadline(time.Now()) // It fails only if the listener is closed, which also interrupts Accept.
	return nil
}

// startLoops ignores the cancellation of ctx: the loops must outlive the requests that wait on them.
func (a *app) startLoops(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	// A worker serves no requests, so its jobs may use the whole pool.
	if a.flags.Role != roleWorker {
		ctx = db.WithWorkload(ctx, db.JobWorkload)
	}
	var running sync.WaitGroup
	for _, loop := range a.loops {
		running.Go(func() { loop(ctx) })
	}
	return func() {
		cancel()
		running.Wait()
	}
}

// serveHTTP serves until ctx is cancelled or the database's epoch changes, then shuts down gracefully.
func (a *app) serveHTTP(ctx context.Context, listener net.Listener) (err error) {
	server := &http.Server{
		Handler: a.router, ReadHeaderTimeout: readHeaderTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(a.log.Handler(), slog.LevelWarn),
	}
	serveErr := make(chan error, 1)
	go func() { serveErr <- server.Serve(listener) }()
	select {
	case err = <-serveErr:
		if ctx.Err() != nil {
			err = nil // The shutdown closed listener.
		}
	case err = <-a.epochChanged:
	case <-ctx.Done():
	}

	// Shutdown does not end subscriptions, so their clients are told to reconnect elsewhere.
	var disconnecting sync.WaitGroup
	defer disconnecting.Wait()
	disconnecting.Go(a.graphHandler.Shutdown)
	shutdownCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if server.Shutdown(shutdownCtx) != nil {
		a.log.Warn("closing the connections of requests that are still running", "after", shutdownTimeout)
		server.Close()
	}
	return err
}
