package access_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
)

const providerIssuer = "https://id.example.com/"

var getProviderKey = sync.OnceValue(func() *rsa.PrivateKey {
	key, _ := rsa.GenerateKey(rand.Reader, 2048) // It fails only for a size that is too small.
	return key
})

// identityProvider serves a key set on loopback, or status 503 while it has none.
type identityProvider struct {
	t          *testing.T
	url        string
	keys       atomic.Pointer[[]vars]
	fetchCount atomic.Int32
}

func startIdentityProvider(t *testing.T) *identityProvider {
	p := &identityProvider{t: t}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		p.fetchCount.Add(1)
		if keys := p.keys.Load(); keys == nil {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			_ = json.NewEncoder(w).Encode(vars{"keys": *keys})
		}
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	return p
}

func (p *identityProvider) publishKeys(keys ...vars) { p.keys.Store(&keys) }

func (p *identityProvider) startLuckyday(flags ...string) *fixture.Server {
	return fixture.StartServer(p.t, append([]string{"--jwks-url=" + p.url, "--jwt-issuer=" + providerIssuer, "--jwt-audience=luckyday"}, flags...)...)
}

func (p *identityProvider) signToken(keyID string, claims jwt.MapClaims) string {
	claims["iss"] = providerIssuer
	return signJWT(p.t, jwt.SigningMethodRS256, getProviderKey(), keyID, claims)
}

// buildJWK returns the provider's public key under keyID, with extraMembers.
func buildJWK(keyID string, extraMembers vars) vars {
	key := vars{"kty": "RSA", "kid": keyID, "e": "AQAB", "n": base64.RawURLEncoding.EncodeToString(getProviderKey().N.Bytes())}
	maps.Copy(key, extraMembers)
	return key
}

func TestTokensInEachProvidersShape(t *testing.T) {
	t.Parallel()
	type shape struct {
		name     string
		claims   jwt.MapClaims
		expected string
	}
	const asMember, asAdmin, rejected = `[]`, `["ADMIN"]`, "UNAUTHENTICATED"
	for _, test := range []struct {
		provider, roleClaim string
		flags               []string
		shapes              []shape
	}{
		{"Auth0", "https://example.com/roles", nil, []shape{
			{"member", jwt.MapClaims{"aud": []string{"luckyday", "userinfo"}, "azp": "app"}, asMember},
			{"namespaced roles", jwt.MapClaims{"aud": "luckyday", "https://example.com/roles": []string{"staff", "owners"}}, asAdmin},
			{"for another API", jwt.MapClaims{"aud": "billing", "azp": "luckyday"}, rejected},
		}},
		{"Cognito", "cognito:groups", nil, []shape{
			{"access token", jwt.MapClaims{"client_id": "luckyday", "token_use": "access"}, asMember},
			{"group", jwt.MapClaims{"client_id": "luckyday", "cognito:groups": []string{"helpdesk"}}, `["READ_ONLY","SUPPORT"]`},
			{"unmapped group", jwt.MapClaims{"client_id": "luckyday", "cognito:groups": []string{"admin"}}, asMember},
			{"another client", jwt.MapClaims{"client_id": "billing"}, rejected},
		}},
		{"Clerk", "metadata.role", []string{"--jwt-audience=https://app.example.com"}, []shape{
			{"session token", jwt.MapClaims{"azp": "https://app.example.com", "metadata": vars{"role": "owners"}}, asAdmin},
			{"another origin", jwt.MapClaims{"azp": "https://other.example.com"}, rejected},
			{"no application", jwt.MapClaims{}, rejected},
		}},
		{"Keycloak", "realm_access.roles", nil, []shape{
			{"realm role", jwt.MapClaims{"aud": "luckyday", "realm_access": vars{"roles": []string{"offline_access", "owners"}}}, asAdmin},
		}},
		{"Supabase and Firebase", "app_metadata.role", nil, []shape{
			{"permanent user", jwt.MapClaims{"aud": "luckyday", "is_anonymous": false, "user_metadata": vars{"role": "owners"}}, asMember},
			{"anonymous Supabase user", jwt.MapClaims{"aud": "luckyday", "is_anonymous": true}, rejected},
			{"anonymous Firebase user", jwt.MapClaims{"aud": "luckyday", "firebase": vars{"sign_in_provider": "anonymous"}}, rejected},
		}},
		{"anonymous users allowed", "role", []string{"--jwt-allow-anonymous"}, []shape{
			{"anonymous user", jwt.MapClaims{"aud": "luckyday", "is_anonymous": true}, asMember},
		}},
	} {
		t.Run(test.provider, func(t *testing.T) {
			provider := startIdentityProvider(t)
			provider.publishKeys(buildJWK("key", nil))
			server := provider.startLuckyday(append(test.flags, "--jwt-role-claim="+test.roleClaim, "--jwt-roles=owners=ADMIN,helpdesk=SUPPORT")...)
			for _, shape := range test.shapes {
				reply := server.NewClient(provider.signToken("key", shape.claims)).Execute(callerQuery)
				require.Equal(t, shape.expected, reply.Code()+reply.Get("data.caller.scopes").Raw, shape.name)
			}
		})
	}
}

