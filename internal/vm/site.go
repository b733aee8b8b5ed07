package vm

import (
	"sync/atomic"
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
)

// Site is what a Func knows of one instruction. It is off-heap and shared by
// all VMs. Updates of the profile race, which costs at most a deoptimization.
type Site struct {
	A, B, R uint16 // tags seen in two operands and in the result
	Flags   uint16 // the Tier's observations
	Count   uint32 // runs of the block that starts here

	Slot Slot // caches the class, function or constant that the instruction names
	// more is a *Cache, or the *Name of that plus nameOnly. An instruction with both has the name in its cache.
	more uintptr
}

const nameOnly = 1

// Name is the name of a class, function or constant that the instruction has as an operand, or nil.
func (s *Site) Name() *Name {
	if c := s.Cache(); c != nil {
		return value.At[Name](c.name)
	}
	return value.At[Name](s.more &^ nameOnly)
}

// Cache is the instruction's inline cache, or nil.
func (s *Site) Cache() *Cache {
	if s.more&nameOnly != 0 {
		return nil
	}
	return value.At[Cache](s.more)
}

// Cache remembers the Members that an instruction found, in the first entries.
// For a call of a function or closure the entries are Funcs instead.
type Cache struct {
	entries [CacheWays]atomic.Uintptr
	ID      uint32 // of the member
	Full    uint32 // nonzero once an entry found no room
	name    uintptr
}

// CacheWays is how many classes or callees a site tells apart.
const CacheWays = 4

// noMember fills a Cache's unused entries, so that a lookup needs no nil test.
var noMember Member

func (c *Cache) reset() {
	for i := range c.entries {
		c.entries[i].Store(value.Address(&noMember))
	}
}

// UseEntries gives a copy of a site a cache of its own, which the caller must keep alive.
func (s *Site) UseEntries(entries []uintptr) *Cache {
	c := newCache(s.Cache().ID)
	for _, entry := range entries {
		c.add(entry)
	}
	c.name, s.more = s.Cache().name, value.Address(c)
	return c
}

//go:noinline
func newCache(id uint32) *Cache { // not inlined, so that it is never on a stack, which moves
	c := &Cache{ID: id}
	c.reset()
	return c
}

func (c *Cache) add(entry uintptr) {
	native.Releasing()
	for i := range c.entries {
		if c.entries[i].Load() == entry || c.entries[i].CompareAndSwap(value.Address(&noMember), entry) {
			return
		}
	}
	c.Full = 1
}

func cached[T any](c *Cache) (seen []*T) {
	for i := range c.entries {
		if entry := c.entries[i].Load(); entry != value.Address(&noMember) {
			native.Acquired()
			seen = append(seen, value.At[T](entry))
		}
	}
	return seen
}

// Members and Funcs list the entries in use.
func (c *Cache) Members() []*Member { return cached[Member](c) }
func (c *Cache) Funcs() []*Func     { return cached[Func](c) }

// Member is the answer to an instruction's lookup of a name in one class. It is
// immutable. Only lookups that need no further decision have one.
type Member struct {
	Class  *Class
	ID     uint32
	Offset int32 // of a property in the object; the Slot of a static property or a constant

	// A value may be stored without a further check if its tag is in Accept or
	// it is an instance of the class whose name has the Slot AcceptClass, and
	// the old value's tag is in Overwrite.
	Accept      value.Tag
	AcceptClass Slot
	Overwrite   value.Tag

	// Lacks says that isset is false for the property unless the object has dynamic ones.
	Lacks bool

	Name   *String // only where the instruction computes it
	Method *Func
	Detour *Func // see DetourOf; only with Name
	Prop   *Property
	Const  *ClassConst
}

type memberKey struct {
	access  access
	name    *String
	scope   *Class
	backing bool // the access is from inside the property's hook
}

// access is the kind of a lookup.
type access uint8

const (
	noAccess access = iota
	readsProp
	writesProp
	entersProp // on the way to an element or to another object's property
	readsStatic
	writesStatic
	readsConst
	callsMethod
	callsStatic
	constructs
	callsFunc
)

func accessOf(in *bytecode.Instr) access {
	switch in.Op {
	case bytecode.FetchProp, bytecode.IssetProp:
		return readsProp
	case bytecode.AssignProp, bytecode.UpdateProp:
		return writesProp
	case bytecode.PropPlace:
		return entersProp
	case bytecode.FetchStatic, bytecode.IssetStatic:
		return readsStatic
	case bytecode.AssignStatic, bytecode.UpdateStatic, bytecode.StaticPlace:
		return writesStatic
	case bytecode.ClassConst:
		return readsConst
	case bytecode.InitMethod:
		return callsMethod
	case bytecode.InitStatic:
		return callsStatic
	case bytecode.New:
		return constructs
	case bytecode.InitFunc, bytecode.InitDynamic, bytecode.IterNext:
		return callsFunc
	}
	return noAccess
}

const memberCacheSize = 1 << 14

// MemberIndexMask bounds an index of Engine.Members, which is a class's hash
// plus a member's ID.
const MemberIndexMask = memberCacheSize - 1

