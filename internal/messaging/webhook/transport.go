package webhook

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"luckyday/internal/messaging/notification"
	"luckyday/internal/platform/apperror"
)

var (
	errPrivateAddress = apperror.NewUserError(notification.CannotNotify, "WEBHOOK_ADDRESS_PRIVATE",
		"The endpoint has a private or loopback address, which only --webhook-allow-private permits.")
	errReservedAddress = apperror.NewUserError(notification.CannotNotify, "WEBHOOK_ADDRESS_RESERVED",
		"The endpoint has a link-local or reserved address, which is never permitted.")
)

var (
	carrierNATPrefix = netip.MustParsePrefix("100.64.0.0/10")
	// A NAT64 address embeds an IPv4 address in its last four bytes.
	nat64Prefix      = netip.MustParsePrefix("64:ff9b::/96")
	publicIPv6Prefix = netip.MustParsePrefix("2000::/3")
	reservedPrefixes = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),
		netip.MustParsePrefix("192.0.0.0/24"),
		netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"),
		// Teredo and 6to4 tunnel to any IPv4 address.
		netip.MustParsePrefix("2001::/32"),
		netip.MustParsePrefix("2002::/16"),
	}
)

// newRestrictedTransport returns a transport that prevents server-side request forgery. It checks the
// resolved address at dial time, so DNS rebinding cannot bypass the check. It uses no proxy, which
// would hide that address.
func newRestrictedTransport(allowPrivate bool) *http.Transport {
	dialer := &net.Dialer{Timeout: requestTimeout, Control: func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return checkAddress(target.Addr(), allowPrivate)
	}}
	return &http.Transport{
		DialContext: dialer.DialContext, ForceAttemptHTTP2: true, TLSHandshakeTimeout: requestTimeout, DisableCompression: true,
		MaxIdleConnsPerHost: maxJobsPerWebhook * maxRequestsPerJob, IdleConnTimeout: time.Minute, MaxResponseHeaderBytes: 64 << 10,
	}
}

func checkAddress(address netip.Addr, allowPrivate bool) error {
	address = address.WithZone("").Unmap()
	if nat64Prefix.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	switch {
	case address.IsLoopback() || address.IsPrivate() || carrierNATPrefix.Contains(address):
		if !allowPrivate {
			return errPrivateAddress
		}
	case !address.IsGlobalUnicast() || address.Is6() && !publicIPv6Prefix.Contains(address) ||
		slices.ContainsFunc(reservedPrefixes, func(prefix netip.Prefix) bool { return prefix.Contains(address) }):
		return errReservedAddress
	}
	return nil
}
