package webhook

import (
	"errors"
	"net/netip"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// The tests in this file only classify addresses; they open no connections.
func TestCheckAddress(t *testing.T) {
	t.Parallel()
	for expectedErr, addresses := range map[error][]string{
		nil:                {"203.0.113.7", "172.32.0.1", "100.128.0.1", "2001:db8::1"},
		errPrivateAddress:  {"127.0.0.1", "127.9.9.9", "10.0.0.1", "172.16.0.1", "192.168.1.1", "100.64.0.1", "::1", "fd00::1"},
		errReservedAddress: {"0.0.0.0", "0.1.2.3", "169.254.1.1", "224.0.0.1", "255.255.255.255", "::", "::10.0.0.1", "fe80::1%eth0", "fec0::1", "2002:a00:1::"},
	} {
		for _, text := range addresses {
			address := netip.MustParseAddr(text)
			require.Equal(t, expectedErr, checkAddress(address, false), text)
			require.Equal(t, errors.Is(expectedErr, errReservedAddress), checkAddress(address, true) != nil, text)
		}
	}
}

func TestCheckAddressUnwrapsEmbeddedIPv4(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		octets := [4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(t, "octets"))
		octets[0] = rapid.SampledFrom([]byte{octets[0], 10, 127, 169, 172, 192}).Draw(t, "first octet")
		address := netip.AddrFrom4(octets)
		for _, prefix := range []string{"::ffff:", "64:ff9b::"} {
			require.Equal(t, checkAddress(address, false), checkAddress(netip.MustParseAddr(prefix+address.String()), false))
		}
	})
}
