// Package observe reports what the JIT did with a running program, by source line and
// in PHP's terms.
//
// A guard does not say what it expected. So each exit's site is remembered as it was when
// the code was compiled. Baseline code runs the instruction again and records what it
// meets, and the difference is the reason (reason.go).
package observe

import (
	"sync"

	"github.com/tusker-php/tusker/internal/jit"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/profiler"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Recorder collects what happens in an engine that runs one VM at a time.
type Recorder struct {
	*profiler.Profiler
	engine *vm.Engine

	mu       sync.Mutex
	regions  []*jit.Code
	expected map[*deopt.Exit]knowledge
	exits    map[*deopt.Exit]*exitRecord
	copies   map[copyKey]*copyRecord
	sample   vm.Sample
}

// knowledge is what a site has recorded.
type knowledge struct {
	vm.Site
	cached []string // classes or callees
}

type exitRecord struct {
	region *jit.Code
	count  int
	locals []profile.Type // that the frame held, where it was not as expected
}

type copyKey struct {
	at      profiler.Step
	builtin *vm.Func // that made the copy, if any
}

type copyRecord struct {
	count, elements int
	caller          profiler.Step // of the latest
}

// smallestCopy is the length from which every tier leaves a copy to Go, where it is seen.
const smallestCopy = fast.MaxInlineList + 1

// Attach makes a recorder for an engine that has run nothing yet.
func Attach(e *vm.Engine) *Recorder {
	r := &Recorder{
		Profiler: profiler.Attach(e), engine: e,
		expected: map[*deopt.Exit]knowledge{}, exits: map[*deopt.Exit]*exitRecord{}, copies: map[copyKey]*copyRecord{},
	}
	e.Watcher = r
	if c, ok := e.Tier.(*jit.Compiler); ok {
		c.Observer = r
	}
	return r
}

// Opened implements vm.Watcher.
func (r *Recorder) Opened(m *vm.VM) {
	r.Profiler.Opened(m)
	m.OnDup = func(a *value.Array) {
		if a.Len() >= smallestCopy {
			r.copied(m, a.Len())
		}
	}
}

func (r *Recorder) copied(m *vm.VM, elements int) {
	var key copyKey
	var caller profiler.Step
	for _, step := range r.Here(m, &r.sample) {
		if step.Instr() != nil && key.at.Func != nil {
			caller = step
			break
		} else if step.Instr() != nil {
			key.at = step
		} else if key.at.Func == nil {
			key.builtin = step.Func
		}
	}
	if key.at.Func == nil {
		return
	}
	if r.copies[key] == nil {
		r.copies[key] = &copyRecord{}
	}
	c := r.copies[key]
	c.count, c.elements, c.caller = c.count+1, c.elements+elements, caller
}

// Compiled implements jit.Observer, as does Deoptimized.
func (r *Recorder) Compiled(c *jit.Code) {
	r.Profiler.Compiled(c)
	if !c.Optimized {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.regions = append(r.regions, c)
	for _, x := range c.Exits {
		r.expected[x] = knowledge{*x.Assumed, cachedNames(&x.Call.Func.Code[x.PC], x.Assumed)}
	}
}

func (r *Recorder) Deoptimized(c *jit.Code, x *deopt.Exit, f *vm.Frame) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.exits[x] == nil {
		r.exits[x] = &exitRecord{region: c, locals: make([]profile.Type, len(c.Locals))}
	}
	record := r.exits[x]
	if record.count++; x.Kind == deopt.Unexpected {
		for i := range record.locals {
			record.locals[i] |= profile.Of(f.Slot(i).Tag())
		}
	}
}
