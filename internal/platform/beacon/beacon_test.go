package beacon_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"luckyday/internal/platform/beacon"
	"luckyday/internal/testutil/beacontest"
)

// Public data of the League of Entropy's quicknet.
const quicknetKey = "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"

var quicknetSignatures = map[int]string{
	42:     "95a9f9f5b231b7714de1553105d8ffdf3dcda24cfdb1e689319bccf79a9c8ce430a91b811fbfaf763900bc998b5d686a",
	123:    "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92",
	657413: "b713718a38ae728dfd477991af2822e08d2f305e47718cef9f7848ce4050e7be41076862b98fad56e91a6b85b89cd97b",
}

const otherChainRound38Signature = "95c93585c513ebbcb4777ff15599b3140e5ec0295faa0e483f3deadd88fa6d43f0d3703e3a4ce106e8fd6c6987f32126"

func startStaticRelay(t *testing.T, signatures map[int]string) *beacon.Network {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		round, _ := strconv.Atoi(path.Base(r.URL.Path))
		if signature, ok := signatures[round]; ok {
			fmt.Fprintf(w, `{"round": %d, "randomness": "unused", "signature": %q}`, round, signature)
		} else {
			fmt.Fprint(w, "<html>Log in to use the venue's Wi-Fi</html>")
		}
	}))
	t.Cleanup(server.Close)
	return &beacon.Network{RelayURLs: []string{server.URL + "/"}, ChainHash: "quicknet"}
}

func TestFetchAcceptsQuicknetRounds(t *testing.T) {
	network := startStaticRelay(t, quicknetSignatures)
	for number, signature := range quicknetSignatures {
		round, err := network.FetchRound(t.Context(), quicknetKey, number)
		require.NoError(t, err)
		assert.Equal(t, signature, round.Signature)
	}
	_, err := network.FetchRound(t.Context(), quicknetKey, 1)
	assert.EqualError(t, err, "its answer is not a round")
}

func TestFetchRejectsInvalidSignatures(t *testing.T) {
	invalidSignatures := map[int]string{38: otherChainRound38Signature, 43: quicknetSignatures[42], 42: quicknetSignatures[42][2:], 123: ""}
	network := startStaticRelay(t, invalidSignatures)
	for number := range invalidSignatures {
		_, err := network.FetchRound(t.Context(), quicknetKey, number)
		assert.EqualError(t, err, fmt.Sprintf("the signature of round %d is not the beacon's", number))
	}
}

func TestFetchReportsRelayFailures(t *testing.T) {
	relay := beacontest.StartRelay(t)
	for behaviour, expectedMessage := range map[beacontest.Behaviour]string{
		beacontest.Unreachable:      "it cannot be reached",
		beacontest.RoundNotReady:    "it answered with status 425",
		beacontest.InvalidSignature: "the signature of round 7 is not the beacon's",
		beacontest.StaleRound:       "it answered with another round",
	} {
		relay.SetBehaviour(behaviour)
		_, err := relay.FetchRound(t.Context(), relay.PublicKey, 7)
		assert.EqualError(t, err, expectedMessage)
	}
	relay.SetBehaviour(beacontest.StaleRound)
	_, err := relay.FetchLatestRound(t.Context())
	assert.ErrorContains(t, err, "its newest round is old")

	relay.SetBehaviour(beacontest.Unresponsive)
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	_, err = relay.FetchLatestRound(ctx)
	assert.EqualError(t, err, "it cannot be reached")
}

func TestFetchSucceedsWithOneValidRelay(t *testing.T) {
	unresponsive := beacontest.StartRelay(t)
	unresponsive.SetBehaviour(beacontest.Unresponsive)
	invalid, valid := startStaticRelay(t, map[int]string{42: quicknetSignatures[123]}), startStaticRelay(t, quicknetSignatures)
	network := beacon.Network{RelayURLs: slices.Concat(unresponsive.RelayURLs, invalid.RelayURLs, valid.RelayURLs), ChainHash: unresponsive.ChainHash}
	round, err := network.FetchRound(t.Context(), quicknetKey, 42)
	require.NoError(t, err)
	assert.Equal(t, quicknetSignatures[42], round.Signature)
}

func TestFutureRoundIsAheadOfRelayAndClock(t *testing.T) {
	relay := beacontest.StartRelay(t)
	latest, err := relay.FetchLatestRound(t.Context())
	require.NoError(t, err)
	for name, skew := range map[string]time.Duration{"accurate": 0, "slow": time.Minute, "fast": -10 * time.Second} {
		network := relay.Network
		network.Genesis = network.Genesis.Add(skew)
		now := time.Now()
		round := network.ChooseFutureRound(latest)
		assert.GreaterOrEqual(t, round, latest.Number+3, "%s clock", name)
		assert.True(t, network.GetPublishTime(round-2).After(now), "%s clock", name)
	}
}
