package vm

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/compile"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
)

// Extension is the static table that the generator makes from one package's
// declarations. Several may share a Name. Signatures stay PHP source until first
// used, so that starting costs nothing.
type Extension struct {
	Name     string
	Funcs    []Builtin      // sorted by Name
	Classes  []BuiltinClass // sorted by Key
	Consts   []BuiltinConst // sorted by Name
	Settings [][]Setting
	// Partial marks a part of a PHP extension. Its declarations exist, but it does not
	// count as loaded, because libraries would then expect the rest.
	Partial bool
	// OfHost marks the functions of a Go program that embeds the engine.
	OfHost bool
}

// Builtin is a function or method with a Go body.
type Builtin struct {
	Name   string // folded
	Source string // a function's declaration
	// Impl finds each parameter in its slot, checked and coerced, or with its
	// default. It returns Undef if it threw.
	Impl   func(vm *VM, f *Frame) Value
	Traits Traits
	// Returns narrows the declared result; package jit/infer reads it.
	Returns string
}

// Traits describe a builtin beyond its signature.
type Traits uint16

const (
	// Pure: given scalars of the declared types, the result depends on nothing
	// else, and the only effects are warnings and exceptions.
	Pure       Traits = 1 << iota
	PrefersRef        // its by-reference parameters accept plain values too
	TakesNames        // its variadic parameter accepts named arguments, in Frame.Extra
	TentativeReturn
	SeesCounts  // it looks at its arguments' counts, so they cannot just be lent
	Untraced    // traces skip it
	OwnDefaults // a default that is not a literal, such as an enum case, is left undefined for the body
	KeepsThis   // a static method that gets $this when it is called on an object
	Unchecked   // it checks the types of its arguments itself
	// Quiet: given only its required arguments, of the declared types and neither objects
	// nor resources, it raises nothing, runs no PHP code and changes nothing.
	Quiet
	Remembers // it calls VM.Remember
)

// BuiltinClass is a class, interface or enum of an extension.
type BuiltinClass struct {
	Key      string // the folded name
	Name     string
	Source   string
	Methods  []Builtin // Impl is nil for abstract ones
	Handlers *Handlers
	AliasOf  string // the class for which this is only another name
}

// Kind tells what the source declares, without compiling it. No builtin is a trait.
func (c *BuiltinClass) Kind() bytecode.ClassKind {
	head, _, _ := strings.Cut(c.Source, "{")
	switch name := c.Name[strings.LastIndexByte(c.Name, '\\')+1:]; {
	case strings.Contains(head, "interface "+name):
		return bytecode.KindInterface
	case strings.Contains(head, "enum "+name):
		return bytecode.KindEnum
	}
	return bytecode.KindClass
}

// BuiltinConst is a global constant of an extension.
type BuiltinConst struct {
	Name       string
	Tag        value.Tag
	Int        int64
	Float      float64
	String     string
	Get        func(vm *VM) Value // in place of the others, where VMs may differ; Undef if this one has none
	Deprecated string             // what follows "is deprecated" in the message
}

// Opt is a nullable scalar argument of a builtin.
type Opt[T any] struct {
	Val T
	Set bool // neither null nor left out with no default
}

// Or gives the argument, or fallback for null.
func (o Opt[T]) Or(fallback T) T {
	if o.Set {
		return o.Val
	}
	return fallback
}

// OptOf reads a nullable argument with get.
func OptOf[T any](v Value, get func(Value) T) Opt[T] {
	if !v.Is(value.TagScalar) {
		return Opt[T]{}
	}
	return Opt[T]{get(v), true}
}

