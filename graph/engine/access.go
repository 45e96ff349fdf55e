package engine

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"luckyday/internal/access/auth"
	"luckyday/internal/platform/apperror"
)

var directiveRoles = map[string]auth.Role{
	"member": auth.RoleMember, "points": auth.RolePoints, "checkIns": auth.RoleCheckIns,
	"host": auth.RoleHost, "support": auth.RoleSupport, "growth": auth.RoleGrowth,
}

type fieldCoordinate struct{ object, field string }

// accessTable maps each restricted field to the roles that may access it. Fields marked @anyone have no
// entry.
type accessTable map[fieldCoordinate]auth.Role

// buildAccessTable reads the role directives of schema. A mutation with no directive is restricted to admins.
// Any other field is also open to auth.RoleReader, unless it or its type is @private.
func buildAccessTable(schema *ast.Schema) accessTable {
	table := accessTable{}
	for _, object := range schema.Types {
		if object.Kind != ast.Object || object.BuiltIn {
			continue
		}
		for _, field := range object.Fields {
			if field.Directives.ForName("anyone") != nil || strings.HasPrefix(field.Name, "__") {
				continue
			}
			roles := auth.RoleAdmin
			isPrivate := field.Directives.ForName("private") != nil || schema.Types[field.Type.Name()].Directives.ForName("private") != nil
			if object != schema.Mutation && !isPrivate {
				roles |= auth.RoleReader
			}
			for _, directive := range field.Directives {
				roles |= directiveRoles[directive.Name]
			}
			table[fieldCoordinate{object.Name, field.Name}] = roles
		}
	}
	return table
}

// selectCallerRoles makes a staff token act in one operation either as staff or as its own member, never
// as both: the @member fields assume that the object is the caller's, and a reader can reach anyone's.
// It acts as the member if rootFields include me, or a field that the staff roles do not open.
func (t accessTable) selectCallerRoles(caller auth.Caller, rootFields []fieldCoordinate) auth.Caller {
	if caller.Roles&(auth.RoleMember|auth.RoleReader|auth.RoleAdmin) != auth.RoleMember|auth.RoleReader {
		return caller
	}
	caller.Roles &^= auth.RoleMember
	for _, field := range rootFields {
		if roles := t[field]; field.field == "me" || roles&auth.RoleMember != 0 && !caller.HasAnyRole(roles) {
			caller.Roles = auth.RoleMember
			break
		}
	}
	return caller
}

func (t accessTable) checkAccess(caller auth.Caller, typeName, fieldName string) error {
	roles, isRestricted := t[fieldCoordinate{typeName, fieldName}]
	switch {
	case !isRestricted || caller.HasAnyRole(roles):
		return nil
	case caller.Roles == 0:
		return apperror.New(apperror.Unauthenticated, "%s.%s needs a credential, and none was sent.", typeName, fieldName)
	}
	return apperror.New(apperror.Forbidden, "%s.%s is open only to %s.", typeName, fieldName, describeRoles(roles))
}

func describeRoles(roles auth.Role) string {
	description := "admins"
	if roles&auth.RoleMember != 0 {
		description += " and members"
	}
	for _, scope := range (auth.Caller{Roles: roles&^auth.RoleAdmin | auth.RoleReader}).ListScopes() {
		if scope != auth.ScopeReadOnly || roles&auth.RoleReader != 0 {
			description += " and " + string(scope) + " keys"
		}
	}
	return description
}
