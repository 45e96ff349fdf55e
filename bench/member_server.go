package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/tidwall/gjson"

	"luckyday/bench/load"
	"luckyday/bench/rig"
)

const (
	connectionCount = 256
	peerAPIKey      = "the key of the peer's backend"
)

// memberServer is a server under test that keeps members: Luckyday or a peer.
type memberServer struct {
	*rig.Server
	db     *pgxpool.Pool
	apiKey string
	drain  func(context.Context) error
	// waitUntilIndexed is nil for a peer.
	waitUntilIndexed func(context.Context) error
	samples          samples
	// entryCount and pointTotal are what the server has acknowledged.
	entryCount, pointTotal int
}

// memberGroup is a set of members with identical histories on one server.
type memberGroup struct {
	ids     []string
	balance int
}

// startPeer runs stock gqlgen on a new database in the site's PostgreSQL server.
func startPeer(ctx context.Context, r *rig.Rig, site *rig.Site, useRedis bool) (*memberServer, error) {
	databaseURL, err := site.CreateSiblingDatabase(ctx)
	if err != nil {
		return nil, err
	}
	name, stores := "one prepared statement", []rig.ProcessTree{site.Postgres}
	flags := []string{"--jwt-secret=" + rig.Secret, "--api-key=" + peerAPIKey, fmt.Sprintf("--database-url=%s&pool_max_conns=%d", databaseURL, *peerPoolSize)}
	if useRedis {
		address, redis, err := r.StartService(ctx, "redis")
		if err != nil {
			return nil, err
		}
		name, stores, flags = "Redis, then a transaction", append(stores, redis), append(flags, "--redis-url=redis://"+address)
	}
	peer := &memberServer{apiKey: peerAPIKey, drain: func(context.Context) error { return nil }, samples: samples{}}
	if peer.db, err = pgxpool.New(ctx, databaseURL); err != nil {
		return nil, err
	}
	if peer.Server, err = r.StartServer(ctx, name, r.GetBinaryPath("gqlgen"), flags...); err != nil {
		return nil, err
	}
	peer.Stores = stores
	return peer, nil
}

func (s *memberServer) stop() {
	s.db.Close()
	s.Stop()
}

// generateMemberIDs returns hashed ids, as an identity provider issues, so that index inserts are not sequential.
func generateMemberIDs(group string, count int) []string {
	ids := make([]string, count)
	for i := range ids {
		hash := sha256.Sum256(fmt.Appendf(nil, "%s-%d", group, i))
		ids[i] = fmt.Sprintf("auth0|%x", hash[:12])
	}
	return ids
}

func newMemberRequests(ids []string, document string) []load.Request {
	requests := make([]load.Request, len(ids))
	for i, id := range ids {
		requests[i] = load.NewRequest(load.MintToken(rig.Secret, id, false), document, nil)
	}
	return requests
}

// runWorkload measures w for group, in a random order of members, until the background work has drained.
func (s *memberServer) runWorkload(ctx context.Context, w workload, group *memberGroup) error {
	rand.Shuffle(len(group.ids), func(a, b int) { group.ids[a], group.ids[b] = group.ids[b], group.ids[a] })
	requests, err := s.prepareWorkload(w, group)
	if err != nil {
		return err
	}
	replies, err := s.measureSessions(ctx, w.label, len(w.actions), requests)
	if err != nil {
		return err
	}
	return s.checkWorkload(ctx, w, group, replies)
}

