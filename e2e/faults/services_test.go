//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// services is a dedicated PostgreSQL, Redis and Kafka, managed by scripts/services.sh.
type services struct {
	dir                                                            string
	postgresAddress, redisAddress, kafkaAddress, controllerAddress string
	environment                                                    []string
}

// newServices allocates the addresses and the data directory. It does not start the services.
func newServices(t *testing.T) *services {
	if *faultCount == 0 {
		t.Skip("pass -faults=N to run the fault suite")
	}
	// The PostgreSQL user has no permission to enter t.TempDir.
	dir, err := os.MkdirTemp("", "luckyday-faults-") //nolint:usetesting
	require.NoError(t, err)
	require.NoError(t, os.Chmod(dir, 0o755))
	s := &services{dir: dir, postgresAddress: allocateAddress(), redisAddress: allocateAddress(), kafkaAddress: allocateAddress(), controllerAddress: allocateAddress()}
	s.environment = append(os.Environ(), "SERVICES_DIR="+dir, "POSTGRES_OPTIONS=", "POSTGRES_PORT="+getPort(s.postgresAddress),
		"REDIS_PORT="+getPort(s.redisAddress), "KAFKA_PORT="+getPort(s.kafkaAddress), "KAFKA_CONTROLLER_PORT="+getPort(s.controllerAddress))
	t.Cleanup(func() {
		require.NoError(t, s.runScript(context.Background(), "kill"))
		if t.Failed() {
			t.Logf("the logs and the data are in %s", dir)
		} else {
			require.NoError(t, os.RemoveAll(dir))
		}
	})
	return s
}

func (s *services) runScript(ctx context.Context, args ...string) error {
	script := exec.CommandContext(ctx, "../../scripts/services.sh", args...)
	script.Env = s.environment
	if output, err := script.CombinedOutput(); err != nil {
		return fmt.Errorf("services.sh %v: %w\n%s", args, err, output)
	}
	return nil
}

var lastPort = 10_000 + rand.IntN(4000)

// allocateAddress returns a free loopback address below the ephemeral port range, so that the kernel
// does not assign its port while the service is down.
func allocateAddress() string {
	for {
		lastPort++
		address := "127.0.0.1:" + strconv.Itoa(lastPort)
		if listener, err := net.Listen("tcp", address); err == nil {
			listener.Close()
			return address
		}
	}
}

func getPort(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

func formatPostgresURL(address string) string {
	return "postgres://postgres@" + address + "/postgres?sslmode=disable"
}
