package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// argumentLayout is how an array of arguments maps to a function's slots.
type argumentLayout struct {
	first int // slot of its first positional argument
	count int // slots in use, with the holes that names skip
}

// argumentPosition gives the slot of an argument with that key, if its turn is next.
func (fn *Func) argumentPosition(key Value, next int) int {
	if key.IsString() {
		next, _ = fn.paramNamed(key.View())
	}
	return next
}

// checkName throws unless fn takes a further argument of that name.
func (vm *VM) checkName(fn *Func, name string, positional int) bool {
	switch i, known := fn.paramNamed(name); {
	case !known && (!fn.Is(bytecode.Variadic) || fn.Builtin == &passImpl):
		vm.fail("Unknown named parameter $%s", name)
	case known && i < positional:
		vm.fail("Named parameter $%s overwrites previous argument", name)
	default:
		return true
	}
	return false
}

func (vm *VM) layOut(l *argumentLayout, fn *Func, args *Array, first int) bool {
	*l = argumentLayout{first, first}
	if list, ok := args.Vector(); ok {
		l.count += len(list)
		return true
	}
	positional, named := first, false
	for key := range args.Entries() {
		switch {
		case key.IsString():
			if !vm.checkName(fn, key.View(), positional) {
				return false
			}
			if i, known := fn.paramNamed(key.View()); known {
				l.count = max(l.count, i+1)
			}
			named = true
		case named:
			vm.fail("Cannot use positional argument after named argument")
			return false
		default:
			positional++
			l.count = positional
		}
	}
	return true
}

// spread copies an array of arguments into a frame. It runs no PHP code.
func (vm *VM) spread(f *Frame, args *Array, l argumentLayout) {
	fn, next := f.Func(), l.first
	f.NumArgs = int32(l.count)
	if list, ok := args.Vector(); ok && fn.ByRef == 0 && !fn.Special {
		for i, v := range list {
			*f.Slot(next + i) = v.Deref().Retain()
		}
		return
	}
	clear(f.Slots(l.count)[next:])
	for key, slot := range args.Entries() {
		i := fn.argumentPosition(key, next)
		v := *slot
		if f.Flags&Dynamic != 0 && fn.IsTrampoline() { // __call gets the references of call_user_func_array
			v.Retain()
		} else {
			v = vm.passed(fn, i, v)
		}
		if next++; key.IsInt() || i < fn.NumParams {
			*f.Slot(i) = v
			continue
		}
		if f.Flags&HasExtra == 0 {
			f.extra = value.Address(vm.NewMap(0))
			f.Flags |= HasExtra
		}
		vm.Set(f.Extra(), key, v)
	}
}

// positionalCount counts the leading int keys of the arguments gathered so far.
func positionalCount(args *Array) int { return int(args.NextKey()) }

func (vm *VM) addArgument(fn *Func, args *Array, name *String, v Value) Status {
	switch {
	case name == nil && args.Len() > positionalCount(args):
		vm.fail("Cannot use positional argument after named argument during unpacking")
	case name == nil:
		vm.Append(args, v)
		return Next
	case args.FindString(name) != nil:
		vm.fail("Named parameter $%s overwrites previous argument", name.View())
	case vm.checkName(fn, name.View(), positionalCount(args)):
		vm.Set(args, name.Value(), v)
		return Next
	}
	vm.Release(v)
	return Threw
}

func opSendNamed(vm *VM, f *Frame, in *instr) Status {
	fn, args := f.Callee(in.B.Index()).Func(), vm.Writable(f.at(in.C))
	var name *String
	i := positionalCount(args)
	if in.Ext >= 0 {
		name = f.Func().Decl.Consts[in.Ext].Str()
		i, _ = fn.paramNamed(name.View())
	}
	v := vm.argument(f, in, fn, i)
	if v.IsUndef() {
		return Threw
	}
	return vm.addArgument(fn, args, name, v)
}

