package vm

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Named arguments are sent to the slots after the positional ones, and move to their
// parameters' slots when the call is made.

// NamedPosition gives the parameter that a name means, if it comes after the
// positional arguments.
func (fn *Func) NamedPosition(name string, positional int) (int, bool) {
	i, known := fn.paramNamed(name)
	return i, known && i >= positional
}

func (vm *VM) sendByName(f *Frame, in *instr, fn *Func) Status {
	name := f.Func().text(in.C)
	i, plain := fn.NamedPosition(name, int(in.Ext))
	v := vm.argument(f, in, fn, i)
	if v.IsUndef() || !plain && !vm.checkName(fn, name, int(in.Ext)) {
		vm.Release(v)
		return Threw
	}
	return f.set(in, v)
}

// NamedLayout says where the named arguments of a Call go.
type NamedLayout struct {
	Count int // slots in use afterwards, with the holes that names skip

	first, named int
	to           [bytecode.MaxNamed]uint8
}

// maxArranged keeps the arguments within stackSlack.
const maxArranged = 48

// Set reports false if a name is not that of a parameter, or is that of a far one.
func (l *NamedLayout) Set(caller *Func, in *bytecode.Instr, callee *Func) bool {
	names, _ := caller.Decl.Consts[in.B.Index()].Arr().Vector()
	l.first, l.named = int(in.Ext)-len(names), len(names)
	for i, name := range names {
		to, ok := callee.NamedPosition(name.View(), l.first)
		if !ok || to >= maxArranged {
			return false
		}
		l.to[i], l.Count = uint8(to), max(l.Count, to+1)
	}
	return true
}

// Arrange moves the named arguments among Count slots.
func Arrange[T any](l *NamedLayout, slots []T, hole T) {
	var sent [bytecode.MaxNamed]T
	copy(sent[:l.named], slots[l.first:])
	for i := l.first; i < len(slots); i++ {
		slots[i] = hole
	}
	for i, to := range l.to[:l.named] {
		slots[to] = sent[i]
	}
}

// gatherNamed moves the arguments of a Call with names to an array.
func (vm *VM) gatherNamed(f *Frame, in *instr) *Array {
	names, _ := f.Peek(in.B).Arr().Vector()
	sent := f.Callee(in.A.Index()).Slots(int(in.Ext))
	first, args := len(sent)-len(names), vm.NewMap(len(sent))
	for i, v := range sent {
		key := value.Int(i)
		if i >= first {
			key = names[i-first]
		}
		vm.Set(args, key, v)
	}
	return args
}
