//go:build unix

package faults_test

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/access/auth"
	"luckyday/internal/testutil/servertest"
)

type vars = fixture.Vars

// site is two API instances and two workers, with a proxy on every connection to a service.
type site struct {
	t *testing.T
	// ctx is cancelled by abort, with the cause, when any goroutine encounters a fatal error.
	ctx   context.Context
	abort context.CancelCauseFunc

	services               *services
	redisProxy, kafkaProxy *servertest.Proxy
	topics                 topicClient
	providers              *fakeProviders
	apis, workers          []*instance
	// db connects directly, bypassing the proxies and the product's code.
	db         *pgxpool.Pool
	binaryPath string
	flags      []string
	adminToken string

	completedCount, retriedCount atomic.Int64

	mu sync.Mutex
	// violations describes each incorrect response received during the run.
	violations []string
}

func startSite(t *testing.T) *site {
	s := &site{t: t, services: newServices(t), binaryPath: fixture.GetBinaryPath(t), providers: startFakeProviders(t)}
	// Handle SIGINT so that the cleanup functions run and stop the services.
	interruptCtx, stop := signal.NotifyContext(t.Context(), os.Interrupt)
	t.Cleanup(stop)
	s.ctx, s.abort = context.WithCancelCause(interruptCtx)
	s.redisProxy, s.kafkaProxy = servertest.StartProxy(t, s.services.redisAddress), servertest.StartProxy(t, s.services.kafkaAddress)
	s.topics = topicClient{s.ctx, s.kafkaProxy.Addr, "luckyday"}
	s.services.environment = append(s.services.environment, "KAFKA_ADVERTISED_PORT="+getPort(s.kafkaProxy.Addr))
	require.NoError(t, s.services.runScript(s.ctx, "start"))
	var err error
	s.db, err = pgxpool.New(s.ctx, formatPostgresURL(s.services.postgresAddress))
	require.NoError(t, err)
	t.Cleanup(s.db.Close)

	s.adminToken = s.mintToken("admin", true)
	s.flags = slices.Concat(s.providers.flags, []string{
		"--sandbox", "--jwt-secret=" + fixture.Secret, "--beacon-relays=", "--redis-url=redis://" + s.redisProxy.Addr, "--kafka-brokers=" + s.kafkaProxy.Addr,
	})
	for number := 1; number <= 2; number++ {
		s.apis, s.workers = append(s.apis, s.startInstance("api", number)), append(s.workers, s.startInstance("worker", number))
	}
	s.mustExecute(`mutation { updateNotificationSettings(input: {sendFromSandbox: true}) { userErrors { code } } }`, nil)
	s.mustExecute(`mutation($url: String!) {
		createWebhook(input: {url: $url, events: [REWARD_PAID, DRAW_COMPLETED, PRIZE_WON, WIN_FORFEITED]}) { userErrors { code } } }`,
		vars{"url": s.providers.webhookURL})
	return s
}

func (s *site) listInstances() []*instance { return slices.Concat(s.apis, s.workers) }

func (s *site) mintToken(subject string, isAdmin bool) string {
	token, err := auth.MintToken(fixture.Secret, subject, isAdmin, 24*time.Hour)
	require.NoError(s.t, err)
	return token
}

// waitForKafkaReady verifies that every instance connects, or reconnects, to Kafka without a restart.
func (s *site) waitForKafkaReady() {
	for _, inst := range s.listInstances() {
		waitForKafkaReady(s.t, inst.url, s.adminToken)
	}
}

// mustRunCommand runs a CLI command, requires it to succeed and returns its standard output.
func (s *site) mustRunCommand(t *testing.T, args ...string) string {
	var stderr strings.Builder
	command := exec.CommandContext(s.ctx, s.binaryPath, append(args, "--database-url="+formatPostgresURL(s.services.postgresAddress))...)
	command.Stderr = &stderr
	output, err := command.Output()
	require.NoError(t, err, "%s%s", output, &stderr)
	return string(output)
}
