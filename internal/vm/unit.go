package vm

import (
	"cmp"
	"hash/maphash"
	"slices"
	"sync"
	"sync/atomic"
	"unique"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/compile"
	"github.com/tusker-php/tusker/internal/value"
)

// unitCache keeps every compilation that is not transient. The same source at the
// same path must get the same code, profile and machine code again.
type unitCache struct {
	mu           sync.Mutex
	byPath       map[unitKey]*unitVersions
	initializers sync.Map
	evaluated    sightings
	// total is the weight of all units, and waste that of those that seem to be of no more use.
	total, waste atomic.Int64
}

// weight stands for the memory that a unit holds, which is several times as much.
func (u *compiledUnit) weight() int64 { return int64(u.source.length) + 512 }

const toleratedWaste = 1 << 20

// Wasteful reports whether most of the engine's code is from text that has been replaced or removed.
func (e *Engine) Wasteful() bool {
	waste := e.units.waste.Load()
	return waste > toleratedWaste && 2*waste > e.units.total.Load()
}

// Removed tells the engine that a script's file is gone.
func (e *Engine) Removed(s *Script) {
	if u := s.unit.Load(); u != nil {
		e.units.discard(u)
	}
}

func (c *unitCache) discard(u *compiledUnit) {
	if u.fate.CompareAndSwap(unitInUse, unitDiscarded) {
		c.waste.Add(u.weight())
	}
}

// The fates of a unit. Texts that take turns, as those of one eval may, are all of use.
const (
	unitInUse = iota
	unitDiscarded
	unitCameBack
)

type unitVersions struct {
	last     *compiledUnit
	bySource map[digest]*compiledUnit // once there are several
	started  int
}

// digest stands for a source, which need then not be kept.
type digest struct {
	hashes [2]uint64
	length int
}

var digestSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

func digestOf(source string) digest {
	return digest{[2]uint64{maphash.String(digestSeeds[0], source), maphash.String(digestSeeds[1], source)}, len(source)}
}

func (c *unitCache) has(key unitKey, source digest) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.byPath[key]
	return v != nil && v.find(source) != nil
}

// find gives the compilation of source, or else the revision for a new one.
func (c *unitCache) find(key unitKey, source digest) (u *compiledUnit, revision int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.byPath[key]
	if v == nil {
		if c.byPath == nil {
			c.byPath = map[unitKey]*unitVersions{}
		}
		v = &unitVersions{}
		c.byPath[key] = v
	}
	if u = v.find(source); u == nil {
		v.started++
	} else if u.fate.CompareAndSwap(unitDiscarded, unitCameBack) {
		c.waste.Add(-u.weight())
	}
	return u, v.started - 1
}

func (v *unitVersions) find(source digest) *compiledUnit {
	if v.last != nil && v.last.source == source {
		return v.last
	}
	u := v.bySource[source]
	v.last = cmp.Or(u, v.last)
	return u
}

// add gives u, or what another VM compiled meanwhile.
func (c *unitCache) add(key unitKey, u *compiledUnit) *compiledUnit {
	c.mu.Lock()
	defer c.mu.Unlock()
	v := c.byPath[key]
	if first := v.find(u.source); first != nil {
		return first
	}
	if c.total.Add(u.weight()); v.last != nil {
		c.discard(v.last)
		if v.bySource == nil {
			v.bySource = map[digest]*compiledUnit{v.last.source: v.last}
		}
		v.bySource[u.source] = u
	}
	v.last = u
	return u
}

type unitKey struct {
	dialect
	eval bool
	path string
}

// dialect holds the settings that change what a source means.
type dialect struct {
	shortTag, assertions bool
	multibyte            unique.Handle[compile.Multibyte] // zero while it is off
}

func (d dialect) encodings() compile.Multibyte {
	if d.multibyte == (unique.Handle[compile.Multibyte]{}) {
		return compile.Multibyte{}
	}
	return d.multibyte.Value()
}

type dialectCache struct {
	dialect
	readAt int // settingChanges plus one
}

func (vm *VM) currentDialect() *dialect {
	c := &vm.dialect
	if c.readAt != vm.settingChanges+1 {
		*c = dialectCache{dialect{shortTag: vm.INIBool("short_open_tag"), assertions: vm.assertions >= 0}, vm.settingChanges + 1}
		if vm.INIBool("zend.multibyte") {
			internal := cmp.Or(vm.INI("mbstring.internal_encoding"), vm.INI("internal_encoding"), vm.INI("default_charset"))
			c.multibyte = unique.Make(compile.Multibyte{Enabled: true, Script: vm.INI("zend.script_encoding"), Internal: internal})
		}
	}
	return &c.dialect
}

type compiledUnit struct {
	main        *Func // nil after an error
	diagnostics []compile.Diagnostic

	// What loading declares.
	funcs   []*Func
	classes []*declaration
	// If bare code declares at most one class, it may need no frame either. Then result is defined.
	sole   *declaration
	result Value
	unitKey
	// bare is set if the code only declares, or returns a literal. It has no use
	// for variables, a scope or machine code.
	bare bool

	source digest
	warned atomic.Bool
	fate   atomic.Int32
}

