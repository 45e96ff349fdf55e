package auth

import (
	"context"
	"strings"
	"time"
)

// Session is an authenticated caller and the lifetime of its credential, which bounds long-lived
// connections.
type Session struct {
	Caller
	// ExpiresAt is zero if the credential never expires.
	ExpiresAt time.Time
	// KeyContext is canceled when the API key is revoked or expires. It is nil for other credentials.
	KeyContext context.Context
}

// Authenticator verifies JWTs and API keys.
type Authenticator struct {
	Tokens *TokenVerifier
	Keys   *KeyStore
}

// Authenticate verifies an Authorization value, with or without the "Bearer" scheme. An empty value yields
// an anonymous session. An invalid credential is an error rather than anonymous, so that the client is told
// the cause.
func (a Authenticator) Authenticate(ctx context.Context, authorization string) (Session, error) {
	credential := strings.TrimSpace(authorization)
	if scheme, rest, _ := strings.Cut(credential, " "); strings.EqualFold(scheme, "Bearer") {
		credential = strings.TrimSpace(rest)
	}
	switch {
	case credential == "":
		return Session{}, nil
	case strings.HasPrefix(credential, keyPrefix):
		return a.Keys.verifyKey(ctx, credential)
	}
	return a.Tokens.verifyToken(ctx, credential)
}
