// Package curl is PHP's curl extension for HTTP and HTTPS, on net/http.
//
// A transfer runs on its own goroutine and sends events to the VM's, which alone
// runs callbacks and touches PHP values.
//
//php:extension curl
package curl

import (
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/ext/zlib"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:ini
var settings = []vm.Setting{{Name: "curl.cainfo", Access: vm.AccessSystem}}

//php:class final class CurlHandle
//php:handlers easyHandlers
var easyHandlers = vm.Handlers{NoNew: "Cannot directly construct CurlHandle, use curl_init() instead", NotSerializable: true, NoDynamic: true, Cast: castToID}

// castToID serves code from when handles were resources, which uses (int) $handle as a key.
func castToID(_ *vm.VM, o *value.Object, to value.Tag) value.Value {
	if to == value.TagInt {
		return value.Int(o.ID())
	}
	return value.Undef
}

// handle is the state of a CurlHandle.
type handle struct {
	options   []optionValue
	callbacks map[int64]*vm.Callable
	method    string // as the options imply it; "" is GET
	output    int64  // the last to be set of RETURNTRANSFER, FILE and WRITEFUNCTION, or 0
	cookies   *jar   // nil until an option turns cookies on

	transfer *transfer // nil unless one is under way
	multi    *multi
	paused   bool
	busy     bool // a callback is running
	body     *value.Builder
	result   failure
	info     info
}

type optionValue struct {
	option int64
	value  value.Value // owned
}

func (h *handle) position(option int64) int {
	return slices.IndexFunc(h.options, func(o optionValue) bool { return o.option == option })
}

// get lends an option's value, or gives Undef.
func (h *handle) get(option int64) value.Value {
	if i := h.position(option); i >= 0 {
		return h.options[i].value
	}
	return value.Undef
}

func handleOf(m *vm.VM, o *value.Object) *handle { return vm.StateOf[handle](m, o) }

func (h *handle) Trace(visit func(value.Value)) {
	for _, o := range h.options {
		visit(o.value)
	}
	for _, c := range h.callbacks {
		c.Trace(visit)
	}
}

func (h *handle) Free(m *vm.VM) {
	h.abandon()
	h.dropBody()
	if path := h.text(CURLOPT_COOKIEJAR); path != "" {
		h.jar(m).save(path)
	}
	h.clearOptions(m)
}

func (h *handle) dropBody() {
	if h.body != nil {
		h.body.Discard()
		h.body = nil
	}
}

func (h *handle) clearOptions(m *vm.VM) {
	options, callbacks := h.options, h.callbacks
	h.options, h.callbacks, h.method, h.output = nil, nil, "", 0
	for _, o := range options {
		m.Release(o.value)
	}
	for _, option := range slices.Sorted(maps.Keys(callbacks)) {
		m.ReleaseCallable(callbacks[option])
	}
}

func (h *handle) Clone(*vm.VM) any {
	twin := &handle{options: slices.Clone(h.options), callbacks: maps.Clone(h.callbacks), method: h.method, output: h.output}
	for _, o := range h.options {
		o.value.Retain()
	}
	for option, c := range h.callbacks {
		twin.callbacks[option] = c.Keep()
	}
	if h.cookies != nil {
		twin.cookies = &jar{list: slices.Clone(h.cookies.all())}
	}
	return twin
}

// store takes v. Null restores the default.
func (h *handle) store(m *vm.VM, option int64, v value.Value) {
	if v.IsNull() {
		v = value.Undef
	}
	if i := h.position(option); i < 0 {
		h.options = append(h.options, optionValue{option, v})
	} else {
		old := h.options[i].value
		h.options[i].value = v
		m.Release(old)
	}
}

func (h *handle) has(option int64) bool { return !h.get(option).IsUndef() }
func (h *handle) on(option int64) bool  { return h.number(option, 0) != 0 }

func (h *handle) number(option, fallback int64) int64 {
	if v := h.get(option); v.IsInt() {
		return v.Int()
	}
	return fallback
}

func (h *handle) text(option int64) string {
	if v := h.get(option); v.IsString() {
		return v.Str().String()
	}
	return ""
}

func (h *handle) list(option int64) (items []string) {
	if v := h.get(option); v.IsArray() {
		for item := range v.Arr().Values() {
			items = append(items, item.Str().String())
		}
	}
	return items
}

// stream gives the stream of an option, or nil if there is none or it is closed.
func (h *handle) stream(m *vm.VM, option int64) *stream.Stream {
	if v := h.get(option); v.Is(value.TagResource) && m.ResourceType(v.Res()) != "Unknown" {
		s, _ := stream.From(m, v.Res())
		return s
	}
	return nil
}

//php:func curl_init(?string $url = null): CurlHandle|false
func initHandle(m *vm.VM, address vm.Opt[vm.Path]) *value.Object {
	o := m.NewObject("CurlHandle")
	if address.Set {
		handleOf(m, o).store(m, CURLOPT_URL, m.Str(address.Val))
	}
	return o
}

//php:func curl_copy_handle(CurlHandle $handle): CurlHandle|false
func copyHandle(m *vm.VM, o *value.Object) (*value.Object, error) { return m.Clone(o, nil) }

//php:func #[Deprecated(since: "8.5", message: "as it has no effect since PHP 8.0")] curl_close(CurlHandle $handle): void
//php:func #[Deprecated(since: "8.5", message: "as it has no effect since PHP 8.0")] curl_share_close(CurlShareHandle $share_handle): void
func closeHandle(*value.Object) {}

//php:func curl_reset(CurlHandle $handle): void
func reset(m *vm.VM, o *value.Object) error {
	h := handleOf(m, o)
	if h.busy {
		return m.Throw("Error", "curl_reset(): Attempt to reset cURL handle from a callback")
	}
	h.info = info{}
	h.clearOptions(m)
	return nil
}

// wait blocks until a transfer has news or the time is up, and serves the VM's interrupts meanwhile.
func wait(m *vm.VM, limit time.Duration) error {
	const pollInterval = 50 * time.Millisecond
	m.FlushOutput()
	select {
	case <-networkKey.Get(m).signal():
	case <-time.After(min(limit, pollInterval)):
	}
	return m.Poll()
}

//php:func curl_exec(CurlHandle $handle): string|bool
func exec(m *vm.VM, o *value.Object) (value.Value, error) {
	h := handleOf(m, o)
	if h.busy || h.multi != nil {
		h.result = failure{CURLE_FAILED_INIT, "easy handle already used in multi handle"}
		return value.False, nil
	}
	defer h.abandon()
	for h.start(m); h.advance(m, o); {
		if err := wait(m, time.Second); err != nil {
			return value.Undef, err
		}
	}
	if h.result.code != CURLE_OK {
		return value.False, m.Err()
	} else if h.output != CURLOPT_RETURNTRANSFER {
		return value.True, nil
	}
	return content(m, o).Value(), nil
}

//php:func curl_multi_getcontent(CurlHandle $handle): ?string
func content(m *vm.VM, o *value.Object) *value.String {
	h := handleOf(m, o)
	if h.output != CURLOPT_RETURNTRANSFER {
		return nil
	} else if h.body == nil {
		return value.EmptyString()
	}
	return m.NewString(h.body.View())
}

//php:func curl_pause(CurlHandle $handle, int $flags): int
func pause(m *vm.VM, o *value.Object, flags int64) int64 {
	h := handleOf(m, o)
	if h.transfer == nil {
		return CURLE_BAD_FUNCTION_ARGUMENT
	}
	h.paused = flags&CURLPAUSE_ALL != 0
	return CURLE_OK
}

//php:func curl_errno(CurlHandle $handle): int
func errno(m *vm.VM, o *value.Object) int64 { return handleOf(m, o).result.code }

//php:func curl_error(CurlHandle $handle): string
func errorText(m *vm.VM, o *value.Object) string {
	if f := handleOf(m, o).result; f.code != CURLE_OK {
		return f.Error()
	}
	return ""
}

//php:func curl_strerror(int $error_code): ?string
func strerror(code int64) string {
	if uint64(code) < uint64(len(errorTexts)) && errorTexts[code] != "" {
		return errorTexts[code]
	}
	return "Unknown error"
}

//php:func curl_escape(CurlHandle $handle, string $string): string|false
func escape(m *vm.VM, _ *value.Object, s *value.String) *value.String { return url.EncodeRaw(m, s) }

//php:func curl_unescape(CurlHandle $handle, string $string): string|false
func unescape(m *vm.VM, _ *value.Object, s string) *value.String { return url.Decode(m, s, false) }

// version names the release of libcurl whose behaviour is followed, as libraries choose by it.
//
//php:func curl_version(): array|false
func version(m *vm.VM) *value.Array {
	const features = CURL_VERSION_IPV6 | CURL_VERSION_SSL | CURL_VERSION_LIBZ | CURL_VERSION_ASYNCHDNS |
		CURL_VERSION_LARGEFILE | CURL_VERSION_HTTP2 | CURL_VERSION_UNIX_SOCKETS | CURL_VERSION_HTTPS_PROXY
	v := m.NewMap(9)
	m.SetStr(v, "version_number", value.Int(0x075801))
	m.SetStr(v, "age", value.Int(CURLVERSION_NOW))
	m.SetStr(v, "features", value.Int(features))
	m.SetStr(v, "ssl_version_number", value.Int(0))
	m.SetStr(v, "version", m.Str("7.88.1"))
	m.SetStr(v, "host", m.Str(runtime.GOARCH+"-"+runtime.GOOS))
	m.SetStr(v, "ssl_version", m.Str("Go/"+runtime.Version()[len("go"):]))
	m.SetStr(v, "libz_version", m.Str(zlib.ZLIB_VERSION))
	m.SetStr(v, "protocols", m.NewList(m.Str("http"), m.Str("https")).Value())
	return v
}
