package member

import (
	"context"
	"errors"
	"maps"
	"slices"

	"luckyday/db"
)

var errRowNotLoaded = errors.New("the command read a row that is not loaded yet")

// Table gives commands access to a feature's rows by Key. A transaction loads and saves the rows of
// all its commands together, and each command sees the rows that earlier commands put.
//
// The member's lock must guard a row that commands modify. Otherwise, see Table.Lock.
type Table[Key comparable, Row any] struct {
	// Load returns the rows that exist among keys.
	Load func(ctx context.Context, q db.Querier, keys []Key) (map[Key]Row, error)
	// Save queues the write of rows, which have distinct keys. It is nil for a read-only Table.
	Save func(tx *db.Tx, rows []Row)
}

// Get returns the row with key, or the zero Row if none exists. The row must not be modified in place.
//
// If the row is not loaded yet, Get returns an error for Command.Decide to return. The executor then
// loads the missing rows of all commands, and calls Decide again.
func (t *Table[Key, Row]) Get(m *LockedMember, key Key) (Row, error) {
	for _, write := range slices.Backward(m.writes) {
		if staged, ok := write.(*stagedRow[Key, Row]); ok && staged.table == t && staged.key == key {
			return staged.row, nil
		}
	}
	if m.work == nil {
		return *new(Row), nil
	}
	row, isLoaded := t.getCache(m.work).getOrRequest(key)
	if !isLoaded {
		m.isMissingRows = true
		return row, errRowNotLoaded
	}
	return row, nil
}

// Prefetch requests the row with key, for Command.Prefetch.
func (t *Table[Key, Row]) Prefetch(m *LockedMember, key Key) { t.getCache(m.work).getOrRequest(key) }

// Put inserts or replaces the row with key, if the command is accepted.
func (t *Table[Key, Row]) Put(m *LockedMember, key Key, row Row) {
	m.writes = append(m.writes, &stagedRow[Key, Row]{table: t, key: key, row: row})
}

// SharedRow is an element of Command.SharedRows.
type SharedRow struct {
	// table is the row's *Table, which selects the command's queue.
	table   any
	request func(*unitOfWork)
}

// Lock returns the SharedRow with key. t.Load must lock its rows in key order, with its first statement.
func (t *Table[Key, Row]) Lock(key Key) SharedRow {
	return SharedRow{table: t, request: func(work *unitOfWork) { t.getCache(work).getOrRequest(key) }}
}

func (t *Table[Key, Row]) getCache(work *unitOfWork) *rowCache[Key, Row] {
	for _, table := range work.tables {
		if cache, ok := table.(*rowCache[Key, Row]); ok && cache.table == t {
			return cache
		}
	}
	cache := &rowCache[Key, Row]{table: t, loadedRows: map[Key]Row{}, missingKeys: map[Key]struct{}{}, changedIndexes: map[Key]int{}}
	work.tables = append(work.tables, cache)
	return cache
}

// stagedWrite is a stagedRow of any Table.
type stagedWrite interface{ applyTo(*unitOfWork) }

// stagedRow is a Put by a command that is not accepted yet.
type stagedRow[Key comparable, Row any] struct {
	table *Table[Key, Row]
	key   Key
	row   Row
}

func (s *stagedRow[Key, Row]) applyTo(work *unitOfWork) {
	cache := s.table.getCache(work)
	if index, isChanged := cache.changedIndexes[s.key]; isChanged {
		cache.changedRows[index] = s.row
		return
	}
	cache.changedIndexes[s.key] = len(cache.changedRows)
	cache.changedRows = append(cache.changedRows, s.row)
}

// tableCache is a rowCache of any Table.
type tableCache interface {
	// takeLoad returns the function that loads the missing rows, or nil if none is missing.
	takeLoad(ctx context.Context) func(db.Querier) error
	queueSave(tx *db.Tx)
}

// rowCache holds the rows of one Table that one transaction has read or put.
type rowCache[Key comparable, Row any] struct {
	table       *Table[Key, Row]
	loadedRows  map[Key]Row
	missingKeys map[Key]struct{}
	changedRows []Row
	// changedIndexes maps a key to its index in changedRows.
	changedIndexes map[Key]int
}

func (c *rowCache[Key, Row]) getOrRequest(key Key) (row Row, isLoaded bool) {
	if index, isChanged := c.changedIndexes[key]; isChanged {
		return c.changedRows[index], true
	}
	if row, isLoaded = c.loadedRows[key]; !isLoaded {
		c.missingKeys[key] = struct{}{}
	}
	return row, isLoaded
}

func (c *rowCache[Key, Row]) takeLoad(ctx context.Context) func(db.Querier) error {
	if len(c.missingKeys) == 0 {
		return nil
	}
	keys := slices.Collect(maps.Keys(c.missingKeys))
	clear(c.missingKeys)
	return func(q db.Querier) error {
		rows, err := c.table.Load(ctx, q, keys)
		for _, key := range keys {
			c.loadedRows[key] = rows[key]
		}
		return err
	}
}

func (c *rowCache[Key, Row]) queueSave(tx *db.Tx) {
	if len(c.changedRows) > 0 {
		c.table.Save(tx, c.changedRows)
	}
}
