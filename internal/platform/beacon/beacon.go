// Package beacon fetches rounds from a drand network, and accepts only those with a valid signature.
package beacon

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"luckyday/internal/platform/sampling"
)

const (
	fetchTimeout     = 3 * time.Second
	maxResponseBytes = 4 << 10
	// A draw uses the round leadRounds after the latest, so that boards display its manifest first.
	leadRounds = 3
	// A latest round more than maxLagRounds behind the local clock is rejected as a replay.
	maxLagRounds = 20
)

// Network is a drand network of scheme bls-unchained-g1-rfc9380, and the relays that serve it.
type Network struct {
	RelayURLs            []string
	ChainHash, PublicKey string
	Genesis              time.Time
	Period               time.Duration
}

// Round is a verified round.
type Round struct {
	Number    int    `json:"round"`
	Signature string `json:"signature"`

	fetchedAt time.Time
}

// GetPublishTime returns the time at which round is published.
func (n *Network) GetPublishTime(round int) time.Time {
	return n.Genesis.Add(time.Duration(round-1) * n.Period)
}

func (n *Network) getRoundAt(instant time.Time) int { return int(instant.Sub(n.Genesis)/n.Period) + 1 }

// FetchLatestRound fetches the latest round. Like FetchRound, it returns errors that contain no relay
// address, so they are safe to display on a board.
func (n *Network) FetchLatestRound(ctx context.Context) (*Round, error) {
	return n.queryRelays(ctx, "latest", n.PublicKey, func(round *Round) error {
		if round.Number < n.getRoundAt(time.Now())-maxLagRounds {
			return errors.New("its newest round is old, or this server's clock is ahead")
		}
		return nil
	})
}

// ChooseFutureRound returns the number of a round that has not been published. It takes the later of
// the estimates from latest and from the local clock, because a relay may lag and the clock may be
// slow.
func (n *Network) ChooseFutureRound(latest *Round) int {
	return max(latest.Number+int(time.Since(latest.fetchedAt)/n.Period), n.getRoundAt(time.Now())) + leadRounds
}

// FetchRound fetches the round with the given number and verifies its signature with publicKey.
func (n *Network) FetchRound(ctx context.Context, publicKey string, number int) (*Round, error) {
	return n.queryRelays(ctx, strconv.Itoa(number), publicKey, func(round *Round) error {
		if round.Number != number {
			return errors.New("it answered with another round")
		}
		return nil
	})
}

// queryRelays requests roundPath from all relays concurrently and returns the first round that has a
// valid signature and passes checkRound, so an unresponsive or faulty relay adds no delay.
func (n *Network) queryRelays(ctx context.Context, roundPath, publicKey string, checkRound func(*Round) error) (*Round, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	type relayResult struct {
		round *Round
		err   error
	}
	results := make(chan relayResult, len(n.RelayURLs))
	for _, relayURL := range n.RelayURLs {
		go func() {
			round, err := requestRound(ctx, strings.TrimSuffix(relayURL, "/")+"/"+n.ChainHash+"/public/"+roundPath)
			results <- relayResult{round, err}
		}()
	}
	lastErr := errors.New("no relay is configured")
	for range n.RelayURLs {
		result := <-results
		if lastErr = result.err; lastErr == nil {
			lastErr = sampling.VerifyRoundSignature(publicKey, result.round.Number, result.round.Signature)
		}
		if lastErr == nil {
			lastErr = checkRound(result.round)
		}
		if lastErr == nil {
			return result.round, nil
		}
	}
	return nil, lastErr
}

func requestRound(ctx context.Context, url string) (*Round, error) {
	round := &Round{fetchedAt: time.Now()}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, errors.New("a relay's address is malformed")
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, errors.New("it cannot be reached")
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	if json.NewDecoder(io.LimitReader(response.Body, maxResponseBytes)).Decode(round) != nil {
		return nil, errors.New("its answer is not a round")
	}
	return round, nil
}
