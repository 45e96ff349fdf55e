// Package beacontest runs a fake drand relay that signs with a generated key and can simulate failures.
package beacontest

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cloudflare/circl/sign/bls"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/beacon"
	"luckyday/internal/platform/sampling"
)

// Behaviour selects how a Relay responds.
type Behaviour int32

// The behaviours.
const (
	Healthy Behaviour = iota
	// Unreachable aborts every connection.
	Unreachable
	// RoundNotReady serves the latest round, but responds to a request by number with status 425.
	RoundNotReady
	// InvalidSignature signs with a different key.
	InvalidSignature
	// StaleRound responds to every request with round 1.
	StaleRound
	// Unresponsive never responds.
	Unresponsive
)

// Relay serves a network with a period of one second. A Healthy relay serves any round that is
// requested by number, even before its publish time, so that tests do not wait for the clock.
type Relay struct {
	beacon.Network

	signingKey, otherKey *bls.PrivateKey[bls.KeyG2SigG1]
	behaviour            atomic.Int32
}

// StartRelay runs a Healthy relay until the test ends.
func StartRelay(t testing.TB) *Relay {
	t.Helper()
	r := &Relay{signingKey: newKey(t), otherKey: newKey(t)}
	key, err := r.signingKey.PublicKey().MarshalBinary()
	require.NoError(t, err)
	r.Network = beacon.Network{
		ChainHash: sampling.HashBytes(key), PublicKey: hex.EncodeToString(key), Genesis: time.Unix(time.Now().Unix()-1000, 0), Period: time.Second,
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /"+r.ChainHash+"/public/{round}", r.serveRound)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	r.RelayURLs = []string{server.URL}
	return r
}

func newKey(t testing.TB) *bls.PrivateKey[bls.KeyG2SigG1] {
	key, err := bls.KeyGen[bls.KeyG2SigG1]([]byte(rand.Text()+rand.Text()), nil, nil)
	require.NoError(t, err)
	return key
}

// BuildServerFlags returns the flags that configure a Luckyday server to use the relay.
func (r *Relay) BuildServerFlags() []string {
	return []string{
		"--beacon-relays=" + r.RelayURLs[0], "--beacon-chain=" + r.ChainHash, "--beacon-key=" + r.PublicKey,
		fmt.Sprint("--beacon-genesis=", r.Genesis.Unix()), fmt.Sprint("--beacon-period=", r.Period),
	}
}

// SetBehaviour sets how the relay responds to later requests.
func (r *Relay) SetBehaviour(behaviour Behaviour) { r.behaviour.Store(int32(behaviour)) }

// GetLatestRound returns the number of the latest round whose publish time has passed.
func (r *Relay) GetLatestRound() int { return int(time.Since(r.Genesis)/r.Period) + 1 }

func (r *Relay) serveRound(w http.ResponseWriter, request *http.Request) {
	round, err := strconv.Atoi(request.PathValue("round"))
	isNumbered, key := err == nil, r.signingKey
	if !isNumbered {
		round = r.GetLatestRound()
	}
	switch Behaviour(r.behaviour.Load()) {
	case Healthy:
	case Unreachable:
		panic(http.ErrAbortHandler)
	case Unresponsive:
		<-request.Context().Done()
		return
	case RoundNotReady:
		if isNumbered {
			w.WriteHeader(http.StatusTooEarly)
			return
		}
	case InvalidSignature:
		key = r.otherKey
	case StaleRound:
		round = 1
	}
	// Encode fails only if the client has disconnected.
	_ = json.NewEncoder(w).Encode(beacon.Round{Number: round, Signature: hex.EncodeToString(bls.Sign(key, sampling.BuildRoundMessage(round)))})
}
