package app

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"go.opentelemetry.io/otel/trace"

	"luckyday/db"
	"luckyday/internal/platform/branding"
	"luckyday/internal/platform/cache"
	"luckyday/internal/platform/outbox"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/settings"
	"luckyday/internal/platform/telemetry"
)

// platform holds the connections and infrastructure that every other group uses.
type platform struct {
	flags     *serverFlags
	publicURL string
	log       *slog.Logger
	metrics   *prometheus.Registry
	tracer    trace.Tracer // nil unless --otlp-endpoint is set

	db       *db.DB
	settings *settings.Store
	branding *branding.Store
	redis    *cache.Redis
	hub      *pubsub.Hub
	outbox   *outbox.Outbox

	// epochChanged receives db.ErrRestored or db.ErrRecovered once. The platform is then unusable.
	epochChanged chan error
	closers      []func()
}

// openPlatform connects to the database and migrates it. The caller must close the platform.
func (in *invocation) openPlatform(access databaseAccess) (_ *platform, err error) {
	p := &platform{flags: in.flags, log: in.log, metrics: prometheus.NewRegistry(), epochChanged: make(chan error, 1)}
	defer func() {
		if err != nil {
			p.close()
		}
	}()
	p.metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	if p.publicURL, err = p.flags.resolvePublicURL(); err != nil {
		return nil, err
	}
	var closeDatabase func()
	if p.db, closeDatabase, err = in.openDatabase(access); err != nil {
		return nil, err
	}
	p.addCloser(closeDatabase)
	registerPoolMetrics(p.metrics, p.db)
	if err := in.checkRestoreMarker(p.db); err != nil {
		return nil, err
	}
	if err := p.db.Migrate(in.ctx); err != nil {
		return nil, err
	}
	if p.settings, err = settings.Open(in.ctx, p.db, p.flags.Sandbox); err != nil {
		return nil, err
	}
	p.branding = branding.NewStore(p.db, p.settings)
	if err := p.db.BindToEpoch(in.ctx, p.settings.Site.Epoch, func(err error) { p.epochChanged <- err }); err != nil {
		return nil, err
	}
	if p.redis, err = cache.Open(p.flags.RedisURL, p.flags.RedisCluster, p.settings.Site.Epoch, p.log); err != nil {
		return nil, err
	}
	p.addCloser(p.redis.Close)
	if p.flags.OTLPEndpoint != "" {
		var stopTracer func()
		if p.tracer, stopTracer, err = telemetry.NewTracer(context.Background(), p.flags.OTLPEndpoint, p.log); err != nil {
			return nil, fmt.Errorf("--otlp-endpoint: %w", err)
		}
		p.addCloser(stopTracer)
	}
	p.hub, p.outbox = pubsub.NewHub(p.redis), outbox.New(p.db, p.tracer)
	return p, nil
}

func (p *platform) getJWTSecret() string { return cmp.Or(p.flags.JWTSecret, p.settings.Site.JWTSecret) }

// addCloser registers a function for close to call. Closers run in reverse order, as defers do.
func (p *platform) addCloser(closer func()) { p.closers = append(p.closers, closer) }

func (p *platform) close() {
	for _, closer := range slices.Backward(p.closers) {
		closer()
	}
}
