package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"time"
)

const (
	// shutdownTimeout is how long a PostgreSQL process, including an orphaned one, may take to exit.
	shutdownTimeout = time.Minute
	restartDelay    = time.Second
	maxLogBytes     = 10 << 20
)

var alreadyRunningPattern = regexp.MustCompile(`lock file "postmaster.pid" already exists|pre-existing shared memory block`)

// supervisor runs a cluster's PostgreSQL on a fixed port, and restarts it if it exits.
type supervisor struct {
	url string

	cluster *cluster
	port    string
	cancel  context.CancelFunc
	stopped chan error
}

func startSupervisor(ctx context.Context, c *cluster) (*supervisor, error) {
	port, err := findFreePort()
	if err != nil {
		return nil, fmt.Errorf("find a free port: %w", err)
	}
	s := &supervisor{cluster: c, port: port, url: c.buildURL(port), stopped: make(chan error, 1)}
	proc, err := s.start(ctx)
	if err != nil {
		return nil, err
	}
	ctx, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	go func() { s.stopped <- s.restartOnExit(ctx, proc) }()
	return s, nil
}

func (s *supervisor) stop() error {
	s.cancel()
	return <-s.stopped
}

func (s *supervisor) restartOnExit(ctx context.Context, proc *process) error {
	for {
		select {
		case <-ctx.Done():
			return s.stopProcess(proc)
		case <-proc.exited:
		}
		fmt.Fprintf(s.cluster.NoticeWriter, "PostgreSQL exited unexpectedly and is restarting; see %s\n", s.getLogPath())
		for proc = nil; proc == nil; {
			var err error
			if proc, err = s.start(ctx); err == nil {
				break
			}
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(restartDelay):
				fmt.Fprintln(s.cluster.NoticeWriter, err)
			}
		}
	}
}

// start launches PostgreSQL, and retries until shutdownTimeout while PostgreSQL's own lock file shows
// that a previous process is still running.
func (s *supervisor) start(ctx context.Context) (proc *process, err error) {
	deadline := time.Now().Add(shutdownTimeout)
	err = pollUntil(ctx, "PostgreSQL to start", func() (bool, error) {
		if err := s.cluster.releasePIDFile(ctx); err != nil {
			return true, err
		}
		proc, err = s.launchProcess(ctx)
		if err != nil && alreadyRunningPattern.MatchString(err.Error()) && time.Now().Before(deadline) {
			return false, nil
		}
		return true, err
	})
	return proc, err
}

type process struct {
	*os.Process
	exited chan struct{}
}

func (s *supervisor) launchProcess(ctx context.Context) (*process, error) {
	log, err := s.openLog()
	if err != nil {
		return nil, fmt.Errorf("open PostgreSQL log: %w", err)
	}
	defer log.Close()
	logOffset, err := log.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, fmt.Errorf("seek to the end of the PostgreSQL log: %w", err)
	}
	proc, err := s.spawnProcess(log)
	if err != nil {
		return nil, fmt.Errorf("start PostgreSQL process: %w", err)
	}
	err = pollUntil(ctx, "PostgreSQL to recover", func() (bool, error) {
		select {
		case <-proc.exited:
			logOutput, err := io.ReadAll(io.NewSectionReader(log, logOffset, 4096))
			return false, errors.Join(fmt.Errorf("PostgreSQL did not start:\n%s", logOutput), err)
		default:
			return canConnect(ctx, s.url), nil
		}
	})
	if err != nil {
		return nil, errors.Join(err, s.stopProcess(proc))
	}
	return proc, nil
}

func (s *supervisor) spawnProcess(log *os.File) (*process, error) {
	postgres := s.cluster.newCommand(context.Background(), "postgres", "-p", s.port,
		"-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories=",
		// A failed statement and its error details can contain personal data.
		"-c", "log_min_error_statement=panic", "-c", "log_error_verbosity=terse", "-c", "log_checkpoints=off")
	if s.cluster.Ephemeral {
		postgres.Args = append(postgres.Args, "-c", "fsync=off", "-c", "full_page_writes=off", "-c", "max_connections=500")
	}
	postgres.Stdout, postgres.Stderr = log, log
	exited, started := make(chan struct{}), make(chan error)
	go func() {
		// Linux sends Pdeathsig when the thread that started the child exits, so that thread stays locked.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(exited)
		err := postgres.Start()
		if started <- err; err == nil {
			_ = postgres.Wait() // The PostgreSQL log records the exit reason.
		}
	}()
	err := <-started
	return &process{Process: postgres.Process, exited: exited}, err
}

func (s *supervisor) stopProcess(proc *process) error {
	select {
	case <-proc.exited:
		return nil
	default:
	}
	// pg_ctl signals the process that the PID file names, which is not yet proc early in a start.
	if pid, _ := s.cluster.readPIDFile(); pid == proc.Pid && s.cluster.requestShutdown() == nil {
		select {
		case <-proc.exited:
			return nil
		case <-time.After(shutdownTimeout):
		}
	}
	// Committed transactions are in the WAL, which the next start replays.
	if err := proc.Kill(); err != nil && !errors.Is(err, os.ErrProcessDone) {
		return fmt.Errorf("kill PostgreSQL process: %w", err)
	}
	<-proc.exited
	return nil
}

func (s *supervisor) getLogPath() string { return filepath.Join(s.cluster.DataDir, logFile) }

func (s *supervisor) openLog() (*os.File, error) {
	if info, err := os.Stat(s.getLogPath()); err == nil && info.Size() > maxLogBytes {
		if err := os.Rename(s.getLogPath(), s.getLogPath()+".old"); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(s.getLogPath(), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
}

func findFreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}
