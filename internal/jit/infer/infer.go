// Package infer proves facts about bytecode, without running it and without a profile:
// types, ranges, shapes of arrays, classes, counts, references, effects, constants,
// and which code is dead.
//
// A function is put in SSA form (graph.go, ssa.go), with pi nodes where a branch
// teaches something (condition.go). One optimistic, sparse propagation then finds
// all facts at once (solve.go), from what each instruction does to them
// (transfer.go). What is never used, and what escapes, is found backwards (usage.go).
// Callees are analysed on demand (summary.go).
//
// Machine code is shared by requests that may declare different things under one name.
// So by default a fact holds in every request, and anything more is in a World.
package infer

import (
	"sync"
	"time"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Function is code in a class. The zero Function is unknown.
type Function struct {
	Decl   *bytecode.Function
	Class  *bytecode.Class // its scope, if it has one that is known
	Linked *vm.Class       // the same, if it is linked

	Builtin                *vm.Builtin
	ForeignThis, Tentative bool // as in vm.Func
}

// FunctionOf describes a function of an engine.
func FunctionOf(fn *vm.Func) Function {
	f := Function{Decl: fn.Decl, Builtin: fn.Builtin, ForeignThis: fn.ForeignThis, Tentative: fn.Tentative}
	if fn.Scope != nil {
		f.Class, f.Linked = fn.Scope.Decl, fn.Scope
	}
	return f
}

// World is what a Program may take for granted. The zero World grants nothing.
type World struct {
	// Function gives what a name means or, if nothing, the global name that it falls back to.
	Function func(name, fallback string) Function
	// Class gives what a name means, which need not be linked.
	Class func(name string) (*bytecode.Class, *vm.Class)
	// Main is top-level code that starts its request.
	Main *bytecode.Function
	// Overrides grants that no method or hook changes a reference between the check of
	// its type and its return. Then a declared type holds for subclasses too.
	Overrides bool
	// Largest, if not zero, is the most instructions of a callee that is worth its analysis.
	Largest int
}

// Program analyses the functions of one engine, and remembers the results. Goroutines may share it.
type Program struct {
	World  World
	engine *vm.Engine

	mu        sync.Mutex
	proofs    map[proofKey]*Proofs
	proved    int // instructions in proofs
	summaries map[Function]*summary
	active    []*summary // whose analysis has begun, and whose cycle of calls has not settled
	caller    *summary   // the latest of those that is being analysed
	depth     int
	classes   map[Class]*Class
	callees   map[callee]*callee
	hoisted   map[*bytecode.Unit]map[string]*bytecode.Function
	rules     map[*vm.Builtin]*rule
	folder    folder
	spare     []tables
}

// maxProved bounds the proofs that are remembered, which take about 150 bytes an instruction.
const maxProved = 8 << 10

type proofKey struct {
	Function
	assuming bool
}

// New starts a Program.
func New(e *vm.Engine, w World) *Program {
	p := &Program{World: w, engine: e, folder: folder{engine: &vm.Engine{Extensions: e.Extensions, Literals: e.Literals}}, rules: map[*vm.Builtin]*rule{}}
	p.Forget()
	return p
}

// Forget drops what is remembered of bytecode, which may then be freed.
func (p *Program) Forget() {
	defer p.lock().unlock()
	p.proofs, p.summaries, p.hoisted = map[proofKey]*Proofs{}, map[Function]*summary{}, map[*bytecode.Unit]map[string]*bytecode.Function{}
	p.classes, p.callees = map[Class]*Class{}, map[callee]*callee{}
}

func (p *Program) lock() *Program {
	p.mu.Lock()
	return p
}

func (p *Program) unlock() {
	p.active, p.caller, p.depth = nil, nil, 0 // a panic may have left them
	if f := &p.folder; f.m != nil && !f.aging {
		f.aging = true
		time.AfterFunc(folderLife, func() {
			defer p.lock().unlock()
			f.close()
			f.aging = false
		})
	}
	p.mu.Unlock()
}

// Prove gives the facts of a function, or nil if it is too tangled.
//
// Assume, if not nil, names the callee of an InitFunc that the Program cannot, or
// gives the zero Function. The facts then hold for a call of fn for as long as each
// such instruction that it has run found that callee.
func (p *Program) Prove(fn Function, assume func(pc int32) Function) *Proofs {
	defer p.lock().unlock()
	key := proofKey{fn, assume != nil}
	proofs, ok := p.proofs[key]
	if !ok || proofs != nil && !proofs.stillAssumes(assume) {
		a := p.analyze(fn, assume)
		proofs = a.proofs()
		a.end()
		if p.proved += fn.Decl.Len(); p.proved > maxProved {
			clear(p.proofs)
			p.proved = fn.Decl.Len()
		}
		p.proofs[key] = proofs
	}
	return proofs
}

// Summary is what a call of a function may give and do, once its arguments have passed their checks.
type Summary struct {
	Returns Fact
	Effects Effects
}

// Summarize gives the Summary of a function that has bytecode.
func (p *Program) Summarize(fn Function) Summary {
	defer p.lock().unlock()
	return p.summary(fn)
}

// Result is what a call with positional arguments may give. They are nil if they are not known.
func (p *Program) Result(fn Function, args []Fact) Fact {
	defer p.lock().unlock()
	f, _ := p.outcome(fn, args)
	return f
}

// Fold gives the frozen result of a call that does nothing but give a constant.
func (p *Program) Fold(fn Function, args []Fact) (value.Value, bool) {
	if !foldable(fn, args) {
		return value.Undef, false
	}
	defer p.lock().unlock()
	if p.builtinResult(fn, args).Sole { // its callers may count on that
		return value.Undef, false
	}
	return p.folder.call(fn, args)
}

// Of is the Fact that only limits the types.
func Of(t Type) Fact { return of(t) }
