package graph

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// getClientAddress returns the client's IP address, following X-Forwarded-For through trusted proxies only.
// An IPv6 address is reduced to its /64 prefix, because a client can use any address within it.
func (h *Handler) getClientAddress(r *http.Request) string {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // net/http sets a valid RemoteAddr.
	client := peer.Addr().Unmap()
	if h.isTrustedProxy(client) {
		for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
			forwarded, err := netip.ParseAddr(strings.TrimSpace(hop))
			if err != nil {
				break
			}
			if client = forwarded.Unmap(); !h.isTrustedProxy(client) {
				break
			}
		}
	}
	if client.Is6() {
		network, _ := client.Prefix(64) // Cannot fail for an IPv6 address.
		return network.String()
	}
	return client.String()
}

func (h *Handler) isTrustedProxy(address netip.Addr) bool {
	return slices.ContainsFunc(h.config.TrustedProxies, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}
