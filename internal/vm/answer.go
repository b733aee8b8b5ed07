package vm

import (
	"sync"
	"unsafe"

	"github.com/tusker-php/tusker/internal/value"
)

// Frameworks ask the same questions by name all the time: whether a class has a method,
// what a setting is. A builtin with the trait Remembers leaves its answer in a table of the
// VM, where optimized code looks before it calls.

// Answer is an entry of that table.
type Answer struct {
	// Keys stand for the arguments: a frozen string's address, an object's class, or the tag
	// of a bool. The second has the builtin's Question added.
	Keys  [2]uint64
	Bits  uint64
	Tag   value.Tag
	Epoch uint32 // it holds while the VM's is the same
}

const (
	answerBits = 8
	// An Answer's index is the sum of its Keys, times AnswerMix, shifted by AnswerShift.
	AnswerMix   = 0x1E3779B97F4A7C15
	AnswerShift = 64 - answerBits

	QuestionShift = 48 // above the bits of an address

	OffAnswerEpoch = int32(unsafe.Offsetof(VM{}.answerEpoch))
)

type answerTable [1 << answerBits]Answer

// Answers is where each VM has its table.
const Answers Slot = value.Size

var questions struct {
	sync.Mutex
	of map[*Builtin]uint16
}

// questionOf numbers the builtins that remember.
func questionOf(b *Builtin) uint16 {
	q := &questions
	q.Lock()
	defer q.Unlock()
	if q.of == nil {
		q.of = map[*Builtin]uint16{}
	}
	if q.of[b] == 0 {
		q.of[b] = uint16(len(q.of) + 1)
	}
	return q.of[b]
}

// Remember says that the running builtin is about to give v, and would give it again, with no
// other effect, for the same strings and for objects of the same classes. That has to hold until
// the request ends, a constant is defined or a setting changes.
func (vm *VM) Remember(v Value) {
	f := vm.cur
	if f.NumArgs == 0 || f.NumArgs > 2 || v.Is(value.TagCounted) && v.RefCount() > 0 {
		return
	}
	keys := [2]uint64{1: uint64(f.Func().Question) << QuestionShift}
	for i, arg := range f.Slots(int(f.NumArgs)) {
		switch {
		case arg.IsString() && arg.Str().Frozen():
			keys[i&1] += arg.Bits()
		case arg.IsObject():
			keys[i&1] += uint64(value.Address(ClassOf(arg.Obj())))
		case arg.Is(value.TagBool):
			keys[i&1] += uint64(arg.Tag())
		default:
			return
		}
	}
	a := &vm.answers()[(keys[0]+keys[1])*AnswerMix>>AnswerShift]
	a.Keys[0], a.Keys[1], a.Bits, a.Tag, a.Epoch = keys[0], keys[1], v.Bits(), v.Tag(), vm.answerEpoch
}

// Settled is Remember for a bool, which it returns.
func (vm *VM) Settled(answer bool) bool {
	vm.Remember(value.Bool(answer))
	return answer
}

func (vm *VM) answers() *answerTable { return value.At[answerTable](vm.slots + uintptr(Answers)) }

func (vm *VM) forgetAnswers() {
	if vm.answerEpoch++; vm.answerEpoch == 0 {
		*vm.answers() = answerTable{}
	}
}
