package app

import (
	"errors"
	"fmt"
	"net/url"
	"time"

	"luckyday/internal/platform/beacon"
	"luckyday/internal/platform/sampling"
)

// beaconFlags describe the drand network of DRAND draws. The defaults are the League of Entropy's quicknet.
type beaconFlags struct {
	BeaconRelays  []string      `default:"https://api.drand.sh,https://api2.drand.sh,https://api3.drand.sh,https://drand.cloudflare.com" help:"The drand relays, which are asked only while a DRAND draw is under way."`
	BeaconChain   string        `default:"52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971" help:"The drand network's chain hash."`
	BeaconKey     string        `default:"83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a" help:"The drand network's public key, for drawing and for verify."`
	BeaconGenesis int64         `default:"1692803367" help:"The Unix time of the drand network's first round."`
	BeaconPeriod  time.Duration `default:"3s" help:"The time between the drand network's rounds."`
}

func (f *beaconFlags) newBeaconNetwork() (*beacon.Network, error) {
	for _, relay := range f.BeaconRelays {
		if address, err := url.Parse(relay); err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
			return nil, errors.New("--beacon-relays: expected addresses such as https://api.drand.sh, with commas between them")
		}
	}
	if _, err := sampling.ParseBeaconKey(f.BeaconKey); err != nil {
		return nil, fmt.Errorf("--beacon-key: %w", err)
	}
	if f.BeaconPeriod <= 0 {
		return nil, fmt.Errorf("--beacon-period: %v is not a positive duration", f.BeaconPeriod)
	}
	return &beacon.Network{
		RelayURLs: f.BeaconRelays, ChainHash: f.BeaconChain, PublicKey: f.BeaconKey, Genesis: time.Unix(f.BeaconGenesis, 0), Period: f.BeaconPeriod,
	}, nil
}
