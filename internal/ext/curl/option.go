package curl

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// An option's number tells its type.
const (
	firstPointer  = 10000
	firstFunction = 20000
	firstLarge    = 30000
	firstBlob     = 40000
)

func isKnown(option int64) bool {
	return option == CURLINFO_HEADER_OUT || slices.Contains(knownOptions[:], option)
}

// set reports whether the option took the value.
func (h *handle) set(m *vm.VM, option int64, v value.Value) (bool, error) {
	switch option {
	case CURLOPT_SAFE_UPLOAD:
		if !m.ToBool(v) {
			return false, m.Throw("ValueError", "%s(): Disabling safe uploads is no longer supported", m.ActiveName())
		}
	case CURLOPT_PRIVATE:
		h.store(m, option, v.Retain())
	case CURLOPT_SHARE:
		if m.InstanceOf(v, "CurlShareHandle") || m.InstanceOf(v, "CurlSharePersistentHandle") {
			h.store(m, option, v.Retain())
		}
	case CURLOPT_POSTFIELDS:
		if h.method = "POST"; v.Is(value.TagArray | value.TagObject) {
			h.store(m, option, m.ToArray(v).Value())
		} else {
			h.store(m, option, m.ToString(v).Value())
		}
	case CURLOPT_HTTPHEADER, CURLOPT_RESOLVE, CURLOPT_CONNECT_TO:
		return true, h.setList(m, option, v)
	case CURLOPT_FILE, CURLOPT_WRITEHEADER, CURLOPT_STDERR, CURLOPT_INFILE:
		return true, h.setStream(m, option, v)
	case CURLOPT_RETURNTRANSFER:
		h.chooseOutput(option, m.ToInt(v) != 0)
	case CURLOPT_BINARYTRANSFER:
	default:
		if option < firstPointer || option >= firstLarge && option < firstBlob {
			return h.setNumber(m, option, m.ToInt(v)), m.Err()
		} else if option >= firstFunction && option < firstBlob {
			return true, h.setCallback(m, option, v)
		}
		return h.setText(m, option, v)
	}
	return true, m.Err()
}

func (h *handle) chooseOutput(option int64, on bool) {
	if h.output = 0; on {
		h.output = option
	}
}

func (h *handle) setNumber(m *vm.VM, option, n int64) bool {
	switch option {
	case CURLOPT_HTTPAUTH, CURLOPT_PROXYAUTH:
		if n != CURLAUTH_NONE && n&(CURLAUTH_BASIC|CURLAUTH_BEARER) == 0 && (option == CURLOPT_PROXYAUTH || n&digestSchemes == 0) {
			h.result = failure{code: notBuiltIn}
			return false
		}
	case CURLOPT_INFILESIZE_LARGE:
		option = CURLOPT_INFILESIZE
	case CURLOPT_MAXFILESIZE_LARGE:
		option = CURLOPT_MAXFILESIZE
	case CURLOPT_TIMEVALUE_LARGE:
		option = CURLOPT_TIMEVALUE
	case CURLOPT_TIMEOUT:
		option, n = CURLOPT_TIMEOUT_MS, n*1000
	case CURLOPT_CONNECTTIMEOUT:
		option, n = CURLOPT_CONNECTTIMEOUT_MS, n*1000
	case CURLOPT_SSL_VERIFYHOST:
		if n == 1 {
			m.Notice("CURLOPT_SSL_VERIFYHOST no longer accepts the value 1, value 2 will be used instead")
		}
	case CURLOPT_POST, CURLOPT_PUT, CURLOPT_UPLOAD, CURLOPT_NOBODY, CURLOPT_HTTPGET:
		method := map[int64]string{CURLOPT_POST: "POST", CURLOPT_PUT: "PUT", CURLOPT_UPLOAD: "PUT", CURLOPT_NOBODY: "HEAD"}[option]
		if n != 0 {
			h.method = method
		} else if h.method == method {
			h.method = ""
		}
	}
	h.store(m, option, value.Int(n))
	return true
}

