package vm

import (
	"sync"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// The engine keeps code for ever, so a script that evaluates ever new text would make
// it grow. Text that is seen for the first time and declares nothing is transient:
// only its run holds it, unless that gets hot.

// sightings remembers the hashes of recent texts.
type sightings struct {
	once   sync.Once
	hashes []atomic.Uint64
}

func (s *sightings) isFirst(source digest) bool {
	s.once.Do(func() { s.hashes = make([]atomic.Uint64, 1<<12) })
	hash := source.hashes[0]
	return s.hashes[hash%uint64(len(s.hashes))].Swap(hash) != hash
}

func declaresNothing(main *bytecode.Function) bool {
	return len(main.Children)+len(main.Classes)+len(main.Statics) == 0
}

func (e *Engine) newTransient(main *bytecode.Function, scope *Class) *Func {
	fn := e.buildFunc(main, scope, nil)
	fn.transient = true
	return fn
}

// keep hands a transient function to the engine, before its address outlives its run.
func (fn *Func) keep() {
	if fn.transient {
		fn.transient = false
		fn.engine.register(fn)
	}
}

// allocData gives zeroed memory that lasts as long as the function.
func (fn *Func) allocData(size int) uintptr {
	if !fn.transient {
		return fn.engine.allocData(size)
	}
	block := make([]uint64, (size+7)/8)
	if fn.extras == nil {
		fn.extras = new(funcExtras)
	}
	fn.extras.data = append(fn.extras.data, block)
	return value.Address(&block[0])
}

// runTransient runs a frame of fn. A fatal error leaves the frame behind, so then fn stays.
func (vm *VM) runTransient(fn *Func, f *Frame) Value {
	returned := false
	defer func() {
		if !returned {
			fn.keep()
		}
	}()
	result := vm.Continue(f, 0)
	returned = true
	return result
}
