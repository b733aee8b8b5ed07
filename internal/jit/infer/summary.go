package infer

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/profile"
)

// The call graph is walked depth first, as calls are met. Functions that call each
// other start out returning nothing, and the first of them is analysed again, with
// the others, until no summary grows.

type summary struct {
	Summary
	settled bool
	index   int  // in Program.active, plus one; zero if it is to be analysed
	low     int  // the least index that it depends on
	asked   bool // something has used it while it could still grow
	grew    bool
	rounds  int
}

const (
	maxCallDepth = 200
	maxRounds    = 12
)

func (p *Program) unanalysed(fn Function) Summary { return Summary{p.signature(fn), anything} }

func (p *Program) summary(fn Function) Summary {
	s := p.summaries[fn]
	switch size := fn.Decl.Len(); {
	case s != nil && s.settled:
		return s.Summary
	case s != nil && s.index != 0 && s.index <= len(p.active) && p.active[s.index-1] == s:
		s.asked = true
	case size == 0 || fn.Decl.Flags.Has(bytecode.Abstract) || p.depth == maxCallDepth || p.World.Largest != 0 && size > p.World.Largest:
		return p.unanalysed(fn)
	default:
		if s == nil {
			s = new(summary)
			p.summaries[fn] = s
		}
		p.settle(fn, s)
	}
	if caller := p.caller; !s.settled {
		caller.low = min(caller.low, s.low)
	}
	return s.Summary
}

// settle analyses a function, and settles its cycle of calls if it is the first of that.
func (p *Program) settle(fn Function, s *summary) {
	caller := p.caller
	p.active, p.caller = append(p.active, s), s
	p.depth++
	defer func() { p.caller, p.depth = caller, p.depth-1 }()
	for s.index, s.low = len(p.active), len(p.active); ; {
		s.asked = false
		p.grow(fn, s)
		if s.low < s.index {
			return
		}
		cycle, stale := p.active[s.index-1:], false
		for _, member := range cycle {
			stale = stale || member.asked && member.grew
		}
		for _, member := range cycle[1:] {
			member.index, member.settled = 0, !stale
		}
		if p.active = p.active[:s.index]; !stale {
			p.active, s.settled = p.active[:s.index-1], true
			return
		}
	}
}

func (p *Program) grow(fn Function, s *summary) {
	next := p.unanalysed(fn)
	if s.rounds++; s.rounds < maxRounds {
		a := p.analyze(fn, nil)
		next = a.summarize(next)
		a.end()
	}
	next = Summary{s.Returns.Join(next.Returns), s.Effects | next.Effects}
	if s.grew = next != s.Summary; s.grew && s.rounds > widenAfter {
		next.Returns = s.Returns.widened(next.Returns, nil)
	}
	s.Summary = next
}

// summarize narrows what the function's declaration says.
func (a *analysis) summarize(declared Summary) (s Summary) {
	if a == nil {
		return declared
	}
	for i := range a.steps {
		st := &a.steps[i]
		if st.kind != instrStep || !st.reached || a.code[st.index].Op == bytecode.Param {
			continue
		}
		if s.Effects |= st.effects; a.code[st.index].Op == bytecode.Return {
			s.Returns = s.Returns.Join(a.returned(st))
		}
		for d := st.out; d < st.end; d++ { // the variables are released on return
			if def := &a.defs[d]; int(def.slot) < len(a.locals) && def.destructs() && !a.defs[def.prev].destructs() {
				s.Effects |= Throws
			}
		}
	}
	if a.decl.Flags.Has(bytecode.Generator) {
		s.Returns = declared.Returns
	}
	s.Returns = s.Returns.meet(declared.Returns)
	return s
}

func (a *analysis) returned(s *step) Fact {
	v := a.defs[s.in[0]].Fact
	f := v.Value()
	f.Sole = v.Sole && !v.Type.May(profile.Ref) && a.code[s.index].A.Kind() == bytecode.Local && len(a.decl.Handlers) == 0
	return f
}
