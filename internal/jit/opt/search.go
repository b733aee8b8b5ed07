package opt

import (
	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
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
