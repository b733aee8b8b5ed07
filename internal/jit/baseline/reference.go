package baseline

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// A variable that holds a reference is left to Go, unless its function gives cause to expect one.

// likelyRefs marks the locals that a function binds, or has been seen to pass by reference.
func likelyRefs(fn *vm.Func) []bool {
	likely := make([]bool, fn.NumLocals)
	for i := range fn.NumParams {
		likely[i] = fn.TakesRef(i)
	}
	for _, capture := range fn.Decl.Captures {
		likely[capture.Inner] = capture.ByRef
	}
	for pc := range fn.Code {
		switch in := &fn.Code[pc]; {
		case in.A.Kind() != bytecode.Local:
		case in.Op == bytecode.BindGlobal, in.Op == bytecode.BindStatic, in.Op == bytecode.MakeRef, in.Op == bytecode.AssignRef,
			in.Op == bytecode.Send && sentRef(fn.Site(in.PC)):
			likely[in.A.Index()] = true
		}
	}
	return likely
}

func sentRef(s *vm.Site) bool { return profile.Type(s.R).May(profile.Ref) }

func (c *compiler) likelyRef(o bytecode.Operand) bool {
	return o.Kind() == bytecode.Local && c.refs[o.Index()]
}

// read is operand, past a likely reference.
func (c *compiler) read(o bytecode.Operand) fast.Val {
	if !c.likelyRef(o) {
		return c.operand(o)
	}
	return c.Dereferenced(c.operand(o), func() { c.recordOperand(o, fast.Typed(zero, profile.Ref)) })
}

// pastRef gives the slot that a write to a variable goes to. A reference that has a type is left to Go.
func (c *compiler) pastRef(variable lir.Operand) lir.Operand {
	at := c.Lea(variable)
	c.If(lir.Eq|lir.W32, fast.TagAt(variable), lir.Imm(value.TagRef), func() {
		c.Move(at, variable)
		c.Branch(lir.Ne|lir.W32, lir.Mem(at, value.OffRefTypes).U32(), zero, c.otherwise())
		c.record(vm.OffSiteA, fast.Typed(zero, profile.Ref))
		c.Move(at, c.Add(at, lir.Imm(value.OffRefVal)))
	})
	return lir.Mem(at, 0)
}

// sendRef serves a Send that has passed a reference before.
func (c *compiler) sendRef() bool {
	in, byRef := c.in, c.NewLabel()
	if !in.A.InFrame() || in.A.Kind() != bytecode.Local && in.Mode != bytecode.ByRef {
		return false
	}
	c.ifByRef(in.B, byRef)
	c.Jump(c.otherwise())
	c.Bind(byRef)
	if in.A.Kind() != bytecode.Local {
		c.define(c.Loaded(c.expect(in.A, profile.Ref)))
		return true
	}
	v := c.Loaded(c.operand(in.A))
	v.Tag, v.Type = c.Select(lir.Eq, v.Tag, zero, lir.Imm(value.TagNull), v.Tag), profile.Any|profile.Ref
	c.locate()
	ref := fast.Typed(c.MakeRef(v), profile.Ref)
	c.Store(slot(in.A.Index()), ref)
	c.defineCopy(ref)
	return true
}
