package auth

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/netip"
	"net/url"
	"slices"

	"github.com/golang-jwt/jwt/v5"

	"luckyday/internal/platform/apperror"
)

var providerSigningMethods = []string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}

// JWKSProvider is an identity provider that publishes its keys as a JWK set.
type JWKSProvider struct {
	keys      *keySet
	issuer    string
	audiences []string
}

// NewJWKSProvider refreshes the key set at jwksURL in the background until ctx is canceled. An unreachable
// provider is logged and is not an error, so it does not prevent startup.
func NewJWKSProvider(ctx context.Context, jwksURL, issuer string, audiences []string, log *slog.Logger) (*JWKSProvider, error) {
	if !isSecureURL(jwksURL) {
		return nil, errors.New("expected an https:// URL; http:// is accepted only for a loopback host")
	}
	keys := newKeySet(ctx, jwksURL, log)
	go keys.refreshPeriodically()
	return &JWKSProvider{keys: keys, issuer: issuer, audiences: audiences}, nil
}

// isSecureURL reports whether jwksURL uses HTTPS, or HTTP to a loopback host, so that the keys cannot be
// replaced in transit.
func isSecureURL(jwksURL string) bool {
	parsed, err := url.Parse(jwksURL)
	if err != nil || parsed.Host == "" {
		return false
	}
	address, _ := netip.ParseAddr(parsed.Hostname()) // A host name yields the zero address, which is not loopback.
	return parsed.Scheme == "https" || parsed.Scheme == "http" && (parsed.Hostname() == "localhost" || address.IsLoopback())
}

// getVerificationKeys returns the public keys that may have signed token. It checks the issuer and
// audience first, so that a token for another service cannot trigger a fetch.
func (p *JWKSProvider) getVerificationKeys(ctx context.Context, token *jwt.Token, claims *tokenClaims) (any, error) {
	if claims.Issuer != p.issuer {
		return nil, apperror.New(apperror.Unauthenticated, "The token's iss is not the issuer that this server trusts.")
	}
	// Cognito's access tokens name their application in client_id, and Clerk's in azp. A token that has an
	// aud is for that audience alone, whichever application obtained it.
	tokenAudiences := []string(claims.Audience)
	if len(tokenAudiences) == 0 {
		clientID, _ := claims.ClientID.(string)
		authorizedParty, _ := claims.AuthorizedParty.(string)
		tokenAudiences = []string{cmp.Or(clientID, authorizedParty)}
	}
	if !slices.ContainsFunc(tokenAudiences, func(audience string) bool { return slices.Contains(p.audiences, audience) }) {
		return nil, apperror.New(apperror.Unauthenticated, "The token's aud does not include this server's audience.")
	}
	keyID, _ := token.Header["kid"].(string)
	return p.keys.findKeys(ctx, keyID, token.Method.Alg())
}
