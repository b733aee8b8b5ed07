package vm

import (
	"cmp"
	"fmt"
	"iter"
	"strings"
	"sync"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/compile"
	"github.com/tusker-php/tusker/internal/value"
)

const includeOp = bytecode.Include

// Loader finds the files that a script includes.
type Loader interface {
	// Resolve gives the canonical path of what include would open, or "".
	Resolve(vm *VM, name string) string
	// Load gives a file's canonical path and contents. On failure it gives
	// PHP's first warning ("Failed to open stream") and reports false.
	Load(vm *VM, name string) (path, source string, ok bool)
}

// unitCache keeps every compilation that is not transient. The same source at the
// same path must get the same code, profile and machine code again.
type unitCache struct {
	mu           sync.Mutex
	byPath       map[unitKey]*unitVersions
	initializers sync.Map
	evaluated    sightings
}

type unitVersions struct {
	last     *compiledUnit
	bySource map[string]*compiledUnit // once there are several
	started  int
}

// find gives the compilation of source, or else the revision for a new one.
func (c *unitCache) find(key unitKey, source string) (u *compiledUnit, revision int) {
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
	}
	return u, v.started - 1
}

func (v *unitVersions) find(source string) *compiledUnit {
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
	if v.last != nil {
		if v.bySource == nil {
			v.bySource = map[string]*compiledUnit{v.last.source: v.last}
		}
		v.bySource[u.source] = u
	}
	v.last = u
	return u
}

type unitKey struct {
	path                                string
	eval, shortTag, shebang, assertions bool
	multibyte                           compile.Multibyte
}

type compiledUnit struct {
	source      string
	main        *Func
	diagnostics []compile.Diagnostic
}

func (vm *VM) compileUnit(source string, key unitKey) *compiledUnit {
	key.shortTag, key.assertions = vm.INIBool("short_open_tag"), vm.assertions >= 0
	if vm.INIBool("zend.multibyte") {
		internal := cmp.Or(vm.INI("mbstring.internal_encoding"), vm.INI("internal_encoding"), vm.INI("default_charset"))
		key.multibyte = compile.Multibyte{Enabled: true, Script: vm.INI("zend.script_encoding"), Internal: internal}
	}
	u, revision := vm.Engine.units.find(key, source)
	if u != nil {
		return u
	}
	unit, diagnostics := compile.Compile(source, key.path, compile.Options{
		Eval: key.eval, ShortOpenTag: key.shortTag, SkipShebang: key.shebang, NoAssertions: !key.assertions, Multibyte: key.multibyte,
		Revision: revision, Heap: &vm.Heap, Fold: vm.fold, Constant: vm.Engine.fixedConstant, TakesValues: vm.Engine.takesValues,
		Progress: vm.ReserveTokens,
	})
	if key.eval && (unit == nil || declaresNothing(unit.Main)) && vm.Engine.units.evaluated.isFirst(source) {
		if u = (&compiledUnit{diagnostics: diagnostics}); unit != nil {
			u.main = vm.Engine.newTransient(unit.Main, nil)
		}
		return u
	}
	if key.eval { // the text is the script's
		source = strings.Clone(source)
	}
	u = &compiledUnit{source: source, diagnostics: diagnostics}
	if unit != nil {
		u.main = vm.Engine.NewFunc(unit.Main, nil, nil)
	}
	return vm.Engine.units.add(key, u)
}

// tokenCost is less than PHP needs to compile a token, so that what fits there fits here.
const tokenCost = 32

// ReserveTokens holds the parsing of a source to memory_limit.
func (vm *VM) ReserveTokens(count int) { vm.Reserve(count * tokenCost) }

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
	return value.Freeze(result), true
}

