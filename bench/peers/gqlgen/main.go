// Command gqlgen is the stock gqlgen peer: check-ins in one of two designs, points, tasks and draw subscriptions.
package main

import (
	"context"
	"crypto/subtle"
	"errors"
	"flag"
	"log"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql/handler"
	"github.com/99designs/gqlgen/graphql/handler/lru"
	"github.com/99designs/gqlgen/graphql/handler/transport"
	"github.com/golang-jwt/jwt/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/bench/peers/gqlgen/generated"
)

//go:generate go run ../slice
//go:generate go tool gqlgen generate

var (
	listen      = flag.String("listen", "", "the address to serve on")
	databaseURL = flag.String("database-url", "", "PostgreSQL; not needed for subscriptions")
	redisURL    = flag.String("redis-url", "", "keep the calendar in this Redis, in place of one prepared statement")
	secret      = flag.String("jwt-secret", "", "checks tokens")
	apiKey      = flag.String("api-key", "", "the backend's credential")
)

// backendID is the caller that presents apiKey.
const backendID = "backend"

type memberKey struct{}

func main() {
	flag.Parse()
	r := &resolver{boards: map[chan *generated.DrawEvent]struct{}{}}
	if *databaseURL != "" {
		if err := r.connect(context.Background()); err != nil {
			log.Fatal(err)
		}
	}
	server := handler.New(generated.NewExecutableSchema(generated.Config{Resolvers: r}))
	server.AddTransport(transport.Websocket{PingPongInterval: time.Minute})
	server.AddTransport(transport.POST{})
	server.SetQueryCache(lru.New[*ast.QueryDocument](1000))
	http.Handle("/graphql", authenticate(server))
	http.HandleFunc("/publish", r.publish)
	log.Fatal(http.ListenAndServe(*listen, nil))
}

func (r *resolver) connect(ctx context.Context) (err error) {
	if r.pool, err = pgxpool.New(ctx, *databaseURL); err != nil {
		return err
	}
	if _, err := r.pool.Exec(ctx, schemaSQL+rewardsSchemaSQL); err != nil {
		return err
	}
	r.signIn = r.signInWithOneStatement
	if *redisURL != "" {
		r.signIn, err = newRedisDesign(r.pool, *redisURL)
	}
	return err
}

func authenticate(next http.Handler) http.Handler {
	key := []byte(*secret)
	parser := jwt.NewParser(jwt.WithValidMethods([]string{"HS256"}), jwt.WithExpirationRequired())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer "); ok {
			var claims jwt.RegisteredClaims
			if subtle.ConstantTimeCompare([]byte(token), []byte(*apiKey)) == 1 {
				r = r.WithContext(context.WithValue(r.Context(), memberKey{}, backendID))
			} else if _, err := parser.ParseWithClaims(token, &claims, func(*jwt.Token) (any, error) { return key, nil }); err == nil {
				r = r.WithContext(context.WithValue(r.Context(), memberKey{}, claims.Subject))
			}
		}
		next.ServeHTTP(w, r)
	})
}

func getCallerID(ctx context.Context) (string, error) {
	if id, ok := ctx.Value(memberKey{}).(string); ok {
		return id, nil
	}
	return "", errors.New("unauthenticated")
}
