package guard

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// reserved is what IANA's special-purpose registries hold that the Internet does not route.
// IPv6 outside 2000::/3 needs no entry.
var reserved = sync.OnceValue(func() (prefixes []netip.Prefix) {
	for text := range strings.FieldsSeq(`
		0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24
		192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
		2001::/23 2001:db8::/32 3fff::/20`) {
		prefixes = append(prefixes, netip.MustParsePrefix(text))
	}
	return prefixes
})

func isPublic(address netip.Addr) bool {
	if !address.IsValid() || address.Zone() != "" {
		return false
	}
	address = embeddedIPv4(address)
	if address.Is6() && address.As16()[0]>>5 != 1 {
		return false
	}
	return !slices.ContainsFunc(reserved(), func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// embeddedIPv4 gives the IPv4 address that an IPv6 one leads to, or else the address itself.
func embeddedIPv4(address netip.Addr) netip.Addr {
	bytes := address.As16()
	switch {
	case [12]byte(bytes[:12]) == [12]byte{}, // IPv4-compatible
		[12]byte(bytes[:12]) == [12]byte{0x00, 0x64, 0xff, 0x9b}: // NAT64
		return netip.AddrFrom4([4]byte(bytes[12:]))
	case bytes[0] == 0x20 && bytes[1] == 0x02: // 6to4
		return netip.AddrFrom4([4]byte(bytes[2:6]))
	default:
		return address.Unmap()
	}
}

// literalAddress reads a host that is an address rather than a name, as the URL Standard
// does. One that is meant as an address and is malformed gives the zero Addr.
func literalAddress(host string) (address netip.Addr, isLiteral bool) {
	if strings.Contains(host, ":") {
		address, _ = netip.ParseAddr(host)
		return address, true
	}
	parts := strings.Split(strings.TrimSuffix(strings.ToLower(host), "."), ".")
	if last := parts[len(parts)-1]; strings.Trim(last, "0123456789") != "" && !isHex(last) {
		return netip.Addr{}, false
	}
	if len(parts) > 4 {
		return netip.Addr{}, true
	}
	var value uint64
	for i, part := range parts {
		bits := 8
		if i == len(parts)-1 {
			bits = 8 * (4 - i) // the last part fills what is left: 127.1 is 127.0.0.1
		}
		number, err := parseNumber(part, bits)
		if err != nil {
			return netip.Addr{}, true
		}
		value = value<<bits | number
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}), true
}

func isHex(part string) bool {
	digits, ok := strings.CutPrefix(part, "0x")
	return ok && strings.Trim(digits, "0123456789abcdef") == ""
}

func parseNumber(part string, bits int) (uint64, error) {
	switch {
	case isHex(part):
		return strconv.ParseUint("0"+part[2:], 16, bits)
	case strings.HasPrefix(part, "0"):
		return strconv.ParseUint(part, 8, bits)
	default:
		return strconv.ParseUint(part, 10, bits)
	}
}

// isLocalName knows the names that are never public, so that a mock cannot answer for one.
func isLocalName(host string) bool {
	host = strings.TrimRight(strings.ToLower(host), ".")
	return host == "metadata.google.internal" || host == "localhost" || strings.HasSuffix(host, ".localhost")
}
