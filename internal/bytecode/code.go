package bytecode

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"
)

// body holds a function's instructions. Most functions of a file never run, so they
// stay packed, at a fifth of the size, until something asks for them.
type body struct {
	packed   []byte
	code     atomic.Pointer[[]Instr]
	unpacked sync.Once
	count    int32
}

// Len is the number of instructions, and zero until Finish.
func (f *Function) Len() int { return int(f.count) }

// Code gives the instructions, always the same ones.
func (f *Function) Code() []Instr {
	if code := f.code.Load(); code != nil {
		return *code
	}
	f.unpacked.Do(f.unpack)
	return *f.code.Load()
}

// Finish completes a function whose locals are final, with code that it may change and
// does not keep. Scratch is working memory, which it hands back.
func (f *Function) Finish(code []Instr, scratch []byte) []byte {
	place := func(o *Operand) {
		if k := o.Kind(); k == Temp || k == Peek {
			*o = MakeOperand(k, o.Index()+len(f.Locals))
		}
	}
	for pc := range code {
		in := &code[pc]
		in.PC = int32(pc)
		place(&in.Dst)
		place(&in.A)
		place(&in.B)
		place(&in.C)
	}
	for _, list := range f.Lists {
		for i := range list {
			place(&list[i])
		}
	}
	if f.count = int32(len(code)); f.Flags.Has(TopLevel) { // it is about to run
		kept := slices.Clone(code)
		f.code.Store(&kept)
		return scratch
	}
	scratch = pack(scratch[:0], code, f.Line)
	f.packed = bytes.Clone(scratch)
	return scratch
}

// pack writes for each instruction its opcode, a bit for each other field that is not
// zero, and those fields. Lines are differences.
func pack(to []byte, code []Instr, line int32) []byte {
	for pc := range code {
		in, mask := &code[pc], len(to)+1
		to = append(to, byte(in.Op), 0)
		fields := [...]uint32{uint32(in.Mode), uint32(in.Dst), uint32(in.A), uint32(in.B), uint32(in.C), uint32(in.Ext), uint32(in.Target), uint32(in.Line - line)}
		for i, field := range &fields {
			if field != 0 {
				to[mask] |= 1 << i
				to = binary.AppendUvarint(to, uint64(field))
			}
		}
		line = in.Line
	}
	return to
}

func (f *Function) unpack() {
	code, from, line := make([]Instr, f.count), f.packed, f.Line
	for pc := range code {
		op, mask := Op(from[0]), from[1]
		from = from[2:]
		var n [8]uint32
		for i := range n {
			if mask>>i&1 != 0 {
				field, size := binary.Uvarint(from)
				n[i], from = uint32(field), from[size:]
			}
		}
		line += int32(n[7])
		code[pc] = Instr{op, Mode(n[0]), Operand(n[1]), Operand(n[2]), Operand(n[3]), Operand(n[4]), int32(n[5]), int32(n[6]), line, int32(pc)}
	}
	f.packed = nil
	f.code.Store(&code)
}
