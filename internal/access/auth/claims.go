package auth

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/golang-jwt/jwt/v5"
	"github.com/tidwall/gjson"
)

// tokenClaims declares third-party claims as any, so that an unexpected JSON type does not invalidate a token.
type tokenClaims struct {
	jwt.RegisteredClaims
	Role            any `json:"luckyday_role,omitempty"`
	ClientID        any `json:"client_id,omitempty"`
	AuthorizedParty any `json:"azp,omitempty"`
	IsAnonymous     any `json:"is_anonymous,omitempty"`
	Firebase        any `json:"firebase,omitempty"`
}

// builtInRoles maps the values of the luckyday_role claim to scopes.
var builtInRoles = map[string]Scope{adminRole: ScopeAdmin, "read_only": ScopeReadOnly, "support": ScopeSupport, "growth": ScopeGrowth}

func (c *tokenClaims) getBuiltInRoles() Role {
	name, _ := c.Role.(string)
	return scopeRoles[builtInRoles[name]]
}

// isAnonymousUser reports whether Supabase or Firebase issued the token to a user with no identity.
func (c *tokenClaims) isAnonymousUser() bool {
	firebase, _ := c.Firebase.(map[string]any)
	return c.IsAnonymous == true || firebase["sign_in_provider"] == "anonymous"
}

// RoleClaim maps a provider's own roles or groups to scopes. The zero value maps none.
type RoleClaim struct {
	// Name is a top-level claim, which may contain dots, or else a dotted path to a nested one.
	Name   string
	Scopes map[string]Scope
}

// Validate returns an error if a scope is not one that a token can have.
func (c RoleClaim) Validate() error {
	tokenScopes := []Scope{ScopeAdmin, ScopeReadOnly, ScopeSupport, ScopeGrowth}
	for name, scope := range c.Scopes {
		if !slices.Contains(tokenScopes, scope) {
			return fmt.Errorf("role %q has scope %q; expected one of %v", name, scope, tokenScopes)
		}
	}
	return nil
}

// readRoles returns the roles that the claim, a string or a list of strings, gives a verified token.
func (c RoleClaim) readRoles(token string) (roles Role) {
	if c.Name == "" {
		return 0
	}
	for _, value := range findClaim(decodePayload(token), c.Name).Array() {
		if value.Type == gjson.String {
			roles |= scopeRoles[c.Scopes[value.Str]]
		}
	}
	return roles
}

func decodePayload(token string) gjson.Result {
	payload, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1]) // The parser has decoded it once.
	return gjson.ParseBytes(payload)
}

// findClaim returns the top-level claim called name, or else the nested one at that dotted path.
func findClaim(payload gjson.Result, name string) gjson.Result {
	if claim := payload.Get(gjson.Escape(name)); claim.Exists() || !strings.Contains(name, ".") {
		return claim
	}
	for key := range strings.SplitSeq(name, ".") {
		payload = payload.Get(gjson.Escape(key))
	}
	return payload
}
