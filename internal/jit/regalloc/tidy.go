package regalloc

import "github.com/tusker-php/tusker/internal/jit/lir"

// tidy threads jumps through the blocks that allocation left empty, moves the test of a
// loop to its end, and drops the code that is then unreachable.
func (x *full) tidy() {
	code := x.out.Code
	x.stamp, x.other = zeroed(x.stamp, x.out.NumLabels), zeroed(x.other, x.out.NumLabels)
	lands, references := x.stamp, x.other // by label; lands is 0 for an exit
	next := int32(len(code))
	for i := next - 1; i >= 0; i-- {
		if code[i].Op == lir.OpLabel {
			lands[code[i].Aux] = next
		} else if code[i].Op != lir.OpAlign {
			next = i
		}
	}
	thread := func(l lir.Label) lir.Label {
		for hops := 0; hops < 16 && code[lands[l]].Op == lir.OpJump; hops++ {
			l = code[lands[l]].Label
		}
		return l
	}
	for i := range code {
		in := &code[i]
		if in.Op == lir.OpSwitch {
			table := in.Args.Of(x.out.Args)
			for k := range table {
				table[k] = lir.Imm(thread(lir.Label(table[k].Value())))
				references[table[k].Value()]++
			}
		} else if in.Label != 0 {
			in.Label = thread(in.Label)
		}
	}
	for i := range code {
		rotate(code, lands, i)
		references[code[i].Label]++
	}

	kept, reachable := code[:0], true
	for _, in := range code {
		if in.Op == lir.OpLabel {
			if exported := int(in.Aux) < len(x.f.Labels); !exported && references[in.Aux] == 0 {
				continue
			}
			reachable = true
		}
		if reachable || in.Op == lir.OpAlign {
			kept = append(kept, in)
			reachable = reachable && !in.Op.Ends()
		}
	}
	x.out.Code = kept
}

// rotate replaces the jump at i with a copy of the branch that it goes back to, if that
// branch leaves the loop for the code just after the jump.
func rotate(code []lir.Instr, lands []int32, i int) {
	if code[i].Op != lir.OpJump || i+1 == len(code) || code[i+1].Op != lir.OpLabel {
		return
	}
	top := int(lands[code[i].Label])
	if top >= i || code[top].Op != lir.OpBranch || code[top+1].Op != lir.OpJump {
		return
	}
	if after := code[i+1].Aux; lands[code[top].Label] == lands[after] {
		code[i] = code[top]
		code[i].Cond, code[i].Label = code[top].Cond.Not(), code[top+1].Label
		if body := &code[top+2]; code[top-2].Op == lir.OpAlign && body.Op == lir.OpLabel && body.Aux == int32(code[i].Label) {
			code[top-2], code[top+1] = lir.Instr{}, code[top-2]
		}
	}
}
