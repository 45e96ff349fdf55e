package app

import (
	"crypto/subtle"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"luckyday/graph"
	"luckyday/graph/engine"
	"luckyday/internal/access/auth"
	"luckyday/internal/draws/activity"
	"luckyday/internal/loyalty/wheel"
	"luckyday/internal/platform/picture"
	"luckyday/internal/platform/storedfile"
	"luckyday/resolvers"
	"luckyday/web"
)

func newGraphHandler(p *platform, access *access, resolver *resolvers.Resolver) (*graph.Handler, error) {
	f := p.flags
	config, err := f.newHandlerConfig(p.publicURL)
	if err != nil {
		return nil, err
	}
	handler := graph.NewHandler(engine.New(engine.Config{
		Schema:        graph.NewExecutableSchema(resolver),
		Authenticator: access.authenticator,
		Audit:         access.auditLog,
		Limiter:       access.limiter,
		RateLimits:    engine.RateLimits{Member: int(f.MemberRateLimit), Address: int(f.AddressRateLimit), Staff: int(f.StaffRateLimit)},
		MaxOperations: int(f.MaxOperations),
		Log:           p.log,
		Metrics:       p.metrics,
		Tracer:        p.tracer,

		BuiltInDocuments: web.ListPublicDocuments(),
		LoadBoardVersion: activity.NewBoardVersions(p.db).LoadVersion,
	}), p.hub, config)
	p.addCloser(handler.Close)
	return handler, nil
}

// newRouter returns the routes of the process's role. A worker serves only the probes and metrics.
func newRouter(p *platform, access *access, loyalty *loyalty, draws *draws, graphHandler *graph.Handler) (http.Handler, error) {
	router := http.NewServeMux()
	router.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	router.Handle("GET /readyz", newReadinessHandler(p))
	router.Handle("GET /metrics", newMetricsHandler(p, access.authenticator))
	if p.flags.Role == roleWorker {
		return router, nil
	}
	for _, source := range []storedfile.Source{picture.Source, activity.PhotoSource, activity.MusicSource} {
		fileHandler, err := storedfile.NewHandler(source, p.db, p.log)
		if err != nil {
			return nil, err
		}
		router.Handle(source.Route, fileHandler)
	}
	router.Handle("/graphql", graphHandler)
	router.Handle(activity.ReceiptRoute, draws.boards.NewReceiptHandler())
	router.Handle(wheel.ReceiptRoute, loyalty.wheels.NewReceiptHandler(p.log))
	web.Register(router, web.Config{BasePath: p.flags.basePath, Branding: p.branding})
	return mountAtBasePath(router, p.flags.basePath)
}

// newReadinessHandler checks PostgreSQL only, because the service works without Redis and Kafka.
func newReadinessHandler(p *platform) http.HandlerFunc {
	var isUnready atomic.Bool
	return func(w http.ResponseWriter, _ *http.Request) {
		err := p.db.CheckWritable()
		if wasUnready := isUnready.Swap(err != nil); err != nil {
			if !wasUnready {
				p.log.Error("not ready", "error", err)
			}
			http.Error(w, "PostgreSQL does not accept writes", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// newMetricsHandler serves the registry to admins, and to requests that carry --metrics-token.
func newMetricsHandler(p *platform, authenticator auth.Authenticator) http.HandlerFunc {
	registryHandler := promhttp.HandlerFor(p.metrics, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	return func(w http.ResponseWriter, r *http.Request) {
		authorization, metricsToken := r.Header.Get("Authorization"), p.flags.MetricsToken
		if metricsToken == "" || subtle.ConstantTimeCompare([]byte(authorization), []byte("Bearer "+metricsToken)) == 0 {
			if session, err := authenticator.Authenticate(r.Context(), authorization); err != nil || !session.HasAnyRole(auth.RoleAdmin) {
				w.Header().Set("WWW-Authenticate", "Bearer")
				http.Error(w, "Metrics need an admin's credential, or the server's --metrics-token.", http.StatusUnauthorized)
				return
			}
		}
		registryHandler.ServeHTTP(w, r)
	}
}