type builtinCache struct {
	// The last found for each hashName, which need no lock.
	recentFuncs   [recentBuiltins]atomic.Pointer[Func]
	recentClasses [recentBuiltins]atomic.Pointer[Class]

	consts Index[Constant] // those that all VMs share

	mu      sync.Mutex
	funcs   map[string]*Func
	classes map[string]*Class
	once    sync.Once
	pass    *Func

	closure, generator, stdClass, throwable, traversable, countable atomic.Pointer[Class]

	traces    atomic.Pointer[traceTemplates]
	index     atomic.Pointer[ownerIndex]
	searches  atomic.Int32 // made without the index
	fiberBase atomic.Pointer[Func]

	listed     sync.Once
	extensions table[bool]
}

// known gives a builtin class that the engine needs often.
func (vm *VM) known(cached *atomic.Pointer[Class], name string) *Class {
	c := cached.Load()
	if c == nil {
		c = vm.BuiltinClass(name)
		cached.Store(c)
	}
	return c
}

func compileStub(source string, scratch *value.Heap) *bytecode.Function {
	unit, problems := compile.Compile("<?php "+source, "", compile.Options{Stub: true, Heap: scratch})
	if unit == nil {
		panic(fmt.Sprintf("tusker: bad builtin declaration %q: %v", source, problems))
	}
	return unit.Main
}

// CompileStub compiles builtin declarations, given without "<?php".
func CompileStub(source string) *bytecode.Function {
	var scratch value.Heap
	defer scratch.Reset()
	return compileStub(source, &scratch)
}

const recentBuiltins = 1024

func (e *Engine) builtinFunc(name string, hash uint32) *Func {
	if e.lacks(hash) {
		return nil
	}
	recent := &e.builtins.recentFuncs[hash%recentBuiltins]
	fn := recent.Load()
	if fn == nil || fn.Name.View() != name {
		if fn = e.loadBuiltinFunc(name); fn != nil {
			recent.Store(fn)
		}
	}
	return fn
}

func (e *Engine) loadBuiltinFunc(name string) *Func {
	var buf [64]byte
	folded := appendLower(buf[:0], name)
	b := &e.builtins
	b.mu.Lock()
	defer b.mu.Unlock()
	if fn := b.funcs[string(folded)]; fn != nil {
		return fn
	}
	key := Lower(name)
	for _, x := range e.declaring(key) {
		impl := x.findFunc(key)
		if impl == nil || e.Disabled(impl.Name) {
			continue
		}
		fn := e.NewFunc(CompileStub(impl.Source).Children[0], nil, impl)
		fn.Extension = x
		if b.funcs == nil {
			b.funcs = map[string]*Func{}
		}
		b.funcs[impl.Name] = fn
		return fn
	}
	return nil
}

// takesValues reports whether a builtin function exists and has no parameter by
// reference. It reads the declaration's text, which costs less than compiling it.
func (e *Engine) takesValues(name string) bool {
	folded := Lower(name)
	for _, x := range e.declaring(folded) {
		if impl := x.findFunc(folded); impl != nil {
			return !strings.Contains(impl.Source, "&") && !e.Disabled(folded)
		}
	}
	return false
}

func (x *Extension) findFunc(folded string) *Builtin {
	i, ok := slices.BinarySearchFunc(x.Funcs, folded, func(f Builtin, key string) int { return strings.Compare(f.Name, key) })
	if !ok {
		return nil
	}
	return &x.Funcs[i]
}

// HasExtension reports whether an extension counts as loaded.
func (e *Engine) HasExtension(name string) bool {
	e.builtins.listed.Do(func() {
		for _, x := range e.Extensions {
			if !x.Partial {
				e.builtins.extensions.set(x.Name, true)
			}
		}
	})
	return e.builtins.extensions.getFolded(name)
}

// Disabled reports whether disable_functions lists the folded name.
func (e *Engine) Disabled(function string) bool {
	list := strings.FieldsFunc(e.Settings["disable_functions"], func(r rune) bool { return r == ',' || r == ' ' })
	return slices.Contains(list, function) && function != "exit" && function != "die"
}

