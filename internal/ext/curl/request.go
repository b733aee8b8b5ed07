package curl

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// payload is the body of a request.
type payload struct {
	open        func() io.Reader
	size        int64 // -1 if unknown
	contentType string
	once        bool // it cannot be sent again after a redirect
}

// plan is all that a transfer needs, copied from the options so that its goroutine may read it.
type plan struct {
	url                       *url.URL
	method, customMethod      string
	body                      *payload // nil for none
	headers                   http.Header
	credentials               http.Header   // only for the first host, unless spreadCredentials
	user                      *url.Userinfo // for a server that asks, by one of the schemes
	schemes                   int64
	cookies                   *jar
	transport                 *http.Transport
	timeout, stallTime        time.Duration
	slowest, largest          int64
	protocols, laterProtocols int64
	maxRedirects, keepPost    int64
	follow, autoReferer       bool
	spreadCredentials         bool
	failOnError, decode       bool
	noBody, closeAfter        bool
}

func (h *handle) plan(m *vm.VM, t *transfer) (err error) {
	t.plan = plan{
		method: cmp.Or(h.method, "GET"), customMethod: h.text(CURLOPT_CUSTOMREQUEST), cookies: h.jar(m),
		timeout:   time.Duration(h.number(CURLOPT_TIMEOUT_MS, 0)) * time.Millisecond,
		stallTime: time.Duration(h.number(CURLOPT_LOW_SPEED_TIME, 0)) * time.Second,
		slowest:   h.number(CURLOPT_LOW_SPEED_LIMIT, 0), largest: h.number(CURLOPT_MAXFILESIZE, 0),
		protocols: h.number(CURLOPT_PROTOCOLS, CURLPROTO_ALL), laterProtocols: h.number(CURLOPT_REDIR_PROTOCOLS, CURLPROTO_ALL),
		maxRedirects: h.number(CURLOPT_MAXREDIRS, 20), keepPost: h.number(CURLOPT_POSTREDIR, 0),
		follow: h.on(CURLOPT_FOLLOWLOCATION), autoReferer: h.on(CURLOPT_AUTOREFERER), spreadCredentials: h.on(CURLOPT_UNRESTRICTED_AUTH),
		failOnError: h.on(CURLOPT_FAILONERROR), decode: h.has(CURLOPT_ENCODING) && h.number(CURLOPT_HTTP_CONTENT_DECODING, 1) != 0,
		noBody: h.method == "HEAD", closeAfter: h.on(CURLOPT_FORBID_REUSE) || h.number(CURLOPT_HTTP_VERSION, 0) == CURL_HTTP_VERSION_1_0,
	}
	if t.url, err = h.address(); err != nil {
		return err
	}
	if t.body, err = h.payload(m, t); err != nil {
		return err
	}
	h.planHeaders(&t.plan)
	t.transport, err = networkKey.Get(m).transport(h.route(m), h.on(CURLOPT_FRESH_CONNECT))
	return err
}

func (h *handle) address() (*url.URL, error) {
	text := h.text(CURLOPT_URL)
	if text == "" {
		return nil, failure{CURLE_URL_MALFORMAT, "No URL set"}
	}
	if scheme, _, found := strings.Cut(text, "://"); !found || strings.ContainsAny(scheme, "/?#") {
		text = cmp.Or(h.text(CURLOPT_DEFAULT_PROTOCOL), "http") + "://" + text
	}
	u, err := url.Parse(text)
	if err != nil || strings.Contains(text, " ") {
		return nil, failure{code: CURLE_URL_MALFORMAT}
	}
	if u.User != nil && h.on(CURLOPT_DISALLOW_USERNAME_IN_URL) {
		return nil, failure{loginDenied, "Credentials was passed in the URL when prohibited"}
	}
	if !h.on(CURLOPT_PATH_AS_IS) {
		u = u.ResolveReference(&url.URL{RawQuery: u.RawQuery}) // drops dot segments
	}
	if u.Path == "" {
		u.Path = "/"
	}
	if port := h.number(CURLOPT_PORT, 0); port != 0 {
		u.Host = fmt.Sprintf("%s:%d", strings.TrimSuffix(u.Host, ":"+u.Port()), port)
	}
	return u, nil
}

