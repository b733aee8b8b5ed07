package vm

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Class is a linked class, interface, trait or enum. It is immutable, and shared
// by the VMs that link its declaration against the same parent, interfaces and
// traits. What differs between VMs is in Slots.
type Class struct {
	// ancestors is a perfect hash table of the name Slots of the class and all
	// its parents and interfaces, so instanceof is one probe.
	ancestors    uintptr
	ancestorMask uint32
	hash         uint32

	// Ready holds, once a VM has evaluated the class's constant expressions,
	// the address of the default slots. It is odd if new must go through Go:
	// because they need counting, or because the class forbids or hooks new.
	Ready           Slot
	NumSlots        int32
	ObjectFlags     value.ObjectFlags
	PlainDestructor *Func // the destructor, if any code may call it and nothing stands in its place
	// These are set where machine code may call the method in place of the operation.
	PlainToString, PlainOffsetGet, PlainOffsetSet, PlainOffsetExists *Func
	PlainClone                                                       bool // a clone is only a copy of the slots
	Casts                                                            bool // it has Handlers.Cast
	// Template holds the default slots if they are the same in every VM.
	Template []Value

	Decl       *bytecode.Class
	Name       *String
	Key        *Name
	Kind       bytecode.ClassKind
	Flags      bytecode.Flags
	Parent     *Class
	Interfaces []*Class // all, inherited ones included
	Traits     []*Class
	Extension  *Extension // of a builtin class
	Handlers   *Handlers  // never nil; inherited

	AllowsDynamic bool // it has or inherits #[AllowDynamicProperties]
	HasHooks      bool // some property does

	// Layout lists the properties that objects store, in the order that PHP
	// shows them, the parents' private ones included.
	Layout []*Property

	// These include what is inherited, in Reflection's order. The parents'
	// private methods and properties are there too, but not their private
	// constants. Methods have their names folded.
	props   table[*Property]
	methods table[*Func]
	consts  table[*ClassConst]

	Magic
	caseTable    Slot // of a backed enum: its cases by value
	members      memberSet
	namedMembers sync.Map              // of instructions that compute the name
	mangledNames atomic.Pointer[Array] // frozen, with the keys of Layout
	ancestorKeys []Slot

	// Once a VM has initialized the class, one of these tells whether all VMs can share the result.
	fixedDefaults atomic.Pointer[[]Value]
	varies        atomic.Bool

	initializers sync.Map // *bytecode.Function to *Func
}

// Magic holds the methods that the engine calls by itself; each may be nil.
type Magic struct {
	Constructor, Destructor                  *Func
	Get, Set, Isset, Unset                   *Func
	Call, CallStatic, Invoke                 *Func
	ToString, Clone, DebugInfo               *Func
	OffsetGet, OffsetSet                     *Func // these four only with ArrayAccess
	OffsetExists, OffsetUnset                *Func
	Rewind, Valid, Current, IterKey, Advance *Func // these five only with Iterator
	GetIterator                              *Func // only with IteratorAggregate

	callTrampoline, callStaticTrampoline *Func
}

// Property is a declared property. A class that inherits one without
// redeclaring it shares the record.
type Property struct {
	Name    *String
	Mangled *String // its key in an array cast
	Class   *Class  // that declares it, or uses the trait that does
	Decl    *bytecode.Property
	Flags   bytecode.Flags
	Check   *Check
	// Prototype is the topmost declaration, which decides protected access.
	Prototype *Property
	Get, Set  *Func // hooks, inherited ones included

	// Index is its slot in an object, or -1 if it is static or virtual. A
	// redeclaration shares its parent's slot, unless it is the first to add
	// hooks: then it gets a new one and the old one stays undefined. So code in
	// a class may take a value in $this's slot as the answer, for any subclass.
	Index   int
	Storage Slot   // of a static property
	fixed   uint32 // atomic: Storage has a preset
}

// Is reports whether the property has any of the flags.
func (p *Property) Is(flags bytecode.Flags) bool { return p.Flags.Has(flags) }