func opSendSpread(vm *VM, f *Frame, in *instr) Status {
	fn, args := f.Callee(in.B.Index()).Func(), vm.Writable(f.at(in.C))
	if source := f.Peek(in.A); source.IsArray() && fn.ByRef == 0 {
		list, ok := source.Arr().Vector()
		switch _, listed := args.Vector(); {
		case ok && args.Len() == 0 && positionalCount(source.Arr()) == len(list):
			vm.Store(f.at(in.C), vm.take(f, in.A))
			return Next
		case ok && listed && positionalCount(args) == args.Len():
			value.CopyValues(vm.ExtendList(args, len(list)), list)
			vm.drop(f, in.A)
			return Next
		}
	}
	if in.A.Kind() == bytecode.Local && fn.ByRef != 0 && f.at(in.A).Target().IsArray() {
		next := positionalCount(args)
		for key, slot := range vm.Writable(f.at(in.A).Target()).Entries() {
			if fn.TakesRef(fn.argumentPosition(key, next)) {
				vm.MakeRef(slot)
			}
			next++
		}
	}
	source := vm.take(f, in.A)
	defer vm.Release(source)
	add := func(key, v Value) error {
		var name *String
		if key.IsString() {
			name = key.Str()
		}
		if vm.addArgument(fn, args, name, v.Retain()) == Threw {
			return ErrThrown
		}
		return nil
	}
	switch {
	case source.IsArray():
		for key, slot := range source.Arr().Entries() {
			if add(key, *slot) != nil {
				return Threw
			}
		}
		return Next
	case !vm.IsIterable(source):
		return vm.failType("Only arrays and Traversables can be unpacked, %s given", ValueName(source))
	}
	return statusOf(vm.Each(source, true, func(key, v Value) error {
		if key.IsString() {
			key = key.Str().Key()
		} else if !key.IsInt() {
			return vm.Throw("Error", "Keys must be of type int|string during argument unpacking")
		}
		if i := fn.argumentPosition(key, positionalCount(args)); fn.NeedsRef(i) {
			vm.Raise(EWarning, "Cannot pass by-reference argument %d of %s() by unpacking a Traversable, passing by-value instead", i+1, fn.FullName())
		}
		return add(key, v)
	}))
}

func notIterableClass(v Value) string {
	if v.IsObject() {
		return "TypeError"
	}
	return "Error"
}

func opCallArray(vm *VM, f *Frame, in *instr) Status {
	return vm.callWithArray(f, in, f.at(in.B).Arr())
}

// callWithArray makes the pending call A with the arguments in args, which it takes.
func (vm *VM) callWithArray(f *Frame, in *instr, args *Array) Status {
	if result, ended := vm.startWithArray(f, in, args); ended {
		return vm.finishCall(f, in, result)
	}
	return Calls
}

// CallWithArray runs the call that f is at to its end, as callWithArray begins it.
func (vm *VM) CallWithArray(f *Frame, args *Array) Value {
	vm.cur = f
	in := f.Instr()
	if result, ended := vm.startWithArray(f, in, args); ended {
		return result
	}
	return vm.Run(f.Callee(in.A.Index()))
}

// startWithArray leaves the callee's frame ready to run, unless the call has ended.
func (vm *VM) startWithArray(f *Frame, in *instr, args *Array) (result Value, ended bool) {
	callee := f.Callee(in.A.Index())
	fn := callee.Func()
	var layout argumentLayout
	if fn.Announced() {
		vm.announce(fn, in.Dst == 0)
	}
	if vm.exception != nil || !vm.layOut(&layout, fn, args, 0) {
		vm.ReleaseArray(args)
		vm.releaseHeader(callee, true)
		return value.Undef, true
	}
	run := func(at *Frame) Value {
		*at = *callee
		at.Link(f, 0)
		vm.spread(at, args, layout)
		vm.ReleaseArray(args) // the frame now holds every element
		return vm.Run(at)
	}
	if room := FrameHeader + layout.count*value.Size; !vm.fits(callee, room) {
		return vm.onNextStack(room, run), true
	}
	if fn.Builtin != nil {
		return run(callee), true
	}
	callee.Link(f, 0)
	vm.spread(callee, args, layout)
	vm.ReleaseArray(args)
	return result, false
}
