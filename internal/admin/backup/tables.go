package backup

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"luckyday/db"
)

func (t Table) formatCopyTarget() string {
	columns := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		columns[i] = quoteIdentifier(column)
	}
	return quoteIdentifier(t.Name) + " (" + strings.Join(columns, ", ") + ")"
}

func quoteIdentifier(name string) string { return pgx.Identifier{name}.Sanitize() }

func listObjectNames() (names []string) {
	for _, object := range db.ListSchemaObjects() {
		names = append(names, object.Name)
	}
	return names
}

// listTables returns the Luckyday tables that exist in the database, without their generated columns.
// It omits unlogged tables, which describe one cluster and cannot be read on a standby.
func listTables(ctx context.Context, q db.Querier) ([]Table, error) {
	tables, err := db.QueryRows(ctx, q, pgx.RowToStructByNameLax[Table], `
		SELECT relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
		FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
		WHERE relkind = 'r' AND relpersistence = 'p' AND relname = ANY($1) AND pg_table_is_visible(pg_class.oid)
		GROUP BY relname ORDER BY relname`, listObjectNames())
	if err != nil {
		return nil, fmt.Errorf("list tables: %w", err)
	}
	return tables, nil
}

func joinTableNames(tables []Table) string {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = quoteIdentifier(table.Name)
	}
	return strings.Join(names, ", ")
}
