// Package servertest provides real Redis and Kafka servers for tests, and a fault-injecting proxy.
package servertest

import (
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

// GetSharedRedisURL returns the URL of the Redis that all tests share. Tests must not flush or stop it.
func GetSharedRedisURL(t testing.TB) string {
	t.Helper()
	return getEnvOrSkip(t, "LUCKYDAY_TEST_REDIS_URL")
}

// GetSharedKafkaBrokers returns the --kafka-brokers value for the Kafka that all tests share.
func GetSharedKafkaBrokers(t testing.TB) string {
	t.Helper()
	return getEnvOrSkip(t, "LUCKYDAY_TEST_KAFKA_BROKERS")
}

func getEnvOrSkip(t testing.TB, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		SkipMissingDependency(t, variable+" is not set")
	}
	return value
}

// SkipMissingDependency skips a test whose server or tool is unavailable. If
// LUCKYDAY_TEST_REQUIRE_SERVERS=1, as in CI, it fails the test instead.
func SkipMissingDependency(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("LUCKYDAY_TEST_REQUIRE_SERVERS") == "1" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// FindFreePort returns a loopback port that was unused at the time of the call.
func FindFreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