func (h *handle) setText(m *vm.VM, option int64, v value.Value) (bool, error) {
	if v.IsNull() {
		h.store(m, option, v)
		return true, nil
	}
	s := m.ToString(v)
	defer m.ReleaseString(s)
	text := s.View()
	if option < firstBlob && strings.Contains(text, "\x00") {
		return false, m.Throw("ValueError", "%s(): cURL option must not contain any null bytes", m.ActiveName())
	}
	switch option {
	case CURLOPT_PINNEDPUBLICKEY:
		if strings.HasPrefix(text, hashedPin) {
			break
		}
		fallthrough
	case CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH, CURLOPT_SSLCERT, CURLOPT_SSLKEY,
		CURLOPT_COOKIEFILE, CURLOPT_COOKIEJAR, CURLOPT_UNIX_SOCKET_PATH:
		if text != "" && !stream.Allowed(m, text) {
			return false, m.Err()
		} else if text != "" {
			text = stream.Local(m, text)
		}
	case CURLOPT_ABSTRACT_UNIX_SOCKET:
		option, text = CURLOPT_UNIX_SOCKET_PATH, "@"+text
	case CURLOPT_PROTOCOLS_STR:
		return h.setNumber(m, CURLOPT_PROTOCOLS, protocolsOf(text)), nil
	case CURLOPT_REDIR_PROTOCOLS_STR:
		return h.setNumber(m, CURLOPT_REDIR_PROTOCOLS, protocolsOf(text)), nil
	}
	if text == s.View() {
		h.store(m, option, s.Retain().Value())
	} else {
		h.store(m, option, m.Str(text))
	}
	switch option {
	case CURLOPT_COOKIEFILE, CURLOPT_COOKIEJAR, CURLOPT_COOKIELIST:
		h.cookieOption(m, option, strings.Clone(text))
	}
	return true, m.Err()
}

func protocolsOf(list string) (bits int64) {
	for name := range strings.SplitSeq(vm.Lower(list), ",") {
		bits |= map[string]int64{"http": CURLPROTO_HTTP, "https": CURLPROTO_HTTPS, "all": CURLPROTO_ALL}[name]
	}
	return bits
}

func (h *handle) setList(m *vm.VM, option int64, v value.Value) error {
	if !v.IsArray() {
		name := map[int64]string{CURLOPT_HTTPHEADER: "HTTPHEADER", CURLOPT_RESOLVE: "RESOLVE", CURLOPT_CONNECT_TO: "CONNECT_TO"}[option]
		return m.Throw("TypeError", "The CURLOPT_%s option must have an array value", name)
	}
	list := m.NewArray(v.Arr().Len())
	for item := range v.Arr().Values() {
		m.Append(list, m.ToString(item.Deref()).Value())
	}
	h.store(m, option, list.Value())
	return m.Err()
}

func (h *handle) setStream(m *vm.VM, option int64, v value.Value) error {
	if !v.IsNull() {
		if !v.Is(value.TagResource) {
			return m.Throw("TypeError", "%s(): supplied argument is not a valid File-Handle resource", m.ActiveName())
		}
		s, err := stream.From(m, v.Res())
		if err != nil {
			return err
		} else if option != CURLOPT_INFILE && strings.HasPrefix(s.Mode, "r") && !strings.Contains(s.Mode, "+") {
			return m.Throw("ValueError", "%s(): The provided file handle must be writable", m.ActiveName())
		}
	}
	if option == CURLOPT_FILE {
		h.chooseOutput(option, !v.IsNull())
	}
	h.store(m, option, v.Retain())
	return nil
}

func (h *handle) setCallback(m *vm.VM, option int64, v value.Value) error {
	var kept *vm.Callable
	if !v.IsNull() {
		c, problem := m.Resolve(v)
		if problem != "" {
			return m.ArgError("TypeError", m.NumArgs(), "must be a valid callback for the option, %s", problem)
		}
		kept = c.Keep()
	}
	if option == CURLOPT_XFERINFOFUNCTION {
		option = CURLOPT_PROGRESSFUNCTION
	} else if option == CURLOPT_WRITEFUNCTION && (kept != nil || h.output == option) {
		h.chooseOutput(option, kept != nil)
	}
	defer m.ReleaseCallable(h.callbacks[option])
	if h.callbacks == nil {
		h.callbacks = map[int64]*vm.Callable{}
	}
	if h.callbacks[option] = kept; kept == nil {
		delete(h.callbacks, option)
	}
	return nil
}

//php:func curl_setopt(CurlHandle $handle, int $option, mixed $value): bool
func setOption(m *vm.VM, o *value.Object, option int64, v value.Value) (bool, error) {
	if !isKnown(option) {
		return false, m.ValueError(2, "is not a valid cURL option")
	}
	return handleOf(m, o).set(m, option, v)
}

//php:func curl_setopt_array(CurlHandle $handle, array $options): bool
func setOptions(m *vm.VM, o *value.Object, options *value.Array) (bool, error) {
	for option, v := range options.All() {
		if !option.IsInt() {
			return false, m.ValueError(2, "contains an invalid cURL option")
		} else if !isKnown(option.Int()) {
			return false, m.ValueError(2, "must contain only valid cURL options")
		} else if ok, err := handleOf(m, o).set(m, option.Int(), v.Deref()); !ok || err != nil {
			return false, err
		}
	}
	return true, nil
}
