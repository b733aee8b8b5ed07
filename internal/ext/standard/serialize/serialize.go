// Package serialize holds serialize and unserialize.
//
//php:extension standard
package serialize

import (
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:ini
var settings = []vm.Setting{{Name: "unserialize_max_depth", Default: "4096"}}

// request holds the runs under way. A call made from a Serializable method joins
// the outer run, so that back references reach across; any other starts its own.
type request struct {
	runs
	encoder *Encoder // spare ones
	decoder *Decoder
}

type runs struct {
	numbering *numbering
	decoding  *decoding
}

// reuse takes a spare, or makes one.
func reuse[T any](spare **T) (p *T) {
	if p, *spare = *spare, nil; p == nil {
		p = new(T)
	}
	return p
}

var requests vm.Key[request]

// apart runs PHP code whose own calls do not join the current runs.
func (r *request) apart(run func()) {
	defer r.resume(r.runs)
	r.runs = runs{}
	run()
}

// resume is deferred, so that a fatal error leaves no run for shutdown functions to join.
func (r *request) resume(saved runs) { r.runs = saved }

func (r *request) callApart(m *vm.VM, o *value.Object, method *vm.Func, args ...value.Value) (result value.Value, err error) {
	r.apart(func() { result, err = m.CallMethod(o, method, args...) })
	return result, err
}

//php:func serialize(mixed $value): string
func serialize(m *vm.VM, v value.Value) *value.String {
	r := requests.Get(m)
	defer r.resume(r.runs)
	e := NewEncoder(m)
	e.Encode(v)
	return e.Finish()
}

//php:func unserialize(string $data, array $options = []): mixed
func unserialize(m *vm.VM, data string, options *value.Array) (value.Value, error) {
	r := requests.Get(m)
	defer r.resume(r.runs)
	d := NewDecoder(m, data)
	result, err := d.whole(options)
	d.Close()
	return m.Unwrap(result), err
}

// whole reads all of the text. The result may be a reference, which __wakeup can still assign to.
func (d *Decoder) whole(options *value.Array) (value.Value, error) {
	m, data := d.m, d.text
	if err := d.configure(options); err != nil {
		return value.Undef, err
	}
	slot := d.Decode()
	switch {
	case slot == nil && m.Exception() == nil && data != "":
		m.Warn("Error at offset %d of %d bytes", d.Offset, len(data))
		fallthrough
	case slot == nil:
		return value.False, nil
	case d.Offset < len(data):
		m.Warn("Extra data starting at offset %d of %d bytes", d.Offset, len(data))
	}
	return slot.Retain(), nil
}

func (d *Decoder) configure(options *value.Array) error {
	m := d.m
	if options.Len() == 0 && m.NumArgs() < 2 {
		return nil
	}
	d.allowed = nil
	switch classes := options.GetStr("allowed_classes"); {
	case classes.IsUndef() || classes.IsTrue():
	case classes.IsFalse():
		d.allowed = map[string]bool{}
	case !classes.IsArray():
		return m.Throw("TypeError", `unserialize(): Option "allowed_classes" must be of type array|bool, %s given`, vm.ValueName(classes))
	default:
		d.allowed = map[string]bool{}
		defer m.Release(classes.Retain())
		for v := range classes.Arr().Values() {
			if !v.Is(value.TagString | value.TagObject) {
				return m.Throw("TypeError", `unserialize(): Option "allowed_classes" must be an array of class names, %s given`, vm.ValueName(v))
			}
			name := m.GoString(v)
			if m.Exception() == nil && !isClassName(name) {
				return m.Throw("ValueError", `unserialize(): Option "allowed_classes" must be an array of class names, "%s" given`, strings.SplitN(name, "\x00", 2)[0])
			}
			d.allowed[vm.Lower(name)] = true
		}
	}
	switch depth := options.GetStr("max_depth"); {
	case depth.IsUndef():
	case !depth.IsInt():
		return m.Throw("TypeError", `unserialize(): Option "max_depth" must be of type int, %s given`, vm.ValueName(depth))
	case depth.Int() < 0:
		return m.Throw("ValueError", `unserialize(): Option "max_depth" must be greater than 0`)
	default:
		d.depth, d.maxDepth = 0, depth.Int()
	}
	return m.Err()
}

func isClassName(name string) bool {
	for i := range len(name) {
		if c := name[i]; c < 0x80 && c != '_' && c != '\\' && c|0x20-'a' >= 26 && c-'0' >= 10 {
			return false
		}
	}
	return true
}
