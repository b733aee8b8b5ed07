package trace

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Recording adds one path to a tree. It runs the code that it records.
type Recording struct {
	Grew bool // it has met something new

	tree *Tree
	m    *vm.VM
	left int // instructions
}

// Record starts a recording in a VM.
func (t *Tree) Record(m *vm.VM) *Recording { return &Recording{tree: t, m: m, left: t.limits.Length} }

// FromRoot runs the root's frame. It gives the pc at which that goes on, or -1 once it
// has returned.
func (r *Recording) FromRoot(f *vm.Frame) int32 { return r.run(r.tree.root, f, r.tree.start) }

// FromExit is FromRoot for a frame that an exit has rebuilt. It is a deopt.Detour.
func (r *Recording) FromExit(c *deopt.Call, f *vm.Frame, pc int32) int32 {
	r.tree.mu.Lock()
	n := r.tree.find(c)
	r.tree.mu.Unlock()
	return r.run(n, f, pc)
}

// run stops only between blocks, so that the tree has whole ones.
func (r *Recording) run(n *node, f *vm.Frame, pc int32) int32 {
	for rounds, first := 0, true; pc >= 0; first = false {
		if (n.starts[pc] || first) && !r.enterBlock(n, pc, rounds) {
			break
		}
		next := r.step(n, f, &n.fn.Code[pc])
		if next <= pc {
			rounds++
		}
		pc = next
	}
	return pc
}

// enterBlock adds the block at pc, unless the recording ends there.
func (r *Recording) enterBlock(n *node, pc int32, rounds int) bool {
	t := r.tree
	t.mu.Lock()
	defer t.mu.Unlock()
	switch s := &n.steps[pc]; {
	case rounds >= t.limits.Rounds:
		n.opaque = n.caller != nil
		return false
	case r.left <= 0:
		return false
	case s.ran:
		return true
	case n.caller == nil && pc > t.start && hasCode(n.fn, pc):
		r.Grew, s.link = r.Grew || !s.link, true
		return false
	}
	for i := int(pc); i < len(n.steps) && (i == int(pc) || !n.starts[i]); i++ {
		n.steps[i].ran = true
	}
	r.Grew = true
	return true
}

// hasCode reports whether another region starts at an instruction. Loops that enclose
// the root are never linked to: they would link back, once in each of their rounds.
func hasCode(fn *vm.Func, pc int32) bool {
	p := baseline.UnitOf(fn).Points[pc]
	return p != nil && p.Target.Load() != 0
}

// step runs an instruction, and gives the next pc or -1.
func (r *Recording) step(n *node, f *vm.Frame, in *bytecode.Instr) int32 {
	r.left--
	var met vm.Site
	profile.Before(r.m, f, in, &met)
	receiver := receiverClass(f, in)
	status := r.m.Step(f, in)
	if status == vm.Next && readsHeap(in.Op) {
		profile.After(f, in, &met)
	}
	r.note(&n.steps[in.PC], &met, receiver != nil, cacheEntry(r.m, f, in, receiver, status))
	if status != vm.Calls {
		return r.m.Proceed(f, in, status)
	}
	return r.m.AfterCall(f, r.call(n, in, f.Callee(in.A.Index())))
}

// readsHeap reports whether a site's R is the type of a value that compiled code loads and guards.
func readsHeap(op bytecode.Op) bool {
	return op == bytecode.FetchDim || op == bytecode.FetchProp || op == bytecode.FetchStatic || op == bytecode.IterNext
}

// receiverClass gives the class of the object whose member the instruction looks up, if it does.
func receiverClass(f *vm.Frame, in *bytecode.Instr) *vm.Class {
	switch in.Op {
	case bytecode.InitMethod, bytecode.InitDynamic, bytecode.FetchProp, bytecode.IssetProp, bytecode.AssignProp, bytecode.UpdateProp, bytecode.PropPlace:
	default:
		return nil
	}
	if in.A.Kind() == bytecode.This {
		return f.CalledClass()
	}
	if !in.A.InFrame() {
		return nil
	}
	v := *f.Slot(in.A.Index())
	if v.Tag() == value.TagPointer {
		v = *value.Pointee[value.Value](v)
	}
	if v = v.Deref(); !v.IsObject() {
		return nil
	}
	return vm.ClassOf(v.Obj())
}

// cacheEntry gives what the instruction, which has run, found in its receiver, or zero.
func cacheEntry(m *vm.VM, f *vm.Frame, in *bytecode.Instr, receiver *vm.Class, status vm.Status) uintptr {
	if receiver == nil || status != vm.Next {
		return 0
	}
	switch cache := f.Func().Site(in.PC).Cache(); {
	case cache == nil:
		return 0
	case in.Op == bytecode.InitDynamic:
		return value.Address(f.Callee(in.Dst.Index()).Func())
	default:
		return value.Address(m.Engine.FindMember(receiver, cache.ID))
	}
}

func (r *Recording) note(s *step, met *vm.Site, looksUp bool, entry uintptr) {
	r.tree.mu.Lock()
	defer r.tree.mu.Unlock()
	r.Grew = r.Grew || met.A&^s.a|met.B&^s.b|met.R&^s.r != 0
	s.a, s.b, s.r = s.a|met.A, s.b|met.B, s.r|met.R
	if !looksUp || s.varied || slices.Contains(s.entries, entry) {
		return
	}
	if r.Grew = true; entry == 0 || len(s.entries) >= min(r.tree.limits.Polymorphism, vm.CacheWays) {
		s.varied = true
	} else {
		s.entries = append(s.entries, entry)
	}
}

// call runs a callee whose frame is linked, and records it if it can be inlined.
func (r *Recording) call(n *node, in *bytecode.Instr, f *vm.Frame) value.Value {
	callee := r.follow(n, in, f)
	if callee == nil {
		return r.m.Run(f)
	}
	r.m.Enter(f)
	if pc := r.run(callee, f, 0); pc >= 0 {
		return r.m.Continue(f, pc)
	}
	return r.m.Result()
}

func (r *Recording) follow(n *node, in *bytecode.Instr, f *vm.Frame) *node {
	fn := f.Func()
	if in.Op != bytecode.Call || r.left <= 0 || !profile.Inlinable(fn, int(f.NumArgs)) || !r.m.Fits(f) {
		return nil
	}
	depth, recursion := 0, 0
	for c := n; c != nil; c = c.caller {
		if depth++; c.fn == fn {
			recursion++
		}
	}
	if depth > profile.MaxInlineDepth || recursion >= r.tree.limits.Recursion {
		return nil
	}
	r.tree.mu.Lock()
	defer r.tree.mu.Unlock()
	key := Callee{in.PC, fn}
	if n.callees[key] == nil {
		if n.callees == nil {
			n.callees = map[Callee]*node{}
		}
		n.callees[key] = newNode(fn, n)
	}
	if n.callees[key].opaque {
		return nil
	}
	return n.callees[key]
}
