package profiler

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Step is a call in a stack, or else some Work that no function does.
type Step struct {
	Func *vm.Func
	PC   int32
	Work string
}

// Instr is the instruction that the call is at, or nil if it is no PHP code or has not begun.
func (s Step) Instr() *bytecode.Instr {
	if s.Func == nil || s.Func.Builtin != nil || uint(s.PC) >= uint(s.Func.Decl.Len()) {
		return nil
	}
	return &s.Func.Decl.Code()[s.PC]
}

// Tier is the kind of code that a sample interrupted. The help that Go gives to
// machine code counts as that code.
type Tier uint8

const (
	Interpreted Tier = iota
	Baseline
	Optimized
	Builtin
	Runtime
	numTiers
)

func (t Tier) String() string {
	return [...]string{"interpreted", "baseline", "optimized", "builtin", "runtime"}[t]
}

// site is the innermost compiled PHP code of a sample.
type site struct {
	code *jit.Code
	deopt.Place
	frames []vm.SampledFrame // the code's own, and its callers
}

// findSite tries the sample's addresses in turn. Stubs have no marks, and a word that only
// looks like a return address has no frame of its function near the frame pointer.
func (p *Profiler) findSite(s *vm.Sample) (site, bool) {
	const near = 12 // a callee that is being entered or left, and the inlined frames before it
	frames := s.FromMachine.Frames[:s.FromMachine.Len]
	for i, address := range s.Machine.Addresses {
		if address == 0 {
			break
		}
		if i > 0 || s.Machine.InGo {
			if !native.FollowsCall(address) {
				continue
			}
			address-- // within the call
		}
		code := p.codeAt(address)
		if code == nil {
			continue
		}
		own := slices.IndexFunc(frames[:min(len(frames), near)], func(f vm.SampledFrame) bool { return f.Func == value.Address(code.Func) })
		if own >= 0 {
			place := code.At(address)
			if place.Call == nil { // an exit
				place = deopt.Place{Call: &deopt.Call{Func: code.Func}, PC: code.Start}
			}
			return site{code, place, frames[own:]}, true
		}
	}
	return site{}, false
}

// leadsTo reports whether the frames that Go knows of come from this very instruction.
// If not they are left from an earlier one, and Go is only helping the machine code.
func (at site) leadsTo(frames []vm.SampledFrame) bool {
	return slices.Contains(frames, vm.SampledFrame{
		Address: at.frames[0].Address + uintptr(at.Call.Base)*value.Size, Func: value.Address(at.Call.Func), PC: at.PC,
	})
}

// resolve gives a sample's stack, innermost first.
func (p *Profiler) resolve(s *vm.Sample) (stack []Step, tier Tier) {
	p.mu.Lock()
	defer p.mu.Unlock()
	at, compiled := p.findSite(s)
	if compiled {
		if tier = Baseline; at.code.Optimized {
			tier = Optimized
		}
	}
	chain := &s.FromMachine
	if s.Machine.InGo {
		chain = &s.FromGo
	}
	if frames := chain.Frames[:chain.Len]; compiled && !(s.Machine.InGo && at.leadsTo(frames)) {
		for call, pc := at.Call, at.PC; call != nil; call, pc = call.Caller, call.From {
			stack = append(stack, Step{Func: call.Func, PC: pc})
		}
		stack, chain = p.appendFrames(stack, at.frames[1:]), &s.FromMachine
	} else {
		stack = p.appendFrames(nil, frames)
	}
	if len(stack) == 0 {
		return []Step{{Work: "{start and end of the script}"}}, Runtime
	}
	if chain.Len == len(chain.Frames) {
		stack = append(stack, Step{Work: "{more calls}"})
	}
	switch top := stack[0]; {
	case s.Collecting && s.Machine.InGo:
		return slices.Insert(stack, 0, Step{Work: "{cycle collector}"}), Runtime
	case top.Instr() != nil && top.Instr().Op == bytecode.Include:
		return slices.Insert(stack, 0, Step{Work: "{loading and compiling}"}), Runtime
	case top.Func != nil && top.Func.Builtin != nil:
		tier = Builtin
	case compiled && top.Func == at.Call.Func:
	case top.Func != nil && top.Func.Compiled.Load():
		tier = Baseline
	default:
		tier = Interpreted
	}
	return stack, tier
}

func (p *Profiler) appendFrames(stack []Step, frames []vm.SampledFrame) []Step {
	for _, f := range frames {
		step := Step{Func: p.funcAt(f.Func), PC: f.PC}
		if step.Func == nil { // text that was evaluated once, and is gone
			step = Step{Work: "{eval}"}
		}
		stack = append(stack, step)
	}
	return stack
}
