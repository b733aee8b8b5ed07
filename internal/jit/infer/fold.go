package infer

import (
	"io"
	"time"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// folder computes constants in a VM of its own, with no settings and no script.
type folder struct {
	engine *vm.Engine
	m      *vm.VM
	aging  bool // a timer will close it
}

// folderLife is how long the VM is kept. Unmapping one interrupts the threads that run scripts.
const folderLife = time.Second

// A constant lasts as long as its engine, so only small ones are made.
const (
	maxFoldedLength = 256
	foldingMemory   = 4 << 20
)

func (f *folder) vm() *vm.VM {
	if f.m == nil {
		f.m = f.engine.New(vm.Config{Stdout: io.Discard, Stderr: io.Discard})
		f.m.ErrorReporting, f.m.Limit = 0, foldingMemory
	}
	return f.m
}

func (f *folder) close() {
	if f.m != nil {
		f.m.Close()
		f.m = nil
	}
}

func small(v value.Value) bool {
	switch {
	case v.IsString():
		return v.Str().Len() <= maxFoldedLength
	case v.IsArray():
		for element := range v.Arr().Values() {
			if element.IsArray() || !small(element) {
				return false
			}
		}
		return v.Arr().Len() <= maxFoldedLength/8
	}
	return !v.Is(value.TagCounted)
}

func (f *folder) operate(op bytecode.Op, a, b value.Value) (value.Value, bool) {
	if !small(a) || !small(b) || a.IsArray() || b.IsArray() {
		return value.Undef, false
	}
	return f.vm().Fold(op, a, b)
}

// foldable reports whether a call is of a pure builtin on constant scalars.
func foldable(fn Function, args []Fact) bool {
	if fn.Builtin == nil || fn.Builtin.Traits&vm.Pure == 0 || fn.Class != nil || !accepts(fn, args, scalars|profile.Null) {
		return false
	}
	for i, arg := range args {
		p := fn.parameter(i)
		if v, known := arg.Constant(); !known || !small(v) || takesRef(*p) {
			return false
		}
		// How values of any type are compared or turned into text depends on settings and on the kind of call.
		if (p.Type == nil || p.Type.Tags == value.TagAny) && len(args) > 1 && arg.Type != profile.Int {
			return false
		}
	}
	return true
}

// call runs a foldable call, and reports false if it raised anything.
func (f *folder) call(fn Function, args []Fact) (result value.Value, ok bool) {
	m, values := f.vm(), make([]value.Value, len(args))
	for i, arg := range args {
		values[i], _ = arg.Constant()
	}
	before := m.Diagnostics()
	completed := m.Protect(func() {
		v, err := m.Call(&vm.Callable{Func: m.FindFunc(fn.Builtin.Name)}, values...)
		if ok = err == nil && m.Diagnostics() == before && small(v); ok {
			result = f.engine.Literals.Freeze(v)
		}
		m.Release(v)
	})
	if !completed {
		f.close()
	}
	return result, ok && completed
}
