package member

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
	"luckyday/internal/platform/apperror"
	"luckyday/internal/platform/calendar"
	"luckyday/internal/platform/settings"
)

var errConcurrentErasure = apperror.New(apperror.Unavailable, "The member was erased while this request ran. Try again.")

// FOR NO KEY UPDATE lets other transactions insert rows with a foreign key to a locked member.
const (
	// lockInNumberOrder waits for locks in ascending member number, which prevents deadlocks.
	lockInNumberOrder = ` ORDER BY number FOR NO KEY UPDATE`
	lockUnlessLocked  = ` FOR NO KEY UPDATE SKIP LOCKED`
)

// lockMembers locks and returns the member of each of requests. A state is nil if another transaction holds
// the member, and empty if no member has the requested number.
func (u *unitOfWork) lockMembers(ctx context.Context, requests []*request) ([]*memberState, error) {
	result := loadResult{arrivalTimes: make(map[string]time.Time, len(requests)), members: make([]*Member, 0, len(requests))}
	ids := make([]string, 0, len(requests))
	var numbers []int64
	for _, r := range requests {
		if r.memberNumber != 0 {
			numbers = append(numbers, r.memberNumber)
		} else if earliest, isListed := result.arrivalTimes[r.memberID]; !isListed {
			ids, result.arrivalTimes[r.memberID] = append(ids, r.memberID), r.arrivedAt
		} else if r.arrivedAt.Before(earliest) {
			result.arrivalTimes[r.memberID] = r.arrivedAt
		}
	}
	lock := tryLock
	if u.isDirect {
		lock, result.arrivalTimes = lockBlocking, nil
	} else {
		u.tx.Queue(`SELECT ` + settings.VersionSQL + `, set_config('lock_timeout', '100ms', true) || ` + db.ForceIndexScansSQL).QueryRow(result.scanVersion)
	}
	absentNumbers, err := lock(ctx, u.tx, &result, ids, numbers)
	if err != nil {
		return nil, fmt.Errorf("lock %d members: %w", len(ids)+len(numbers), err)
	}
	if err := u.store.advanceMembers(ctx, u.tx, result); err != nil {
		return nil, err
	}
	return newMemberStates(requests, result.members, absentNumbers), nil
}

// newMemberStates returns the state of each request's member. members may contain duplicates.
func newMemberStates(requests []*request, members []*Member, absentNumbers []int64) []*memberState {
	byID, byNumber := make(map[string]*memberState, len(members)), make(map[int64]*memberState, len(members))
	for _, number := range absentNumbers {
		byNumber[number] = &memberState{}
	}
	for _, m := range members {
		if byID[m.ID] == nil {
			state := &memberState{loaded: m, current: m}
			byID[m.ID], byNumber[m.Number] = state, state
		}
	}
	states := make([]*memberState, len(requests))
	for i, r := range requests {
		if states[i] = byID[r.memberID]; r.memberNumber != 0 {
			states[i] = byNumber[r.memberNumber]
		}
	}
	return states
}

var tryLockByIDSQL, tryLockByNumberSQL = buildTryLockSQL("id", "text"), buildTryLockSQL("number", "bigint")

// buildTryLockSQL selects the members whose keyColumn is in $1, each followed by whether it was locked. Only the keys
// that it could not lock are looked up twice.
func buildTryLockSQL(keyColumn, keyType string) string {
	return fmt.Sprintf(`
		WITH locked AS (%[1]s WHERE %[2]s = ANY ($1)`+lockUnlessLocked+`)
		SELECT *, true FROM locked
		UNION ALL
		SELECT *, false FROM (%[1]s WHERE %[2]s = ANY (ARRAY (SELECT unnest($1::%[3]s[]) EXCEPT SELECT %[2]s FROM locked))) AS skipped`,
		selectMembers, keyColumn, keyType)
}

// flaggedRow is a member's row with one more column, which Scan stores in flag.
type flaggedRow struct {
	pgx.CollectableRow
	flag *bool
}

func (r flaggedRow) Scan(targets ...any) error {
	return r.CollectableRow.Scan(append(targets, r.flag)...)
}

// tryLock adds to result the members that it can lock without waiting, and an empty member for each
// id without a row. It returns the numbers without a row, and takes one round trip.
func tryLock(ctx context.Context, tx *db.Tx, result *loadResult, ids []string, numbers []int64) (absentNumbers []int64, err error) {
	existing := make([]*Member, 0, len(ids)+len(numbers))
	scanRows := func(rows pgx.Rows) (err error) {
		var isLocked bool
		existing, err = pgx.AppendRows(existing, rows, func(row pgx.CollectableRow) (*Member, error) {
			m, err := scanMember(flaggedRow{row, &isLocked})
			if isLocked {
				result.members = append(result.members, m)
			}
			return m, err
		})
		return err
	}
	if len(numbers) > 0 {
		tx.Queue(tryLockByNumberSQL, numbers).Query(scanRows)
	}
	tx.Queue(tryLockByIDSQL, ids).Query(scanRows)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	byID := db.IndexRows(existing, func(m *Member) string { return m.ID })
	for _, id := range ids {
		if byID[id] == nil {
			result.members = append(result.members, newEmptyMember(id))
		}
	}
	return listAbsentNumbers(numbers, existing), nil
}

