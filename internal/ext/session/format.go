package session

import (
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/serialize"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const maxBinaryKey = 127

// encode gives $_SESSION in the format of session.serialize_handler.
func encode(m *vm.VM) (data string, ok bool) {
	all, format := variables(m).Retain(), m.INI("session.serialize_handler")
	defer m.Release(all)
	if !all.IsArray() {
		m.Warn("Cannot encode non-existent session")
		return "", false
	}
	e := serialize.NewEncoder(m)
	if ok = true; format == "php_serialize" {
		e.Encode(all)
	} else {
		ok = encodeEntries(m, e, all.Arr(), format == "php_binary")
	}
	text := e.Finish()
	defer m.ReleaseString(text)
	if !ok || m.Err() != nil {
		return "", false
	}
	return strings.Clone(text.View()), true
}

func encodeEntries(m *vm.VM, e *serialize.Encoder, all *value.Array, binary bool) bool {
	for key, slot := range all.Entries() {
		switch {
		case !key.IsString():
			m.Warn("Skipping numeric key %d", key.Int())
			continue
		case binary && key.Str().Len() > maxBinaryKey:
			continue
		case binary:
			e.Add(string(rune(key.Str().Len())) + key.View())
		case strings.Contains(key.View(), "|"):
			m.Warn(`Failed to write session data. Data contains invalid key "%s"`, key.View())
			return false
		default:
			e.Add(key.View() + "|")
		}
		e.Encode(*slot)
	}
	return true
}

// decode adds to $_SESSION, or destroys the session if the data is damaged.
func (s *state) decode(m *vm.VM, data string) bool {
	if data == "" {
		return true
	}
	d, format := serialize.NewDecoder(m, data), m.INI("session.serialize_handler")
	all, ok := value.EmptyArray().Value(), false
	if format != "php_serialize" {
		if variables(m).IsArray() {
			all = variables(m).Retain()
		}
		ok = decodeEntries(m, d, data, m.Writable(&all), format == "php_binary")
	} else if slot := d.Decode(); slot != nil && slot.Deref().IsArray() {
		all, ok = slot.Deref().Retain(), true
	}
	m.SetGlobal("_SESSION", all)
	if d.Close(); !ok {
		s.destroy(m)
		m.SetGlobal("_SESSION", value.EmptyArray().Value())
		m.Warn("Failed to decode session object. Session has been destroyed")
	}
	return ok
}

func decodeEntries(m *vm.VM, d *serialize.Decoder, data string, into *value.Array, binary bool) bool {
	type entry struct {
		key  string
		slot *value.Value
	}
	var entries []entry // stored last, as a later one can make an earlier one a reference
	for d.Offset < len(data) {
		rest := data[d.Offset:]
		key, _, ok := strings.Cut(rest, "|")
		if binary {
			size := int(rest[0] & maxBinaryKey)
			key, ok = rest[1:min(size+1, len(rest))], size < len(rest)
		}
		if !ok {
			return false
		}
		d.Offset += len(key) + 1
		slot := d.Decode()
		if slot == nil {
			return false
		}
		entries = append(entries, entry{key, slot})
	}
	for _, e := range entries {
		m.SetStr(into, e.key, e.slot.Retain())
	}
	return true
}

//php:func session_encode(): string|false
func sessionEncode(m *vm.VM) *value.String {
	if data, _ := encode(m); data != "" {
		return m.NewString(data)
	}
	return nil
}

//php:func session_decode(string $data): bool
func sessionDecode(m *vm.VM, data string) bool {
	s := states.Get(m)
	if !s.active {
		m.Warn("Session data cannot be decoded when there is no active session")
		return false
	}
	return s.decode(m, data)
}
