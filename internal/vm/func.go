package vm

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Func is a function in one class scope. A trait's method in each class, and a
// closure in each scope that it is bound to, is a Func of its own, so that its
// caches and machine code may take the scope as fixed.
type Func struct {
	// A large program's records are seldom in the cache, so what a call reads comes first, in one line.
	Entry      atomic.Uintptr // machine code for a call
	ByRef      uint64         // bit i: argument i is passed by reference; bit 63 stands for the rest
	FrameBytes int
	Builtin    *Builtin
	Scope      *Class
	Flags      bytecode.Flags
	// Special marks a function that only the VM may start a call of.
	Special bool
	// ForeignThis is set where $this need not be an instance of Scope.
	ForeignThis      bool
	attributedParams bool
	transient        bool        // only its run holds it
	Compiled         atomic.Bool // it has machine code
	prepared         atomic.Bool
	NumLocals        int

	// Then comes what an instruction reads.
	Code      []bytecode.Instr // once it is prepared
	sites     []Site
	Decl      *bytecode.Function
	NumParams int // without the variadic one

	Name     *String // a trait's alias may differ from Decl's
	path     *String
	key      atomic.Pointer[Name]    // of a function, once it has been declared
	Checks   []*Check                // of each parameter; nil where untyped
	defaults atomic.Pointer[[]Value] // of a builtin's parameters, where they are constant
	Returns  *Check
	Resume   atomic.Uintptr // machine code that continues a generator's frame, or zero

	Prototype *Func      // the topmost method that this one overrides or implements
	Hooked    *Property  // of a hook
	Question  uint16     // nonzero if the builtin Remembers
	Tentative bool       // the return type is only tentative
	Extension *Extension // of a builtin or of a builtin class's abstract method

	Barred   atomic.Bool // it is left to the interpreter
	Loose    atomic.Bool // optimized code may keep its values out of its frame during a call
	OwnEntry atomic.Bool // a builtin's Entry is faster than its Go body
	statics  Slot
	Machine  any          // the Tier's record
	warmth   atomic.Int64 // instructions left to interpret

	engine      *Engine
	mu          sync.Mutex
	extras      *funcExtras // or nil
	localNames  atomic.Pointer[[]*String]
	lastVariant atomic.Pointer[Func]
	variants    *sync.Map // scopeKey to *Func, shared by all variants
}

// funcExtras has what most functions lack.
type funcExtras struct {
	data [][]uint64 // the sites and caches that it got while transient
	// What its code declares, each made on first use.
	children []atomic.Pointer[Func]
	classes  []atomic.Pointer[declaration]
}

type scopeKey struct {
	scope   *Class
	foreign bool
}

// NewFunc makes the record of decl in a scope. For a builtin, impl is its body.
func (e *Engine) NewFunc(decl *bytecode.Function, scope *Class, impl *Builtin) *Func {
	fn := e.buildFunc(decl, scope, impl)
	e.register(fn)
	return fn
}

func (e *Engine) register(fn *Func) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.funcs = append(e.funcs, fn)
	e.setEntry(fn)
}

func (e *Engine) buildFunc(decl *bytecode.Function, scope *Class, impl *Builtin) *Func {
	fn := &Func{
		Decl: decl, Name: e.Literals.Intern(decl.Name), Flags: decl.Flags, Scope: scope,
		NumParams: len(decl.Params), NumLocals: len(decl.Locals), Builtin: impl,
		FrameBytes: FrameHeader + decl.NumSlots()*value.Size,
		Checks:     make([]*Check, len(decl.Params)), Returns: e.NewCheck(decl.ReturnType, scope),
		engine: e, path: e.Literals.Intern(decl.Unit.Path),
	}
	if len(decl.Children)+len(decl.Classes) > 0 {
		fn.extras = &funcExtras{children: make([]atomic.Pointer[Func], len(decl.Children)), classes: make([]atomic.Pointer[declaration], len(decl.Classes))}
	}
	for i, p := range decl.Params {
		fn.Checks[i] = e.NewCheck(p.Type, scope)
		fn.attributedParams = fn.attributedParams || len(p.Attributes) > 0
		if p.Flags.Has(bytecode.Variadic) {
			fn.NumParams--
		}
		if p.Flags.Has(bytecode.PassByRef) && p.Flags.Has(bytecode.Variadic) {
			fn.ByRef |= ^uint64(0) << min(i, 63)
		} else if p.Flags.Has(bytecode.PassByRef) {
			fn.ByRef |= 1 << min(i, 63)
		}
	}
	if n := len(decl.Statics); n > 0 && !fn.Flags.Has(bytecode.Closure) {
		fn.statics = e.newSlot(n * value.Size)
	}
	fn.Special = fn.Announced() || fn.IsTrampoline()
	if impl != nil {
		if fn.bindDefaults(); impl.Traits&Remembers != 0 {
			fn.Question = questionOf(impl)
		}
		fn.FrameBytes = FrameHeader + fn.NumParams*value.Size
	}
	return fn
}