// load compiles source and declares what it declares on loading. It gives nil if it threw.
func (vm *VM) load(source string, key unitKey) *Func {
	u := vm.compileUnit(source, key)
	var held []Diagnostic
	if u.main != nil && !key.eval { // an error handler may use what the file declares
		vm.errors.held = &held
	}
	for _, d := range u.diagnostics {
		report := Diagnostic{int64(d.Level), d.Message, Position{key.path, int64(d.Line)}}
		if !d.Throwable || vm.cur == nil {
			vm.Report(report)
			continue
		}
		class := "CompileError"
		if report.Level == EParse {
			class = "ParseError"
		}
		o := vm.NewThrowable(class, d.Message, 0)
		vm.Store(o.Slot(ThrowableFile), value.Literal(key.path))
		vm.Store(o.Slot(ThrowableLine), value.Int(report.Line))
		_ = vm.ThrowObject(o)
	}
	if u.main == nil {
		return nil
	}
	for i, child := range u.main.Decl.Children {
		if child.Flags.Has(bytecode.Hoisted) {
			vm.declareFunc(u.main.Child(i))
		}
	}
	for _, class := range u.main.Decl.Classes {
		if class.Flags.Has(bytecode.Hoisted) && vm.bindEarly(class) {
			if vm.boundEarly == nil {
				vm.boundEarly = map[*bytecode.Class]int{}
			}
			vm.boundEarly[class]++
		}
	}
	vm.errors.held = nil
	for _, d := range held {
		vm.Report(d)
	}
	if vm.exception != nil {
		return nil
	}
	return u.main
}

// runUnit runs a file's code with the variables, class and $this of host, or as
// the main script if that is nil.
func (vm *VM) runUnit(main *Func, host *Frame) Value {
	symbols, this := vm.globals, uintptr(0)
	if host != nil {
		if host.Func().Is(bytecode.TopLevel) {
			symbols = value.At[Array](host.symbols)
		} else {
			symbols = vm.Symbols(host)
		}
		main, this = main.InScope(host.Func().Scope, host.Func().ForeignThis), host.this
	}
	if vm.Descend() != nil {
		return value.Undef
	}
	run := func(f *Frame) Value {
		f.Open(main, this, HasSymbols)
		f.symbols = value.Address(symbols.Retain())
		f.Link(vm.cur, 0)
		main.Prepare()
		vm.Enter(f)
		if main.transient {
			return vm.runTransient(main, f)
		}
		return vm.Continue(f, 0)
	}
	var result Value
	if f := vm.top(); vm.fits(f, main.FrameBytes) {
		result = run(f)
	} else {
		result = vm.onNextStack(main.FrameBytes, run)
	}
	vm.Ascend()
	if host != nil {
		vm.attach(host)
	}
	return result
}

// IncludedFiles yields the paths of the main script and the included files.
func (vm *VM) IncludedFiles() iter.Seq2[string, struct{}] { return vm.included.all() }

// Include is include and its kin, with the variables of host, a frame of PHP code.
func (vm *VM) Include(host *Frame, name string, kind int32) Value {
	once := kind == bytecode.KindIncludeOnce || kind == bytecode.KindRequireOnce
	loader := vm.Engine.Loader
	if once && vm.included.has(loader.Resolve(vm, name)) {
		return value.True
	}
	path, source, ok := loader.Load(vm, name)
	switch {
	case vm.exception != nil:
		return value.Undef
	case !ok && kind >= bytecode.KindRequire:
		vm.fail("Failed opening required '%s' (include_path='%s')", name, vm.INI("include_path"))
		return value.Undef
	case !ok:
		vm.Warn("Failed opening '%s' for inclusion (include_path='%s')", name, vm.INI("include_path"))
		return value.False
	case once && vm.included.has(path):
		return value.True
	}
	path = strings.Clone(path)
	vm.included.set(path, struct{}{})
	return vm.loadAndRun(source, unitKey{path: path, shebang: true}, host)
}

func (vm *VM) loadAndRun(source string, key unitKey, host *Frame) Value {
	main := vm.load(source, key)
	if main == nil {
		return value.Undef
	}
	return vm.Unwrap(vm.runUnit(main, host))
}

func opInclude(vm *VM, f *Frame, in *instr) Status {
	text := vm.takeName(f, in.A)
	defer vm.ReleaseString(text)
	switch {
	case vm.exception != nil:
		return Threw
	case in.Ext != bytecode.KindEval:
		return vm.give(f, in, vm.Include(f, text.View(), in.Ext))
	}
	at := f.position()
	path := fmt.Sprintf("%s(%d) : eval()'d code", at.File, at.Line)
	return vm.give(f, in, vm.loadAndRun(text.View(), unitKey{path: path, eval: true}, f))
}
