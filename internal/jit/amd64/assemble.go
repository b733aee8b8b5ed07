package amd64

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tusker-php/tusker/internal/jit/lir"
)

// An assembler collects code in which jumps and padding take no room yet, then gives
// each jump its shortest form.
type assembler struct {
	buf    []byte
	n      int
	pushed int // bytes on the stack below the frame

	gaps   []gap
	fixups []fixup
	labels []place
	// grown[i] is the total size of the gaps before gap i.
	grown []int32
}

// A place is an offset in buf, with the number of gaps before it.
type place struct{ offset, gaps int32 }

// A gap is a jump or padding, which goes before buf[offset].
type gap struct {
	offset int32
	label  lir.Label // or 0 for padding
	cond   cc        // for padding, the alignment
	size   uint8
}

// A fixup is 4 bytes that depend on where the code is placed.
type fixup struct {
	place
	target   int32 // a label, or if relative an address
	relative bool
}

const unbound = -1

func (a *assembler) reset(labels int) {
	a.n, a.pushed, a.gaps, a.fixups, a.labels = 0, 0, a.gaps[:0], a.fixups[:0], slices.Grow(a.labels[:0], labels)[:labels]
	for i := range a.labels {
		a.labels[i] = place{offset: unbound}
	}
}

func (a *assembler) reserve(n int) {
	if len(a.buf)-a.n < n {
		a.buf = slices.Grow(a.buf, max(n, len(a.buf)))
		a.buf = a.buf[:cap(a.buf)]
	}
}

func (a *assembler) here() place { return place{int32(a.n), int32(len(a.gaps))} }

func (a *assembler) newLabel() lir.Label {
	a.labels = append(a.labels, place{offset: unbound})
	return lir.Label(len(a.labels) - 1)
}

func (a *assembler) bind(l lir.Label) { a.labels[l] = a.here() }

// jump emits a jump on one condition code, or ccAlways.
func (a *assembler) jump(c cc, l lir.Label) {
	size := uint8(6)
	if c == ccAlways {
		size = 5
	}
	a.gaps = append(a.gaps, gap{int32(a.n), l, c, size})
}

// align pads with no-ops to a multiple of n bytes.
func (a *assembler) align(n uint8) { a.gaps = append(a.gaps, gap{int32(a.n), 0, cc(n), n - 1}) }

// address emits the 4-byte address of a label.
func (a *assembler) address(l lir.Label) {
	a.fixups = append(a.fixups, fixup{a.here(), int32(l), false})
	a.n += 4
}

// relative emits the 4-byte distance to an address in the lowest 2 GiB, where 0 stands
// for the start of this code.
func (a *assembler) relative(addr int64) {
	a.fixups = append(a.fixups, fixup{a.here(), int32(addr), true})
	a.n += 4
}

func (a *assembler) offset(p place) int32 { return p.offset + a.grown[p.gaps] }

// shorten gives the short form to each jump that is near enough, counting padding at its
// largest, and reports whether another round may find more.
func (a *assembler) shorten() (again bool) {
	total := int32(0)
	for i := range a.gaps {
		a.grown[i] = total
		total += int32(a.gaps[i].size)
	}
	a.grown[len(a.gaps)] = total
	for i := range a.gaps {
		g := &a.gaps[i]
		if g.label == 0 || g.size == 2 {
			continue
		}
		to := a.labels[g.label]
		distance := a.offset(to) - g.offset - a.grown[i+1]
		if int(to.gaps) <= i {
			distance += int32(g.size) - 2
		}
		if fits8(int64(distance)) {
			g.size = 2
		} else if distance > -192 && distance < 192 {
			again = true
		}
	}
	return again
}

// layOut fixes the size of every gap, and returns that of the code.
func (a *assembler) layOut() (size int, err error) {
	for _, g := range a.gaps {
		if a.labels[g.label].offset == unbound {
			return 0, fmt.Errorf("label %v is not bound", g.label)
		}
	}
	for _, f := range a.fixups {
		if !f.relative && a.labels[f.target].offset == unbound {
			return 0, fmt.Errorf("label %v is not bound", lir.Label(f.target))
		}
	}
	a.grown = slices.Grow(a.grown[:0], len(a.gaps)+1)[:len(a.gaps)+1]
	if a.shorten() {
		a.shorten()
	}
	total := int32(0)
	for i := range a.gaps {
		g := &a.gaps[i]
		if g.label == 0 {
			g.size = uint8(-(g.offset + total)) & uint8(g.cond-1)
		}
		a.grown[i] = total
		total += int32(g.size)
	}
	a.grown[len(a.gaps)] = total
	return a.n + int(total), nil
}

var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

// Link writes the code to out, for it to run at base, which is in the lowest 2 GiB.
func (a *assembler) Link(out []byte, base uintptr) {
	done := int32(0)
	for i, g := range a.gaps {
		copy(out[done+a.grown[i]:], a.buf[done:g.offset])
		done = g.offset
		end := g.offset + a.grown[i+1]
		room := out[end-int32(g.size) : end]
		distance := a.offset(a.labels[g.label]) - end
		switch {
		case g.label == 0:
			for len(room) > 0 {
				room = room[copy(room, nops[min(len(room), len(nops)-1)]):]
			}
		case g.size == 2 && g.cond == ccAlways:
			room[0], room[1] = 0xeb, byte(distance)
		case g.size == 2:
			room[0], room[1] = 0x70|byte(g.cond), byte(distance)
		case g.cond == ccAlways:
			room[0] = 0xe9
			binary.LittleEndian.PutUint32(room[1:], uint32(distance))
		default:
			room[0], room[1] = 0x0f, 0x80|byte(g.cond)
			binary.LittleEndian.PutUint32(room[2:], uint32(distance))
		}
	}
	copy(out[done+a.grown[len(a.gaps)]:], a.buf[done:a.n])
	for _, f := range a.fixups {
		at := a.offset(f.place)
		v := f.target - int32(base) - at - 4
		if !f.relative {
			v = int32(base) + a.offset(a.labels[f.target])
		} else if f.target == 0 {
			v = -at - 4
		}
		binary.LittleEndian.PutUint32(out[at:], uint32(v))
	}
}

// Offset is where a label is in the linked code, or negative if it is not bound.
func (a *assembler) Offset(l lir.Label) int { return int(a.offset(a.labels[l])) }
