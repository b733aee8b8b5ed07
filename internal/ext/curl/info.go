package curl

import (
	"cmp"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// info is what the script has seen of the last transfer.
type info struct {
	head
	progress
	answered                   bool
	headerSize, requestSize    int
	sent, received, uploadSize int64
	total                      time.Duration
}

func (i *info) update(t *transfer) {
	t.lock.Lock()
	defer t.lock.Unlock()
	i.progress, i.sent, i.received, i.total = t.progress, t.sent.Load(), t.received.Load(), time.Since(t.started)
}

var infoKeys = [...]struct {
	key    string
	option int64
}{
	{"url", CURLINFO_EFFECTIVE_URL}, {"content_type", CURLINFO_CONTENT_TYPE}, {"http_code", CURLINFO_HTTP_CODE},
	{"header_size", CURLINFO_HEADER_SIZE}, {"request_size", CURLINFO_REQUEST_SIZE}, {"filetime", CURLINFO_FILETIME},
	{"ssl_verify_result", CURLINFO_SSL_VERIFYRESULT}, {"redirect_count", CURLINFO_REDIRECT_COUNT}, {"total_time", CURLINFO_TOTAL_TIME},
	{"namelookup_time", CURLINFO_NAMELOOKUP_TIME}, {"connect_time", CURLINFO_CONNECT_TIME}, {"pretransfer_time", CURLINFO_PRETRANSFER_TIME},
	{"size_upload", CURLINFO_SIZE_UPLOAD}, {"size_download", CURLINFO_SIZE_DOWNLOAD}, {"speed_download", CURLINFO_SPEED_DOWNLOAD},
	{"speed_upload", CURLINFO_SPEED_UPLOAD}, {"download_content_length", CURLINFO_CONTENT_LENGTH_DOWNLOAD},
	{"upload_content_length", CURLINFO_CONTENT_LENGTH_UPLOAD}, {"starttransfer_time", CURLINFO_STARTTRANSFER_TIME},
	{"redirect_time", CURLINFO_REDIRECT_TIME}, {"redirect_url", CURLINFO_REDIRECT_URL}, {"primary_ip", CURLINFO_PRIMARY_IP},
	{"certinfo", CURLINFO_CERTINFO}, {"primary_port", CURLINFO_PRIMARY_PORT}, {"local_ip", CURLINFO_LOCAL_IP},
	{"local_port", CURLINFO_LOCAL_PORT}, {"http_version", CURLINFO_HTTP_VERSION}, {"protocol", CURLINFO_PROTOCOL}, {"scheme", CURLINFO_SCHEME},
	{"appconnect_time_us", CURLINFO_APPCONNECT_TIME_T}, {"connect_time_us", CURLINFO_CONNECT_TIME_T},
	{"namelookup_time_us", CURLINFO_NAMELOOKUP_TIME_T}, {"pretransfer_time_us", CURLINFO_PRETRANSFER_TIME_T},
	{"redirect_time_us", CURLINFO_REDIRECT_TIME_T}, {"starttransfer_time_us", CURLINFO_STARTTRANSFER_TIME_T},
	{"total_time_us", CURLINFO_TOTAL_TIME_T}, {"effective_method", CURLINFO_EFFECTIVE_METHOD},
}

// An item's number tells its type.
const (
	infoTypeMask = 0xf00000
	infoFloat    = 0x300000
)

func (i *info) duration(option int64) (time.Duration, bool) {
	switch option {
	case CURLINFO_TOTAL_TIME, CURLINFO_TOTAL_TIME_T:
		return i.total, true
	case CURLINFO_NAMELOOKUP_TIME, CURLINFO_NAMELOOKUP_TIME_T:
		return i.lookup, true
	case CURLINFO_CONNECT_TIME, CURLINFO_CONNECT_TIME_T:
		return i.connect, true
	case CURLINFO_APPCONNECT_TIME, CURLINFO_APPCONNECT_TIME_T:
		return i.handshake, true
	case CURLINFO_PRETRANSFER_TIME, CURLINFO_PRETRANSFER_TIME_T:
		return i.ready, true
	case CURLINFO_STARTTRANSFER_TIME, CURLINFO_STARTTRANSFER_TIME_T:
		return i.firstByte, true
	case CURLINFO_REDIRECT_TIME, CURLINFO_REDIRECT_TIME_T:
		return i.redirecting, true
	}
	return 0, false
}

func (i *info) scheme() string {
	scheme, _, _ := strings.Cut(i.url, ":")
	return scheme
}

func (h *handle) infoNumber(option int64) (int64, bool) {
	i, length, uploadSize := &h.info, int64(-1), int64(-1)
	if i.answered {
		length, uploadSize = i.length, i.uploadSize
	}
	modified, err := http.ParseTime(i.modified)
	if err != nil || !h.on(CURLOPT_FILETIME) {
		modified = time.Unix(-1, 0)
	}
	speed := func(size int64) int64 { return int64(float64(size) / max(i.total.Seconds(), 1e-6)) }
	var unverified, unmet int64
	if i.status == http.StatusNotModified {
		unmet = 1
	}
	if h.result.code == CURLE_SSL_CACERT {
		unverified = 1
	}
	n, ok := map[int64]int64{
		CURLINFO_HTTP_CODE: int64(i.status), CURLINFO_HEADER_SIZE: int64(i.headerSize), CURLINFO_REQUEST_SIZE: int64(i.requestSize),
		CURLINFO_FILETIME: modified.Unix(), CURLINFO_SSL_VERIFYRESULT: unverified, CURLINFO_REDIRECT_COUNT: int64(i.redirects),
		CURLINFO_SIZE_UPLOAD: i.sent, CURLINFO_SIZE_UPLOAD_T: i.sent, CURLINFO_SIZE_DOWNLOAD: i.received, CURLINFO_SIZE_DOWNLOAD_T: i.received,
		CURLINFO_SPEED_UPLOAD: speed(i.sent), CURLINFO_SPEED_DOWNLOAD: speed(i.received),
		CURLINFO_SPEED_UPLOAD_T: speed(i.sent), CURLINFO_SPEED_DOWNLOAD_T: speed(i.received), CURLINFO_FILETIME_T: modified.Unix(), CURLINFO_CONDITION_UNMET: unmet,
		CURLINFO_CONTENT_LENGTH_DOWNLOAD: length, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T: length,
		CURLINFO_CONTENT_LENGTH_UPLOAD: uploadSize, CURLINFO_CONTENT_LENGTH_UPLOAD_T: uploadSize,
		CURLINFO_PRIMARY_PORT: int64(i.remote.Port), CURLINFO_LOCAL_PORT: int64(i.local.Port),
		CURLINFO_HTTP_VERSION: int64(i.version), CURLINFO_PROTOCOL: protocolsOf(i.scheme()),
	}[option]
	return n, ok
}

// item gives one fact, or false.
func (h *handle) item(m *vm.VM, option int64) value.Value {
	i, isFloat := &h.info, option&infoTypeMask == infoFloat
	text := func(s string) value.Value {
		if s == "" {
			return value.False
		}
		return m.Str(s)
	}
	address := func(ip net.IP) value.Value { return m.Str(strings.TrimPrefix(ip.String(), "<nil>")) }
	switch option {
	case CURLINFO_EFFECTIVE_URL:
		return m.Str(cmp.Or(i.url, h.text(CURLOPT_URL)))
	case CURLINFO_EFFECTIVE_METHOD:
		return m.Str(cmp.Or(i.method, "GET"))
	case CURLINFO_CONTENT_TYPE:
		return text(i.contentType)
	case CURLINFO_REDIRECT_URL:
		return text(i.redirect)
	case CURLINFO_SCHEME:
		return text(strings.ToUpper(i.scheme()))
	case CURLINFO_PRIMARY_IP:
		return address(i.remote.IP)
	case CURLINFO_LOCAL_IP:
		return address(i.local.IP)
	case CURLINFO_CERTINFO:
		return m.NewArray(0).Value()
	case CURLINFO_COOKIELIST:
		list := m.NewArray(0)
		for _, c := range h.jar(m).all() {
			m.Append(list, m.Str(c.String()))
		}
		return list.Value()
	}
	if d, ok := i.duration(option); ok && isFloat {
		return value.Float(float64(d.Microseconds()) / 1e6)
	} else if ok {
		return value.Int(d.Microseconds())
	} else if n, ok := h.infoNumber(option); ok && isFloat {
		return value.Float(float64(n))
	} else if ok {
		return value.Int(n)
	} else if option == CURLINFO_PRIVATE && h.has(CURLOPT_PRIVATE) {
		return h.get(CURLOPT_PRIVATE).Retain()
	} else if option == CURLINFO_HEADER_OUT && h.on(option) {
		return text(i.request)
	}
	return value.False
}

//php:func curl_getinfo(CurlHandle $handle, ?int $option = null): mixed
func getInfo(m *vm.VM, o *value.Object, option vm.Opt[int64]) value.Value {
	h := handleOf(m, o)
	if option.Set {
		return h.item(m, option.Val)
	}
	all := m.NewMap(len(infoKeys) + 1)
	for _, k := range infoKeys {
		v := h.item(m, k.option)
		if v.IsFalse() && k.option == CURLINFO_CONTENT_TYPE {
			v = value.Null
		} else if v.IsFalse() {
			v = m.Str("")
		}
		m.SetStr(all, k.key, v)
	}
	if v := h.item(m, CURLINFO_HEADER_OUT); v.IsString() {
		m.SetStr(all, "request_header", v)
	}
	return all.Value()
}
