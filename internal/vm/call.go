package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
)

// Run runs a linked frame whose arguments are in place. It gives Undef if the
// call threw.
func (vm *VM) Run(f *Frame) Value {
	fn := f.Func()
	if fn.IsTrampoline() {
		fn = vm.Redirect(f)
	}
	switch {
	case fn.Builtin != nil:
		return vm.RunBuiltin(f)
	case vm.warm(fn):
		result := vm.tier.Call(vm, f)
		vm.cur = f.Prev()
		return result
	case !vm.fits(f, fn.FrameBytes):
		return vm.Overflow(f)
	}
	vm.Enter(f)
	return vm.interpret(f, 0)
}

// warm counts a call, and reports whether fn has machine code.
func (vm *VM) warm(fn *Func) bool { return vm.warmBy(fn, fn.Decl.Len()) }

// warmBy counts so many instructions. Compiling costs as much as running all of them some
// dozens of times, so a short loop in a long function needs more rounds.
func (vm *VM) warmBy(fn *Func, instructions int) bool {
	if fn.Compiled.Load() {
		return true
	}
	if !fn.prepared.Load() {
		fn.Prepare()
	}
	if vm.tier == nil {
		return false
	}
	if fn.warmth.Add(-int64(instructions)) >= 0 {
		return false
	}
	fn.keep()
	return vm.tier.Compile(vm, fn)
}

// Enter readies the locals of a PHP function's frame, which has room.
func (vm *VM) Enter(f *Frame) {
	fn, set := f.Func(), int(f.NumArgs)
	if set > fn.NumParams || fn.Is(bytecode.Variadic) {
		set = vm.gatherExtra(f, fn)
	}
	clear(f.Slots(fn.NumLocals)[set:])
	f.PC = 0
	vm.cur = f
	if fn.Is(bytecode.TopLevel) {
		vm.attach(f)
	}
}

// gatherExtra moves the arguments that no parameter takes into an array, and
// gives the number of locals that are set.
func (vm *VM) gatherExtra(f *Frame, fn *Func) int {
	passed := int(f.NumArgs)
	if passed > fn.NumParams {
		vm.cur = f.Prev()
		extra := vm.NewList(f.Slots(passed)[fn.NumParams:]...)
		if f.Flags&HasExtra != 0 {
			named := f.Extra()
			for name, slot := range named.Entries() {
				vm.Set(extra, name, slot.Retain())
			}
			vm.ReleaseArray(named)
		}
		f.extra = value.Address(extra)
		f.Flags |= HasExtra
	}
	if !fn.Is(bytecode.Variadic) {
		return fn.NumParams
	}
	clear(f.Slots(fn.NumParams)[min(passed, fn.NumParams):])
	*f.Slot(fn.NumParams) = f.Extra().Value().Retain()
	return fn.NumParams + 1
}

// leave releases a PHP function's frame. It takes the result and leaves it in
// vm.result, or Undef if an exception is pending.
func (vm *VM) leave(f *Frame, result Value) Status {
	fn := f.Func()
	if fn.Is(bytecode.TopLevel) {
		vm.detach(f)
	}
	f.Flags |= Leaving
	locals := f.Slots(fn.NumLocals)
	for i := range locals {
		vm.Store(&locals[i], value.Undef)
	}
	if f.Flags&headerOwns != 0 {
		vm.releaseHeader(f, result.IsUndef())
	}
	return vm.exit(f, result)
}

func (vm *VM) exit(f *Frame, result Value) Status {
	vm.cur = f.Prev()
	if vm.exception != nil {
		vm.Release(result)
		result = value.Undef
	}
	vm.result = result
	return Returned
}

// headerOwns has the flags with which releaseHeader has work to do.
const headerOwns = OwnsThis | HasClosure | HasExtra | HasSymbols | HasName | Constructs

// releaseHeader drops what the header of a finished or abandoned call holds.
func (vm *VM) releaseHeader(f *Frame, failed bool) {
	flags := f.Flags
	f.Flags &^= OwnsThis | HasClosure | HasExtra | HasSymbols | HasName
	if failed && flags&Constructs != 0 && f.Func().Scope != nil {
		f.This().Flags &^= value.ObjectDestructs
	}
	if flags&HasSymbols != 0 {
		vm.ReleaseArray(value.At[Array](f.symbols))
	}
	if flags&HasExtra != 0 {
		vm.ReleaseArray(value.At[Array](f.extra))
	}
	if flags&HasName != 0 {
		vm.ReleaseString(value.At[String](f.closure))
	}
	if flags&OwnsThis != 0 {
		vm.Release(value.At[Object](f.this).Value())
	}
	if flags&HasClosure != 0 {
		vm.Release(value.At[Object](f.closure).Value())
	}
}

