// Package rig builds and runs the servers under test, all on loopback, and reads their CPU and memory usage.
package rig

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Rig owns a scratch directory and everything started in it. It runs from the bench directory.
type Rig struct {
	Dir string

	serviceEnv []string
	ports      map[string]int
}

// New builds Luckyday and its peers.
func New(ctx context.Context) (*Rig, error) {
	dir, err := os.MkdirTemp("", "luckyday-bench-")
	if err != nil {
		return nil, err
	}
	r := &Rig{Dir: dir, ports: map[string]int{}, serviceEnv: []string{"SERVICES_DIR=" + filepath.Join(dir, "services"), "KAFKA_HEAP=1g"}}
	for _, name := range []string{"POSTGRES_PORT", "REDIS_PORT", "KAFKA_PORT", "KAFKA_CONTROLLER_PORT"} {
		if r.ports[name], err = findFreePort(); err != nil {
			return nil, err
		}
		r.serviceEnv = append(r.serviceEnv, name+"="+strconv.Itoa(r.ports[name]))
	}
	// PostgreSQL runs as another user if this process runs as root.
	if err := os.Chmod(dir, 0o755); err != nil {
		return nil, err
	}
	if err := runProgram(ctx, "..", nil, "go", "build", "-o", r.GetBinaryPath("luckyday"), "."); err != nil {
		return nil, err
	}
	return r, runProgram(ctx, ".", nil, "go", "build", "-o", dir, "./peers/gqlgen", "./peers/centrifuge", "./peers/baseline")
}

// BuildNodePeers installs and compiles Mercurius and graphql-ws.
func (r *Rig) BuildNodePeers(ctx context.Context) error {
	if err := runProgram(ctx, "peers/node", nil, "npm", "ci"); err != nil {
		return err
	}
	return runProgram(ctx, "peers/node", nil, "npm", "run", "build")
}

// GetBinaryPath is the path of a program that New built.
func (r *Rig) GetBinaryPath(name string) string { return filepath.Join(r.Dir, name) }

// RunCommand runs one of Luckyday's commands and waits for it to exit.
func (r *Rig) RunCommand(ctx context.Context, args ...string) error {
	return runProgram(ctx, r.Dir, nil, r.GetBinaryPath("luckyday"), args...)
}

// Close stops the services and deletes the scratch directory.
func (r *Rig) Close() error {
	if err := r.runServicesScript(context.Background(), "kill"); err != nil {
		return err
	}
	return os.RemoveAll(r.Dir)
}

// StartService starts "postgres", "redis" or "kafka" unless it is running, and returns its address.
func (r *Rig) StartService(ctx context.Context, name string) (address string, process ProcessTree, err error) {
	for _, command := range []string{"install", "start"} {
		if err := r.runServicesScript(ctx, command, name); err != nil {
			return "", 0, err
		}
	}
	pid, err := os.ReadFile(filepath.Join(r.Dir, "services", name+".pid"))
	if err != nil {
		return "", 0, err
	}
	number, err := strconv.Atoi(strings.TrimSpace(string(pid)))
	return "127.0.0.1:" + strconv.Itoa(r.ports[strings.ToUpper(name)+"_PORT"]), ProcessTree(number), err
}

func (r *Rig) runServicesScript(ctx context.Context, args ...string) error {
	return runProgram(ctx, "..", r.serviceEnv, "scripts/services.sh", args...)
}

func runProgram(ctx context.Context, dir string, env []string, program string, args ...string) error {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env = dir, slices.Concat(os.Environ(), env)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, strings.Join(args, " "), err, output)
	}
	return nil
}

func findFreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