func (h *handle) payload(m *vm.VM, t *transfer) (*payload, error) {
	const form = "application/x-www-form-urlencoded"
	fields := h.get(CURLOPT_POSTFIELDS)
	switch {
	case h.method != "POST" && h.method != "PUT":
		return nil, nil
	case h.method == "POST" && fields.IsArray() && fields.Arr().Len() > 0:
		return multipartOf(m, fields.Arr())
	case h.method == "POST" && !fields.IsUndef() || h.callbacks[CURLOPT_READFUNCTION] == nil && !h.has(CURLOPT_INFILE):
		text := h.text(CURLOPT_POSTFIELDS)
		return &payload{open: func() io.Reader { return strings.NewReader(text) }, size: int64(len(text)), contentType: form}, nil
	}
	p := &payload{open: func() io.Reader { return &upload{transfer: t} }, size: h.number(CURLOPT_INFILESIZE, -1), once: true}
	if h.method == "POST" {
		p.contentType = form
	}
	return p, nil
}

// account reads a name and a password from their options, or gives nil.
func (h *handle) account(both, name, password int64) *url.Userinfo {
	if !h.has(both) && !h.has(name) {
		return nil
	}
	user, secret, _ := strings.Cut(h.text(both), ":")
	return url.UserPassword(cmp.Or(h.text(name), user), cmp.Or(h.text(password), secret))
}

func (h *handle) planHeaders(p *plan) {
	headers := http.Header{"Accept": {"*/*"}}
	give := func(name, text string) {
		if text != "" {
			headers[name] = []string{text}
		}
	}
	give("User-Agent", h.text(CURLOPT_USERAGENT))
	give("Referer", h.text(CURLOPT_REFERER))
	give("Cookie", h.text(CURLOPT_COOKIE))
	if h.has(CURLOPT_ENCODING) {
		give("Accept-Encoding", cmp.Or(h.text(CURLOPT_ENCODING), "deflate, gzip"))
	}
	if from := h.number(CURLOPT_RESUME_FROM, 0); from > 0 {
		give("Range", fmt.Sprintf("bytes=%d-", from))
	} else if h.has(CURLOPT_RANGE) {
		give("Range", "bytes="+h.text(CURLOPT_RANGE))
	}
	if p.body != nil {
		give("Content-Type", p.body.contentType)
	}
	condition := map[int64]string{CURL_TIMECOND_IFMODSINCE: "If-Modified-Since", CURL_TIMECOND_IFUNMODSINCE: "If-Unmodified-Since", CURL_TIMECOND_LASTMOD: "Last-Modified"}
	if name := condition[h.number(CURLOPT_TIMECONDITION, 0)]; name != "" {
		give(name, time.Unix(h.number(CURLOPT_TIMEVALUE, 0), 0).UTC().Format(http.TimeFormat))
	}
	p.user, p.schemes = cmp.Or(h.account(CURLOPT_USERPWD, CURLOPT_USERNAME, CURLOPT_PASSWORD), p.url.User), h.number(CURLOPT_HTTPAUTH, CURLAUTH_BASIC)
	if h.has(CURLOPT_XOAUTH2_BEARER) {
		give("Authorization", "Bearer "+h.text(CURLOPT_XOAUTH2_BEARER))
	} else if p.user != nil && p.schemes&digestSchemes == 0 {
		give("Authorization", basicAuthorization(p.user))
	}
	addCustomHeaders(headers, h.list(CURLOPT_HTTPHEADER))
	if p.body != nil {
		p.body.agreeWith(headers)
	}
	p.headers, p.credentials = headers, http.Header{}
	for _, name := range [...]string{"Authorization", "Cookie", "Host"} {
		if values := headers[name]; values != nil {
			p.credentials[name] = values
			delete(headers, name)
		}
	}
}

