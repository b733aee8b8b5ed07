package opt

import (
	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// searches gives the body of each builtin that looks for one string in another. Its result is negative for no match.
var searches = map[string]func(s, needle *value.String) int{
	"strpos": goIndex, "str_contains": goIndex, "stripos": goIndexFold, "strrpos": goLastIndex,
}

func goIndex(s, needle *value.String) int     { return bytescan.Index(s.View(), needle.View()) }
func goIndexFold(s, needle *value.String) int { return bytescan.IndexFold(s.View(), needle.View()) }
func goLastIndex(s, needle *value.String) int { return bytescan.LastIndex(s.View(), needle.View()) }

// search calls one of searches, which needs no frame and leaves all that is known as it was.
func (b *builder) search(name string, s, needle val) val {
	at := b.pure(name, 0, func(e emitter, a operands) lir.Operand {
		return e.CallGo(fast.Go(searches[name]), a[0], a[1]).Int()
	}, s.bits, needle.bits)
	found := b.test(lir.Ge, at, 0)
	if name == "str_contains" {
		return b.boolean(found)
	}
	return val{bits: b.choose(found, at, b.int(0)), tag: b.choose(found, b.int(int64(value.TagInt)), b.int(int64(value.TagFalse))), typ: profile.Int | profile.False}
}

// inArray calls the builtin only if the first element that may match is not plainly the needle.
func (b *builder) inArray(fn *vm.Func, args []val) bool {
	if len(args) < 2 || len(args) > 3 || !args[0].typ.In(text) || args[1].typ != profile.Array || len(args) == 3 && !args[2].typ.In(profile.Bool) {
		return false
	}
	strict := b.int(0)
	if len(args) == 3 {
		strict = b.truthValue(b.is(args[2], profile.True))
	}
	answer := b.macro(hir.Macro{Name: "in_array", Reads: hir.All}, func(e emitter, a operands) lir.Operand {
		return e.CallGo(fast.Go(goInArray), a[0], a[1], a[2], a[3]).Int()
	}, append(b.words(args[0]), args[1].bits, strict)...)
	b.fork(b.test(lir.Ge, answer, 0), func() {
		b.deliver(fresh(b.boolean(b.test(lir.Ne, answer, 0))), b.dropCall()...)
	}, func() {
		b.block.Cold = true
		b.callInGo(fn)
	})
	return true
}

// goInArray gives 1 or 0, or -1 where values of other types or numeric strings must be compared.
func goInArray(needle value.Value, a *value.Array, strict bool) int {
	if !strict && !needle.IsPlainKey() {
		return -1
	}
	for pos := a.SkipUnequal(0, needle); pos < a.End(); pos = a.SkipUnequal(pos+1, needle) {
		switch v := a.SlotAt(pos); {
		case v.Tag() == needle.Tag() && (v.IsInt() || v.Str().Equal(needle.Str())):
			return 1
		case v.Tag() != needle.Tag() && !v.IsUndef() && (!strict || v.IsRef()):
			return -1
		}
	}
	return 0
}
