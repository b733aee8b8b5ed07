package arm64

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// An assembler collects instructions, and fills in the distances once all are known.
type assembler struct {
	code   []opcode
	reach  Reach
	pushed int     // bytes on the stack below the frame
	labels []int32 // indexes in code
	fixups []fixup // the distances to labels
	links  []fixup // what depends on where the code is placed
}

// A fixup is a field of the instruction at an index.
type fixup struct {
	at, target int32
	kind       fixupKind
}

type fixupKind uint8

const (
	toLabel26 fixupKind = iota
	toLabel19
	toLabel14

	wordOfLabel   // a whole word holds the label's address
	halvesOfLabel // a movz and a movk build it
	toAddress     // a call or jump
	toPage        // an adrp
)

const unbound = -1

func (a *assembler) reset(labels int, reach Reach) {
	a.code, a.fixups, a.links, a.reach, a.pushed = a.code[:0], a.fixups[:0], a.links[:0], reach, 0
	a.labels = slices.Grow(a.labels[:0], labels)[:labels]
	for i := range a.labels {
		a.labels[i] = unbound
	}
}

func (a *assembler) put(op opcode) { a.code = append(a.code, op) }

func (a *assembler) newLabel() lir.Label {
	a.labels = append(a.labels, unbound)
	return lir.Label(len(a.labels) - 1)
}

func (a *assembler) bind(l lir.Label) { a.labels[l] = int32(len(a.code)) }

// refer emits an instruction that holds the distance to l.
func (a *assembler) refer(op opcode, kind fixupKind, l lir.Label) {
	a.fixups = append(a.fixups, fixup{int32(len(a.code)), int32(l), kind})
	a.put(op)
}

// linked emits a word that Link completes.
func (a *assembler) linked(op opcode, kind fixupKind, target int32) {
	a.links = append(a.links, fixup{int32(len(a.code)), target, kind})
	a.put(op)
}

func (a *assembler) jump(l lir.Label) { a.refer(opB, toLabel26, l) }

// A test is a conditional branch that has no target yet.
type test opcode

func flags(c cc) test { return test(opBcond | opcode(c)) }

func (t test) not() test {
	if opcode(t)&^15 == opBcond {
		return t ^ 1
	}
	return t ^ test(nonZero)
}

func (a *assembler) jumpIf(t test, l lir.Label) {
	switch {
	case a.reach == Far:
		a.put(opcode(t.not()) | 2<<5)
		a.jump(l)
	case opcode(t)&0x7e000000 == opTbz:
		a.refer(opcode(t), toLabel14, l)
	default:
		a.refer(opcode(t), toLabel19, l)
	}
}

// addressOf sets d to the address of l.
func (a *assembler) addressOf(d reg, l lir.Label) {
	if a.reach < Far {
		a.refer(opAdr|opcode(d), toLabel19, l)
		return
	}
	a.linked(opMovz|opcode(d), halvesOfLabel, int32(l))
	a.moveHalf(opMovk, d, 1, 0)
}

// align pads with no-ops to a multiple of n bytes.
func (a *assembler) align(n int) {
	for len(a.code)%(n/4) != 0 {
		a.put(opNop)
	}
}

// resolve fills in the distances to labels, and returns the reach that they need.
func (a *assembler) resolve() (need Reach, err error) {
	for _, f := range a.links {
		if f.kind < toAddress && a.labels[f.target] == unbound {
			return 0, fmt.Errorf("label %v is not bound", lir.Label(f.target))
		}
	}
	for _, f := range a.fixups {
		if a.labels[f.target] == unbound {
			return 0, fmt.Errorf("label %v is not bound", lir.Label(f.target))
		}
		distance := a.labels[f.target] - f.at
		if f.kind == toLabel26 { // code memory is no larger than its range
			a.code[f.at] |= opcode(distance) & (1<<26 - 1)
			continue
		}
		width, wider := 19, Far
		if f.kind == toLabel14 {
			width, wider = 14, Medium
		}
		if distance<<(32-width)>>(32-width) != distance {
			need = max(need, wider)
		}
		a.code[f.at] |= opcode(distance) & (1<<width - 1) << 5
	}
	return need, nil
}

// Link writes the code to out, for it to run at base, which is in code memory.
func (a *assembler) Link(out []byte, base uintptr) {
	for i, op := range a.code {
		binary.LittleEndian.PutUint32(out[4*i:], uint32(op))
	}
	fill := func(at, field int32) { binary.LittleEndian.PutUint32(out[4*at:], uint32(a.code[at])|uint32(field)) }
	for _, f := range a.links {
		switch here := int32(base) + 4*f.at; f.kind {
		case wordOfLabel:
			fill(f.at, int32(base)+4*a.labels[f.target])
		case halvesOfLabel:
			address := int32(base) + 4*a.labels[f.target]
			fill(f.at, address&0xffff<<5)
			fill(f.at+1, address>>16<<5)
		case toAddress:
			fill(f.at, (f.target-here)>>2&(1<<26-1))
		case toPage:
			pages := f.target>>12 - here>>12
			fill(f.at, pages&3<<29|pages>>2&(1<<19-1)<<5)
		}
	}
}

// Offset is where a label is in the linked code, or negative if it is not bound.
func (a *assembler) Offset(l lir.Label) int { return 4 * int(a.labels[l]) }
