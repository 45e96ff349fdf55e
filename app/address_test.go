package app

import (
	"net"
	"net/netip"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestSelectLANAddressPrefersPrivatePhysicalInterfaces(t *testing.T) {
	t.Parallel()
	newAddress := func(name, address string) interfaceAddress {
		return interfaceAddress{name, net.FlagUp | net.FlagRunning, netip.MustParseAddr(address)}
	}
	unreachable := []interfaceAddress{
		newAddress("lo", "127.0.0.1"), newAddress("docker0", "172.17.0.1"), newAddress("vEthernet (WSL)", "172.28.0.1"),
		newAddress("en5", "169.254.3.4"), newAddress("wlan0", "fd00::2"),
		{"eth0", net.FlagUp, netip.MustParseAddr("10.0.0.9")},
		{"office", net.FlagRunning | net.FlagPointToPoint, netip.MustParseAddr("10.8.0.2")},
	}
	_, found := selectLANAddress(unreachable)
	require.False(t, found)

	campus, wifi := newAddress("eth1", "198.51.100.7"), newAddress("wlan0", "192.168.1.20")
	address, _ := selectLANAddress(slices.Concat(unreachable, []interfaceAddress{campus}))
	require.Equal(t, campus.address, address)
	address, _ = selectLANAddress(slices.Concat(unreachable, []interfaceAddress{campus, wifi}))
	require.Equal(t, wifi.address, address)
}

func TestInvalidPublicURLPathIsRejected(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/a?b", "/a?", "/a#b", "//a", "/a//b", "/a/..", "/./a", "/a b", "/a%2Fb", "/%61", "/积分", "/{id}", `/"a`} {
		flags := &serverFlags{Listen: ":9000", PublicURL: "https://example.com" + path}
		require.ErrorContains(t, flags.normalizeAddresses(), "--public-url: ", path)
	}
}

func TestPublicURLFollowsFlags(t *testing.T) {
	t.Parallel()
	for _, testCase := range []struct{ listen, public, expected string }{
		{"127.0.0.1:8080", "", "http://127.0.0.1:8080"},
		{":9000", "", "http://127.0.0.1:9000"},
		{"[::]:9000", "", "http://127.0.0.1:9000"},
		{"[::1]:9000", "", "http://[::1]:9000"},
		{":9000", "https://lucky.example.com/", "https://lucky.example.com"},
		{":9000", "https://example.com/club/v1.2/", "https://example.com/club/v1.2"},
	} {
		flags := &serverFlags{Listen: testCase.listen, PublicURL: testCase.public}
		require.NoError(t, flags.normalizeAddresses())
		actual, err := flags.resolvePublicURL()
		require.NoError(t, err)
		require.Equal(t, testCase.expected, actual)
	}

	flags := &serverFlags{Listen: "127.0.0.1:9000", LAN: true}
	require.NoError(t, flags.normalizeAddresses())
	require.Equal(t, ":9000", flags.Listen)
}