func (vm *VM) builtinClass(name string, hash uint32) *Class {
	if vm.Engine.lacks(hash) {
		return nil
	}
	recent := &vm.Engine.builtins.recentClasses[hash%recentBuiltins]
	c := recent.Load()
	if c == nil || c.Name.View() != name && c.Key.Key != name {
		if c = vm.loadBuiltinClass(name); c != nil {
			recent.Store(c)
		}
	}
	return c
}

func (vm *VM) loadBuiltinClass(name string) *Class {
	var buf [64]byte
	folded := appendLower(buf[:0], name)
	b := &vm.Engine.builtins
	b.mu.Lock()
	c := b.classes[string(folded)]
	b.mu.Unlock()
	if c != nil {
		return c
	}
	key := Lower(name) // folded would have to leave the stack
	for _, x := range vm.Engine.declaring(key) {
		i, ok := slices.BinarySearchFunc(x.Classes, key, func(c BuiltinClass, key string) int { return strings.Compare(c.Key, key) })
		if !ok {
			continue
		}
		// Linking looks up the parents, so it runs unlocked; the first to finish wins.
		bc := &x.Classes[i]
		if bc.AliasOf != "" {
			return vm.BuiltinClass(bc.AliasOf)
		}
		c = vm.linkBuiltin(compileStub(bc.Source, &vm.Heap).Classes[0], x, bc)
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.classes == nil {
			b.classes = map[string]*Class{}
		}
		if b.classes[bc.Key] == nil {
			b.classes[bc.Key] = c
		}
		return b.classes[bc.Key]
	}
	return nil
}

func (fn *Func) bindDefaults() {
	defaults := make([]Value, fn.NumParams)
	for i := range defaults {
		if d := fn.Decl.Params[i].Default; d != nil && d.Code == nil {
			defaults[i] = d.Value
			if c := fn.Checks[i]; c != nil && d.Value.IsInt() && c.Tags&value.TagNumber == value.TagFloat {
				defaults[i] = value.Float(d.Value.Number())
			}
		}
	}
	fn.defaults.Store(&defaults)
}

// BuiltinDefault gives the default of a builtin's parameter, if it is known to be constant.
func (fn *Func) BuiltinDefault(i int) (Value, bool) {
	v := (*fn.defaults.Load())[i]
	return v, !v.IsUndef() || fn.Decl.Params[i].Default == nil || fn.Builtin.Traits&OwnDefaults != 0
}

// RunBuiltin runs a builtin's frame, whose arguments are in place.
func (vm *VM) RunBuiltin(f *Frame) Value {
	native.Acquired()
	fn, passed := f.Func(), int(f.NumArgs)
	vm.cur = f
	result := value.Undef
	if vm.checkBuiltinArgs(f, fn, passed) {
		result = fn.Builtin.Impl(vm, f)
	}
	return vm.LeaveBuiltin(f, result)
}

// LeaveBuiltin releases a builtin's frame. It takes the result and returns it,
// or Undef if an exception is pending.
func (vm *VM) LeaveBuiltin(f *Frame, result Value) Value {
	flags := f.Flags
	f.Flags |= Leaving
	vm.ReleaseAll(f.Slots(max(int(f.NumArgs), f.Func().NumParams)))
	if flags&headerOwns != 0 {
		vm.releaseHeader(f, result.IsUndef())
	}
	vm.cur = f.Prev()
	if vm.exception != nil {
		vm.Release(result)
		return value.Undef
	}
	return result
}

func (vm *VM) checkBuiltinArgs(f *Frame, fn *Func, passed int) bool {
	defaults := *fn.defaults.Load()
	for i := passed; i < len(defaults); i++ {
		*f.Slot(i) = defaults[i]
	}
	if passed < fn.Decl.Required || passed > fn.NumParams && !fn.Is(bytecode.Variadic) {
		return vm.wrongArgCount(fn, passed)
	}
	for i, v := range f.Slots(passed) {
		if c := fn.Checks[min(i, fn.NumParams)]; (v.IsUndef() || c != nil && !v.Deref().Is(c.Tags)) && !vm.checkBuiltinArg(f, i) {
			return false
		}
	}
	for i := passed; i < fn.NumParams; i++ {
		if defaults[i].IsUndef() && !vm.fillDefault(f, i) {
			return false
		}
	}
	if f.Flags&HasExtra != 0 && fn.Builtin.Traits&TakesNames == 0 {
		vm.throw("ArgumentCountError", "%s() does not accept unknown named parameters", fn.FullName())
		return false
	}
	return true
}

