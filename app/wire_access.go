package app

import (
	"context"
	"errors"
	"fmt"

	"luckyday/internal/access/audit"
	"luckyday/internal/access/auth"
	"luckyday/internal/access/ratelimit"
)

type access struct {
	keys          *auth.KeyStore
	authenticator auth.Authenticator
	limiter       *ratelimit.Limiter
	auditLog      audit.Log
}

func newAccess(p *platform) (*access, error) {
	tokens, err := newTokenVerifier(p)
	if err != nil {
		return nil, err
	}
	keys := auth.NewKeyStore(p.db, p.hub)
	return &access{
		keys:          keys,
		authenticator: auth.Authenticator{Tokens: tokens, Keys: keys},
		limiter:       ratelimit.New(p.redis),
		auditLog:      audit.Log{DB: p.db},
	}, nil
}

func newTokenVerifier(p *platform) (*auth.TokenVerifier, error) {
	f := p.flags
	config := auth.TokenConfig{
		Secret: p.getJWTSecret(), PreviousSecret: f.JWTPreviousSecret,
		RoleClaim: auth.RoleClaim{Name: f.JWTRoleClaim, Scopes: f.JWTRoles}, AllowAnonymous: f.JWTAllowAnonymous,
		ProfileClaims: auth.ProfileClaimNames{DisplayName: f.JWTNameClaim, Email: f.JWTEmailClaim, Phone: f.JWTPhoneClaim, Language: f.JWTLanguageClaim},
	}
	if err := auth.CheckSecret(config.Secret); err != nil {
		return nil, fmt.Errorf("--jwt-secret: %w", err)
	}
	if err := auth.CheckSecret(config.PreviousSecret); err != nil && config.PreviousSecret != "" {
		return nil, fmt.Errorf("--jwt-previous-secret: %w", err)
	}
	if (f.JWTRoleClaim == "") != (len(f.JWTRoles) == 0) {
		return nil, errors.New("--jwt-role-claim and --jwt-roles go together: give both or neither")
	}
	err := config.RoleClaim.Validate()
	if err != nil {
		return nil, fmt.Errorf("--jwt-roles: %w", err)
	}
	if config.Provider, err = newIdentityProvider(p); err != nil {
		return nil, err
	}
	return auth.NewTokenVerifier(config), nil
}

// newIdentityProvider returns nil if none of its flags is set.
func newIdentityProvider(p *platform) (*auth.JWKSProvider, error) {
	f := p.flags
	switch {
	case f.JWKSURL == "" && f.JWTIssuer == "" && len(f.JWTAudience) == 0:
		return nil, nil
	case f.JWKSURL == "" || f.JWTIssuer == "" || len(f.JWTAudience) == 0:
		return nil, errors.New("--jwks-url, --jwt-issuer and --jwt-audience go together: give all three or none")
	}
	ctx, cancel := context.WithCancel(context.Background())
	p.addCloser(cancel)
	provider, err := auth.NewJWKSProvider(ctx, f.JWKSURL, f.JWTIssuer, f.JWTAudience, p.log)
	if err != nil {
		return nil, fmt.Errorf("--jwks-url: %w", err)
	}
	return provider, nil
}
