package hir

import (
	"fmt"
	"slices"
)

// Verify checks that the blocks are linked both ways, that phis match their
// predecessors, and that every value is defined before each use.
func (f *Func) Verify() (err error) {
	defined := make([]bool, f.numValues)
	fail := func(b *Block, format string, args ...any) {
		if err == nil {
			err = fmt.Errorf("hir: %s: %v: %s", f.Name, b, fmt.Sprintf(format, args...))
		}
	}
	f.walkDominators(func(b *Block, dominates func(*Block) bool) {
		use := func(values []*Value, x *Exit) {
			if x != nil {
				values = slices.Concat(values, x.State.Values)
			}
			for _, v := range values {
				if v.Op > OpContext && (!defined[v.ID] || !dominates(v.Block)) {
					fail(b, "%v is used where it is not defined", v)
				}
			}
		}
		for _, phi := range b.Phis {
			defined[phi.ID] = true
		}
		for _, v := range b.Values {
			use(v.Args, v.Exit)
			defined[v.ID] = true
		}
		use(b.Args, b.Exit)
		for _, s := range b.Succs {
			i := slices.Index(s.Preds, b)
			if i < 0 || len(b.Succs) > 1 && len(s.Preds) > 1 || s.index <= b.index && !dominates(s) {
				fail(b, "bad edge to %v", s)
				continue
			}
			for _, phi := range s.Phis {
				if len(phi.Args) != len(s.Preds) || phi.Args[i].Float != phi.Float {
					fail(s, "%v does not match its predecessors", phi)
					continue
				}
				use(phi.Args[i:i+1], nil)
			}
		}
		if b.End == Open {
			fail(b, "it has no end")
		}
	})
	return err
}
