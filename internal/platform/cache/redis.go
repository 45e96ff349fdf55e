// Package cache is the client for Redis, which is optional, may be unavailable or flushed, and stores
// no unique state.
package cache

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"
)

const (
	commandTimeout = 500 * time.Millisecond
	// After a connection failure, commands are skipped for failureCooldown, so that each caller does not wait for
	// a timeout.
	failureCooldown = time.Second
)

// Redis is a client for a server or a cluster. A nil *Redis means that Redis is not configured; every
// method except Subscribe and LogIfRejected accepts it.
type Redis struct {
	client           redis.UniversalClient
	keyPrefix        string
	log              *slog.Logger
	cooldownEndNanos atomic.Int64
	// logSamplers maps an error prefix, such as OOM or NOPERM, to its *rate.Sometimes.
	logSamplers sync.Map
}

// Open creates a client whose keys are prefixed with epoch, or returns nil if url is empty. It does
// not connect, so Redis may start later.
func Open(url string, isCluster bool, epoch string, log *slog.Logger) (*Redis, error) {
	if url == "" {
		return nil, nil
	}
	client, err := newClient(url, isCluster)
	if err != nil {
		// The parse error is discarded because it would contain the password.
		return nil, errors.New("--redis-url: expected redis://[user:password@]host:port[/db] or rediss://…")
	}
	return &Redis{client: client, keyPrefix: "luckyday:" + epoch + ":", log: log}, nil
}

// newClient disables the retries of go-redis, because they can repeat writes.
func newClient(url string, isCluster bool) (redis.UniversalClient, error) {
	if isCluster {
		options, err := redis.ParseClusterURL(url)
		if err != nil {
			return nil, err
		}
		options.MaxRetries, options.DialerRetries, options.ContextTimeoutEnabled = -1, 1, true
		return redis.NewClusterClient(options), nil
	}
	options, err := redis.ParseURL(url)
	if err != nil {
		return nil, err
	}
	options.MaxRetries, options.DialerRetries, options.ContextTimeoutEnabled = -1, 1, true
	return redis.NewClient(options), nil
}

// BuildKey joins parts into a key that is scoped to the database epoch.
func (r *Redis) BuildKey(parts ...string) string {
	if r == nil {
		return ""
	}
	return r.keyPrefix + strings.Join(parts, ":")
}

// TryCommands calls runCommands with a deadline of commandTimeout and reports whether it succeeded. It
// returns false on a miss (redis.Nil), on a failure, and if r is nil; the caller then continues
// without Redis.
func (r *Redis) TryCommands(ctx context.Context, runCommands func(context.Context, redis.UniversalClient) error) bool {
	if r == nil || time.Now().UnixNano() < r.cooldownEndNanos.Load() {
		return false
	}
	commandCtx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	err := runCommands(commandCtx, r.client)
	if err != nil && !errors.Is(err, redis.Nil) && ctx.Err() == nil && !r.LogIfRejected(err) {
		r.cooldownEndNanos.Store(time.Now().Add(failureCooldown).UnixNano())
		r.log.Warn("Redis command failed; continuing without Redis", "error", err)
	}
	return err == nil
}

// LogIfRejected reports whether err is an error reply, and logs each kind of reply once a minute. Such
// a reply concerns one command: a full server still serves reads, and an ACL denies only some commands.
func (r *Redis) LogIfRejected(err error) bool {
	reply, isReply := errors.AsType[redis.Error](err)
	if isReply {
		prefix, _, _ := strings.Cut(reply.Error(), " ")
		sampler, _ := r.logSamplers.LoadOrStore(prefix, &rate.Sometimes{Interval: time.Minute})
		sampler.(*rate.Sometimes).Do(func() { r.log.Warn("Redis rejected a command; continuing without its result", "error", err) })
	}
	return isReply
}

// Subscribe subscribes to a pub/sub channel, with automatic reconnection. r must not be nil.
func (r *Redis) Subscribe(ctx context.Context, channel string) *redis.PubSub {
	return r.client.Subscribe(ctx, channel)
}

// Close releases the connections.
func (r *Redis) Close() {
	if r != nil {
		_ = r.client.Close() // A failure to close loses no data.
	}
}