// measureSessions adds the rate and the CPU time of requests, with their background work, to the samples of label.
func (s *memberServer) measureSessions(ctx context.Context, label string, sessionLength int, requests []load.Request) ([][]byte, error) {
	var replies [][]byte
	wall, cpu, err := s.Measure(func() (err error) {
		replies, err = load.SendSessions(s.Address, connectionCount, sessionLength, requests)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	drainWall, drainCPU, err := s.Measure(func() error { return s.drain(ctx) })
	if err != nil {
		return nil, err
	}
	// The background work counts, but not the idle time until a worker next polls for it.
	wall, cpu = wall+min(drainWall, drainCPU), cpu+drainCPU
	s.samples.add(label, float64(len(requests))/wall.Seconds())
	s.samples.add(label+cpuSuffix, toMicrosecondsPerItem(cpu, len(requests)))
	// Indexing must not take CPU time from the next server's measurement.
	if s.waitUntilIndexed != nil {
		_, cpu, err := s.Measure(func() error { return s.waitUntilIndexed(ctx) })
		if err != nil {
			return nil, err
		}
		s.samples.add(label+indexingSuffix, toMicrosecondsPerItem(cpu, len(requests)))
	}
	return replies, nil
}

// runSequentially adds the latency of each of w's requests, sent one at a time, to the samples of w.label.
func (s *memberServer) runSequentially(ctx context.Context, w workload, group *memberGroup) error {
	requests, err := s.prepareWorkload(w, group)
	if err != nil {
		return err
	}
	conn, err := load.Dial(s.Address)
	if err != nil {
		return err
	}
	defer conn.Close()
	replies := make([][]byte, len(requests))
	for i, request := range requests {
		started := time.Now()
		if replies[i], err = conn.Send(request); err != nil {
			return err
		}
		s.samples.add(w.label+latencySuffix, toMilliseconds(time.Since(started)))
	}
	return s.checkWorkload(ctx, w, group, replies)
}

// prepareWorkload sets the clock, and returns the requests of each member in turn.
func (s *memberServer) prepareWorkload(w workload, group *memberGroup) ([]load.Request, error) {
	requests := make([]load.Request, 0, len(group.ids)*len(w.actions))
	for _, id := range group.ids {
		token := load.MintToken(rig.Secret, id, false)
		for _, action := range w.actions {
			requests = append(requests, action.newRequest(id, token, s.apiKey))
		}
	}
	return requests, s.SetClock(firstDay.AddDate(0, 0, w.dayIndex))
}

// checkWorkload checks every reply, and that the database holds exactly what was acknowledged.
func (s *memberServer) checkWorkload(ctx context.Context, w workload, group *memberGroup, replies [][]byte) error {
	for actionIndex, action := range w.actions {
		group.balance += action.amount
		if action.amount != 0 {
			s.entryCount, s.pointTotal = s.entryCount+len(group.ids), s.pointTotal+len(group.ids)*action.amount
		}
		for i, id := range group.ids {
			reply := replies[i*len(w.actions)+actionIndex]
			root := gjson.GetBytes(reply, "data.*")
			member := root
			if action.amount != 0 {
				member = root.Get("member")
			}
			if root.Get(action.checkedFields).Raw != action.expected || member.Get("id").Str != id || member.Get("balance").Int() != int64(group.balance) {
				return fmt.Errorf("%s: expected %s and a balance of %d for %s in %s", s.Name, action.expected, group.balance, id, reply)
			}
		}
	}
	var entryCount, pointTotal int
	if err := s.db.QueryRow(ctx, `SELECT (SELECT count(*) FROM ledger_entry), (SELECT sum(balance) FROM member)`).Scan(&entryCount, &pointTotal); err != nil {
		return err
	}
	if entryCount != s.entryCount || pointTotal != s.pointTotal {
		return fmt.Errorf("%s acknowledged %d entries and %d points, but stores %d and %d", s.Name, s.entryCount, s.pointTotal, entryCount, pointTotal)
	}
	return nil
}

// readStoredBytes returns the size of all tables and indexes, except those whose space is reused.
func (s *memberServer) readStoredBytes(ctx context.Context) (size int, err error) {
	err = s.db.QueryRow(ctx, `
		SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables WHERE relname NOT IN ('member', 'journal')`).Scan(&size)
	return size, err
}
