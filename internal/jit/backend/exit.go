package backend

import (
	"sync"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
	"github.com/tusker-php/tusker/internal/packed"
)

// An ExitHandler is called when code takes an exit, with Ctx, FP, the exit's id and the
// bits of its values, which last until the next exit. It may enter machine code. It returns
// the address at which to go on, with the same FP, once the native frame is popped.
type ExitHandler func(ctx *native.Context, fp uintptr, id uint32, values []uint64) uintptr

// An exitTable tells where the values of each exit site are.
type exitTable struct {
	handler ExitHandler
	entry   native.ExitFunc
	sites   *packed.Table[exitSite]
}

type exitSite struct {
	id        uint32
	places    []int32 // a word's index from the saved registers, or the complement of a constant's
	constants []uint64
}

// inConstant stands for a place in a record, and is followed by the constant.
const inConstant = -1

// Above the saved registers are a return address, the site's index and the frame.
const (
	siteWord  = native.SavedRegs + 1
	frameWord = siteWord + 1
)

func newExitTable(w *packed.Writer, r *regalloc.Result, handler ExitHandler) *exitTable {
	for _, site := range r.Exits {
		w.Put(int64(site.ID))
		for _, o := range site.Values.Of(r.Args) {
			switch {
			case o.IsReg():
				w.Put(int64(o.Base() - lir.FirstMachine))
			case o.IsMem():
				w.Put(frameWord + o.Value()/8)
			default:
				w.Put(inConstant, o.Value())
			}
		}
		w.End()
	}
	t := &exitTable{handler: handler, sites: packed.NewTable(w, decodeSite)}
	t.entry = t.take
	return t
}

func decodeSite(r *packed.Record) *exitSite {
	site := &exitSite{id: uint32(r.Next())}
	for len(*r) > 0 {
		place := int32(r.Next())
		if place == inConstant {
			place, site.constants = ^int32(len(site.constants)), append(site.constants, uint64(r.Next()))
		}
		site.places = append(site.places, place)
	}
	return site
}

func (t *exitTable) take(ctx *native.Context, fp, saved uintptr) uintptr {
	native.Acquired()
	word := func(i int32) uint64 { return native.Words(saved+8*uintptr(i), 1)[0] }
	site := t.sites.At(uint32(word(siteWord)))
	values := ctx.Scratch(len(site.places))
	for i, p := range site.places {
		if p >= 0 {
			values[i] = word(p)
		} else {
			values[i] = site.constants[^p]
		}
	}
	return t.handler(ctx, fp, site.id, values)
}

// liveTables keeps the tables that machine code points to from being collected.
var liveTables sync.Map

func (t *exitTable) retain() {
	if t != nil {
		liveTables.Store(t, nil)
	}
}

func (t *exitTable) release() {
	if t != nil {
		liveTables.Delete(t)
	}
}
