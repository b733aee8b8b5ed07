package filter

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/value"
)

// consistsOf reports whether s has only letters, digits and others.
func consistsOf(s, others string) bool {
	return !slices.ContainsFunc([]byte(s), func(c byte) bool { return !bytescan.IsAlnum(c) && strings.IndexByte(others, c) < 0 })
}

func isHostLabel(label string) bool {
	return label != "" && len(label) <= 63 && bytescan.IsAlnum(label[0]) && bytescan.IsAlnum(label[len(label)-1]) && consistsOf(label, "-")
}

func isDomain(s string, hostname bool) bool {
	if s == "" {
		return !hostname
	}
	s = strings.TrimSuffix(s, ".")
	return len(s) <= 253 && !slices.ContainsFunc(strings.Split(s, "."), func(label string) bool {
		return label == "" || len(label) > 63 || hostname && !isHostLabel(label)
	})
}

func validateDomain(c *call, text *value.String) value.Value {
	return keepIf(isDomain(text.View(), c.has(FILTER_FLAG_HOSTNAME)), text)
}

// parseAddress gives the zero Addr for what is not a plain address.
func parseAddress(s string) netip.Addr {
	if address, err := netip.ParseAddr(s); err == nil && address.Zone() == "" {
		return address
	}
	return netip.Addr{}
}

// The special-purpose blocks of RFC 6890.
const (
	privateBlocks  = "10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 fc00::/7"
	reservedBlocks = "0.0.0.0/8 127.0.0.0/8 169.254.0.0/16 240.0.0.0/4 ::/127 ::ffff:0:0/96 fe80::/10"
	localBlocks    = "100.64.0.0/10 192.0.0.0/24 192.0.2.0/24 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 100::/64 2001::/23 2001:db8::/32 2002::/16"
)

func validateIP(c *call, text *value.String) value.Value {
	address := parseAddress(text.View())
	excluded := func(flag int64, blocks string) bool {
		return c.has(flag|FILTER_FLAG_GLOBAL_RANGE) && slices.ContainsFunc(strings.Fields(blocks), func(block string) bool {
			return netip.MustParsePrefix(block).Contains(address)
		})
	}
	only4, only6 := c.has(FILTER_FLAG_IPV4), c.has(FILTER_FLAG_IPV6)
	return keepIf(address.IsValid() && (only4 == only6 || only4 == address.Is4()) &&
		!excluded(FILTER_FLAG_NO_PRIV_RANGE, privateBlocks) && !excluded(FILTER_FLAG_NO_RES_RANGE, reservedBlocks) && !excluded(0, localBlocks), text)
}

func isUserInfo(s string) bool {
	for i := range len(s) {
		if _, ok := charset.HexPair(s[i+1:]); s[i] == '%' && !ok {
			return false
		}
	}
	return consistsOf(s, "-._~!$&'()*+,;=:%")
}

func unbracketed(s string) (string, bool) {
	if len(s) > 2 && s[0] == '[' && s[len(s)-1] == ']' {
		return s[1 : len(s)-1], true
	}
	return s, false
}

func validateURL(c *call, text *value.String) value.Value {
	if !consistsOf(text.View(), urlSymbols) {
		return value.Undef
	}
	parsed, ok := url.Parse(text.View())
	has := func(i int) bool { return ok && parsed.Parts[i].Set }
	part := func(i int) string { return parsed.Parts[i].Val }
	scheme := part(url.PHP_URL_SCHEME)
	if strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https") {
		if host, bracketed := unbracketed(part(url.PHP_URL_HOST)); !(bracketed && parseAddress(host).Is6()) && !isDomain(part(url.PHP_URL_HOST), true) {
			return value.Undef
		}
	}
	return keepIf(has(url.PHP_URL_SCHEME) && (has(url.PHP_URL_HOST) || scheme == "mailto" || scheme == "news" || scheme == "file") &&
		isUserInfo(part(url.PHP_URL_USER)) && isUserInfo(part(url.PHP_URL_PASS)) &&
		(has(url.PHP_URL_PATH) || !c.has(FILTER_FLAG_PATH_REQUIRED)) && (has(url.PHP_URL_QUERY) || !c.has(FILTER_FLAG_QUERY_REQUIRED)), text)
}

// localPartLength reads words and quoted strings joined by full stops. It counts their characters without
// quotes and backslashes, or gives -1.
func localPartLength(s string, unicodeAllowed bool) (length int) {
	quoted, wordStart, closed := false, true, false
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		starting := wordStart
		switch wordStart = false; {
		case r == '"' && (quoted || starting):
			quoted, closed, length = !quoted, quoted, length-1
		case r == '.' && !quoted && !starting:
			wordStart, closed = true, false
		case closed:
			return -1
		case r >= utf8.RuneSelf:
			if !unicodeAllowed || !unicode.IsLetter(r) && !unicode.IsNumber(r) {
				return -1
			}
		case quoted && r == '\\' && len(s) > 1 && s[1] < utf8.RuneSelf:
			size = 2
		case quoted && strings.ContainsRune("\x00\t\n\r \\", r), !quoted && !consistsOf(s[:1], "!#$%&'*+-/=?^_`{|}~"):
			return -1
		}
		s, length = s[size:], length+1
	}
	if quoted || wordStart {
		return -1
	}
	return length
}

func isMailDomain(s string) bool {
	if literal, bracketed := unbracketed(s); bracketed {
		if len(literal) > 5 && strings.EqualFold(literal[:5], "IPv6:") {
			return parseAddress(literal[5:]).Is6()
		}
		return parseAddress(literal).Is4()
	}
	dot := strings.LastIndexByte(s, '.')
	return dot > 0 && dot+1 < len(s) && s[dot+1] > '9' && isDomain(s, true)
}

func validateEmail(c *call, text *value.String) value.Value {
	s := text.View()
	at := strings.LastIndexByte(s, '@')
	if at < 0 || len(s) > 320 {
		return value.Undef
	}
	local := localPartLength(s[:at], c.has(FILTER_FLAG_EMAIL_UNICODE))
	return keepIf(local >= 0 && local <= 64 && local+len(s)-at <= 254 && isMailDomain(s[at+1:]), text)
}
