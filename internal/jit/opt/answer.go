package opt

import (
	"math/bits"
	"unsafe"

	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// answered calls a builtin only if the VM has no vm.Answer for the arguments.
func (b *builder) answered(fn *vm.Func, args []val) bool {
	if fn.Question == 0 || len(args) == 0 || len(args) > 2 {
		return false
	}
	keys := [2]*hir.Value{b.int(0), b.int(int64(fn.Question) << vm.QuestionShift)}
	for i, arg := range args {
		key := arg.bits
		switch {
		case arg.typ == profile.Object:
			key = b.classOf(arg)
		case arg.typ.In(profile.Bool):
			key = b.tagOf(arg)
		case arg.typ != profile.String:
			return false
		}
		keys[i] = b.binary(lir.Add, keys[i], key)
	}
	var a vm.Answer
	index := b.binary(lir.Shr, b.binary(lir.Mul, b.binary(lir.Add, keys[0], keys[1]), b.int(vm.AnswerMix)), b.int(vm.AnswerShift))
	table := b.vmCell(vm.Answers, hir.Runtime)
	entry := b.binary(lir.Add, table.base, b.binary(lir.Shl, index, b.int(int64(bits.Len(uint(unsafe.Sizeof(a)-1))))))
	differs := func(offset uintptr, width int8, from *hir.Value) *hir.Value {
		return b.binary(lir.Xor, b.load(entry, table.offset+int(offset), width, hir.Runtime), from)
	}
	stale := differs(unsafe.Offsetof(a.Epoch), 4, b.load(b.g.Context, int(vm.OffAnswerEpoch), 4, hir.Runtime))
	b.fork(b.test(lir.Eq, b.binary(lir.Or, b.binary(lir.Or, differs(0, 8, keys[0]), differs(8, 8, keys[1])), stale), 0), func() {
		result := b.provedResult(fn)
		v := b.fetch(cell{entry, table.offset + int(unsafe.Offsetof(a.Bits)), hir.Runtime}, result.Type&typ(value.TagScalar|value.TagNull|value.TagArray))
		v.frozen = true
		b.deliver(fresh(v), b.dropCall()...)
	}, func() { b.callInGo(fn) })
	return true
}

func (b *builder) callInGo(fn *vm.Func) {
	if !b.callBuiltin(fn) {
		b.callFrame(fn)
	}
}
