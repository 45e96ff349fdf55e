package access_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"luckyday/e2e/fixture"
	"luckyday/internal/access/auth"
)

const callerQuery = `{ caller { memberId scopes } }`

// signJWT returns a token for the member ada that expires in an hour. overrides replaces claims, and
// a nil value removes one.
func signJWT(t *testing.T, method jwt.SigningMethod, key any, kid string, overrides jwt.MapClaims) string {
	t.Helper()
	claims := jwt.MapClaims{"sub": "ada", "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(claims, overrides)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	token := jwt.NewWithClaims(method, claims)
	token.Header["kid"] = kid
	signed, err := token.SignedString(key)
	require.NoError(t, err)
	return signed
}

func TestTokenValidation(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--log-level=debug")
	signWithClaims := func(changes jwt.MapClaims) string {
		return signJWT(t, jwt.SigningMethodHS256, []byte(fixture.Secret), "", changes)
	}

	for expectedMessage, token := range map[string]string{
		"has expired":        signWithClaims(jwt.MapClaims{"exp": time.Now().Add(-2 * time.Second).Unix()}),
		"no exp":             signWithClaims(jwt.MapClaims{"exp": nil}),
		"not valid yet":      signWithClaims(jwt.MapClaims{"nbf": time.Now().Add(time.Hour).Unix()}),
		"sub must":           signWithClaims(jwt.MapClaims{"sub": nil}),
		"128 bytes":          signWithClaims(jwt.MapClaims{"sub": strings.Repeat("é", 65)}),
		"NUL":                signWithClaims(jwt.MapClaims{"sub": "a\x00"}),
		"not signed with":    signJWT(t, jwt.SigningMethodHS256, []byte(strings.Repeat("another secret ", 3)), "", nil),
		"and algorithm":      signJWT(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "", nil),
		"a well-formed JWT":  "three.random.words",
		"API key is unknown": "ldk_NOSUCHKEY",
	} {
		response := postQuery(t, server, callerQuery, "Authorization", "Bearer "+token)
		require.Equal(t, http.StatusUnauthorized, response.status, expectedMessage)
		require.Equal(t, "UNAUTHENTICATED", response.Code(), expectedMessage)
		require.Contains(t, response.Raw, expectedMessage)
		require.NotContains(t, response.Raw+server.Output(), token)
	}

	for _, nonAdminClaims := range []jwt.MapClaims{{"role": "admin"}, {"luckyday_role": "ADMIN"}, {"luckyday_role": []string{"admin"}}, {"luckyday_role": true}} {
		require.JSONEq(t, `{"memberId":"ada","scopes":[]}`, server.NewClient(signWithClaims(nonAdminClaims)).MustExecute(callerQuery).Get("caller").Raw)
	}
	require.JSONEq(t, `["ADMIN"]`, server.NewClient(signWithClaims(jwt.MapClaims{"luckyday_role": "admin"})).MustExecute(callerQuery).Get("caller.scopes").Raw)
}

func TestJWKSKeyRotation(t *testing.T) {
	t.Parallel()
	var keySet atomic.Pointer[vars]
	rotateKey := func(kid string) ed25519.PrivateKey {
		publicKey, privateKey, err := ed25519.GenerateKey(nil)
		require.NoError(t, err)
		keySet.Store(&vars{"keys": []vars{{"kty": "OKP", "crv": "Ed25519", "kid": kid, "x": base64.RawURLEncoding.EncodeToString(publicKey)}}})
		return privateKey
	}
	oldKey := rotateKey("old")
	provider := httptest.NewServer(http.HandlerFunc(func(conn http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(conn).Encode(keySet.Load()) }))
	t.Cleanup(provider.Close)
	server := fixture.StartServer(t, "--jwks-url="+provider.URL, "--jwt-issuer=https://id.example.com/", "--jwt-audience=luckyday")
	validClaims := jwt.MapClaims{"iss": "https://id.example.com/", "aud": []string{"other", "luckyday"}}
	getErrorCode := func(token string) string { return server.NewClient(token).Execute(callerQuery).Code() }

	oldToken := signJWT(t, jwt.SigningMethodEdDSA, oldKey, "old", validClaims)
	require.Empty(t, getErrorCode(oldToken))
	require.Empty(t, getErrorCode(server.NewMemberClient("bo").Token), "the shared secret still works")
	for _, invalidClaims := range []jwt.MapClaims{{"iss": validClaims["iss"]}, {"aud": validClaims["aud"]}, {"iss": validClaims["iss"], "aud": "other"}} {
		require.Equal(t, "UNAUTHENTICATED", getErrorCode(signJWT(t, jwt.SigningMethodEdDSA, oldKey, "old", invalidClaims)))
	}
	require.Equal(t, "UNAUTHENTICATED", getErrorCode(signJWT(t, jwt.SigningMethodHS256, []byte(oldKey.Public().(ed25519.PublicKey)), "old", validClaims)),
		"a public key must not be accepted as an HMAC secret")

	require.Empty(t, getErrorCode(signJWT(t, jwt.SigningMethodEdDSA, rotateKey("new"), "new", validClaims)))
	require.Equal(t, "UNAUTHENTICATED", getErrorCode(oldToken))
}

func TestRevokedAPIKeyIsRejectedOnAllInstances(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	secondary := server.StartInstance()
	activity := createPublishedActivity(server, 1)
	admin, host := server.NewAdminClient(), server.NewAPIKeyClient("HOST", "POINTS", "HOST")
	require.JSONEq(t, `{"memberId":null,"scopes":["POINTS","HOST"]}`, host.MustExecute(callerQuery).Get("caller").Raw)
	socket, readSSEEvent := connectSocket(t, secondary, host.Token), subscribeOverSSE(t, secondary, host.Token, formatBoardSubscription(activity, "seq"))
	readSSEEvent()
	var storedRow string
	require.NoError(t, server.OpenDB().QueryRow(t.Context(), `SELECT api_key::text FROM api_key`).Scan(&storedRow))
	require.NotContains(t, storedRow, strings.TrimPrefix(host.Token, "ldk_"))

	id := admin.MustExecute(`{ apiKeys { nodes { id } } }`).Get("apiKeys.nodes.0.id").String()
	const revokeMutation = `mutation($id: ID!) { revokeApiKey(input: {apiKeyId: $id}) { apiKey { revokedAt } userErrors { code } } }`
	revoked := admin.MustExecute(revokeMutation, vars{"id": id})

	require.Equal(t, "UNAUTHENTICATED", host.Execute(callerQuery).Code())
	require.Equal(t, 4403, socket.readCloseCode())
	name, _ := readSSEEvent()
	require.Empty(t, name)
	require.Equal(t, "UNAUTHENTICATED", secondary.NewClient(host.Token).Execute(callerQuery).Code())
	require.Equal(t, revoked.Raw, admin.MustExecute(revokeMutation, vars{"id": id}).Raw)
	require.Equal(t, "NOT_FOUND", admin.Execute(revokeMutation, vars{"id": "999"}).Code())
}

func TestSocketClosesWhenCredentialExpires(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	const lifetime = 5 * time.Second
	const createKeyMutation = `mutation($at: DateTime) { createApiKey(input: {name: "Phone", scopes: HOST, expiresAt: $at}) { secret userErrors { code } } }`
	key := server.NewAdminClient().MustExecute(createKeyMutation, vars{"at": time.Now().Add(lifetime)}).Get("createApiKey.secret").String()
	token, err := auth.MintToken(fixture.Secret, "ada", false, lifetime)
	require.NoError(t, err)

	sockets := map[string]rawSocket{key: dialSocket(t, server), token: dialSocket(t, server)}
	for credential, conn := range sockets {
		conn.writeMessage(`{"type":"connection_init","payload":{"authorization":"` + credential + `"}}`)
	}
	for credential, conn := range sockets {
		require.Equal(t, 4403, conn.readCloseCode())
		require.Equal(t, "UNAUTHENTICATED", server.NewClient(credential).Execute(callerQuery).Code())
	}
	require.Equal(t, "INVALID_INPUT", server.NewAdminClient().Execute(createKeyMutation, vars{"at": time.Now()}).Code())
}

func TestTokenCommandMintsValidTokens(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t, "--jwt-secret=")
	queryCaller := func(args ...string) string {
		token, err := server.RunCommand(append([]string{"token"}, args...)...)
		require.NoError(t, err)
		return server.NewClient(strings.TrimSpace(token)).MustExecute(callerQuery).Get("caller").Raw
	}

	require.JSONEq(t, `{"memberId":"ada","scopes":[]}`, queryCaller("--member=ada"))
	require.JSONEq(t, `{"memberId":"admin","scopes":["ADMIN"]}`, queryCaller("--admin", "--ttl=5m"))
	_, err := server.RunCommand("token")
	require.ErrorContains(t, err, "--member ID, --admin")
}

func TestInvalidFlagFailsStartupWithItsName(t *testing.T) {
	t.Parallel()
	server := fixture.StartServer(t)
	for _, flags := range [][]string{
		{"--jwt-secret=31 bytes, which is one too few!"},
		{"--jwks-url=http://127.0.0.1:1/keys"},
		{"--jwks-url=ftp://127.0.0.1/keys", "--jwt-issuer=a", "--jwt-audience=b"},
		{"--cors-origins=app.example.com"},
		{"--trusted-proxies=not an address"},
		{"--max-operations=0"},
		{"--member-rate-limit=-1"},
		{"--log-level=loud"},
		{"--otlp-endpoint=localhost:4318"},
	} {
		_, err := server.RunCommand(append([]string{"serve"}, flags...)...)
		name, _, _ := strings.Cut(flags[0], "=")
		require.ErrorContains(t, err, name)
	}
}
