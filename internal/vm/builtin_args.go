package vm

import (
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
)

// Path is a string argument that must not contain a NUL byte.
type Path = string

func (vm *VM) argumentError(class string, n int, format string, args ...any) {
	fn := vm.cur.Func()
	vm.throw(class, "%s(): Argument #%d%s %s", fn.FullName(), n, fn.paramLabel(n-1), fmt.Sprintf(format, args...))
}

// ArgError throws "f(): Argument #n ($name) ..." for the running builtin; n counts from 1.
func (vm *VM) ArgError(class string, n int, format string, args ...any) error {
	if vm.exception == nil {
		vm.argumentError(class, n, format, args...)
	}
	return ErrThrown
}

// ValueError is ArgError with a ValueError.
func (vm *VM) ValueError(n int, format string, args ...any) error {
	return vm.ArgError("ValueError", n, format, args...)
}

// TypeError throws "... must be of type want, T given" about argument n.
func (vm *VM) TypeError(n int, want string, given Value) error {
	return vm.ArgError("TypeError", n, "must be of type %s, %s given", want, ValueName(given))
}

// NumArgs is how many arguments the running builtin was passed.
func (vm *VM) NumArgs() int { return int(vm.cur.NumArgs) }

// The rest of this file serves generated glue. Arguments count from 0.

// Rest lends a builtin's variadic arguments.
func (f *Frame) Rest() []Value {
	n := f.Func().NumParams
	return f.Slots(max(n, int(f.NumArgs)))[n:]
}

// OrNil gives the pointer in v if v has the tag, or nil.
func OrNil[T any](v Value, tag value.Tag) *T {
	if v.Tag() != tag {
		return nil
	}
	return value.Pointee[T](v)
}

// PathArg checks that argument i, if it is a string, has no NUL byte.
func (vm *VM) PathArg(f *Frame, i int) bool {
	if v := *f.Slot(i); v.IsString() && v.View() != "" && strings.IndexByte(v.View(), 0) >= 0 {
		vm.argumentError("ValueError", i+1, "must not contain any null bytes")
		return false
	}
	return true
}

// ResourceArg checks that argument i is a resource, or null if that is its default.
func (vm *VM) ResourceArg(f *Frame, i int) bool {
	return f.Slot(i).Is(value.TagResource) || vm.absentResource(f, i)
}

func (vm *VM) absentResource(f *Frame, i int) bool {
	v, want := *f.Slot(i), "resource"
	fallback, _ := f.Func().BuiltinDefault(i)
	nullable := fallback.IsNull()
	if v.IsUndef() || nullable && v.IsNull() {
		return true
	}
	if nullable {
		want += " or null"
	}
	return vm.TypeError(i+1, want, v) == nil
}

// CallableArg resolves argument i into c. It gives nil for an allowed null, and
// false after throwing.
func (vm *VM) CallableArg(f *Frame, i int, c *Callable) (*Callable, bool) {
	v, check := *f.Slot(i), f.Func().Checks[i]
	nullable := check != nil && check.Tags&value.TagNull != 0
	if v.IsUndef() || nullable && v.IsNull() {
		return nil, true
	}
	problem := vm.resolveCallable(v, f.Prev(), c)
	if problem != "" {
		orNull := ""
		if nullable {
			orNull = " or null"
		}
		return nil, vm.ArgError("TypeError", i+1, "must be a valid callback%s, %s", orNull, problem) == nil
	}
	c.lent = !v.IsArray() && !c.Func.IsTrampoline() // an array may hold its object through a reference
	return c, vm.exception == nil
}

// Finish turns a builtin's Go result into the glue's. An error other than
// ErrThrown becomes a PHP Error.
func (vm *VM) Finish(result Value, err error) Value {
	if err != nil {
		return vm.failed(result, err)
	}
	return result
}

func (vm *VM) failed(result Value, err error) Value {
	if vm.exception == nil {
		vm.fail("%s(): %v", vm.cur.Func().FullName(), err)
	}
	vm.Release(result)
	return value.Undef
}

// OrElse wraps a pointer result, or gives fallback for nil.
func OrElse[T any](p *T, tag value.Tag, fallback Value) Value {
	if p == nil {
		return fallback
	}
	return value.Raw(uint64(value.Address(p)), tag)
}
