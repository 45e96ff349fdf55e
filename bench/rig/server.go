package rig

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"github.com/tidwall/gjson"

	"luckyday/bench/load"
)

// Secret signs the tokens of every server under test.
const Secret = "a secret that only the benchmark uses"

const waitTimeout = 10 * time.Minute

// Server is Luckyday or a peer.
type Server struct {
	Name    string
	Address string
	Process ProcessTree
	// Stores are the databases and brokers whose CPU counts as the server's.
	Stores []ProcessTree

	stop func()
}

// StartServer runs a program with --listen added, and waits until it answers.
func (r *Rig) StartServer(ctx context.Context, name, program string, args ...string) (*Server, error) {
	port, err := findFreePort()
	if err != nil {
		return nil, err
	}
	s := &Server{Name: name, Address: "127.0.0.1:" + strconv.Itoa(port)}
	log, err := os.CreateTemp(r.Dir, "*.log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := exec.Command(program, append(args, "--listen="+s.Address)...)
	command.Stdout, command.Stderr = log, log
	command.Env = append(os.Environ(), "NODE_ENV=production")
	if err := command.Start(); err != nil {
		return nil, err
	}
	s.Process = ProcessTree(command.Process.Pid)
	exited := make(chan error, 1)
	go func() { exited <- command.Wait() }()
	s.stop = func() {
		if command.Process.Signal(syscall.SIGTERM) == nil {
			<-exited
		}
	}
	err = WaitUntil(ctx, name+" to start", func() (bool, error) {
		if len(exited) > 0 {
			printed, _ := os.ReadFile(log.Name())
			return false, fmt.Errorf("%s exited:\n%s", name, printed)
		}
		response, err := http.Get("http://" + s.Address + "/healthz")
		return err == nil && response.Body.Close() == nil, nil
	})
	if err != nil {
		s.stop()
	}
	return s, err
}

// Stop terminates the server and waits for it.
func (s *Server) Stop() { s.stop() }

// ExecuteAsAdmin sends an operation and returns an error unless it succeeds.
func (s *Server) ExecuteAsAdmin(query string, vars load.Vars) (gjson.Result, error) {
	return load.Execute(s.Address, load.MintToken(Secret, "admin", true), query, vars)
}

// ExecuteAll sends requests over connectionCount connections, and returns an error unless all succeed.
func (s *Server) ExecuteAll(connectionCount int, requests []load.Request) error {
	replies, err := load.SendAll(s.Address, connectionCount, requests)
	for _, reply := range replies {
		if err == nil {
			_, err = load.ParseData(reply)
		}
	}
	return err
}

// SetClock stops the sandbox clock at noon on the given day.
func (s *Server) SetClock(day time.Time) error {
	_, err := s.ExecuteAsAdmin(fmt.Sprintf(`mutation { setClock(input: {now: "%sT12:00:00Z"}) { now } }`, day.Format(time.DateOnly)), nil)
	return err
}

// Measure runs work, and returns how long it took and the CPU that the server and its stores used.
func (s *Server) Measure(work func() error) (wall, cpu time.Duration, err error) {
	trees := append([]ProcessTree{s.Process}, s.Stores...)
	before, err := ReadCPUTime(trees...)
	if err != nil {
		return 0, 0, err
	}
	started := time.Now()
	if err := work(); err != nil {
		return 0, 0, fmt.Errorf("%s: %w", s.Name, err)
	}
	wall = time.Since(started)
	after, err := ReadCPUTime(trees...)
	return wall, after - before, err
}

// WaitUntil polls until condition returns true or an error.
func WaitUntil(ctx context.Context, description string, condition func() (bool, error)) error {
	for deadline := time.Now().Add(waitTimeout); time.Now().Before(deadline) && ctx.Err() == nil; time.Sleep(25 * time.Millisecond) {
		if finished, err := condition(); finished || err != nil {
			return err
		}
	}
	return fmt.Errorf("timed out waiting for %s", description)
}
