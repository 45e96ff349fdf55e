package servertest

import (
	"bufio"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"
)

// Redis is a redis-server process dedicated to one test. It persists nothing unless it receives SAVE.
type Redis struct {
	// Addr is host:port, and URL is a value for --redis-url. Both remain valid after a restart.
	Addr, URL string

	t       testing.TB
	flags   []string
	process *exec.Cmd
}

// StartRedis runs redis-server until the test ends.
func StartRedis(t testing.TB, flags ...string) *Redis {
	t.Helper()
	if _, err := exec.LookPath("redis-server"); err != nil {
		SkipMissingDependency(t, "redis-server is not installed")
	}
	port := strconv.Itoa(FindFreePort(t))
	r := &Redis{t: t, Addr: "127.0.0.1:" + port, URL: "redis://127.0.0.1:" + port}
	r.flags = append([]string{"--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", t.TempDir()}, flags...)
	t.Cleanup(r.Kill)
	r.Start()
	return r
}

// Start restarts the server after Kill, with the data of the last SAVE, if any.
func (r *Redis) Start() {
	r.t.Helper()
	process := exec.Command("redis-server", r.flags...)
	stdout, err := process.StdoutPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, process.Start())
	r.process = process
	var outputLines []string
	for scanner := bufio.NewScanner(stdout); scanner.Scan(); {
		if strings.Contains(scanner.Text(), "Ready to accept connections") {
			return
		}
		outputLines = append(outputLines, scanner.Text())
	}
	r.t.Fatalf("Redis did not start:\n%s", strings.Join(outputLines, "\n"))
}

// NewClient returns a single-node client for this server, which is closed when the test ends.
func (r *Redis) NewClient() *redis.Client {
	client := redis.NewClient(&redis.Options{Addr: r.Addr, ReadTimeout: time.Minute})
	r.t.Cleanup(func() { _ = client.Close() })
	return client
}

// Kill terminates the server immediately, which discards unsaved data.
func (r *Redis) Kill() {
	if r.process != nil {
		// Both errors only report that the process has exited.
		_ = r.process.Process.Kill()
		_ = r.process.Wait()
		r.process = nil
	}
}

// Restart kills and starts the server, which discards unsaved data.
func (r *Redis) Restart() {
	r.t.Helper()
	r.Kill()
	r.Start()
}
