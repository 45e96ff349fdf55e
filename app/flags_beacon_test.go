package app

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBeaconRelaysFlagReplacesDefaults(t *testing.T) {
	for flag, relays := range map[string][]string{"--beacon-relays=": nil, "--beacon-relays=http://127.0.0.1:1": {"http://127.0.0.1:1"}} {
		var cli commandLine
		parser, err := newParser(&cli, io.Discard, io.Discard)
		require.NoError(t, err)
		_, err = parser.Parse([]string{flag})
		require.NoError(t, err)
		network, err := cli.newBeaconNetwork()
		require.NoError(t, err)
		assert.ElementsMatch(t, relays, network.RelayURLs)
	}
}
