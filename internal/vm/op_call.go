package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Calls: finding the callee, passing arguments, and returning.

// ResolveFunc gives the function that an InitFunc names, or nil.
func (vm *VM) ResolveFunc(caller *Func, in *instr) *Func {
	site := &caller.sites[in.PC]
	w := vm.word(site.Slot)
	if *w == 0 {
		fn, unless := vm.funcNamed(site.Name()), (*Name)(nil)
		if fn == nil && in.B != 0 {
			fn, unless = vm.funcNamed(site.Name().global), site.Name()
		}
		if *w = value.Address(fn); fn != nil && fn.Builtin != nil && !fn.Special && !caller.transient {
			vm.share(wordPreset(site.Slot, *w), unless)
		}
	}
	return value.At[Func](*w)
}

// callFlags gives the flags that a call of fn starts with.
func callFlags(fn *Func) FrameFlags {
	if fn.Special && !fn.IsTrampoline() {
		return Announces
	}
	return 0
}

func opInitFunc(vm *VM, f *Frame, in *instr) Status {
	fn := vm.ResolveFunc(f.Func(), in)
	if fn == nil {
		return vm.fail("Call to undefined function %s()", f.Func().text(in.A))
	}
	flags := callFlags(fn)
	if flags != 0 { // compiled code takes a filled slot to mean a plain call
		*vm.word(f.Func().sites[in.PC].Slot) = 0
	}
	f.Func().sawCallee(in, fn)
	f.Callee(in.Dst.Index()).Open(fn, 0, flags)
	return Next
}

func (vm *VM) openAt(f *Frame, in *instr, c *Callable, flags FrameFlags) Status {
	vm.open(f.Callee(in.Dst.Index()), c, flags|callFlags(c.Func))
	return Next
}

func opInitDynamic(vm *VM, f *Frame, in *instr) Status {
	v := vm.take(f, in.A)
	defer vm.Release(v)
	var c Callable
	if in.Mode == bytecode.Callback && !vm.userCallee(f, v, "call_user_func", &c) || in.Mode == bytecode.Plain && !vm.dynamicCallee(f, v, &c) {
		return Threw
	}
	f.Func().sawCallee(in, c.Func)
	return vm.openAt(f, in, &c, Dynamic)
}

// userCallee resolves the callback that code in f gives to call_user_func or the like.
func (vm *VM) userCallee(f *Frame, v Value, builtin string, c *Callable) bool {
	if vm.exception != nil {
		return false
	}
	if problem := vm.resolveCallable(v, f, c); problem != "" && vm.exception == nil {
		_ = vm.Throw("TypeError", "%s(): Argument #1 ($callback) must be a valid callback, %s", builtin, problem)
	}
	return vm.exception == nil
}

// FuncCalled gives the function that a callable string names, if there is one and it is not Special.
func (vm *VM) FuncCalled(name *String) *Func {
	if fn := vm.funcCalled(name); fn != nil && !fn.Special {
		return fn
	}
	return nil
}

func (vm *VM) funcCalled(name *String) *Func {
	recent := &vm.calledByName[value.Address(name)/16%uintptr(len(vm.calledByName))]
	if recent.name == name {
		return recent.fn
	}
	fn := vm.FindFunc(name.View())
	if fn != nil && name.Frozen() {
		recent.name, recent.fn = name, fn
	}
	return fn
}

func (vm *VM) dynamicCallee(f *Frame, v Value, c *Callable) bool {
	switch {
	case vm.exception != nil:
	case v.IsObject() && objectCallable(v.Obj(), c):
	case v.IsObject():
		vm.fail("Object of type %s is not callable", TypeName(v))
	case v.IsString():
		if c.Func = vm.funcCalled(v.Str()); c.Func != nil {
			break
		}
		if class, method, qualified := cutLast(v.View(), "::"); qualified {
			return vm.dynamicStatic(f, class, method, c)
		}
		vm.fail("Call to undefined function %s()", v.View())
	case !v.IsArray():
		vm.fail("Value of type %s is not callable", v.TypeName())
	case v.Arr().Len() != 2:
		vm.fail("Array callback must have exactly two elements")
	default:
		vm.dynamicPair(f, v.Arr().GetInt(0), v.Arr().GetInt(1), c)
	}
	return vm.exception == nil
}

