package db

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

const insufficientPrivilegeCode = "42501"

// checkCreatePrivilege returns an error, which contains the statement that fixes it, unless the role can
// create tables.
func checkCreatePrivilege(ctx context.Context, q Querier) error {
	var role string
	var schema *string
	var canCreate bool
	if err := q.QueryRow(ctx, `
		SELECT quote_ident(current_user), quote_ident(current_schema()), coalesce(has_schema_privilege(current_schema(), 'CREATE'), false)`).
		Scan(&role, &schema, &canCreate); err != nil {
		return fmt.Errorf("check schema privileges: %w", err)
	}
	if canCreate {
		return nil
	}
	message := fmt.Sprintf("role %s cannot create tables: as an administrator, run `CREATE SCHEMA %[1]s AUTHORIZATION %[1]s`", role)
	if schema != nil {
		message = fmt.Sprintf("role %s cannot create tables in schema %s: as an administrator, run `GRANT USAGE, CREATE ON SCHEMA %[2]s TO %[1]s`", role, *schema)
	}
	return errors.New(message)
}

// runtimeRoleTable names the role that serves the site without owning its tables. It describes the database and not
// the site, so it is in no migration or backup, and a restore keeps it.
const runtimeRoleTable = "luckyday_runtime_role"

// SetRuntimeRole records role as the runtime role, and calls ApplyPrivileges.
func (d *DB) SetRuntimeRole(ctx context.Context, role string) error {
	return d.runMigrationTx(ctx, func(ctx context.Context, tx *Tx) error {
		if _, err := tx.Exec(ctx, `CREATE TABLE IF NOT EXISTS `+runtimeRoleTable+` (name name NOT NULL); TRUNCATE `+runtimeRoleTable); err != nil {
			return fmt.Errorf("create table %s: %w", runtimeRoleTable, err)
		}
		if _, err := tx.Exec(ctx, `INSERT INTO `+runtimeRoleTable+` SELECT $1::text WHERE quote_ident($1)::regrole IS NOT NULL`, role); err != nil {
			return fmt.Errorf("record the runtime role: %w", err)
		}
		return ApplyPrivileges(ctx, tx)
	})
}

// loadRuntimeRole returns the OID of the runtime role, or nil if there is none.
func loadRuntimeRole(ctx context.Context, tx *Tx) (roleID *uint32, err error) {
	var hasTable bool
	if err = tx.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, runtimeRoleTable).Scan(&hasTable); err == nil && hasTable {
		err = tx.QueryRow(ctx, `SELECT (SELECT oid FROM pg_roles JOIN `+runtimeRoleTable+` ON rolname = name)`).Scan(&roleID)
	}
	return roleID, err
}

// ApplyPrivileges grants the runtime role access to Luckyday's tables and sequences. It revokes all privileges on
// them from PUBLIC and from the other roles that ALTER DEFAULT PRIVILEGES names: some hosts use that to open every
// new table to their HTTP API, and these tables hold the token secret and the seeds. Grants to any other role are
// deliberate, and are kept.
func ApplyPrivileges(ctx context.Context, tx *Tx) error {
	runtimeRoleID, err := loadRuntimeRole(ctx, tx)
	if err != nil {
		return fmt.Errorf("load the runtime role: %w", err)
	}
	names := []string{versionTable, runtimeRoleTable}
	for _, object := range ListSchemaObjects() {
		names = append(names, object.Name)
	}
	statements, err := QueryRows(ctx, tx, pgx.RowTo[string], `
		WITH named AS (SELECT to_regclass(name)::oid AS id FROM unnest($1::text[]) AS name),
		owned AS (
			SELECT * FROM pg_class WHERE relkind IN ('r', 'p', 'v', 'S') AND pg_has_role(relowner, 'USAGE') AND oid IN (
				SELECT id FROM named UNION
				SELECT objid FROM pg_depend JOIN named ON refobjid = id WHERE classid = 'pg_class'::regclass AND refclassid = classid))
		SELECT format('REVOKE ALL ON %s FROM %s CASCADE', owned.oid::regclass, CASE acl.grantee WHEN 0 THEN 'PUBLIC' ELSE acl.grantee::regrole::text END)
		FROM owned, aclexplode(relacl) acl
		WHERE acl.grantee <> relowner AND acl.grantee IS DISTINCT FROM $2::oid
			AND (acl.grantee = 0 OR acl.grantee IN (
				SELECT (aclexplode(defaclacl)).grantee FROM pg_default_acl WHERE defaclrole = relowner AND defaclnamespace IN (0, relnamespace)))
		UNION
		SELECT format('GRANT ALL ON %s TO %s', oid::regclass, $2::oid::regrole) FROM owned WHERE $2::oid IS NOT NULL`,
		names, runtimeRoleID)
	if err != nil {
		return fmt.Errorf("list privileges: %w", err)
	}
	for _, statement := range statements {
		tx.Queue(statement)
	}
	if err := tx.Flush(ctx); err != nil {
		return fmt.Errorf("apply privileges: %w", err)
	}
	return nil
}
