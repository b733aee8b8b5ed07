package output

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type cookie struct {
	name, text, path, domain, sameSite string
	expires                            int64
	secure, httpOnly, partitioned      bool
}

const (
	notInCookies     = ",; \t\r\n\v\f"
	notInCookiesText = `",", ";", " ", "\t", "\r", "\n", "\013", or "\014"`
	lastCookieSecond = 253402300799 // of the year 9999
)

//php:func setcookie(string $name, string $value = "", array|int $expires_or_options = 0, string $path = "", string $domain = "", bool $secure = false, bool $httponly = false): bool
func setCookie(m *vm.VM, name, text string, options value.Value, path, domain string, secure, httpOnly bool) (bool, error) {
	return setRawCookie(m, name, strings.ReplaceAll(url.QueryEscape(text), "+", "%20"), options, path, domain, secure, httpOnly)
}

//php:func setrawcookie(string $name, string $value = "", array|int $expires_or_options = 0, string $path = "", string $domain = "", bool $secure = false, bool $httponly = false): bool
func setRawCookie(m *vm.VM, name, text string, options value.Value, path, domain string, secure, httpOnly bool) (bool, error) {
	c := cookie{name: name, text: text, path: path, domain: domain, secure: secure, httpOnly: httpOnly}
	if options.IsInt() {
		c.expires = options.Int()
	} else if err := c.readOptions(m, options.Arr()); err != nil {
		return false, err
	}
	if err := c.check(m); err != nil {
		return false, err
	}
	return AddHeader(m, c.line(), false, 0), nil
}

func (c *cookie) readOptions(m *vm.VM, options *value.Array) error {
	if m.NumArgs() != 3 {
		return m.Throw("ArgumentCountError", "%s(): Expects exactly 3 arguments when argument #3 ($expires_or_options) is an array", m.ActiveName())
	}
	for key, v := range options.All() {
		if !key.IsString() {
			return m.Throw("ValueError", "%s(): option array cannot have numeric keys", m.ActiveName())
		}
		switch vm.Lower(key.View()) {
		case "expires":
			c.expires = m.ToInt(v)
		case "path":
			c.path = m.GoString(v)
		case "domain":
			c.domain = m.GoString(v)
		case "samesite":
			c.sameSite = m.GoString(v)
		case "secure":
			c.secure = m.ToBool(v)
		case "httponly":
			c.httpOnly = m.ToBool(v)
		case "partitioned":
			c.partitioned = m.ToBool(v)
		default:
			return m.Throw("ValueError", `%s(): option "%s" is invalid`, m.ActiveName(), key.View())
		}
	}
	return m.Err()
}

func (c *cookie) check(m *vm.VM) error {
	refuse := func(option, why string) error {
		return m.Throw("ValueError", `%s(): "%s" option cannot %s`, m.ActiveName(), option, why)
	}
	switch {
	case c.name == "":
		return m.ValueError(1, "must not be empty")
	case strings.ContainsAny(c.name, "="+notInCookies):
		return m.ValueError(1, `cannot contain "=", %s`, notInCookiesText)
	case strings.ContainsAny(c.text, notInCookies):
		return m.ValueError(2, "cannot contain %s", notInCookiesText)
	case strings.ContainsAny(c.path, notInCookies):
		return refuse("path", "contain "+notInCookiesText)
	case strings.ContainsAny(c.domain, notInCookies):
		return refuse("domain", "contain "+notInCookiesText)
	case strings.ContainsAny(c.sameSite, notInCookies):
		return refuse("samesite", "contain "+notInCookiesText)
	case c.expires > lastCookieSecond:
		return refuse("expires", "have a year greater than 9999")
	case c.partitioned && !c.secure:
		return refuse("partitioned", `be used without "secure" option`)
	}
	return nil
}

func (c *cookie) line() string {
	line := "Set-Cookie: " + c.name + "=" + c.text
	if c.text == "" {
		line, c.expires = line+"deleted", 1
	}
	add := func(present bool, attribute string) {
		if present {
			line += "; " + attribute
		}
	}
	add(c.expires > 0, "expires="+time.Unix(c.expires, 0).UTC().Format("Mon, 02 Jan 2006 15:04:05 GMT"))
	add(c.expires > 0, "Max-Age="+strconv.FormatInt(max(c.expires-time.Now().Unix(), 0), 10))
	add(c.path != "", "path="+c.path)
	add(c.domain != "", "domain="+c.domain)
	add(c.secure, "secure")
	add(c.httpOnly, "HttpOnly")
	add(c.sameSite != "", "SameSite="+c.sameSite)
	add(c.partitioned, "Partitioned")
	return line
}
