package vm

import (
	"fmt"
	"iter"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/compile"
	"github.com/tusker-php/tusker/internal/value"
)

const includeOp = bytecode.Include

// Loader finds the files that a script includes.
type Loader interface {
	// Resolve gives the canonical path of what include would open, or "".
	Resolve(vm *VM, name string) string
	// Load gives the script that include would run. On failure it gives PHP's first
	// warning ("Failed to open stream") and nil. With once, it opens no file that has
	// been included, and reports that. The text may be left out if vm.HasCode holds.
	Load(vm *VM, name string, once bool) (s *Script, text string, included bool)
	// Close frees what the loader holds of the system's.
	Close()
}

// Script is a version of a file. A loader that gives the same record again spares the
// engine a search for its code.
type Script struct {
	included Slot // that of name
	unit     atomic.Pointer[compiledUnit]
	name     *Name
	hits     *atomic.Int64
	sequel   sequel
	source   digest
}

// NewScript keeps neither path nor text.
func (e *Engine) NewScript(path, text string) *Script {
	n := e.name(fileNames, path)
	return &Script{source: digestOf(text), name: n, included: n.Slot}
}

// SameText reports whether two scripts were made from equal texts.
func (s *Script) SameText(other *Script) bool { return s.source == other.source }

// Path is canonical.
func (s *Script) Path() string { return s.name.Key }

// HasIncluded reports whether the VM has included any version of a script.
func (vm *VM) HasIncluded(s *Script) bool { return *vm.word(s.included) != 0 }

// HasIncludedPath is HasIncluded for a canonical path.
func (vm *VM) HasIncludedPath(path string) bool {
	n := vm.Engine.names[fileNames].Find(path)
	return n != nil && *vm.word(n.Slot) != 0
}

// Compile compiles a script and declares what it declares on loading, but does not run
// it. It reports false if it threw.
func (vm *VM) Compile(s *Script, text string) bool { return vm.load(vm.compileScript(s, text)) }

// unreported gives the diagnostics that loading a unit raises.
func (vm *VM) unreported(u *compiledUnit) []compile.Diagnostic {
	cached := vm.Engine.WarnsOnce && len(u.diagnostics) > 0 && u.main != nil && !u.eval
	if cached && vm.INIBool("opcache.enable") && !vm.INIBool("opcache.record_warnings") && u.warned.Swap(true) {
		return nil
	}
	return u.diagnostics
}

// load reports what compiling found, and declares what a unit declares on loading. It
// gives false if it threw.
func (vm *VM) load(u *compiledUnit) bool {
	vm.errors.holding = u.main != nil && !u.eval // an error handler may use what the file declares
	for _, d := range vm.unreported(u) {
		report := Diagnostic{int64(d.Level), d.Message, Position{u.path, int64(d.Line)}}
		if !d.Throwable || vm.cur == nil {
			vm.Report(report)
			continue
		}
		class := "CompileError"
		if report.Level == EParse {
			class = "ParseError"
		}
		o := vm.NewThrowable(class, d.Message, 0)
		vm.Store(o.Slot(ThrowableFile), vm.Intern(u.path).Value())
		vm.Store(o.Slot(ThrowableLine), value.Int(report.Line))
		_ = vm.ThrowObject(o)
	}
	if u.main == nil {
		return false
	}
	for _, fn := range u.funcs {
		vm.declareFunc(fn)
	}
	for _, d := range u.classes {
		if vm.bindEarly(d) {
			*vm.word(d.bound)++
		}
	}
	for _, d := range vm.errors.takeHeld() {
		vm.Report(d)
	}
	return vm.exception == nil
}

// runUnit runs a file's code with the variables, class and $this of host, or as
// the main script if that is nil.
func (vm *VM) runUnit(u *compiledUnit, host *Frame) Value {
	main, symbols, this := u.main, vm.globals, uintptr(0)
	if u.bare {
		host = nil
	} else if host != nil {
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
		if !main.Prepared() {
			main.Prepare()
		}
		switch vm.Enter(f); {
		case main.transient:
			return vm.runTransient(main, f)
		case u.bare:
			return vm.interpret(f, 0)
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
func (vm *VM) IncludedFiles() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, n := range vm.included {
			if !yield(n.Key) {
				return
			}
		}
	}
}

// Include is include and its kin, with the variables of host, a frame of PHP code.
func (vm *VM) Include(host *Frame, name string, kind int32) Value {
	once := kind == bytecode.KindIncludeOnce || kind == bytecode.KindRequireOnce
	s, text, included := vm.Engine.Loader.Load(vm, name, once)
	switch {
	case vm.exception != nil:
		return value.Undef
	case included:
		return value.True
	case s == nil && kind >= bytecode.KindRequire:
		vm.fail("Failed opening required '%s' (include_path='%s')", name, vm.INI("include_path"))
		return value.Undef
	case s == nil:
		vm.Warn("Failed opening '%s' for inclusion (include_path='%s')", name, vm.INI("include_path"))
		return value.False
	case once && vm.HasIncluded(s):
		return value.True
	}
	return vm.runScript(s, text, host)
}

func (vm *VM) runScript(s *Script, text string, host *Frame) Value {
	if !vm.HasIncluded(s) {
		*vm.word(s.included) = 1
		vm.included = append(vm.included, s.name)
	}
	return vm.loadAndRun(vm.compileScript(s, text), host)
}

func (vm *VM) evaluateText(path, code string, host *Frame) Value {
	return vm.loadAndRun(vm.compileUnit(code, digestOf(code), unitKey{path: path, eval: true}), host)
}

func (vm *VM) loadAndRun(u *compiledUnit, host *Frame) Value {
	if !vm.load(u) {
		return value.Undef
	}
	if !u.result.IsUndef() && (u.sole == nil || vm.declareAtOnce(u.sole)) {
		return u.result
	}
	return vm.Unwrap(vm.runUnit(u, host))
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
	return vm.give(f, in, vm.evaluateText(path, text.View(), f))
}