// addCustomHeaders follows libcurl: "Name:" removes a header, and "Name;" sends it empty.
func addCustomHeaders(headers http.Header, lines []string) {
	custom := http.Header{}
	for _, line := range lines {
		name, text, hasColon := strings.Cut(strings.TrimRight(line, "\r\n"), ":")
		name, sendEmpty := strings.CutSuffix(name, ";")
		if text = strings.TrimSpace(text); hasColon || sendEmpty {
			headers.Del(name)
		}
		if text != "" || sendEmpty {
			custom.Add(name, text)
		}
	}
	maps.Copy(headers, custom)
}

// agreeWith keeps the script's own headers true to the body.
func (p *payload) agreeWith(headers http.Header) {
	if _, boundary, ok := strings.Cut(p.contentType, ";"); ok && !strings.Contains(headers.Get("Content-Type"), "boundary=") {
		headers.Set("Content-Type", cmp.Or(headers.Get("Content-Type"), "multipart/form-data")+";"+boundary)
	}
	if length := headers.Get("Content-Length"); p.size < 0 && length != "" {
		p.size = vm.ParseInt(length)
	}
}

// route gathers the options that decide how connections are made.
func (h *handle) route(m *vm.VM) route {
	env := func(names ...string) (text string) {
		for _, name := range names {
			v, _ := m.Getenv(name)
			text = cmp.Or(text, v)
		}
		return text
	}
	r := route{
		// HTTP_PROXY is left out, as a client can set it with a header.
		httpProxy: env("http_proxy", "all_proxy", "ALL_PROXY"), httpsProxy: env("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
		noProxy: env("no_proxy", "NO_PROXY"), proxyPort: h.number(CURLOPT_PROXYPORT, 1080), proxyType: h.number(CURLOPT_PROXYTYPE, CURLPROXY_HTTP),
		proxyAccount: h.account(CURLOPT_PROXYUSERPWD, CURLOPT_PROXYUSERNAME, CURLOPT_PROXYPASSWORD).String(),
		socket:       h.text(CURLOPT_UNIX_SOCKET_PATH), resolve: strings.Join(h.list(CURLOPT_RESOLVE), " "), family: h.number(CURLOPT_IPRESOLVE, 0),
		connectTimeout: time.Duration(cmp.Or(h.number(CURLOPT_CONNECTTIMEOUT_MS, 0), 300_000)) * time.Millisecond,
		verifyPeer:     h.number(CURLOPT_SSL_VERIFYPEER, 1) != 0, verifyHost: h.number(CURLOPT_SSL_VERIFYHOST, 2) != 0,
		caFile: cmp.Or(h.text(CURLOPT_CAINFO), m.INI("openssl.cafile"), m.INI("curl.cainfo")), caDir: h.text(CURLOPT_CAPATH), caText: h.text(CURLOPT_CAINFO_BLOB),
		proxyCAFile: h.text(CURLOPT_PROXY_CAINFO), proxyCADir: h.text(CURLOPT_PROXY_CAPATH),
		certificate: h.text(CURLOPT_SSLCERT), key: h.text(CURLOPT_SSLKEY), pins: h.text(CURLOPT_PINNEDPUBLICKEY), tlsVersion: h.number(CURLOPT_SSLVERSION, 0),
		connectTo: strings.Join(h.list(CURLOPT_CONNECT_TO), " "), source: h.text(CURLOPT_INTERFACE),
		certificateText: h.text(CURLOPT_SSLCERT_BLOB), keyText: h.text(CURLOPT_SSLKEY_BLOB),
		httpVersion: h.number(CURLOPT_HTTP_VERSION, CURL_HTTP_VERSION_NONE),
	}
	if proxy := h.get(CURLOPT_PROXY); proxy.Is(value.TagString) {
		r.httpProxy, r.httpsProxy = proxy.Str().String(), proxy.Str().String()
	}
	if h.has(CURLOPT_NOPROXY) {
		r.noProxy = h.text(CURLOPT_NOPROXY)
	}
	return r
}
