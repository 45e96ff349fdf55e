package member

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/loyalty/rules"
	"luckyday/internal/platform/batch"
	"luckyday/internal/platform/pubsub"
	"luckyday/internal/platform/settings"
)

// Store reads, locks and saves members.
type Store struct {
	db        *db.DB
	settings  *settings.Store
	rules     *rules.Store
	hub       *pubsub.Hub
	readQueue *batch.Queue[string, *Member]
}

// NewStore returns a Store that publishes member changes to hub.
func NewStore(database *db.DB, settingsStore *settings.Store, rulesStore *rules.Store, hub *pubsub.Hub) *Store {
	s := &Store{db: database, settings: settingsStore, rules: rulesStore, hub: hub}
	s.readQueue = batch.New(s.GetMany)
	return s
}

// NewTopic returns the pubsub topic that is published after every change to member id.
func NewTopic(id string) pubsub.Topic { return pubsub.NewTopic("member", id) }

// Get loads member id, batching the query with concurrent calls. An id without a row yields an
// empty Member. Get takes a pool connection, so it must not be called inside a transaction.
func (s *Store) Get(ctx context.Context, id string) (*Member, error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	return s.readQueue.Do(ctx, id)
}

// GetMany is like Get for several validated ids, but does not share its query or its results.
func (s *Store) GetMany(ctx context.Context, ids []string) ([]*Member, error) {
	var result loadResult
	var statements pgx.Batch
	statements.Queue(`SELECT ` + settings.VersionSQL + `, ` + db.ForceIndexScansSQL).QueryRow(result.scanVersion)
	statements.Queue(selectMembers+`WHERE id = ANY ($1)`, ids).Query(result.scanMembers)
	if err := s.db.SendBatch(ctx, &statements).Close(); err != nil {
		return nil, fmt.Errorf("load %d members by id: %w", len(ids), err)
	}
	members := result.orderByIDs(ids)
	return members, s.advanceMembers(ctx, s.db, result)
}

// GetByNumbers loads the existing members among numbers, indexed by number.
func (s *Store) GetByNumbers(ctx context.Context, q db.Querier, numbers []int64) (map[int64]*Member, error) {
	members, err := s.queryMembers(ctx, q, `WHERE number = ANY ($1)`, numbers)
	return db.IndexRows(members, func(m *Member) int64 { return m.Number }), err
}

// ListByNumbers loads the existing members among numbers, in the order of numbers.
func (s *Store) ListByNumbers(ctx context.Context, q db.Querier, numbers []int64) ([]*Member, error) {
	return s.queryMembers(ctx, q, `JOIN unnest($1::bigint[]) WITH ORDINALITY AS requested (number, ordinal) USING (number) ORDER BY ordinal`, numbers)
}

// ListAfter loads up to limit members whose number is greater than number, in ascending order.
func (s *Store) ListAfter(ctx context.Context, q db.Querier, number int64, limit int) ([]*Member, error) {
	return s.queryMembers(ctx, q, `WHERE number > $1 ORDER BY number LIMIT $2`, number, limit)
}

// GetNumbers returns the member number of each id that exists.
func GetNumbers(ctx context.Context, q db.Querier, ids []string) (map[string]int64, error) {
	if err := checkIDs(ids); err != nil {
		return nil, err
	}
	numbers, err := db.QueryMap[string, int64](ctx, q, `SELECT id, number FROM member WHERE id = ANY ($1)`, ids)
	if err != nil {
		return nil, fmt.Errorf("query member numbers: %w", err)
	}
	return numbers, nil
}

func (s *Store) queryMembers(ctx context.Context, q db.Querier, clauses string, args ...any) ([]*Member, error) {
	var result loadResult
	if err := q.QueryRow(ctx, `SELECT `+settings.VersionSQL).Scan(&result.settingsVersion); err != nil {
		return nil, fmt.Errorf("read settings version: %w", err)
	}
	var err error
	if result.members, err = db.QueryRows(ctx, q, scanMember, selectMembers+clauses, args...); err != nil {
		return nil, fmt.Errorf("query members: %w", err)
	}
	return result.members, s.advanceMembers(ctx, q, result)
}

// loadResult holds member rows before AdvanceToTime, and the settings version read with them.
type loadResult struct {
	members         []*Member
	settingsVersion int64
	// arrivalTimes optionally maps a member id to the wall-clock time to use as its Now.
	arrivalTimes map[string]time.Time
}

// scanVersion ignores the second column, which is selected only for its side effects.
func (l *loadResult) scanVersion(row pgx.Row) error { return row.Scan(&l.settingsVersion, nil) }

func (l *loadResult) scanMembers(rows pgx.Rows) (err error) {
	l.members, err = pgx.AppendRows(l.members, rows, scanMember)
	return err
}

// orderByIDs returns the member for each id, adding an empty member for each id without a row.
func (l *loadResult) orderByIDs(ids []string) []*Member {
	byID := db.IndexRows(l.members, func(m *Member) string { return m.ID })
	members := make([]*Member, len(ids))
	for i, id := range ids {
		if members[i] = byID[id]; members[i] == nil {
			members[i] = newEmptyMember(id)
			byID[id], l.members = members[i], append(l.members, members[i])
		}
	}
	return members
}

func (s *Store) advanceMembers(ctx context.Context, q db.Querier, result loadResult) error {
	snapshot, err := s.settings.GetSnapshotAtLeast(ctx, q, result.settingsVersion)
	if err != nil {
		return err
	}
	// A row may reference a rules version committed after settingsVersion was read.
	if versionCount := len(s.rules.GetVersions(snapshot)); slices.ContainsFunc(result.members, func(m *Member) bool { return m.rulesVersion >= versionCount }) {
		if snapshot, err = s.settings.GetCurrentSnapshot(ctx, q); err != nil {
			return err
		}
	}
	versions, now := s.rules.GetVersions(snapshot), snapshot.Now()
	for _, m := range result.members {
		m.Settings = snapshot
		if arrivedAt, ok := result.arrivalTimes[m.ID]; ok && !s.settings.Site.Sandbox {
			m.AdvanceToTime(versions, arrivedAt)
		} else {
			m.AdvanceToTime(versions, now)
		}
	}
	return nil
}

func checkIDs(ids []string) error {
	for _, id := range ids {
		if err := CheckID(id); err != nil {
			return err
		}
	}
	return nil
}