// Call calls c with borrowed arguments. Pass a reference where the callee takes
// one; a plain value there gets PHP's warning. A value.Pointer to an off-heap slot
// moves the slot's value into the call.
func (vm *VM) Call(c *Callable, args ...Value) (Value, error) {
	var result Value
	if f := vm.top(); c.Func.ByRef == 0 && vm.canEnter(f, c.Func, len(args)) || c.Func.ByRef != 0 && vm.callsDirectly(f, c.Func, args) {
		result = vm.callCompiled(f, c, args)
	} else if c.Func.Builtin != nil && vm.takesAsTheyAre(f, c.Func, args) {
		result = vm.callBuiltin(f, c, args)
	} else {
		result = vm.callSlowly(c, nil, args)
	}
	if result.IsRef() {
		result = vm.Unwrap(result)
	}
	return orThrown(result)
}

func orThrown(result Value) (Value, error) {
	if result.IsUndef() {
		return result, ErrThrown
	}
	return result, nil
}

// callsDirectly reports whether callCompiled can start fn at f.
func (vm *VM) callsDirectly(f *Frame, fn *Func, args []Value) bool {
	return vm.canEnter(f, fn, len(args)) && (fn.ByRef == 0 || !mayWarn(fn, nil, args))
}

// canEnter is the part of callsDirectly that inlines.
func (vm *VM) canEnter(f *Frame, fn *Func, args int) bool {
	return fn.Compiled.Load() && !fn.Special && vm.exception == nil && vm.nested < maxNested &&
		vm.Machine.HasStack() && vm.fits(f, FrameHeader+args*value.Size)
}

// takesAsTheyAre reports whether callBuiltin can start fn at f: nothing needs converting or reporting.
func (vm *VM) takesAsTheyAre(f *Frame, fn *Func, args []Value) bool {
	if fn.ByRef != 0 || len(args) < fn.Decl.Required || len(args) > fn.NumParams || len(fn.Decl.Attributes) > 0 ||
		vm.exception != nil || vm.nested >= maxNested || !vm.fits(f, FrameHeader+len(args)*value.Size) {
		return false
	}
	for i, v := range args {
		if c := fn.Checks[i]; !v.Is(value.TagAny) || c != nil && !v.Is(c.Tags) {
			return false
		}
	}
	return !slices.ContainsFunc((*fn.defaults.Load())[len(args):], Value.IsUndef)
}

// callBuiltin is Call for a builtin that is given just what it declares, as a callback mostly is.
func (vm *VM) callBuiltin(f *Frame, c *Callable, args []Value) Value {
	fn := c.Func
	vm.CheckTime()
	vm.open(f, c, Dynamic)
	for i, v := range *fn.defaults.Load() {
		if i < len(args) {
			v = args[i].Retain()
		}
		*f.Slot(i) = v
	}
	f.Link(vm.cur, int32(len(args)))
	vm.cur = f
	vm.nested++
	result := vm.LeaveBuiltin(f, fn.Builtin.Impl(vm, f))
	vm.nested--
	return result
}

// CallRef is Call, except that the result may be a reference. The elements of
// more, which may be nil, follow args: by position, or by name for string keys.
func (vm *VM) CallRef(c *Callable, more *Array, args ...Value) (Value, error) {
	if more != nil && len(args) == 0 && c.Func.ByRef == 0 && !c.Func.IsTrampoline() { // __call gets the references
		if list, ok := more.Vector(); ok {
			more, args = nil, list
		}
	}
	if f := vm.top(); more == nil && c.Func.Builtin != nil && vm.takesAsTheyAre(f, c.Func, args) {
		return orThrown(vm.callBuiltin(f, c, args))
	} else if more == nil && vm.callsDirectly(f, c.Func, args) {
		return orThrown(vm.callCompiled(f, c, args))
	}
	return orThrown(vm.callSlowly(c, more, args))
}