func (e *Engine) memberEntry(c *Class, id uint32) *uintptr {
	return &e.Members[(c.hash+id)&MemberIndexMask]
}

// member gives what the instruction found in the class before, or nil.
func (fn *Func) member(in *bytecode.Instr, class *Class) *Member {
	c := fn.sites[in.PC].Cache()
	if c == nil {
		return nil
	}
	for i := range c.entries {
		m := value.At[Member](c.entries[i].Load())
		if native.Acquired(); m.Class == class {
			return m
		}
	}
	if c.Full == 0 { // the caller's lookup adds it
		return nil
	}
	return fn.engine.FindMember(class, c.ID)
}

// remember records what the instruction found, if its member's name is constant.
func (fn *Func) remember(in *bytecode.Instr, found Member) {
	c := fn.sites[in.PC].Cache()
	if c == nil {
		return
	}
	kept := found.Class.members.find(c.ID)
	if kept == nil {
		m := found
		m.ID = c.ID
		kept = found.Class.members.keep(&m)
	}
	entry := value.Address(kept)
	c.add(entry)
	atomic.StoreUintptr(fn.engine.memberEntry(found.Class, c.ID), entry)
}

// sawCallee profiles a call.
func (fn *Func) sawCallee(in *bytecode.Instr, callee *Func) {
	fn.sites[in.PC].Cache().add(value.Address(callee))
}

// Site is the record of an instruction of a function that has run.
func (fn *Func) Site(pc int32) *Site { return &fn.sites[pc] }

// Prepared reports whether the function has its sites.
func (fn *Func) Prepared() bool { return fn.prepared.Load() }

// Prepare makes the function's sites, which its first run needs.
func (fn *Func) Prepare() {
	fn.mu.Lock()
	defer fn.mu.Unlock()
	if fn.prepared.Load() {
		return
	}
	e := fn.engine
	fn.Code = fn.Decl.Code()
	fn.sites = unsafe.Slice(value.At[Site](fn.allocData(len(fn.Code)*int(unsafe.Sizeof(Site{})))), len(fn.Code))
	for pc := range fn.Code {
		fn.prepareName(&fn.Code[pc], &fn.sites[pc])
		fn.prepareCache(&fn.Code[pc], &fn.sites[pc])
	}
	if e.Tier != nil {
		fn.Postpone(e.Tier.Warmup())
	}
	fn.prepared.Store(true)
}

// ClassOperand is the operand of the instruction that is a class, if any.
func ClassOperand(in *bytecode.Instr) bytecode.Operand {
	switch accessOf(in) {
	case readsStatic, writesStatic, readsConst, callsStatic, constructs:
		return in.A
	}
	switch in.Op {
	case bytecode.AssignStaticRef, bytecode.UnsetStatic:
		return in.A
	case bytecode.InstanceOf:
		return in.B
	}
	return 0
}

func (fn *Func) text(o bytecode.Operand) string { return fn.Decl.Consts[o.Index()].View() }

func (fn *Func) prepareName(in *bytecode.Instr, s *Site) {
	e := fn.engine
	switch class := ClassOperand(in); {
	case class.Kind() == bytecode.Const && fn.Decl.Consts[class.Index()].IsString():
		n := e.ClassName(fn.text(class))
		s.more, s.Slot = value.Address(n)+nameOnly, n.Slot
	case in.Op == bytecode.InitFunc || in.Op == bytecode.FetchConst:
		kind := funcNames
		if in.Op == bytecode.FetchConst {
			kind = constNames
		}
		n := e.name(kind, fn.text(in.A))
		if s.more, s.Slot = value.Address(n)+nameOnly, n.Slot; in.B != 0 {
			s.Slot = e.newSlot(value.Size) // each site keeps the namespace that it first fell back to
		}
	case in.Op == bytecode.AnonClass:
		s.Slot = e.newSlot(8)
	}
}

func (fn *Func) prepareCache(in *bytecode.Instr, s *Site) {
	key := memberKey{access: accessOf(in), scope: fn.Scope, backing: fn.reachesBacking(in)}
	switch {
	case key.access == noAccess:
		return
	case key.access == callsFunc || in.B == 0:
	case in.B.Kind() == bytecode.Const && fn.Decl.Consts[in.B.Index()].IsString():
		key.name = fn.Decl.Consts[in.B.Index()].Str()
	default:
		return
	}
	c := value.At[Cache](fn.allocData(int(unsafe.Sizeof(Cache{}))))
	c.name, s.more = s.more&^nameOnly, value.Address(c)
	c.reset()
	if key.access != callsFunc {
		c.ID = fn.engine.memberID(key)
	}
}

func (e *Engine) memberID(key memberKey) uint32 {
	e.mu.Lock()
	defer e.mu.Unlock()
	id := e.memberIDs[key]
	if id == 0 {
		if e.memberIDs == nil {
			e.memberIDs = map[memberKey]uint32{}
		}
		id = uint32(len(e.memberIDs) + 1)
		e.memberIDs[key] = id
	}
	return id
}
