package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"luckyday/internal/platform/apperror"
)

const (
	// keySetRefreshInterval bounds how long a key stays trusted after the provider removes it.
	keySetRefreshInterval = 5 * time.Minute
	// minFetchInterval protects the provider from tokens with made-up key ids.
	minFetchInterval   = 2 * time.Second
	keySetFetchTimeout = 3 * time.Second
	maxKeySetBytes     = 1 << 20
)

var (
	errKeySetUnavailable = apperror.New(apperror.Unavailable, "The identity provider's keys cannot be fetched, so the token cannot be checked. Try again shortly.")
	errNoMatchingKey     = errors.New("no key of the set matches the token's kid and alg")
)

// keySet caches a provider's public keys. Concurrent requests for an unknown key share one fetch.
type keySet struct {
	// lifetime bounds the fetches, which belong to no single request.
	lifetime context.Context
	url      string
	log      *slog.Logger

	fetches      singleflight.Group
	fetchLimiter *rate.Limiter
	state        atomic.Pointer[keySetState]
}

// keySetState is the outcome of the latest fetch. If that failed, keys are those of the last success.
type keySetState struct {
	keys           []jwkset.JWK
	fetchStartedAt time.Time
	hasFailed      bool
}

func newKeySet(lifetime context.Context, url string, log *slog.Logger) *keySet {
	s := &keySet{lifetime: lifetime, url: url, log: log, fetchLimiter: rate.NewLimiter(rate.Every(minFetchInterval), 1)}
	s.state.Store(&keySetState{})
	return s
}

// findKeys returns the keys with keyID, or all keys if it is empty, that allow algorithm. It reports an
// unknown key only after a fetch that began after the call, since the key may have just been published.
func (s *keySet) findKeys(ctx context.Context, keyID, algorithm string) (jwt.VerificationKeySet, error) {
	calledAt := time.Now()
	for {
		var matches jwt.VerificationKeySet
		state := s.state.Load()
		for _, key := range state.keys {
			if fields := key.Marshal(); (keyID == "" || fields.KID == keyID) && (fields.ALG == "" || fields.ALG.String() == algorithm) {
				matches.Keys = append(matches.Keys, key.Key())
			}
		}
		switch isFresh := !state.fetchStartedAt.Before(calledAt); {
		case len(matches.Keys) > 0:
			return matches, nil
		case isFresh && state.hasFailed, ctx.Err() != nil, s.lifetime.Err() != nil:
			return matches, errKeySetUnavailable
		case isFresh:
			return matches, errNoMatchingKey
		}
		s.waitForRefresh(ctx)
	}
}

func (s *keySet) refreshPeriodically() {
	for s.lifetime.Err() == nil {
		s.waitForRefresh(s.lifetime)
		select {
		case <-s.lifetime.Done():
		case <-time.After(keySetRefreshInterval):
		}
	}
}

// waitForRefresh starts a fetch unless one is pending, and returns when it ends or ctx is canceled.
func (s *keySet) waitForRefresh(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-s.fetches.DoChan("", func() (any, error) { return nil, s.refresh() }):
	}
}

func (s *keySet) refresh() error {
	if err := s.fetchLimiter.Wait(s.lifetime); err != nil {
		return err
	}
	state := &keySetState{keys: s.state.Load().keys, fetchStartedAt: time.Now()}
	defer s.state.Store(state)
	keys, err := s.fetchKeys()
	if err != nil {
		state.hasFailed = true
		s.log.Warn("failed to fetch the key set at --jwks-url", "error", err)
		return err
	}
	if state.keys = keys; len(keys) == 0 {
		s.log.Error("the key set at --jwks-url has no usable signing key, so every token of the provider is rejected")
	}
	return nil
}

// fetchKeys returns the usable signing keys of the set. One unusable key does not affect the others.
func (s *keySet) fetchKeys() (keys []jwkset.JWK, err error) {
	request, err := http.NewRequestWithContext(s.lifetime, http.MethodGet, s.url, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: keySetFetchTimeout}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %s", response.Status)
	}
	var document struct{ Keys []json.RawMessage }
	if err := json.NewDecoder(io.LimitReader(response.Body, maxKeySetBytes)).Decode(&document); err != nil {
		return nil, fmt.Errorf("decode key set: %w", err)
	}
	for index, encoded := range document.Keys {
		if key, err := parseSigningKey(encoded); err != nil {
			s.log.Debug("skipped a key of the set at --jwks-url", "index", index, "error", err)
		} else {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

// parseSigningKey reads only the members that define the public key. The certificate members repeat
// it, and providers publish them in forms that the library rejects, such as a hexadecimal x5t.
func parseSigningKey(encoded []byte) (jwkset.JWK, error) {
	var fields struct{ Kty, Use, Alg, Kid, Crv, X, Y, N, E string }
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return jwkset.JWK{}, err
	}
	if fields.Use != "" && fields.Use != "sig" {
		return jwkset.JWK{}, fmt.Errorf("its use is %q", fields.Use)
	}
	return jwkset.NewJWKFromMarshal(jwkset.JWKMarshal{
		KTY: jwkset.KTY(fields.Kty), ALG: jwkset.ALG(fields.Alg), KID: fields.Kid,
		CRV: jwkset.CRV(fields.Crv), X: fields.X, Y: fields.Y, N: fields.N, E: fields.E,
	}, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{})
}