func (vm *VM) callSlowly(c *Callable, more *Array, args []Value) Value {
	if vm.exception != nil || vm.Descend() != nil {
		return value.Undef
	}
	room := FrameHeader + len(args)*value.Size
	if more != nil {
		room += (more.Len() + c.Func.NumParams) * value.Size
	}
	var result Value
	if f := vm.top(); vm.fits(f, room) {
		result = vm.callAt(f, c, more, args)
	} else {
		result = vm.onNextStack(room, func(f *Frame) Value { return vm.callAt(f, c, more, args) })
	}
	vm.Ascend()
	return result
}

func (vm *VM) callAt(f *Frame, c *Callable, more *Array, args []Value) Value {
	if !mayWarn(c.Func, more, args) {
		return vm.startAt(f, c, more, args)
	}
	// Warnings may run PHP code, which would build its frames at f, and could free what is lent.
	held, result := slices.Clone(args), value.Undef
	for _, v := range held {
		v.Retain()
	}
	kept := c.Keep()
	if vm.precedeCall(c.Func, more, held) {
		result = vm.startAt(f, kept, more, held)
	}
	vm.ReleaseAll(held)
	vm.ReleaseCallable(kept)
	return result
}

// mayWarn reports whether precedeCall could have anything to say.
func mayWarn(fn *Func, more *Array, args []Value) bool {
	if len(fn.Decl.Attributes) > 0 || fn.ByRef != 0 && more != nil {
		return true
	}
	for i := 0; fn.ByRef != 0 && i < len(args); i++ {
		if fn.NeedsRef(i) && !args[i].IsRef() {
			return true
		}
	}
	return false
}

func (vm *VM) startAt(f *Frame, c *Callable, more *Array, args []Value) Value {
	fn := c.Func
	var layout argumentLayout
	if more != nil && !vm.layOut(&layout, fn, more, len(args)) {
		return value.Undef
	}
	vm.open(f, c, Dynamic)
	for i, v := range args {
		*f.Slot(i) = vm.passed(fn, i, v)
	}
	f.Link(vm.cur, int32(len(args)))
	if more != nil {
		vm.spread(f, more, layout)
	}
	return vm.Run(f)
}

// passed gives the owned form in which fn takes v as argument i.
func (vm *VM) passed(fn *Func, i int, v Value) Value {
	switch {
	case v.Tag() == value.TagPointer:
		slot := value.Pointee[Value](v)
		v = vm.passed(fn, i, *slot)
		vm.Store(slot, value.Null)
		return v
	case fn.ByRef == 0 || !fn.TakesRef(i):
		return v.Deref().Retain()
	case v.IsRef() || !fn.NeedsRef(i):
		return v.Retain()
	}
	return vm.NewRef(v.Retain()).Value()
}

func (vm *VM) warnNotByRef(fn *Func, i int) {
	vm.Raise(EWarning, "%s(): Argument #%d%s must be passed by reference, value given", fn.FullName(), i+1, fn.paramLabel(i))
}

func (vm *VM) precedeCall(fn *Func, more *Array, args []Value) bool {
	vm.announce(fn, false)
	check := func(i int, v Value) {
		if fn.NeedsRef(i) && !v.IsRef() && vm.exception == nil {
			vm.warnNotByRef(fn, i)
		}
	}
	for i, v := range args {
		check(i, v)
	}
	if more != nil {
		next := len(args)
		for key, slot := range more.Entries() {
			check(fn.argumentPosition(key, next), *slot)
			next++
		}
	}
	return vm.exception == nil
}

// open starts a call of c, holding what the call needs alive.
func (vm *VM) open(f *Frame, c *Callable, flags FrameFlags) {
	switch {
	case c.Func.IsTrampoline():
		f.closure = value.Address(vm.NewString(c.magicName))
		flags |= HasName
	case c.Closure != nil:
		f.closure = value.Address(c.Closure.Retain())
		flags |= HasClosure
	}
	if c.This != nil && flags&HasClosure == 0 {
		c.This.Retain()
		flags |= OwnsThis
	}
	f.Open(c.Func, uintptr(receiverOf(c.This, c.Class)), flags)
}