func (vm *VM) dynamicPair(f *Frame, target, method Value, c *Callable) {
	switch {
	case target.IsUndef() || method.IsUndef():
		vm.fail("Array callback has to contain indices 0 and 1")
	case !target.Is(value.TagString | value.TagObject):
		vm.fail("First array member is not a valid class name or object")
	case !method.IsString():
		vm.fail("Second array member is not a valid method")
	case target.IsString():
		vm.dynamicStatic(f, target.View(), method.View(), c)
	default:
		if problem := vm.findMethod(c, ClassOf(target.Obj()), target.Obj(), method.View(), f.Func().Scope); problem != "" && vm.exception == nil {
			vm.fail("%s", problem)
		}
	}
}

func (vm *VM) dynamicStatic(f *Frame, className, method string, c *Callable) bool {
	class, err := vm.NeedClass(className)
	if err != nil || !vm.findStatic(f, c, class, method) {
		return false
	}
	if !c.Func.Is(bytecode.Static) {
		vm.fail("Non-static method %s::%s() cannot be called statically", c.Func.Scope.DisplayName(), c.Name())
	}
	return vm.exception == nil
}

func opInitMethod(vm *VM, f *Frame, in *instr) Status {
	name, target := vm.take(f, in.B), value.Null
	if name.IsString() {
		target = vm.take(f, in.A)
	} else {
		vm.drop(f, in.A)
	}
	status := vm.initMethod(f, in, target, name)
	vm.Release(name)
	vm.Release(target)
	return status
}

func (vm *VM) initMethod(f *Frame, in *instr, target, name Value) Status {
	switch {
	case vm.exception != nil:
		return Threw
	case !name.IsString():
		return vm.fail("Method name must be a string")
	case !target.IsObject():
		return vm.fail("Call to a member function %s() on %s", name.View(), ValueName(target))
	}
	o, caller := target.Obj(), f.Func()
	class := ClassOf(o)
	var c Callable
	if m := caller.member(in, class); m != nil {
		c = Callable{Func: m.Method, This: o}
	} else if problem := vm.findMethod(&c, class, o, name.View(), caller.Scope); vm.exception != nil {
		return Threw
	} else if problem != "" {
		return vm.fail("%s", problem)
	} else if c.This == o && !c.Func.Is(bytecode.Static) && c.Func.Scope != nil && class.Extends(c.Func.Scope) && c.Closure == nil && c.Func.cacheable() {
		caller.remember(in, Member{Class: class, Method: c.Func})
	}
	return vm.openAt(f, in, &c, 0)
}

func (fn *Func) cacheable() bool { return !fn.Special }

// findStatic looks up class::name, or throws. The result has an object only if it
// goes to __call.
func (vm *VM) findStatic(f *Frame, c *Callable, class *Class, name string) bool {
	scope := f.Func().Scope
	if fn := class.Method(name); fn == nil || !fn.VisibleFrom(scope) {
		if this := f.This(); this != nil && class.Call != nil && ClassOf(this).Extends(class) {
			return vm.findMethod(c, class, this, name, nil) == ""
		}
	}
	switch problem := vm.findMethod(c, class, nil, name, scope); {
	case problem != "":
		vm.fail("%s", problem)
	case c.Func.Is(bytecode.Abstract) || c.Func.IsTrampoline() && c.Func.Prototype.Is(bytecode.Abstract):
		vm.fail("Cannot call abstract method %s::%s()", c.Func.Scope.DisplayName(), c.Name())
	case c.Func.Scope.Kind == bytecode.KindTrait:
		vm.Raise(EDeprecated, "Calling static trait method %s::%s is deprecated, it should only be called on a class using the trait", c.Func.Scope.DisplayName(), c.Name())
	}
	return vm.exception == nil
}

func opInitStatic(vm *VM, f *Frame, in *instr) Status {
	class := vm.classOperand(f, in, in.A)
	if class == nil {
		vm.drop(f, in.B)
		return Threw
	}
	var c Callable
	if m := f.Func().member(in, class); m != nil {
		c = Callable{Func: m.Method, Class: class}
	} else if !vm.staticCallee(f, in, class, &c) {
		return Threw
	} else if c.Func.cacheable() && class.Kind != bytecode.KindTrait {
		f.Func().remember(in, Member{Class: class, Method: c.Func})
	}
	switch this := f.This(); {
	case c.Func.Is(bytecode.Static):
		if in.A.Kind() == bytecode.Scope && f.CalledClass() != nil {
			c.Class = f.CalledClass()
		}
	case this != nil && ClassOf(this).Extends(class):
		c.This = this
	default:
		return vm.fail("Non-static method %s() cannot be called statically", c.Func.FullName())
	}
	return vm.openAt(f, in, &c, 0)
}

