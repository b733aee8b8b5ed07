package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Moves, operators, branches and array literals.

func opNop(*VM, *Frame, *instr) Status { return Next }

func opMove(vm *VM, f *Frame, in *instr) Status {
	switch {
	case in.Mode != bytecode.ByRef || !in.A.InFrame() || in.A.Kind() == bytecode.Local:
		return f.set(in, vm.takeIn(f, in.A, in.Mode == bytecode.Quiet))
	case in.A.Kind() == bytecode.Peek:
		f.at(in.A).Retain()
	}
	return f.set(in, *f.at(in.A))
}

func opTake(_ *VM, f *Frame, in *instr) Status {
	v := *f.at(in.A)
	*f.at(in.A) = value.Undef
	return f.set(in, orNull(v))
}

func orNull(v Value) Value {
	if !v.Exists() {
		return value.Null
	}
	return v
}

func opPut(vm *VM, f *Frame, in *instr) Status {
	if in.B.Kind() == bytecode.Temp {
		vm.Store(f.at(in.A), *f.at(in.B))
	} else {
		vm.Store(f.at(in.A), vm.take(f, in.B))
	}
	return Next
}

func opFree(vm *VM, f *Frame, in *instr) Status {
	vm.drop(f, in.A)
	return Next
}

// takePair takes two operands. The first is read after a warning about the
// second, as in PHP, where a handler may have changed it.
func (vm *VM) takePair(f *Frame, x, y bytecode.Operand) (a, b Value) {
	if f.Peek(x).IsUndef() {
		a = vm.take(f, x)
		return a, vm.take(f, y)
	}
	b = vm.take(f, y)
	return vm.takeIn(f, x, true), b
}

func opBinary(vm *VM, f *Frame, in *instr) Status {
	a, b := vm.takePair(f, in.A, in.B)
	var result Value
	if in.Op == bytecode.Concat && a.IsString() && a.Str().Unique() && b.IsString() {
		result = vm.AppendString(a.Str(), b.View()).Value()
	} else {
		result = vm.Binary(in.Op, a, b)
		vm.Release(a)
	}
	vm.Release(b)
	return f.set(in, result)
}

func (vm *VM) test(f *Frame, o bytecode.Operand) bool {
	v := vm.take(f, o)
	truth := vm.ToBool(v)
	vm.Release(v)
	return truth
}

func opNot(vm *VM, f *Frame, in *instr) Status { return f.set(in, value.Bool(!vm.test(f, in.A))) }

func opBitNot(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	result := vm.bitNot(v)
	vm.Release(v)
	return f.set(in, result)
}

func opCast(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	result := vm.Cast(v, int(in.Ext))
	vm.Release(v)
	return f.set(in, result)
}

func opTypeCheck(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	vm.Release(v)
	return f.set(in, value.Bool(v.Is(value.Tag(in.Ext))))
}

func (vm *VM) takeText(f *Frame, o bytecode.Operand) Value {
	v := vm.take(f, o)
	if v.Is(value.TagString | value.TagInt) {
		return v
	}
	s := vm.ToString(v)
	vm.Release(v)
	return s.Value()
}

func opText(vm *VM, f *Frame, in *instr) Status { return f.set(in, vm.takeText(f, in.A)) }

func opJoin(vm *VM, f *Frame, in *instr) Status {
	var buf [16]Value
	parts := buf[:0]
	for _, o := range f.Func().Decl.Lists[in.Ext] {
		parts = append(parts, vm.takeText(f, o))
	}
	result := vm.Join(parts)
	vm.ReleaseAll(parts)
	return f.set(in, result.Value())
}

func opEcho(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	s := vm.ToString(v)
	if vm.exception == nil {
		vm.Echo(s.View())
	}
	vm.ReleaseString(s)
	vm.Release(v)
	return Next
}

func opJump(*VM, *Frame, *instr) Status { return Jumps }

func opJumpIf(vm *VM, f *Frame, in *instr) Status { return jumpIf(vm.test(f, in.A)) }

func opJumpUnless(vm *VM, f *Frame, in *instr) Status { return jumpIf(!vm.test(f, in.A)) }

func (vm *VM) testNull(f *Frame, in *instr) bool {
	v := vm.takeIn(f, in.A, in.Mode == bytecode.Quiet)
	vm.Release(v)
	return v.IsNull()
}

