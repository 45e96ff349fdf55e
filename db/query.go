package db

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// batchingQuerier is a Querier that sends a query in one round trip with other statements.
type batchingQuerier interface {
	readRows(ctx context.Context, read func(pgx.Rows) error, query string, args []any) error
}

// QueryRows executes query and converts every row with scan.
func QueryRows[T any](ctx context.Context, q Querier, scan pgx.RowToFunc[T], query string, args ...any) (result []T, err error) {
	if batching, ok := q.(batchingQuerier); ok {
		err = batching.readRows(ctx, func(rows pgx.Rows) (err error) {
			result, err = pgx.CollectRows(rows, scan)
			return err
		}, query, args)
		return result, err
	}
	rows, err := q.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, scan)
}

// QueryMap executes a two-column query and returns a map from the first column to the second.
func QueryMap[K comparable, V any](ctx context.Context, q Querier, query string, args ...any) (map[K]V, error) {
	valuesByKey := map[K]V{}
	_, err := QueryRows(ctx, q, func(row pgx.CollectableRow) (_ struct{}, err error) {
		var key K
		var value V
		err = row.Scan(&key, &value)
		valuesByKey[key] = value
		return struct{}{}, err
	}, query, args...)
	return valuesByKey, err
}

// QueryRowsByKey executes a query whose columns are the fields of T, in order, and indexes the rows by
// getKey(row).
func QueryRowsByKey[K comparable, T any](ctx context.Context, q Querier, getKey func(*T) K, query string, args ...any) (map[K]*T, error) {
	rows, err := QueryRows(ctx, q, pgx.RowToAddrOfStructByPos[T], query, args...)
	return IndexRows(rows, getKey), err
}

// IndexRows returns a map from getKey(row) to row.
func IndexRows[K comparable, T any](rows []T, getKey func(T) K) map[K]T {
	rowsByKey := make(map[K]T, len(rows))
	for _, row := range rows {
		rowsByKey[getKey(row)] = row
	}
	return rowsByKey
}

// GetFirst takes the results of a query and returns its first row, or nil if it returned none.
func GetFirst[T any](rows []*T, err error) (*T, error) {
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], err
}

// NewCountQuery returns a function that executes a query for a single integer, such as a page's total count.
func NewCountQuery(q Querier, query string, args ...any) func(context.Context) (int, error) {
	return func(ctx context.Context) (count int, err error) {
		err = q.QueryRow(ctx, query, args...).Scan(&count)
		return count, err
	}
}