// Hooked reports whether the property has a hook.
func (p *Property) Hooked() bool { return p.Get != nil || p.Set != nil }

// FullName is A::$p.
func (p *Property) FullName() string { return p.Class.DisplayName() + "::$" + p.Name.View() }

// ClassConst is a class constant or an enum case.
type ClassConst struct {
	Name  *String
	Class *Class
	Decl  *bytecode.Constant
	Flags bytecode.Flags
	Check *Check
	Slot  Slot        // its value in each VM, once evaluated
	fixed atomic.Bool // Slot has a preset
}

// ClassOf gives an object's class.
func ClassOf(o *Object) *Class { return value.At[Class](o.Class) }

// DisplayName is the name in messages, which stops at an anonymous class's NUL.
func (c *Class) DisplayName() string { return cString(c.Name.View()) }

// Method finds a method by its name in any case, or gives nil.
func (c *Class) Method(name string) *Func { return c.methods.getFolded(name) }

// Property finds a property, which may be static or a parent's private one.
func (c *Class) Property(name string) *Property { return c.props.get(name) }

// Constant finds a constant or a case, or gives nil.
func (c *Class) Constant(name string) *ClassConst { return c.consts.get(name) }

func (c *Class) Methods() iter.Seq[*Func]         { return c.methods.values() }
func (c *Class) Properties() iter.Seq[*Property]  { return c.props.values() }
func (c *Class) Constants() iter.Seq[*ClassConst] { return c.consts.values() }

// Extends reports whether c is other, or a subclass or implementation of it.
func (c *Class) Extends(other *Class) bool { return c == other || c.Is(other.Key) }

// Is is Extends by name. It does not see through class_alias.
func (c *Class) Is(name *Name) bool {
	return c.ancestorKeys[uint32(name.Slot)/AncestorUnit&c.ancestorMask] == name.Slot
}

// AncestorUnit divides a name's Slot to give its index among a class's ancestors.
const AncestorUnit = 8

// indexAncestors needs the class's Key, Parent and Interfaces.
func (c *Class) indexAncestors() {
	keys := []Slot{c.Key.Slot}
	for p := c.Parent; p != nil; p = p.Parent {
		keys = append(keys, p.Key.Slot)
	}
	for _, i := range c.Interfaces {
		keys = append(keys, i.Key.Slot)
	}
	for size := uint32(1); ; size *= 2 {
		table := make([]Slot, size)
		if !slices.ContainsFunc(keys, func(key Slot) bool {
			entry := &table[uint32(key)/AncestorUnit&(size-1)]
			taken := *entry != 0 && *entry != key
			*entry = key
			return taken
		}) {
			c.ancestorKeys, c.ancestorMask = table, size-1
			c.ancestors = value.Address(unsafe.SliceData(table))
			return
		}
	}
}