// CallMethod calls a known method of o, whatever its visibility.
func (vm *VM) CallMethod(o *Object, method *Func, args ...Value) (Value, error) {
	var c Callable
	c.bindMethod(o, method)
	return vm.Call(&c, args...)
}

func (c *Callable) bindMethod(o *Object, method *Func) {
	if c.Func = method; method.Is(bytecode.Static) && (method.Builtin == nil || method.Builtin.Traits&KeepsThis == 0) {
		c.Class = ClassOf(o)
	} else {
		c.This = o
	}
}

// Invoke calls the method of o with that name, whatever its visibility.
func (vm *VM) Invoke(o *Object, name string, args ...Value) (Value, error) {
	if method := ClassOf(o).Method(name); method != nil {
		return vm.CallMethod(o, method, args...)
	}
	var c Callable
	if problem := vm.findMethod(&c, ClassOf(o), o, name, nil); problem != "" {
		return value.Undef, vm.Throw("Error", "%s", problem)
	}
	return vm.Call(&c, args...)
}

// CallForCaller calls the callback of call_user_func or call_user_func_array. Where PHP compiles that into a
// direct call, the builtin's frame is out of sight meanwhile.
func (vm *VM) CallForCaller(callback Value, more *Array, args ...Value) (result Value, err error) {
	f := vm.cur
	if f.namedDirectly() {
		vm.cur = f.Prev()
	}
	var c Callable
	if vm.userCallee(f.Prev(), callback, f.Func().Name.View(), &c) {
		if vm.cur != f && vm.cur.Instr().Dst == 0 {
			vm.warnDiscarded(c.Func)
		}
		result, err = vm.CallRef(&c, more, args...)
	} else {
		err = vm.Err()
	}
	vm.cur = f
	return vm.Unwrap(result), err
}

// namedDirectly reports whether PHP code made the call by a function's global
// name, with plain arguments. Such a frame lies within its caller's.
func (f *Frame) namedDirectly() bool {
	caller := f.Prev()
	if f.Flags&Dynamic != 0 || caller == nil || caller.Func().Builtin != nil {
		return false
	}
	call := caller.Instr()
	if call.Op != bytecode.Call || call.B != 0 || caller.Callee(call.A.Index()) != f {
		return false
	}
	for pc := call.PC - 1; ; pc-- {
		if in := &caller.Func().Code[pc]; in.Op.Has(bytecode.Opens) && in.Dst.Index() == call.A.Index() {
			return in.Op == bytecode.InitFunc && in.B == 0
		}
	}
}

// CallValue resolves a callable value and calls it.
func (vm *VM) CallValue(callable Value, args ...Value) (Value, error) {
	c, problem := vm.Resolve(callable)
	if problem != "" {
		if vm.exception != nil {
			return value.Undef, ErrThrown
		}
		return value.Undef, vm.Throw("Error", "Invalid callback %s, %s", vm.CallableName(callable), problem)
	}
	return vm.Call(&c, args...)
}

// Discard releases a call's result and passes on its error.
func (vm *VM) Discard(result Value, err error) error {
	vm.Release(result)
	return err
}

// Truth converts a call's result to a bool and releases it.
func (vm *VM) Truth(result Value, err error) (bool, error) {
	truth := vm.ToBool(result)
	vm.Release(result)
	return truth, err
}

// callCompiled is Call for its commonest case: machine code, with nothing to report first.
func (vm *VM) callCompiled(f *Frame, c *Callable, args []Value) Value {
	switch {
	case !c.lent:
		vm.open(f, c, Dynamic)
	case c.Closure != nil:
		f.closure = value.Address(c.Closure)
		f.Open(c.Func, uintptr(c.Closure.Slot(ClosureThis).Bits()), Dynamic|LendsClosure)
	default:
		f.Open(c.Func, uintptr(receiverOf(c.This, c.Class)), Dynamic)
	}
	slots := f.Slots(len(args))
	for i, v := range args {
		if v.Is(value.TagAny) {
			slots[i] = v.Retain()
		} else {
			slots[i] = vm.passed(c.Func, i, v)
		}
	}
	caller := vm.cur
	f.Link(caller, int32(len(args)))
	vm.nested++
	bits, tag := native.Enter(&vm.Machine, c.Func.Entry.Load(), value.Address(f))
	vm.nested--
	vm.cur = caller
	return value.Raw(bits, value.Tag(tag))
}
