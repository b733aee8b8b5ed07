package curl

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tusker-php/tusker/internal/vm"
)

const httpOnlyMark = "#HttpOnly_"

type cookie struct {
	domain, path, name, value    string
	expires                      int64 // 0 for the session
	subdomains, secure, httpOnly bool
}

// String gives the cookie's line in a Netscape cookie file.
func (c cookie) String() string {
	flag, domain := map[bool]string{true: "TRUE", false: "FALSE"}, c.domain
	if c.subdomains {
		domain = "." + domain
	}
	if c.httpOnly {
		domain = httpOnlyMark + domain
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s\t%d\t%s\t%s", domain, flag[c.subdomains], c.path, flag[c.secure], c.expires, c.name, c.value)
}

// jar is libcurl's cookie engine. A nil one keeps nothing.
type jar struct {
	lock sync.Mutex
	list []cookie
}

func (j *jar) all() []cookie {
	if j == nil {
		return nil
	}
	j.lock.Lock()
	defer j.lock.Unlock()
	now := time.Now().Unix()
	return slices.DeleteFunc(slices.Clone(j.list), func(c cookie) bool { return c.expires != 0 && c.expires <= now })
}

func (j *jar) replace(unwanted func(cookie) bool, with ...cookie) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.list = append(slices.DeleteFunc(j.list, unwanted), with...)
}

func (j *jar) put(c cookie) {
	j.replace(func(old cookie) bool { return old.domain == c.domain && old.path == c.path && old.name == c.name }, c)
}

func (j *jar) takeFrom(u *url.URL, cookies []*http.Cookie) {
	host := strings.ToLower(u.Hostname())
	for _, c := range cookies {
		domain := strings.ToLower(strings.TrimPrefix(c.Domain, "."))
		if j == nil || domain != "" && host != "" && domain != host && (!inDomain(host, domain) || !strings.Contains(domain, ".")) {
			continue
		}
		kept := cookie{cmp.Or(domain, host), cmp.Or(c.Path, path.Dir(cmp.Or(u.Path, "/"))), c.Name, c.Value, 0, domain != "", c.Secure, c.HttpOnly}
		if c.MaxAge != 0 {
			kept.expires = time.Now().Unix() + int64(c.MaxAge)
		} else if !c.Expires.IsZero() {
			kept.expires = max(c.Expires.Unix(), 1)
		}
		j.put(kept)
	}
}

func (j *jar) addTo(r *http.Request) {
	host, pairs := strings.ToLower(r.URL.Hostname()), []string(nil)
	for _, c := range j.all() {
		if (c.domain == host || c.subdomains && inDomain(host, c.domain)) && (!c.secure || r.URL.Scheme == "https") &&
			strings.HasPrefix(r.URL.Path+"/", strings.TrimSuffix(c.path, "/")+"/") {
			pairs = append(pairs, c.name+"="+c.value)
		}
	}
	if pairs != nil {
		r.Header.Set("Cookie", strings.Join(append(pairs, r.Header["Cookie"]...), "; "))
	}
}

// load reads lines of a cookie file, or Set-Cookie headers.
func (j *jar) load(text string) {
	for line := range strings.Lines(text) {
		line, httpOnly := strings.CutPrefix(strings.TrimRight(line, "\r\n"), httpOnlyMark)
		if header, ok := strings.CutPrefix(line, "Set-Cookie:"); ok {
			if c, err := http.ParseSetCookie(header); err == nil {
				j.takeFrom(&url.URL{}, []*http.Cookie{c})
			}
		} else if f := strings.Split(line, "\t"); len(f) == 7 && line[0] != '#' {
			j.put(cookie{strings.TrimPrefix(f[0], "."), f[2], f[5], f[6], vm.ParseInt(f[4]), f[1] == "TRUE", f[3] == "TRUE", httpOnly})
		}
	}
}

func (j *jar) save(path string) {
	text := []byte("# Netscape HTTP Cookie File\n\n")
	for _, c := range j.all() {
		text = fmt.Appendln(text, c)
	}
	_ = os.WriteFile(path, text, 0o600) // libcurl has no way to report this either
}

func (h *handle) jar(m *vm.VM) *jar {
	if s := h.get(CURLOPT_SHARE); s.IsObject() && h.cookies != nil {
		return cmp.Or(vm.StateOf[share](m, s.Obj()).cookies, h.cookies)
	}
	return h.cookies
}

func (h *handle) cookieOption(m *vm.VM, option int64, text string) {
	h.cookies = cmp.Or(h.cookies, &jar{})
	switch j := h.jar(m); {
	case option == CURLOPT_COOKIEFILE:
		data, _ := os.ReadFile(text)
		j.load(string(data))
	case option == CURLOPT_COOKIEJAR:
	case text == "ALL" || text == "SESS":
		j.replace(func(c cookie) bool { return text == "ALL" || c.expires == 0 })
	case text == "FLUSH":
		j.save(h.text(CURLOPT_COOKIEJAR))
	default:
		j.load(text)
	}
}