func opJumpNull(vm *VM, f *Frame, in *instr) Status { return jumpIf(vm.testNull(f, in)) }

func opJumpNotNull(vm *VM, f *Frame, in *instr) Status { return jumpIf(!vm.testNull(f, in)) }

func opJumpDefined(_ *VM, f *Frame, in *instr) Status { return jumpIf(!f.at(in.A).IsUndef()) }

func opJumpNoAssert(vm *VM, _ *Frame, _ *instr) Status { return jumpIf(vm.assertions != 1) }

func opSwitch(vm *VM, f *Frame, in *instr) Status {
	v := f.Peek(in.A)
	if in.Mode == bytecode.Strict {
		v = vm.read(f, in.A)
	}
	table := &f.Func().Decl.Switches[in.Ext]
	if in.Mode != bytecode.Strict && v.Tag() != table.Keys[0].Tag() {
		return Next
	}
	f.PC = table.Find(v)
	return Goes
}

func opUnhandledMatch(vm *VM, f *Frame, in *instr) Status {
	v := vm.takeIn(f, in.A, true)
	defer vm.Release(v)
	limit := vm.INIInt("zend.exception_string_param_max_len")
	if vm.INIBool("zend.exception_ignore_args") || v.IsString() && limit == 0 ||
		!v.Is(value.TagNull|value.TagScalar) && !(v.IsObject() && ClassOf(v.Obj()).Kind == bytecode.KindEnum) {
		return vm.throw("UnhandledMatchError", "Unhandled match case of type %s", TypeName(v))
	}
	return vm.throw("UnhandledMatchError", "Unhandled match case %s", vm.Abbreviate(v, int(limit)))
}

func opMakeArray(vm *VM, f *Frame, in *instr) Status {
	var buf [32]Value
	values := buf[:0]
	for _, o := range f.Func().Decl.Lists[in.Ext] {
		values = append(values, vm.take(f, o))
	}
	return f.set(in, vm.Fill(f.Peek(in.A).Arr(), values).Value())
}

func opNewArray(vm *VM, f *Frame, in *instr) Status {
	if in.Ext == 0 {
		return f.set(in, value.EmptyArray().Value())
	}
	return f.set(in, vm.NewArray(int(in.Ext)).Value())
}

func opArrayAdd(vm *VM, f *Frame, in *instr) Status {
	var v Value
	if in.Mode == bytecode.ByRef {
		v = *f.at(in.C)
	} else {
		v = vm.take(f, in.C)
	}
	a := f.at(in.A).Arr()
	if in.B == 0 {
		return vm.appendOrFail(a, v)
	}
	offset := vm.take(f, in.B)
	defer vm.Release(offset)
	key, err := vm.ArrayKey(offset)
	if err != nil {
		vm.Release(v)
		return Threw
	}
	vm.Set(a, key, v)
	return Next
}

func (vm *VM) appendOrFail(a *Array, v Value) Status {
	if vm.Append(a, v) {
		return Next
	}
	vm.Release(v)
	return statusOf(vm.NoNextKey())
}

// NoNextKey throws the error for an append that found the last int in use.
func (vm *VM) NoNextKey() error {
	return vm.Throw("Error", "Cannot add element to the array as the next element is already occupied")
}

func opArraySpread(vm *VM, f *Frame, in *instr) Status {
	a, source := f.at(in.A).Arr(), vm.take(f, in.C)
	defer vm.Release(source)
	add := func(key, v Value) Status {
		if key.IsString() {
			vm.Set(a, key, v.Copy())
			return Next
		}
		return vm.appendOrFail(a, v.Copy())
	}
	switch {
	case source.IsArray():
		vm.Grow(a, source.Arr().Len())
		for key, slot := range source.Arr().Entries() {
			if add(key, *slot) == Threw {
				return Threw
			}
		}
		return Next
	case !vm.IsIterable(source):
		return vm.throw(notIterableClass(source), "Only arrays and Traversables can be unpacked, %s given", ValueName(source))
	}
	return statusOf(vm.Each(source, true, func(key, v Value) error {
		if key.IsString() {
			key = key.Str().Key()
		} else if !key.IsInt() {
			return vm.Throw("Error", "Keys must be of type int|string during array unpacking")
		}
		add(key, v)
		return vm.Err()
	}))
}