func listAbsentNumbers(numbers []int64, existing []*Member) []int64 {
	if len(numbers) == 0 {
		return nil
	}
	byNumber := db.IndexRows(existing, func(m *Member) int64 { return m.Number })
	return slices.DeleteFunc(slices.Clone(numbers), func(number int64) bool { return byNumber[number] != nil })
}

// lockBlocking is tryLock that waits for every lock.
func lockBlocking(ctx context.Context, tx *db.Tx, result *loadResult, ids []string, numbers []int64) (absentNumbers []int64, err error) {
	tx.Queue(selectMembers+`WHERE id = ANY ($1) OR number = ANY ($2)`+lockInNumberOrder, ids, numbers).Query(result.scanMembers)
	tx.Queue(`SELECT ` + settings.VersionSQL + `, NULL`).QueryRow(result.scanVersion)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	absentNumbers = listAbsentNumbers(numbers, result.members)
	result.orderByIDs(ids)
	return absentNumbers, nil
}

// LockByNumbers locks the existing members among numbers, for erasure, and returns them in ascending number.
func (s *Store) LockByNumbers(ctx context.Context, tx *db.Tx, numbers ...int64) ([]*Member, error) {
	var result loadResult
	if _, err := lockBlocking(ctx, tx, &result, nil, numbers); err != nil {
		return nil, fmt.Errorf("lock %d members: %w", len(numbers), err)
	}
	return result.members, s.advanceMembers(ctx, tx, result)
}

// createMembers gives a number to each of u.uncreated.
func (u *unitOfWork) createMembers(ctx context.Context) error {
	if len(u.uncreated) == 0 {
		return nil
	}
	if u.isDirect {
		return u.insertAndLockMembers(ctx)
	}
	// A batch inserts the rows with its other writes. If another transaction inserts the same id
	// first, the batch is retried: see isContended.
	numbers, err := db.QueryRows(ctx, u.tx, pgx.RowTo[int64], `SELECT nextval('member_number_seq') FROM generate_series(1, $1)`, len(u.uncreated))
	if err != nil {
		return fmt.Errorf("allocate %d member numbers: %w", len(u.uncreated), err)
	}
	for i, state := range u.uncreated {
		state.setNumber(numbers[i])
	}
	return nil
}

// setNumber numbers a copy of the member, because the outcomes of rejected commands refer to the original.
func (s *memberState) setNumber(number int64) {
	s.current = s.current.Clone()
	s.current.Number = number
}

// insertAndLockMembers tolerates concurrent creation of u.uncreated, because a direct transaction is not retried.
func (u *unitOfWork) insertAndLockMembers(ctx context.Context) error {
	ids := make([]string, len(u.uncreated))
	for i, state := range u.uncreated {
		ids[i] = state.loaded.ID
	}
	queueCreateMissing(u.tx, ids)
	var result loadResult
	if _, err := lockBlocking(ctx, u.tx, &result, ids, nil); err != nil {
		return fmt.Errorf("create %d members: %w", len(ids), err)
	}
	for i, m := range result.orderByIDs(ids) {
		if !m.isStored {
			return errConcurrentErasure
		}
		u.uncreated[i].loaded, u.uncreated[i].current = m, m
	}
	return u.store.advanceMembers(ctx, u.tx, result)
}

// GetOrCreateNumbers returns the member number of each id, creating any members that do not exist.
// It does not lock existing members.
func GetOrCreateNumbers(ctx context.Context, tx *db.Tx, ids []string) (map[string]int64, error) {
	if err := checkIDs(ids); err != nil {
		return nil, err
	}
	queueCreateMissing(tx, ids)
	return GetNumbers(ctx, tx, ids)
}

// queueCreateMissing queues an insert of the ids that do not exist. It filters them first
// because a row skipped by ON CONFLICT would still consume a sequence value.
func queueCreateMissing(tx *db.Tx, ids []string) {
	tx.Queue(`
		INSERT INTO member (id, last_marked, settled_through, days_from, era)
		SELECT DISTINCT requested_id, $2::integer, $2::integer, $2::integer, 0 FROM unnest($1::text[]) AS requested_id
		WHERE (SELECT number FROM member WHERE id = requested_id) IS NULL
		ORDER BY requested_id
		ON CONFLICT (id) DO NOTHING`, ids, int32(calendar.MinDate))
}
