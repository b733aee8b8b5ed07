package output

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Cookie is a Set-Cookie header.
type Cookie struct {
	Name, Text, Path, Domain, SameSite string
	Expires                            int64
	Secure, HTTPOnly, Partitioned      bool
}

const (
	notInCookiesText = `",", ";", " ", "\t", "\r", "\n", "\013", or "\014"`
	lastCookieSecond = 253402300799 // of the year 9999
)

func breaksCookie(s string) bool {
	return slices.ContainsFunc(value.BytesOf(s), func(c byte) bool { return c == ',' || c == ';' || c == ' ' || c >= '\t' && c <= '\r' })
}

//php:func setcookie(string $name, string $value = "", array|int $expires_or_options = 0, string $path = "", string $domain = "", bool $secure = false, bool $httponly = false): bool
func setCookie(m *vm.VM, name, text string, options value.Value, path, domain string, secure, httpOnly bool) (bool, error) {
	if escaped := url.QueryEscape(text); escaped != text {
		text = strings.ReplaceAll(escaped, "+", "%20")
	}
	return setRawCookie(m, name, text, options, path, domain, secure, httpOnly)
}

//php:func setrawcookie(string $name, string $value = "", array|int $expires_or_options = 0, string $path = "", string $domain = "", bool $secure = false, bool $httponly = false): bool
func setRawCookie(m *vm.VM, name, text string, options value.Value, path, domain string, secure, httpOnly bool) (bool, error) {
	var c Cookie
	c.Name, c.Text, c.Path, c.Domain, c.Secure, c.HTTPOnly = name, text, path, domain, secure, httpOnly
	if options.IsInt() {
		c.Expires = options.Int()
	} else if err := c.readOptions(m, options.Arr()); err != nil {
		return false, err
	}
	if err := c.check(m); err != nil {
		return false, err
	}
	return addOwnHeader(m, c.Line(), false, 0), nil
}

func (c *Cookie) readOptions(m *vm.VM, options *value.Array) error {
	if m.NumArgs() != 3 {
		return m.Throw("ArgumentCountError", "%s(): Expects exactly 3 arguments when argument #3 ($expires_or_options) is an array", m.ActiveName())
	}
	for key, v := range options.All() {
		if !key.IsString() {
			return m.Throw("ValueError", "%s(): option array cannot have numeric keys", m.ActiveName())
		}
		switch vm.Lower(key.View()) {
		case "expires":
			c.Expires = m.ToInt(v)
		case "path":
			c.Path = m.GoString(v)
		case "domain":
			c.Domain = m.GoString(v)
		case "samesite":
			c.SameSite = m.GoString(v)
		case "secure":
			c.Secure = m.ToBool(v)
		case "httponly":
			c.HTTPOnly = m.ToBool(v)
		case "partitioned":
			c.Partitioned = m.ToBool(v)
		default:
			return m.Throw("ValueError", `%s(): option "%s" is invalid`, m.ActiveName(), key.View())
		}
	}
	return m.Err()
}

func (c *Cookie) check(m *vm.VM) error {
	refuse := func(option, why string) error {
		return m.Throw("ValueError", `%s(): "%s" option cannot %s`, m.ActiveName(), option, why)
	}
	switch {
	case c.Name == "":
		return m.ValueError(1, "must not be empty")
	case strings.Contains(c.Name, "=") || breaksCookie(c.Name):
		return m.ValueError(1, `cannot contain "=", %s`, notInCookiesText)
	case breaksCookie(c.Text):
		return m.ValueError(2, "cannot contain %s", notInCookiesText)
	case breaksCookie(c.Path):
		return refuse("path", "contain "+notInCookiesText)
	case breaksCookie(c.Domain):
		return refuse("domain", "contain "+notInCookiesText)
	case breaksCookie(c.SameSite):
		return refuse("samesite", "contain "+notInCookiesText)
	case c.Expires > lastCookieSecond:
		return refuse("expires", "have a year greater than 9999")
	case c.Partitioned && !c.Secure:
		return refuse("partitioned", `be used without "secure" option`)
	}
	return nil
}

// Line gives the whole header.
func (c *Cookie) Line() string {
	line := "Set-Cookie: " + c.Name + "=" + c.Text
	if c.Text == "" {
		line, c.Expires = line+"deleted", 1
	}
	add := func(present bool, name, text string) {
		if present {
			line += "; " + name + text
		}
	}
	if c.Expires > 0 {
		add(true, "expires=", time.Unix(c.Expires, 0).UTC().Format("Mon, 02 Jan 2006 15:04:05 GMT"))
		add(true, "Max-Age=", strconv.FormatInt(max(c.Expires-time.Now().Unix(), 0), 10))
	}
	add(c.Path != "", "path=", c.Path)
	add(c.Domain != "", "domain=", c.Domain)
	add(c.Secure, "secure", "")
	add(c.HTTPOnly, "HttpOnly", "")
	add(c.SameSite != "", "SameSite=", c.SameSite)
	add(c.Partitioned, "Partitioned", "")
	return line
}
