package app

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// virtualInterfacePattern matches the interfaces of containers, virtual machines and VPNs, which phones cannot reach.
var virtualInterfacePattern = regexp.MustCompile(`(?i)^(docker|br-|bridge|veth|virbr|vmnet|vmware|vbox|virtualbox|cni|podman|lx[cd]|u?tun|tap|wg|zt|tailscale)`)

// basePathPattern matches a path that needs no escaping in a URL, a route pattern or HTML.
var basePathPattern = regexp.MustCompile(`^(/[\w~-][\w~.-]*)*$`)

func (f *serverFlags) normalizeAddresses() error {
	_, port, err := net.SplitHostPort(f.Listen)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return fmt.Errorf("--listen: expected host:port, such as 127.0.0.1:8080, not %q", f.Listen)
	}
	if f.LAN {
		f.Listen = ":" + port
	}
	if f.PublicURL == "" {
		return nil
	}
	f.PublicURL = strings.TrimRight(f.PublicURL, "/")
	parsedURL, err := url.Parse(f.PublicURL)
	if err != nil || parsedURL.Scheme != "http" && parsedURL.Scheme != "https" || parsedURL.Hostname() == "" ||
		parsedURL.User != nil || strings.ContainsAny(f.PublicURL, "?#") {
		return errors.New("--public-url: expected http:// or https://, a host and an optional path, such as https://example.com/rewards")
	}
	if path := parsedURL.EscapedPath(); !basePathPattern.MatchString(path) {
		return fmt.Errorf("--public-url: each segment of the path %q must consist of ASCII letters, digits, '-', '_', '~' and '.', and not start with '.'", path)
	}
	f.basePath = parsedURL.Path
	return nil
}

// resolvePublicURL returns the prefix of every link, without a trailing slash.
func (f *serverFlags) resolvePublicURL() (string, error) {
	if f.PublicURL != "" {
		return f.PublicURL, nil
	}
	if !f.LAN {
		return formatLocalURL(f.Listen), nil
	}
	addresses, err := listInterfaceAddresses()
	if err != nil {
		return "", fmt.Errorf("--lan: %w", err)
	}
	address, found := selectLANAddress(addresses)
	if !found {
		return "", errors.New("--lan: this machine is on no local network; connect to one, or give its address with --public-url")
	}
	_, port, err := net.SplitHostPort(f.Listen)
	return "http://" + net.JoinHostPort(address.String(), port), err
}

// formatLocalURL returns the URL at which this machine reaches listen, a validated host:port.
func formatLocalURL(listen string) string {
	host, port, _ := net.SplitHostPort(listen)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

// interfaceAddress is one IP address of one network interface.
type interfaceAddress struct {
	name    string
	flags   net.Flags
	address netip.Addr
}

func listInterfaceAddresses() (addresses []interfaceAddress, err error) {
	interfaces, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	for _, netInterface := range interfaces {
		netAddrs, err := netInterface.Addrs()
		if err != nil {
			return nil, err
		}
		for _, address := range netAddrs {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				addresses = append(addresses, interfaceAddress{netInterface.Name, netInterface.Flags, prefix.Addr()})
			}
		}
	}
	return addresses, nil
}

// selectLANAddress returns the address that a phone on the local network most likely reaches: a
// private one, else a public one, which some campus networks assign.
func selectLANAddress(addresses []interfaceAddress) (best netip.Addr, found bool) {
	for _, candidate := range addresses {
		usable := candidate.flags&net.FlagRunning != 0 && candidate.flags&net.FlagPointToPoint == 0 &&
			!virtualInterfacePattern.MatchString(candidate.name) && candidate.address.Is4() && candidate.address.IsGlobalUnicast()
		if usable && (!found || candidate.address.IsPrivate() && !best.IsPrivate()) {
			best, found = candidate.address, true
		}
	}
	return best, found
}
