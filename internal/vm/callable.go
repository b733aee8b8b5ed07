package vm

import (
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Callable is a resolved callback. It borrows its objects: to keep one beyond
// the call that it came with, use Keep and later ReleaseCallable.
type Callable struct {
	Func    *Func
	This    *Object
	Class   *Class // what static means, where there is no This
	Closure *Object

	lent      bool   // its objects outlive each call, as those of a builtin's argument do
	magicName string // the method that __call or __callStatic stands in for
}

// Keep returns a copy that holds its objects.
func (c *Callable) Keep() *Callable { return c.KeepIn(new(Callable)) }

// KeepIn is Keep with room for the copy.
func (c *Callable) KeepIn(kept *Callable) *Callable {
	c.LastIn(kept)
	kept.lent = false
	return kept
}

// LastIn is KeepIn for a holder that does not release the copy while it is being called.
func (c *Callable) LastIn(kept *Callable) {
	kept.Func, kept.This, kept.Class, kept.Closure = c.Func, c.This, c.Class, c.Closure
	kept.lent, kept.magicName = !c.Func.IsTrampoline(), c.magicName
	kept.Trace(func(v Value) { v.Retain() })
}

// ReleaseCallable undoes Keep or LastIn; c may be nil.
func (vm *VM) ReleaseCallable(c *Callable) { c.Trace(vm.Release) }

// Trace visits the values that a kept callable holds; c may be nil.
func (c *Callable) Trace(visit func(Value)) {
	switch {
	case c == nil:
	case c.Closure != nil:
		visit(c.Closure.Value())
	case c.This != nil:
		visit(c.This.Value())
	}
}

// Same reports whether two callables call the same thing.
func (c *Callable) Same(other *Callable) bool {
	return c.Func == other.Func && c.This == other.This && c.Class == other.Class && c.Closure == other.Closure && c.magicName == other.magicName
}

// Name is the name of the function or method, as the caller gave it for __call.
func (c *Callable) Name() string {
	if c.Func.IsTrampoline() {
		return c.magicName
	}
	return c.Func.Name.View()
}

// Resolve looks up a callable value as the running code sees it. On failure it
// gives the reason, as in "must be a valid callback, ...", and may have thrown.
func (vm *VM) Resolve(v Value) (c Callable, problem string) {
	problem = vm.resolveCallable(v, vm.UserFrame(), &c)
	return c, problem
}

// IsCallable is is_callable.
func (vm *VM) IsCallable(v Value) bool {
	if v = v.Deref(); v.IsString() && strings.IndexByte(v.View(), ':') < 0 { // with no reason to spell out
		return vm.funcCalled(v.Str()) != nil
	}
	_, problem := vm.Resolve(v)
	return problem == ""
}

// CallableName gives the name that is_callable reports.
func (vm *VM) CallableName(v Value) string {
	switch v = v.Deref(); {
	case v.IsObject() && ClassOf(v.Obj()).Handlers == &ClosureHandlers:
		c := ClosureTarget(v.Obj())
		if c.Func.Scope != nil && !c.Func.Is(bytecode.Closure) {
			return c.Func.Scope.Name.View() + "::" + c.Name()
		}
		return c.Name()
	case v.IsObject():
		return ClassOf(v.Obj()).Name.View() + "::__invoke"
	case !v.IsArray():
		return vm.GoString(v)
	}
	target, method := v.Arr().GetInt(0), v.Arr().GetInt(1)
	switch {
	case v.Arr().Len() != 2 || !method.IsString():
	case target.IsString():
		return target.View() + "::" + method.View()
	case target.IsObject():
		return ClassOf(target.Obj()).Name.View() + "::" + method.View()
	}
	return "Array"
}

// objectCallable resolves a closure or an object with __invoke.
func objectCallable(o *Object, c *Callable) bool {
	switch class := ClassOf(o); {
	case class.Handlers == &ClosureHandlers:
		c.bindClosure(o)
	case class.Invoke != nil:
		*c = Callable{}
		c.bindMethod(o, class.Invoke)
	default:
		return false
	}
	return true
}

func (vm *VM) resolveCallable(v Value, from *Frame, c *Callable) (problem string) {
	for from != nil && from.Func().Builtin != nil {
		from = from.Prev()
	}
	switch v = v.Deref(); {
	case v.IsObject() && objectCallable(v.Obj(), c):
		return ""
	case v.IsString():
		if *c = (Callable{Func: vm.funcCalled(v.Str())}); c.Func != nil {
			return ""
		}
		if class, method, qualified := cutLast(v.View(), "::"); qualified {
			return vm.resolveQualified(c, from, nil, nil, class, method)
		}
		return `function "` + v.View() + `" not found or invalid function name`
	case !v.IsArray():
		return "no array or string given"
	case v.Arr().Len() != 2:
		return "array callback must have exactly two members"
	}
	return vm.resolvePair(c, from, v.Arr().GetInt(0), v.Arr().GetInt(1))
}

func cutLast(s, sep string) (before, after string, found bool) {
	for i := len(s) - len(sep); i >= 0; i-- { // names are too short for strings.LastIndex to pay
		if s[i] == sep[0] && s[i:i+len(sep)] == sep {
			return s[:i], s[i+len(sep):], true
		}
	}
	return s, "", false
}

func (vm *VM) resolvePair(c *Callable, from *Frame, target, method Value) (problem string) {
	switch {
	case target.IsUndef() || method.IsUndef():
		return "array callback has to contain indices 0 and 1"
	case !target.Is(value.TagString | value.TagObject):
		return "first array member is not a valid class name or object"
	case !method.IsString():
		return "second array member is not a valid method"
	}
	var at callTarget
	if target.IsObject() {
		at = callTarget{ClassOf(target.Obj()), ClassOf(target.Obj()), target.Obj()}
	} else if at, problem = vm.callableClass(from, target.View(), nil); problem != "" {
		return problem
	}
	if class, name, qualified := cutLast(method.View(), "::"); qualified {
		return vm.resolveQualified(c, from, at.class, at.this, class, name)
	}
	return vm.resolveMethod(c, from, at, method.View())
}

// callTarget is the class in which a callable's method is looked up, what static
// means there, and the object.
type callTarget struct {
	class, called *Class
	this          *Object
}

func (vm *VM) resolveQualified(c *Callable, from *Frame, outer *Class, this *Object, class, method string) string {
	if class == "" {
		return "invalid function name"
	}
	at, problem := vm.callableClass(from, class, outer)
	switch {
	case problem != "":
		return problem
	case outer != nil && !outer.Extends(at.class):
		return fmt.Sprintf("class %s is not a subclass of %s", outer.DisplayName(), at.class.DisplayName())
	case outer != nil:
		vm.Raise(EDeprecated, `Callables of the form ["%s", "%s::%s"] are deprecated`, outer.DisplayName(), class, method)
		at.this = this
	}
	return vm.resolveMethod(c, from, at, method)
}

// callableClass resolves the class part of a callable. Outer, if set, is what
// self means.
func (vm *VM) callableClass(from *Frame, name string, outer *Class) (at callTarget, problem string) {
	var scope *Class
	if from != nil {
		scope, at.this = from.Func().Scope, from.This()
	}
	which := scopeWord(name)
	switch {
	case which < 0:
		if at.class = vm.LoadClass(name); at.class == nil {
			return at, fmt.Sprintf(`class "%s" not found`, name)
		}
		if at.called = at.class; at.this != nil && !scope.Extends(at.class) {
			at.this = nil
		}
		return at, ""
	case outer != nil && which == bytecode.ScopeSelf:
		at.class = outer
	case outer != nil && which == bytecode.ScopeParent:
		if at.class = outer.Parent; at.class == nil {
			return at, `cannot access "parent" when current class scope has no parent`
		}
	default:
		if at.class, problem = scopeClass(from, which); at.class == nil {
			return at, "cannot access " + problem
		}
	}
	if outer == nil {
		vm.Raise(EDeprecated, `Use of "%s" in callables is deprecated`, scopeWords[which])
	}
	if at.called = at.class; scope != nil && from.CalledClass() != nil && from.CalledClass().Extends(at.class) {
		at.called = from.CalledClass()
	}
	return at, ""
}

func (vm *VM) resolveMethod(c *Callable, from *Frame, at callTarget, name string) string {
	var scope *Class
	if from != nil {
		scope = from.Func().Scope
	}
	class := at.class.DisplayName()
	if vm.findMethod(c, at.class, at.this, name, scope) != "" {
		if fn := at.class.Method(name); fn != nil {
			return fmt.Sprintf("cannot access %s method %s::%s()", VisibilityName(fn.Flags), class, name)
		}
		return fmt.Sprintf(`class %s does not have a method "%s"`, class, name)
	}
	switch fn := c.Func; {
	case fn.Is(bytecode.Abstract):
		return fmt.Sprintf("cannot call abstract method %s::%s()", class, fn.Name.View())
	case at.this == nil && !fn.Is(bytecode.Static):
		return fmt.Sprintf("non-static method %s::%s() cannot be called statically", class, fn.Name.View())
	case at.this == nil:
		c.Class = at.called
	}
	return ""
}

// findMethod looks up a method as code in scope sees it, with this as the object
// if it is not nil. On failure it gives the message for a direct call.
func (vm *VM) findMethod(c *Callable, class *Class, this *Object, name string, scope *Class) (problem string) {
	var fn *Func
	if this != nil {
		fn = class.methodFor(name, scope)
	} else {
		fn = class.Method(name)
	}
	switch {
	case fn != nil && fn.VisibleFrom(scope):
		if *c = (Callable{Func: fn, Class: class}); this != nil {
			*c = Callable{}
			c.bindMethod(this, fn)
		}
	case this != nil && class.Call != nil:
		*c = Callable{Func: ClassOf(this).callTrampoline, This: this, magicName: strings.Clone(name)}
	case this == nil && class.CallStatic != nil:
		*c = Callable{Func: class.callStaticTrampoline, Class: class, magicName: strings.Clone(name)}
	case fn != nil:
		return fmt.Sprintf("Call to %s method %s::%s() from %s", VisibilityName(fn.Flags), fn.Scope.DisplayName(), name, scopeName(scope))
	default:
		var supplied Callable // apart from c, which would otherwise live on Go's heap
		if this == nil || class.Handlers.Method == nil || !class.Handlers.Method(vm, this, name, &supplied) {
			return fmt.Sprintf("Call to undefined method %s::%s()", class.DisplayName(), name)
		}
		*c = supplied
	}
	return ""
}

// methodFor gives the method that a name means on an object of the class, to code
// in scope, whose own private method comes first.
func (c *Class) methodFor(name string, scope *Class) *Func {
	if scope != nil && scope != c && c.Extends(scope) {
		if own := scope.Method(name); own != nil && own.Is(bytecode.Private) && own.Scope == scope {
			return own
		}
	}
	return c.Method(name)
}

// A trampoline is a hidden builtin that packs its arguments for __call or
// __callStatic, which is its Prototype.
var trampoline Builtin

func init() { trampoline = Builtin{Impl: runTrampoline, Traits: TakesNames | Untraced} }

// IsTrampoline reports whether the function stands in for a missing method.
func (fn *Func) IsTrampoline() bool { return fn.Builtin == &trampoline }

func (e *Engine) newTrampoline(magic *Func) *Func {
	if magic == nil {
		return nil
	}
	fn := e.NewFunc(variadicDecl(magic.Decl.Name, magic.Flags&(bytecode.Static|bytecode.ReturnsRef)), magic.Scope, &trampoline)
	fn.Prototype = magic
	return fn
}

func variadicDecl(name string, flags bytecode.Flags) *bytecode.Function {
	return &bytecode.Function{
		Name: name, Unit: &bytecode.Unit{}, Extras: bytecode.NoExtras, Flags: flags | bytecode.Public | bytecode.Variadic,
		Params: []bytecode.Parameter{{Name: "arguments", Flags: bytecode.Variadic}},
	}
}

// Redirect turns a linked call of a trampoline into one of the magic method, unless that
// has to warn first. It gives the function that the frame then has.
func (vm *VM) Redirect(f *Frame) *Func {
	magic := f.Func().Prototype
	if magic.Special || magic.ByRef != 0 {
		return f.Func()
	}
	vm.cur = f.Prev()
	args := vm.NewList(f.Rest()...)
	if f.Flags&HasExtra != 0 {
		for name, slot := range f.Extra().Entries() {
			vm.Set(args, name, slot.Retain())
		}
		vm.ReleaseArray(f.Extra())
	}
	*f.Slot(0), *f.Slot(1) = value.At[String](f.closure).Value(), args.Value()
	f.fn, f.NumArgs, f.Flags = value.Address(magic), 2, f.Flags&^(HasName|HasExtra)
	return magic
}

func runTrampoline(vm *VM, f *Frame) Value {
	args := vm.PackArguments(f)
	c := Callable{Func: f.Func().Prototype, This: f.This(), Class: f.CalledClass()}
	result, _ := vm.CallRef(&c, nil, value.At[String](f.closure).Value(), args.Value())
	vm.ReleaseArray(args)
	return result
}

// PackArguments gives a builtin's variadic arguments as an array, with the named ones.
func (vm *VM) PackArguments(f *Frame) *Array {
	args, slots := vm.AllocList(len(f.Rest()))
	for i, v := range f.Rest() {
		slots[i] = v.Retain()
	}
	for name, slot := range f.Extra().Entries() {
		vm.Set(args, name, slot.Retain())
	}
	return args
}

var passImpl = Builtin{Impl: func(*VM, *Frame) Value { return value.Null }, Traits: Untraced}

// Pass is the constructor of classes that have none: it ignores its arguments.
func (e *Engine) Pass() *Func {
	e.builtins.once.Do(func() {
		decl := variadicDecl("__construct", 0)
		e.builtins.pass = e.NewFunc(decl, nil, &passImpl)
	})
	return e.builtins.pass
}