// seal completes a class whose members, Layout, NumSlots and Handlers are final.
func (e *Engine) seal(c *Class) {
	c.indexAncestors()
	c.Ready = e.newSlot(8)
	c.hash = uint32(c.Ready) * 0x9E3779B1 >> 12
	method := func(name string) *Func { return c.methods.get(name) }
	c.Magic = Magic{
		Constructor: method("__construct"), Destructor: method("__destruct"),
		Get: method("__get"), Set: method("__set"), Isset: method("__isset"), Unset: method("__unset"),
		Call: method("__call"), CallStatic: method("__callstatic"), Invoke: method("__invoke"),
		ToString: method("__tostring"), Clone: method("__clone"), DebugInfo: method("__debuginfo"),
	}
	if c.Is(e.ClassName("ArrayAccess")) {
		c.OffsetGet, c.OffsetSet = method("offsetget"), method("offsetset")
		c.OffsetExists, c.OffsetUnset = method("offsetexists"), method("offsetunset")
	}
	if c.Is(e.ClassName("Iterator")) {
		c.Rewind, c.Valid, c.Current = method("rewind"), method("valid"), method("current")
		c.IterKey, c.Advance = method("key"), method("next")
	}
	if c.Is(e.ClassName("IteratorAggregate")) {
		c.GetIterator = method("getiterator")
	}
	c.callTrampoline, c.callStaticTrampoline = e.newTrampoline(c.Call), e.newTrampoline(c.CallStatic)
	if c.Destructor != nil || c.Handlers.Destruct != nil {
		c.ObjectFlags = value.ObjectDestructs
	}
	if d := c.Destructor; d != nil && d.Is(bytecode.Public) && !d.Special && c.Handlers.Destruct == nil {
		c.PlainDestructor = d
	}
	c.Casts = c.Handlers.Cast != nil
	plain := func(method *Func, handled bool) *Func {
		if handled {
			return nil
		}
		return plainMethod(method)
	}
	h := c.Handlers
	c.PlainToString, c.PlainOffsetGet = plain(c.ToString, c.Casts), plain(c.OffsetGet, h.ReadDim != nil)
	c.PlainOffsetSet, c.PlainOffsetExists = plain(c.OffsetSet, h.WriteDim != nil), plain(c.OffsetExists, h.HasDim != nil)
	c.PlainClone = c.Clone == nil && c.Handlers == &plainHandlers && c.Kind == bytecode.KindClass
	for p := range c.Properties() {
		c.HasHooks = c.HasHooks || p.Hooked()
	}
	c.HasHooks = c.HasHooks || c.Parent != nil && c.Parent.HasHooks
	c.Template = c.constantDefaults()
}

// visibleFrom decides access to a member that class declares, and whose topmost
// declaration is in root.
func visibleFrom(scope *Class, flags bytecode.Flags, class, root *Class) bool {
	switch {
	case flags.Has(bytecode.Public) || scope == class:
		return true
	case scope == nil || flags.Has(bytecode.Private):
		return false
	}
	return scope.Extends(root) || root.Extends(scope)
}

// VisibleFrom reports whether code in scope, which may be nil, may call the method.
func (fn *Func) VisibleFrom(scope *Class) bool {
	root := fn.Scope
	if fn.Prototype != nil {
		root = fn.Prototype.Scope
	}
	return visibleFrom(scope, fn.Flags, fn.Scope, root)
}

// VisibleFrom reports whether code in scope may read the property.
func (p *Property) VisibleFrom(scope *Class) bool {
	return visibleFrom(scope, p.Flags, p.Class, p.Prototype.Class)
}

// WritableFrom applies the property's set visibility, if it has one.
func (p *Property) WritableFrom(scope *Class) bool {
	switch {
	case p.Is(bytecode.PrivateSet):
		return scope == p.Class
	case p.Is(bytecode.ProtectedSet):
		return visibleFrom(scope, bytecode.Protected, p.Class, p.Prototype.Class)
	}
	return true
}

// VisibleFrom reports whether code in scope may read the constant.
func (k *ClassConst) VisibleFrom(scope *Class) bool {
	return visibleFrom(scope, k.Flags, k.Class, k.Class)
}

// VisibilityName gives "public", "protected" or "private".
func VisibilityName(flags bytecode.Flags) string {
	switch {
	case flags.Has(bytecode.Private):
		return "private"
	case flags.Has(bytecode.Protected):
		return "protected"
	}
	return "public"
}

// KindName gives "class", "interface", "trait" or "enum".
func (c *Class) KindName() string { return kindNames[c.Kind] }

var kindNames = [...]string{"class", "interface", "trait", "enum"}

func scopeName(scope *Class) string {
	if scope == nil {
		return "global scope"
	}
	return "scope " + scope.DisplayName()
}

// plainMethod gives method, which may be nil, if compiled code can call it with values and no more ado.
func plainMethod(method *Func) *Func {
	if method == nil || method.Special || method.ByRef != 0 || method.Is(bytecode.ReturnsRef|bytecode.Static) {
		return nil
	}
	return method
}
