package opt

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The tests for a function, a constant or a class with a literal name look in the name's slot.

func (b *builder) nameExists(test, name string) (val, bool) {
	switch {
	case strings.Contains(name, ":") || strings.HasPrefix(name, `\`) || name == "__COMPILER_HALT_OFFSET__":
		return val{}, false
	case test == "defined" && b.Engine.HasBuiltinConst(name): // some exist only under some hosts
		return val{}, false
	case test == "defined":
		return b.boolean(b.constantExists(b.Engine.Literals.Intern(name))), true
	case b.Engine.HasBuiltinFunc(name):
		return b.constant(value.True), true
	}
	c := b.vmCell(b.Engine.DeclaredFunc(name), hir.Runtime)
	return b.boolean(b.test(lir.Ne, b.load(c.base, c.offset, 8, c.alias), 0)), true
}

// constantExists asks Go once, and for a missing constant again whenever others have been defined.
func (b *builder) constantExists(name *value.String) hir.Test {
	c := b.vmCell(b.Engine.DefinedAnswer(name.View()), hir.Runtime)
	return b.test(lir.Lt, b.pure("defined", hir.Runtime, func(e emitter, a operands) lir.Operand {
		answer := e.Load(lir.Mem(a[0], c.offset))
		e.If(lir.Ge, answer, lir.Imm(0), func() {
			e.Rarely(lir.BelowEq, answer, fast.Field(vm.OffDefinitions), func() {
				e.Move(answer, e.CallGo(fast.Go((*vm.VM).AnswerDefined), lir.Ctx, a[1], lir.Imm(c.offset)).Int())
			})
		})
		return answer
	}, c.base, address(b, name)), 0)
}

var existenceTests = map[string][]bytecode.ClassKind{
	"class_exists": {bytecode.KindClass, bytecode.KindEnum}, "interface_exists": {bytecode.KindInterface},
	"trait_exists": {bytecode.KindTrait}, "enum_exists": {bytecode.KindEnum},
}

// classExists calls the builtin only for a class that is not loaded.
func (b *builder) classExists(fn *vm.Func, kinds []bytecode.ClassKind, args []val) bool {
	name, ok := constText(args[0])
	if !ok || name == "" || name[0] == '\\' || len(args) == 2 && !args[1].typ.In(profile.Bool) {
		return false
	}
	c := b.vmCell(b.Engine.ClassName(name).Slot, hir.Runtime)
	class := b.load(c.base, c.offset, 8, c.alias)
	b.fork(b.test(lir.Ne, class, 0), func() {
		kind, found := b.load(class, int(vm.OffClassKind), 1, 0), b.int(0)
		for _, k := range kinds {
			found = b.binary(lir.Or, found, b.truthValue(b.test(lir.Eq, kind, int64(k))))
		}
		b.deliver(fresh(b.boolean(b.test(lir.Ne, found, 0))), b.dropCall()...)
	}, func() { b.callInGo(fn) })
	return true
}