func (u *compiledUnit) setMain(main *Func) {
	u.main = main
	for i, child := range main.Decl.Children {
		if child.Flags.Has(bytecode.Hoisted) {
			u.funcs = append(u.funcs, main.Child(i))
		}
	}
	for i := range main.Decl.Classes {
		if d := main.declaration(i); d.early {
			u.classes = append(u.classes, d)
		}
	}
	code := main.Decl.Code()
	u.bare = main.NumLocals == 0 && !slices.ContainsFunc(code, func(in instr) bool {
		return in.Op != bytecode.DeclareClass && (in.Op != bytecode.Return || in.A.Kind() != bytecode.Const) && in.Op != bytecode.Nop
	})
	if end := slices.IndexFunc(code, func(in instr) bool { return in.Op == bytecode.Return }); u.bare && len(main.Decl.Classes) <= 1 {
		u.result = main.Decl.Consts[code[end].A.Index()]
		for _, in := range code[:end] {
			if in.Op == bytecode.DeclareClass {
				u.sole = main.declaration(0)
			}
		}
	}
}

// HasCode reports whether a script can run without its text. That stays so.
func (vm *VM) HasCode(s *Script) bool {
	u, dialect := s.unit.Load(), vm.currentDialect()
	return u != nil && (u.dialect == *dialect || vm.Engine.units.has(unitKey{path: s.Path(), dialect: *dialect}, s.source))
}

// compileScript needs the text unless HasCode holds.
func (vm *VM) compileScript(s *Script, text string) *compiledUnit {
	u := s.unit.Load()
	if u == nil || u.dialect != *vm.currentDialect() {
		u = vm.compileUnit(text, s.source, unitKey{path: s.Path()})
		s.unit.Store(u)
	}
	return u
}

func (vm *VM) compileUnit(text string, source digest, key unitKey) *compiledUnit {
	key.dialect = *vm.currentDialect()
	u, revision := vm.Engine.units.find(key, source)
	if u != nil {
		return u
	}
	literals := vm.Engine.Literals
	before := literals.Size()
	unit, diagnostics := compile.Compile(text, key.path, compile.Options{
		Eval: key.eval, ShortOpenTag: key.shortTag, SkipShebang: !key.eval, NoAssertions: !key.assertions, Multibyte: key.encodings(),
		Revision: revision, Heap: &vm.Heap, Fold: vm.fold, Constant: vm.Engine.fixedConstant, TakesValues: vm.Engine.takesValues,
		Progress: vm.ReserveTokens, Literals: literals, Lasting: vm.Engine.Spares > 0,
	})
	if key.eval && (unit == nil || declaresNothing(unit.Main)) && vm.Engine.units.evaluated.isFirst(source) {
		left := literals.Size() - before // all that it leaves behind
		vm.Engine.units.total.Add(left)
		vm.Engine.units.waste.Add(left)
		if u = (&compiledUnit{unitKey: key, diagnostics: diagnostics}); unit != nil {
			u.main = vm.Engine.newTransient(unit.Main, nil)
		}
		return u
	}
	u = &compiledUnit{unitKey: key, source: source, diagnostics: diagnostics}
	if unit != nil {
		u.setMain(vm.Engine.NewFunc(unit.Main, nil, nil))
	}
	return vm.Engine.units.add(key, u)
}

// tokenCost is less than PHP needs to compile a token, so that what fits there fits here.
const tokenCost = 32

// ReserveTokens holds the parsing of a source to the limits of memory and time.
func (vm *VM) ReserveTokens(count int) {
	vm.CheckTime()
	vm.Reserve(count * tokenCost)
}

// fold applies an operator at compile time, where it can raise nothing and depends
// on no setting.
func (vm *VM) fold(op bytecode.Op, a, b Value) (Value, bool) {
	both := a.Tag() | b.Tag()
	numbers, ints := both&^value.TagNumber == 0, both == value.TagInt
	var safe bool
	switch op {
	case bytecode.Add, bytecode.Sub, bytecode.Mul:
		safe = numbers || op == bytecode.Add && both == value.TagArray
	case bytecode.Div:
		safe = numbers && b.Number() != 0
	case bytecode.Pow:
		safe = numbers && a.Number() != 0
	case bytecode.Mod, bytecode.ShiftLeft, bytecode.ShiftRight:
		safe = ints && b.Int() > 0 || ints && b.Int() == 0 && op != bytecode.Mod
	case bytecode.BitAnd, bytecode.BitOr, bytecode.BitXor:
		safe = ints || both == value.TagString
	case bytecode.Concat:
		safe = both&(value.TagFloat|value.TagArray) == 0
	case bytecode.Identical, bytecode.NotIdentical:
		safe = true
	case bytecode.Xor, bytecode.Equal, bytecode.NotEqual, bytecode.Less, bytecode.LessEqual, bytecode.Compare:
		safe = numbers && op != bytecode.Xor || both&(value.TagFloat|value.TagArray) == 0
	}
	if !safe || vm.exception != nil {
		return value.Undef, false
	}
	result := vm.Binary(op, a, b)
	defer vm.Release(result)
	return vm.Engine.Literals.Freeze(result), true
}