func (vm *VM) staticCallee(f *Frame, in *instr, class *Class, c *Callable) bool {
	if in.B == 0 {
		switch ctor, this := class.Constructor, f.This(); {
		case ctor == nil:
			vm.fail("Cannot call constructor")
		case ctor.Is(bytecode.Private) && this != nil && ClassOf(this) != ctor.Scope:
			vm.fail("Cannot call private %s::__construct()", class.DisplayName())
		case ctor.Is(bytecode.Abstract):
			vm.fail("Cannot call abstract method %s()", ctor.FullName())
		default:
			*c = Callable{Func: ctor, Class: class}
		}
		return vm.exception == nil
	}
	name := vm.take(f, in.B)
	defer vm.Release(name)
	if !name.IsString() && vm.exception == nil {
		vm.fail("Method name must be a string")
	}
	return vm.exception == nil && vm.findStatic(f, c, class, name.View())
}

// ConstructorOf gives the constructor that code in scope may call, which is nil
// if the class has none.
func (vm *VM) ConstructorOf(class, scope *Class) (*Func, error) {
	switch ctor := class.Constructor; {
	case class.Handlers.NoNew != "":
		return nil, vm.Throw("Error", "%s", class.Handlers.NoNew)
	case ctor != nil && !ctor.VisibleFrom(scope):
		return nil, vm.Throw("Error", "Call to %s %s() from %s", VisibilityName(ctor.Flags), ctor.FullName(), scopeName(scope))
	default:
		return ctor, nil
	}
}

func opNew(vm *VM, f *Frame, in *instr) Status {
	class := vm.classOperand(f, in, in.A)
	if class == nil {
		return Threw
	}
	o, err := vm.Instantiate(class)
	if err != nil {
		return Threw
	}
	var ctor *Func
	if m := f.Func().member(in, class); m != nil {
		ctor = m.Method
	} else {
		if ctor, err = vm.ConstructorOf(class, f.Func().Scope); err != nil {
			o.Flags &^= value.ObjectDestructs
			vm.Release(o.Value())
			return Threw
		}
		if ctor == nil {
			ctor = vm.Engine.Pass()
		}
		if ctor.cacheable() {
			f.Func().remember(in, Member{Class: class, Method: ctor})
		}
	}
	f.Callee(in.Dst.Index()+1).Open(ctor, value.Address(o), Constructs|callFlags(ctor))
	return f.set(in, o.Value())
}

func opJumpByRef(_ *VM, f *Frame, in *instr) Status {
	fn, i := f.Callee(in.A.Index()).Func(), int(in.Ext)
	if in.B != 0 {
		i, _ = fn.paramNamed(f.Func().text(in.B))
	}
	if !fn.TakesRef(i) {
		return Next
	}
	f.Func().sawRef(in)
	return Jumps
}

// sawRef tells the baseline compiler that an argument has gone by reference.
func (fn *Func) sawRef(in *instr) {
	if site := fn.Site(in.PC); site.R == 0 {
		site.R = uint16(value.TagRef)
	}
}

func opSend(vm *VM, f *Frame, in *instr) Status {
	fn := f.Callee(in.B.Index()).Func()
	if in.C != 0 {
		return vm.sendByName(f, in, fn)
	}
	v := vm.argument(f, in, fn, int(in.Ext))
	if v.IsRef() {
		f.Func().sawRef(in)
	}
	return f.set(in, v)
}

// argument consumes the operand of a Send, for argument i of fn.
func (vm *VM) argument(f *Frame, in *instr, fn *Func, i int) Value {
	switch kind := in.A.Kind(); {
	case !fn.TakesRef(i):
		return vm.take(f, in.A)
	case kind == bytecode.Local:
		return vm.MakeRef(f.at(in.A)).Value().Retain()
	case kind == bytecode.Temp && f.at(in.A).IsRef() && in.Mode != bytecode.Plain:
		return *f.at(in.A)
	}
	v := vm.take(f, in.A)
	switch {
	case !fn.NeedsRef(i):
		return v
	case in.Mode == bytecode.Callback:
		vm.warnNotByRef(fn, i)
		return vm.NewRef(v).Value()
	case in.Mode == bytecode.FromCall:
		vm.Raise(ENotice, "Only variables should be passed by reference")
		fallthrough
	case in.A.Kind() == bytecode.This:
		return vm.NewRef(v).Value()
	}
	vm.fail("%s(): Argument #%d%s could not be passed by reference", fn.FullName(), i+1, fn.paramLabel(i))
	vm.Release(v)
	return value.Undef
}

