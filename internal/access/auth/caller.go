// Package auth authenticates JWTs and API keys, and defines the roles of callers.
package auth

import (
	"context"

	"luckyday/internal/platform/apperror"
)

// Role is a bit set of permissions. Schema directives specify which roles may access each field.
type Role uint8

// The roles. RoleAdmin implies all the others.
const (
	RoleMember Role = 1 << iota
	RolePoints
	RoleCheckIns
	RoleHost
	// RoleReader accompanies RoleSupport and RoleGrowth.
	RoleReader
	RoleSupport
	RoleGrowth
	RoleAdmin
)

// Caller is the identity that sent an operation. The zero value is anonymous.
type Caller struct {
	// MemberID is the token's subject. It is empty for an API key.
	MemberID string
	// KeyID is the API key's id. It is zero for a token.
	KeyID   int64
	Roles   Role
	Pairing Pairing
	// Profile is nil unless the credential is a token, and claims are to be copied from it.
	Profile *ProfileClaims
}

// HasAnyRole reports whether the caller has at least one of roles. It is always true for an admin.
func (c Caller) HasAnyRole(roles Role) bool { return c.Roles&(roles|RoleAdmin) != 0 }

// IsStaff reports whether the caller has any role other than RoleMember.
func (c Caller) IsStaff() bool { return c.Roles&^RoleMember != 0 }

type callerKey struct{}

// WithCaller returns a copy of ctx that carries caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// GetCaller returns the caller stored in ctx, or the anonymous caller.
func GetCaller(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

// ResolveMemberID resolves an optional memberId argument. It defaults to the caller's id. Only staff, on the
// fields that they may access, may pass another member's id.
func ResolveMemberID(ctx context.Context, requestedID *string) (string, error) {
	caller := GetCaller(ctx)
	switch {
	case requestedID != nil && (*requestedID == caller.MemberID && *requestedID != "" || caller.HasAnyRole(RolePoints|RoleCheckIns|RoleReader)):
		return *requestedID, nil
	case requestedID != nil:
		return "", apperror.New(apperror.Forbidden, "Only an admin may name another member.")
	case caller.MemberID == "":
		return "", apperror.New(apperror.BadUserInput, "This credential belongs to no member: give memberId.")
	}
	return caller.MemberID, nil
}