func TestUnusableKeysDoNotAffectTheOthers(t *testing.T) {
	t.Parallel()
	provider := startIdentityProvider(t)
	provider.publishKeys(vars{"kty": "RSA", "kid": "truncated"})
	server := provider.startLuckyday()
	fixture.WaitUntil(t, "the empty set to be logged", func() bool { return strings.Contains(server.Output(), "no usable signing key") })

	provider.publishKeys(
		vars{"kty": "AKP", "kid": "unknown type"},
		vars{"kty": "oct", "kid": "symmetric", "k": "c2VjcmV0"},
		buildJWK("encryption", vars{"use": "enc"}),
		buildJWK("hexadecimal x5t", vars{"use": "sig", "alg": "RS256", "x5t": strings.Repeat("A1", 20)}),
		buildJWK("odd x5c", vars{"x5c": "not a certificate chain"}),
	)
	for keyID, expectedCode := range map[string]string{"hexadecimal x5t": "", "odd x5c": "", "encryption": "UNAUTHENTICATED"} {
		require.Equal(t, expectedCode, server.NewClient(provider.signToken(keyID, jwt.MapClaims{"aud": "luckyday"})).Execute(callerQuery).Code(), keyID)
	}
}

func TestKeySetOutageIsUnavailableAndConcurrentRequestsShareAFetch(t *testing.T) {
	t.Parallel()
	provider := startIdentityProvider(t)
	client := provider.startLuckyday().NewClient(provider.signToken("new", jwt.MapClaims{"aud": "luckyday"}))
	require.Equal(t, "UNAVAILABLE", client.Execute(callerQuery).Code())

	provider.publishKeys(buildJWK("new", nil))
	provider.fetchCount.Store(0)
	const requestCount = 50
	replies := fixture.RunConcurrently(requestCount, func(int) fixture.Reply { return client.Execute(callerQuery) })
	require.Equal(t, map[string]int{"": requestCount}, fixture.CountCodes(replies))
	require.EqualValues(t, 1, provider.fetchCount.Load())
}

func TestPreviousSecretIsAcceptedDuringRotation(t *testing.T) {
	t.Parallel()
	newSecret := strings.Repeat("n", 32)
	server := fixture.StartServer(t, "--jwt-secret="+newSecret, "--jwt-previous-secret="+fixture.Secret)
	for secret, expectedCode := range map[string]string{newSecret: "", fixture.Secret: "", strings.Repeat("x", 32): "UNAUTHENTICATED"} {
		require.Equal(t, expectedCode, server.NewClient(signJWT(t, jwt.SigningMethodHS256, []byte(secret), "", nil)).Execute(callerQuery).Code())
	}
}