func opCall(vm *VM, f *Frame, in *instr) Status {
	callee := f.Callee(in.A.Index())
	count := int(in.Ext)
	if in.B != 0 {
		var l NamedLayout
		if !l.Set(f.Func(), in, callee.Func()) {
			return vm.callWithArray(f, in, vm.gatherNamed(f, in))
		}
		count = l.Count
		Arrange(&l, callee.Slots(count), value.Undef)
	}
	callee.Link(f, int32(count))
	if callee.Flags&Announces != 0 {
		vm.announce(callee.Func(), in.Dst == 0)
	}
	return Calls
}

func opParam(vm *VM, f *Frame, in *instr) Status {
	fn, i := f.Func(), int(in.Ext)
	slot, c := f.Slot(i), fn.Checks[i]
	switch {
	case slot.IsUndef() && i < int(f.NumArgs):
		vm.argumentError("ArgumentCountError", i+1, "not passed")
		return Threw
	case slot.IsUndef():
		return vm.tooFewArguments(f)
	case c == nil || slot.Is(c.Tags) && i < fn.NumParams:
		return Next
	case i < fn.NumParams:
		return vm.checkParam(f, c, slot, i)
	}
	for pos := 0; pos < slot.Arr().End(); pos++ {
		if !vm.Accepts(c, slot.Arr().SlotAt(pos).Deref(), nil) && vm.checkParam(f, c, vm.Writable(slot).SlotAt(pos), min(i+pos, int(f.NumArgs))) == Threw {
			return Threw
		}
	}
	return Next
}

// userCaller gives the position of the PHP code that called f, if PHP code did.
func userCaller(f *Frame) (Position, bool) {
	caller := f.Prev()
	if caller == nil || caller.Func().Builtin != nil {
		return Position{}, false
	}
	return caller.position(), true
}

func (vm *VM) checkParam(f *Frame, c *Check, slot *Value, i int) Status {
	if vm.checkSlot(c, slot, f.Prev().strict(), f.CalledClass()) {
		return Next
	}
	want, given := c.describe(f.CalledClass()), ValueName(*slot)
	if at, ok := userCaller(f); ok {
		return statusOf(vm.ArgError("TypeError", i+1, "must be of type %s, %s given, called in %s on line %d", want, given, at.File, at.Line))
	}
	return statusOf(vm.TypeError(i+1, want, *slot))
}

func (vm *VM) tooFewArguments(f *Frame) Status {
	fn, bound := f.Func(), "at least"
	if fn.Decl.Required == fn.NumParams {
		bound = "exactly"
	}
	if at, ok := userCaller(f); ok {
		return vm.throw("ArgumentCountError", "Too few arguments to function %s(), %d passed in %s on line %d and %s %d expected",
			fn.FullName(), f.NumArgs, at.File, at.Line, bound, fn.Decl.Required)
	}
	return vm.throw("ArgumentCountError", "Too few arguments to function %s(), %d passed and %s %d expected", fn.FullName(), f.NumArgs, bound, fn.Decl.Required)
}

func opCheckReturn(vm *VM, f *Frame, in *instr) Status {
	fn := f.Func()
	c, given := fn.Returns, "none"
	if in.A != 0 {
		slot := f.at(in.A)
		if slot.IsUndef() {
			vm.warnUndefined(f, in.A)
			vm.Store(slot, value.Null)
		}
		if vm.Accepts(c, slot.Deref(), f.CalledClass()) {
			return Next
		}
		if !fn.Is(bytecode.ReturnsRef) { // coercion must not change what the variable is bound to
			*slot = vm.Unwrap(*slot)
		}
		if vm.exception != nil || vm.checkSlot(c, slot, f.strict(), f.CalledClass()) || vm.exception != nil {
			return Next
		}
		given = ValueName(*slot)
	} else if c.Decl.Special&bytecode.TypeNever != 0 {
		kind := "function"
		if fn.Scope != nil {
			kind = "method"
		}
		return vm.failType("%s(): never-returning %s must not implicitly return", fn.FullName(), kind)
	}
	return vm.failType("%s(): Return value must be of type %s, %s returned", fn.FullName(), c.describe(f.CalledClass()), given)
}

func opReturn(vm *VM, f *Frame, in *instr) Status {
	if in.Mode == bytecode.ByRef {
		return vm.finish(f, *f.at(in.A))
	}
	result := vm.take(f, in.A)
	if vm.exception != nil { // the warning's handler threw, and this frame may catch that
		return Threw
	}
	return vm.finish(f, result)
}