func (vm *VM) wrongArgCount(fn *Func, passed int) bool {
	bound, n := "at least", fn.Decl.Required
	if fn.NumParams == n && !fn.Is(bytecode.Variadic) {
		bound = "exactly"
	} else if passed > n {
		bound, n = "at most", fn.NumParams
	}
	plural := "s"
	if n == 1 {
		plural = ""
	}
	vm.throw("ArgumentCountError", "%s() expects %s %d argument%s, %d given", fn.FullName(), bound, n, plural, passed)
	return false
}

// fillDefault evaluates a default that names constants; an UNKNOWN one stays undefined.
func (vm *VM) fillDefault(f *Frame, i int) bool {
	fn := f.Func()
	v, constant := fn.BuiltinDefault(i)
	if !constant {
		v, _ = vm.Evaluate(fn.Decl.Params[i].Default, fn.Scope)
		if v.Is(value.TagNumber) { // builtin constants are the same in every VM
			defaults := slices.Clone(*fn.defaults.Load())
			defaults[i] = v
			fn.defaults.Store(&defaults)
		}
	}
	*f.Slot(i) = v
	return vm.exception == nil
}

func (vm *VM) checkBuiltinArg(f *Frame, i int) bool {
	fn, slot := f.Func(), f.Slot(i)
	c, p := fn.Checks[min(i, fn.NumParams)], fn.ParamAt(i)
	switch strict := f.Prev().strict(); {
	case slot.IsUndef() && i < fn.Decl.Required: // skipped by named arguments
		vm.argumentError("ArgumentCountError", i+1, "not passed")
	case slot.IsUndef() && p.Default == nil:
		vm.argumentError("ArgumentCountError", i+1, "must be passed explicitly, because the default value is not known")
	case slot.IsUndef():
		return vm.fillDefault(f, i)
	case c.Decl.Special&bytecode.TypeCallable != 0 || fn.Builtin.Traits&Unchecked != 0: // the glue or the body says why not
		return true
	case slot.IsRef() && c.Tags&value.TagArray == 0: // a result, whose old value does not matter
		return true
	case slot.IsNull() && !strict && vm.coerceNull(c.Tags, slot):
		vm.Raise(EDeprecated, "%s(): Passing null to parameter #%d%s of type %s is deprecated", fn.FullName(), i+1, fn.paramLabel(i), c.Decl)
	case vm.checkSlot(c, slot, strict, nil):
	case vm.exception == nil:
		vm.argumentError("TypeError", i+1, "must be of type %s, %s given", builtinTypeName(c), ValueName(*slot))
	}
	return vm.exception == nil
}

// PHP's messages call array|object just array.
func builtinTypeName(c *Check) string {
	if c.Tags == value.TagArray|value.TagObject {
		return "array"
	}
	return c.Decl.String()
}

func (vm *VM) coerceNull(to value.Tag, slot *Value) bool {
	switch {
	case to&value.TagInt != 0:
		*slot = value.Int(0)
	case to&value.TagFloat != 0:
		*slot = value.Float(0)
	case to&value.TagString != 0:
		*slot = value.EmptyString().Value()
	case to&value.TagBool == value.TagBool:
		*slot = value.False
	default:
		return false
	}
	return true
}

// paramLabel gives " ($name)" for argument i, or nothing if it is variadic.
func (fn *Func) paramLabel(i int) string {
	if i >= fn.NumParams {
		return ""
	}
	return " ($" + fn.Decl.Params[i].Name + ")"
}
