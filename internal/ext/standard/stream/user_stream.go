package stream

import (
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// userObject is the instance of a wrapper class behind a stream, whose Data holds it.
type userObject struct{ object *value.Object }

func (u userObject) name() string { return vm.ClassOf(u.object).DisplayName() }

func (u userObject) call(s *Stream, method string, args ...value.Value) (value.Value, bool) {
	if s.Data.IsUndef() {
		return value.Undef, true
	}
	defer s.pin()()
	return callIfExists(s.VM, u.object, method, args...)
}

// need is call, and warns if the method is missing.
func (u userObject) need(s *Stream, method string, args ...value.Value) value.Value {
	result, exists := u.call(s, method, args...)
	if !exists {
		s.VM.Warn("%s::%s is not implemented!", u.name(), method)
	}
	return result
}

// try calls an optional method and gives its result as a bool.
func (u userObject) try(s *Stream, method string, args ...value.Value) bool {
	result, _ := u.call(s, method, args...)
	ok, _ := s.VM.Truth(result, nil)
	return ok
}

type userStream struct{ userObject }

func (*userStream) Kind() string           { return "user-space" }
func (u *userStream) Close(s *Stream)      { u.try(s, "stream_close") }
func (u *userStream) Flush(s *Stream) bool { return u.try(s, "stream_flush") }

func (u *userStream) Write(s *Stream, p []byte) int {
	m, p := s.VM, p[:min(len(p), s.chunk)]
	data := m.Str(value.ViewBytes(p))
	defer m.Release(data)
	result := u.need(s, "stream_write", data)
	defer m.Release(result)
	if result.IsUndef() || result.IsFalse() {
		return -1
	}
	n := int(m.ToInt(result))
	if n > len(p) {
		m.Warn("%s::stream_write wrote %d bytes more data than requested (%d written, %d max)", u.name(), n-len(p), n, len(p))
	}
	return min(n, len(p))
}

func (u *userStream) Read(s *Stream, p []byte) int {
	m := s.VM
	result := u.need(s, "stream_read", value.Int(len(p)))
	defer m.Release(result)
	if result.IsUndef() || result.IsFalse() {
		return -1
	}
	data := m.ToString(result)
	defer m.ReleaseString(data)
	if n := data.Len(); n > len(p) {
		m.Warn("%s::stream_read - read %d bytes more data than requested (%d read, %d max) - excess data will be lost", u.name(), n-len(p), n, len(p))
	}
	atEnd, exists := u.call(s, "stream_eof")
	if !exists {
		m.Warn("%s::stream_eof is not implemented! Assuming EOF", u.name())
	}
	if atEnd.IsUndef() {
		s.AtEnd = true
		return -1
	}
	if yes, _ := m.Truth(atEnd, nil); yes {
		s.AtEnd = true
	}
	return copy(p, data.View())
}

func (u *userStream) Alive(s *Stream) bool {
	result, exists := u.call(s, "stream_eof")
	defer s.VM.Release(result)
	if !exists {
		s.VM.Warn("%s::stream_eof is not implemented! Assuming EOF", u.name())
	} else if !result.Is(value.TagBool) && !result.IsUndef() {
		s.VM.Warn("%s::stream_eof value must be of type bool, %s given", u.name(), vm.ValueName(result))
	}
	return result.IsFalse()
}

func (u *userStream) Move(s *Stream, offset int64, whence int) bool {
	result, exists := u.call(s, "stream_seek", value.Int(offset), value.Int(whence))
	if !exists {
		s.Flags |= NoSeek
	}
	if ok, _ := s.VM.Truth(result, nil); !ok {
		return false
	}
	result = u.need(s, "stream_tell")
	if s.VM.Release(result); result.IsInt() {
		s.Position = result.Int()
	}
	return result.IsInt()
}

func (u *userStream) Stat(s *Stream, st *system.Stat) bool {
	return takeStat(s.VM, u.need(s, "stream_stat"), st)
}

func (u *userStream) CanTruncate(*Stream) bool {
	class := vm.ClassOf(u.object)
	return class.Method("stream_truncate") != nil || class.Call != nil
}

func (u *userStream) Truncate(s *Stream, size int64) bool {
	result := u.need(s, "stream_truncate", value.Int(size))
	defer s.VM.Release(result)
	if !result.Is(value.TagBool) && !result.IsUndef() {
		s.VM.Warn("%s::stream_truncate value must be of type bool, %s given", u.name(), vm.ValueName(result))
	}
	return result.IsTrue()
}

func (u *userStream) Lock(s *Stream, operation int64) error {
	class := vm.ClassOf(u.object)
	if operation == 0 && class.Method("stream_lock") == nil && class.Call == nil {
		return nil
	}
	result := u.need(s, "stream_lock", value.Int(operation))
	if s.VM.Release(result); !result.IsTrue() {
		return ErrFailed
	}
	return nil
}

func (u *userStream) setOption(s *Stream, option int64, a, b value.Value) bool {
	return u.try(s, "stream_set_option", value.Int(option), a, b)
}

func (u *userStream) needOption(s *Stream, option int64, a, b value.Value) bool {
	ok, _ := s.VM.Truth(u.need(s, "stream_set_option", value.Int(option), a, b), nil)
	return ok
}

func (u *userStream) SetBlocking(s *Stream, blocking bool) bool {
	return u.needOption(s, STREAM_OPTION_BLOCKING, value.Int(s.VM.ToInt(value.Bool(blocking))), value.Null)
}

func (u *userStream) SetTimeout(s *Stream, seconds, microseconds int64) bool {
	return u.needOption(s, STREAM_OPTION_READ_TIMEOUT, value.Int(seconds), value.Int(microseconds))
}

func (u *userStream) Descriptor(s *Stream, forSelect bool) (system.FD, bool) {
	m, as := s.VM, STREAM_CAST_AS_STREAM
	if forSelect {
		as = STREAM_CAST_FOR_SELECT
	}
	result := u.need(s, "stream_cast", value.Int(as))
	defer m.Release(result)
	var inner *Stream
	if result.Is(value.TagResource) {
		inner, _ = m.Lookup(result.Res().State).(*Stream)
	}
	switch {
	case !m.ToBool(result):
	case inner == nil:
		m.Warn("%s::stream_cast must return a stream resource", u.name())
	case inner == s:
		m.Warn("%s::stream_cast must not return itself", u.name())
	case m.Descend() == nil:
		defer m.Ascend()
		return inner.Descriptor(forSelect, false)
	}
	return system.NoFD, false
}

type userDirectory struct {
	listing
	userObject
}

func (*userDirectory) Kind() string      { return "user-space-dir" }
func (u *userDirectory) Close(s *Stream) { u.try(s, "dir_closedir") }

func (u *userDirectory) Move(s *Stream, _ int64, _ int) bool {
	u.try(s, "dir_rewinddir")
	return true
}

func (u *userDirectory) Next(s *Stream) (string, bool) {
	result := u.need(s, "dir_readdir")
	defer s.VM.Release(result)
	if result.IsUndef() || result.Is(value.TagBool) {
		return "", false
	}
	return s.VM.GoString(result), true
}
