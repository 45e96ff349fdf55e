//go:build unix

package faults_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/testutil/servertest"
)

// instance is a server process that the suite restarts after a fault, as a service manager would.
type instance struct {
	name, url string
	// postgresProxy is per instance, so that one instance can be disconnected while it holds contended locks.
	postgresProxy *servertest.Proxy

	args    []string
	logFile *os.File
	process *os.Process
	exited  chan error
}

func (s *site) startInstance(role string, number int) *instance {
	address := allocateAddress()
	inst := &instance{name: fmt.Sprint(role, number), url: "http://" + address, postgresProxy: servertest.StartProxy(s.t, s.services.postgresAddress)}
	inst.args = slices.Concat([]string{s.binaryPath, "--role=" + role, "--listen=" + address, "--database-url=" + formatPostgresURL(inst.postgresProxy.Addr)}, s.flags)
	var err error
	inst.logFile, err = os.Create(filepath.Join(s.services.dir, inst.name+".log"))
	require.NoError(s.t, err)
	s.t.Cleanup(func() {
		if inst.process != nil {
			_ = inst.process.Kill() // It fails only if the process has already exited.
			<-inst.exited
		}
		inst.logFile.Close()
	})
	require.NoError(s.t, inst.start(s.ctx))
	return inst
}

// start relaunches the process until /healthz responds, because startup fails while PostgreSQL is down.
func (inst *instance) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, fixture.WaitTimeout)
	defer cancel()
	for ; ctx.Err() == nil; sleepContext(ctx, 200*time.Millisecond) {
		if inst.process == nil || len(inst.exited) > 0 {
			command, exited := exec.Command(inst.args[0], inst.args[1:]...), make(chan error, 1)
			command.Stdout, command.Stderr = inst.logFile, inst.logFile
			if err := command.Start(); err != nil {
				return err
			}
			inst.process, inst.exited = command.Process, exited
			go func() { exited <- command.Wait() }()
		}
		if _, err := sendRequest(ctx, http.MethodGet, inst.url+"/healthz", "", nil); err == nil {
			return nil
		}
	}
	return fmt.Errorf("%s did not start: %w", inst.name, ctx.Err())
}

func (inst *instance) stop(signal syscall.Signal) error {
	if err := inst.process.Signal(signal); err != nil {
		return fmt.Errorf("%s had already exited: %w", inst.name, err)
	}
	select {
	case err := <-inst.exited:
		if inst.process = nil; err != nil && signal != syscall.SIGKILL {
			return fmt.Errorf("%s did not stop cleanly: %w", inst.name, err)
		}
		return nil
	case <-time.After(fixture.WaitTimeout):
		return fmt.Errorf("%s did not exit within %s", inst.name, fixture.WaitTimeout)
	}
}
