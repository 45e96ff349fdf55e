package db

import (
	"fmt"
	"strings"
)

// Column maps a row of type T to the value of one SQL column.
type Column[T any] struct {
	name, sqlType string
	getValue      func(T) any
	getValues     func([]T) any
}

// NewColumn creates a Column whose value is getValue(row). If V is a built-in type, pgx encodes it
// without reflection.
func NewColumn[T, V any](name, sqlType string, getValue func(T) V) Column[T] {
	return Column[T]{name: name, sqlType: sqlType, getValue: func(row T) any { return getValue(row) }, getValues: func(rows []T) any {
		values := make([]V, len(rows))
		for i, row := range rows {
			values[i] = getValue(row)
		}
		return values
	}}
}

// BulkStatement is a prepared statement that writes any number of rows, sent as one array per column.
type BulkStatement[T any] struct {
	singleRowSQL, multiRowSQL string
	columns                   []Column[T]
}

// NewBulkInsert creates a statement that inserts rows into table. onConflict is empty or an ON CONFLICT clause, which a
// RETURNING clause may follow.
func NewBulkInsert[T any](table, onConflict string, columns ...Column[T]) BulkStatement[T] {
	return newBulkStatement(columns, func(sourceSQL string) string {
		return fmt.Sprintf("INSERT INTO %s (%s) SELECT * FROM %s AS source %s", table, joinColumnNames("", columns), sourceSQL, onConflict)
	})
}

// NewBulkUpdate creates a statement that updates rows of table. columns[0] is the key, and the
// remaining columns are assigned.
func NewBulkUpdate[T any](table string, columns ...Column[T]) BulkStatement[T] {
	return newBulkStatement(columns, func(sourceSQL string) string {
		return fmt.Sprintf("UPDATE %s SET (%s) = ROW (%s) FROM %s AS source (%s) WHERE %[1]s.%[6]s = source.%[6]s",
			table, joinColumnNames("", columns[1:]), joinColumnNames("source.", columns[1:]), sourceSQL, joinColumnNames("", columns), columns[0].name)
	})
}

// newBulkStatement calls unnest in a select list, where it streams; in FROM, PostgreSQL would first
// copy each array into a tuplestore. A single row uses scalar parameters, because arrays would cost
// more than the write.
func newBulkStatement[T any](columns []Column[T], buildSQL func(sourceSQL string) string) BulkStatement[T] {
	return BulkStatement[T]{
		singleRowSQL: buildSQL(buildParameterSelect("$%d::%s", columns)),
		multiRowSQL:  buildSQL(buildParameterSelect("unnest($%d::%s[])", columns)),
		columns:      columns,
	}
}

// Queue queues the statement on tx. It does nothing if rows is empty.
func (s BulkStatement[T]) Queue(tx *Tx, rows []T) {
	if len(rows) > 0 {
		query, args := s.Bind(rows)
		tx.Queue(query, args...)
	}
}

// Bind returns the statement and its arguments for rows, which must not be empty.
func (s BulkStatement[T]) Bind(rows []T) (query string, args []any) {
	query, args = s.multiRowSQL, make([]any, len(s.columns))
	for i, column := range s.columns {
		if len(rows) == 1 {
			query, args[i] = s.singleRowSQL, column.getValue(rows[0])
		} else {
			args[i] = column.getValues(rows)
		}
	}
	return query, args
}

func joinColumnNames[T any](prefix string, columns []Column[T]) string {
	columnNames := make([]string, len(columns))
	for i, column := range columns {
		columnNames[i] = prefix + column.name
	}
	return strings.Join(columnNames, ", ")
}

func buildParameterSelect[T any](format string, columns []Column[T]) string {
	expressions := make([]string, len(columns))
	for i, column := range columns {
		expressions[i] = fmt.Sprintf(format, i+1, column.sqlType)
	}
	return "(SELECT " + strings.Join(expressions, ", ") + ")"
}
