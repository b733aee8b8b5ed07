package hir

import "slices"

// prunePhis removes the phis whose arguments, themselves aside, are one value.
func prunePhis(f *Func) {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
				phi.copyOf = soleArgument(phi)
				changed = changed || phi.copyOf != nil
				return phi.copyOf != nil
			})
		}
	}
	f.eachOperandList(resolveAll)
}

func soleArgument(phi *Value) (sole *Value) {
	for _, arg := range phi.Args {
		if arg = resolved(arg); arg != phi && arg != sole {
			if sole != nil {
				return nil
			}
			sole = arg
		}
	}
	return sole
}

// unlink removes the edge from one block to another.
func unlink(from, to *Block) {
	i := slices.Index(to.Preds, from)
	to.Preds = slices.Delete(to.Preds, i, i+1)
	for _, phi := range to.Phis {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// pruneBlocks turns branches on constants into jumps, and removes the blocks that
// are then unreachable.
func pruneBlocks(f *Func) {
	entry := f.Blocks[0]
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool {
		if b != entry && !slices.ContainsFunc(b.Preds, func(p *Block) bool { return p.index < b.index }) {
			for _, s := range b.Succs {
				unlink(b, s)
			}
			return true
		}
		if b.End == Branch {
			if holds, known := (Test{b.Cond, b.Args[0], b.Args[1]}).Decide(); known {
				if !holds {
					slices.Reverse(b.Succs)
				}
				unlink(b, b.Succs[1])
				b.End, b.Succs, b.Args = Jump, b.Succs[:1], nil
			}
		}
		return false
	})
}

// dropDeadStores removes a store that a later one overwrites before anything,
// an exit included, can see it.
func dropDeadStores(f *Func) {
	var later []*Value
	for _, b := range f.Blocks {
		later = later[:0]
		for i, v := range slices.Backward(b.Values) {
			switch {
			case v.Exit != nil || v.Op == OpMacro && (v.Macro.Allocates || (v.Macro.Reads|v.Macro.Writes)&^Counts != 0):
				later = later[:0]
			case v.Op == OpLoad:
				later = slices.DeleteFunc(later, func(s *Value) bool { return s.Alias&v.Alias != 0 })
			case v.Op != OpStore || v.Alias == 0:
			case slices.ContainsFunc(later, func(s *Value) bool { return s.Args[0] == v.Args[0] && s.Aux == v.Aux && s.Width == v.Width }):
				b.Values[i] = nil
			case len(later) < 64:
				later = append(later, v)
			}
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool { return v == nil })
	}
}

// dropDeadValues removes what nothing uses, and counts the uses of the rest. An
// exit that checks an unused result stays, as its failure is the interpreter's case.
func dropDeadValues(f *Func) {
	var work []*Value
	use := func(values []*Value) {
		for _, v := range values {
			if v.uses++; v.uses == 1 && !v.isRoot() {
				work = append(work, v)
			}
		}
	}
	f.marks++
	useExit := func(x *Exit) {
		if x != nil && x.State.mark != f.marks {
			x.State.mark = f.marks
			use(x.State.Values)
			use(x.State.Values) // so that none looks like a single use
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.isRoot() {
				work = append(work, v)
			}
		}
		use(b.Args)
		useExit(b.Exit)
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		use(v.Args)
		useExit(v.Exit)
	}
	dead := func(v *Value) bool { return v.uses == 0 && !v.isRoot() }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, dead), slices.DeleteFunc(b.Values, dead)
	}
}

func (v *Value) isRoot() bool { return v.hasEffect() || v.Exit != nil || v.Op == OpGuard }
