package deopt

import (
	"slices"

	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/packed"
)

// Table has the exits of a region, by id. Most are never taken, and unpacked they would be
// several times the size of the code.
type Table = packed.Table[Exit]

// TableWriter makes a Table. It may be used again.
type TableWriter struct {
	packed.Writer
	calls []*Call
}

// Add appends an exit that has not been taken. Its Assumed is left out.
func (w *TableWriter) Add(x *Exit) {
	call := slices.Index(w.calls, x.Call)
	if call < 0 {
		call, w.calls = len(w.calls), append(w.calls, x.Call)
	}
	w.Put(int64(x.PC), int64(x.Next), int64(x.Kind), int64(x.Flag), int64(x.Profile), int64(call), int64(len(x.Plain)), int64(len(x.Slots)))
	for _, s := range x.Plain {
		w.Put(int64(s.Index), int64(s.Tag))
	}
	for _, s := range x.Slots {
		w.Put(int64(s.Index), int64(s.Tag), int64(s.Role)<<4|bit(s.HasBits)<<3|bit(s.HasTag)<<2|bit(s.InFrame)<<1|bit(s.Borrowed))
	}
	w.End()
}

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Table gives the exits that were added.
func (w *TableWriter) Table() *Table {
	calls := w.calls
	w.calls = nil
	return packed.NewTable(&w.Writer, func(r *packed.Record) *Exit {
		x := &Exit{PC: int32(r.Next()), Next: int32(r.Next()), Kind: Kind(r.Next()), Flag: profile.Flag(r.Next()), Profile: uint64(r.Next())}
		x.Call, x.Plain, x.Slots = calls[r.Next()], make([]Plain, r.Next()), make([]Slot, r.Next())
		for i := range x.Plain {
			x.Plain[i] = Plain{int32(r.Next()), uint16(r.Next())}
		}
		for i := range x.Slots {
			index, tag, bits := r.Next(), r.Next(), r.Next()
			x.Slots[i] = Slot{int32(index), uint16(tag), Role(bits >> 4), bits&8 != 0, bits&4 != 0, bits&2 != 0, bits&1 != 0}
		}
		return x
	})
}