// InScope gives the variant of a closure's or a file's code for another scope.
func (fn *Func) InScope(scope *Class, foreignThis bool) *Func {
	if scope == fn.Scope && foreignThis == fn.ForeignThis {
		return fn
	}
	if v := fn.lastVariant.Load(); v != nil && scope == v.Scope && foreignThis == v.ForeignThis {
		return v
	}
	if fn.transient {
		fn = fn.engine.newTransient(fn.Decl, scope)
		fn.ForeignThis = foreignThis
		return fn
	}
	fn.mu.Lock()
	defer fn.mu.Unlock()
	if fn.variants == nil {
		fn.variants = new(sync.Map)
		fn.variants.Store(scopeKey{fn.Scope, fn.ForeignThis}, fn)
	}
	variant, ok := fn.variants.Load(scopeKey{scope, foreignThis})
	if !ok {
		fresh := fn.engine.NewFunc(fn.Decl, scope, fn.Builtin)
		fresh.ForeignThis, fresh.variants = foreignThis, fn.variants
		variant, _ = fn.variants.LoadOrStore(scopeKey{scope, foreignThis}, fresh)
	}
	fn.lastVariant.Store(variant.(*Func))
	return variant.(*Func)
}

// Child is a function or closure that fn's code declares.
func (fn *Func) Child(i int) *Func {
	if child := fn.extras.children[i].Load(); child != nil {
		return child
	}
	decl := fn.Decl.Children[i]
	var child *Func
	if decl.Flags.Has(bytecode.Closure) {
		child = fn.engine.NewFunc(decl, fn.Scope, nil)
		child.ForeignThis = fn.ForeignThis
	} else {
		child = fn.engine.NewFunc(decl, nil, nil)
	}
	fn.extras.children[i].CompareAndSwap(nil, child)
	return fn.extras.children[i].Load()
}

// Is reports whether the function has any of the flags.
func (fn *Func) Is(flags bytecode.Flags) bool { return fn.Flags.Has(flags) }

// FullName is the name in messages: f, or A::f.
func (fn *Func) FullName() string {
	if fn.Scope != nil && !fn.Is(bytecode.TopLevel) {
		return fn.Scope.DisplayName() + "::" + fn.Name.View()
	}
	return fn.Name.View()
}

// ParamAt is the parameter that takes argument i, counted from 0, or nil.
func (fn *Func) ParamAt(i int) *bytecode.Parameter {
	if i < fn.NumParams || fn.Is(bytecode.Variadic) {
		return &fn.Decl.Params[min(i, fn.NumParams)]
	}
	return nil
}

// TakesRef reports whether argument i is passed by reference.
func (fn *Func) TakesRef(i int) bool {
	if i < 63 {
		return fn.ByRef>>i&1 != 0
	}
	p := fn.ParamAt(i)
	return p != nil && p.Flags.Has(bytecode.PassByRef)
}

// NeedsRef is TakesRef, less the builtins that accept a plain value too.
func (fn *Func) NeedsRef(i int) bool {
	return fn.TakesRef(i) && (fn.Builtin == nil || fn.Builtin.Traits&PrefersRef == 0)
}

// paramNamed gives the position of a named argument; the variadic parameter has no name.
func (fn *Func) paramNamed(name string) (int, bool) {
	for i := range fn.NumParams {
		if fn.Decl.Params[i].Name == name {
			return i, true
		}
	}
	return fn.NumParams, false
}

// FindFunc gives the function of that name, or nil.
func (vm *VM) FindFunc(name string) *Func {
	name = trimRoot(name)
	n, hash := vm.Engine.findName(funcNames, name)
	if n != nil {
		return vm.funcNamed(n)
	}
	return vm.Engine.builtinFunc(name, hash)
}

func (vm *VM) funcNamed(n *Name) *Func {
	w := vm.word(n.declared())
	if *w == 0 && !n.noBuiltin.Load() {
		if *w = value.Address(vm.Engine.builtinFunc(n.Key, hashName(n.Key))); *w == 0 {
			n.noBuiltin.Store(true)
		} else {
			vm.share(wordPreset(n.declared(), *w), nil)
		}
	}
	return value.At[Func](*w)
}

// HasBuiltinFunc reports whether every VM has a function of that name.
func (e *Engine) HasBuiltinFunc(name string) bool { return e.BuiltinFunc(name) != nil }

// UserFuncs yields the functions that the script has declared.
func (vm *VM) UserFuncs() iter.Seq[*Func] { return slices.Values(vm.functions) }

func (vm *VM) declareFunc(fn *Func) {
	n := fn.key.Load()
	if n == nil {
		n = vm.Engine.name(funcNames, fn.Name.View())
		fn.key.Store(n)
	}
	if old := vm.funcNamed(n); old != nil {
		name, where := fn.Name.View(), Position{fn.Decl.Unit.Path, int64(fn.Decl.Line)}
		if old.Builtin != nil {
			vm.FatalAt(where, "Cannot redeclare function %s()", name)
		}
		vm.FatalAt(where, "Cannot redeclare function %s() (previously declared in %s:%d)", name, old.Decl.Unit.Path, old.Decl.Line)
	}
	vm.shadow(n)
	vm.functions = append(vm.functions, fn)
	if *vm.word(n.declared()) = value.Address(fn); !fn.Special {
		*vm.word(n.Slot) = value.Address(fn)
	}
}

// StaticVar is the slot of a static variable, which holds a reference once it
// has a value. A closure's are in its object.
func (vm *VM) StaticVar(fn *Func, closure *Object, i int) *Value {
	if fn.Is(bytecode.Closure) {
		return closure.Slot(ClosureCaptures + len(fn.Decl.Captures) + i)
	}
	return vm.slotValue(fn.StaticSlot(i))
}

// StaticSlot is where a function that is no closure keeps a static variable.
func (fn *Func) StaticSlot(i int) Slot { return fn.statics + Slot(i*value.Size) }
