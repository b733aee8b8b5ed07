package reflection

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class final class ReflectionGenerator
//php:handlers sealedHandlers

type generator struct{ held }

//php:guard
func (r *generator) ready(m *vm.VM) error { return constructed(m, r.object() != nil) }

func (r *generator) subject() vm.Generator { return vm.Generator{Object: r.object()} }

// frameOf gives a generator's frame, which is on the stack while it runs.
func frameOf(m *vm.VM, g vm.Generator) (*vm.Frame, error) {
	if g.Frame() == nil {
		return nil, fail(m, "Cannot fetch information from a closed Generator")
	}
	for f := m.Frame(); f != nil && g.Has(vm.GenRunning); f = f.Prev() {
		if f.Flags&vm.InGenerator != 0 && m.GeneratorOf(f) == g {
			return f, nil
		}
	}
	return g.Frame(), nil
}

//php:method ReflectionGenerator public function __construct(Generator $generator)
func (r *generator) construct(m *vm.VM, g *value.Object) { r.hold(m, g.Value()) }

//php:method ReflectionGenerator public function getExecutingLine(): int
func (r *generator) line(m *vm.VM) (int, error) {
	f, err := frameOf(m, r.subject())
	if err != nil {
		return 0, err
	}
	return int(f.Instr().Line), nil
}

//php:method ReflectionGenerator public function getExecutingFile(): string
func (r *generator) file(m *vm.VM) (string, error) {
	f, err := frameOf(m, r.subject())
	if err != nil {
		return "", err
	}
	return f.Func().Decl.Unit.Path, nil
}

func traceOptions(flags int64) vm.TraceOptions {
	const provideObject, ignoreArgs = 1, 2
	return vm.TraceOptions{Objects: flags&provideObject != 0, NoArgs: flags&ignoreArgs != 0}
}

//php:method ReflectionGenerator public function getTrace(int $options = DEBUG_BACKTRACE_PROVIDE_OBJECT): array
func (r *generator) trace(m *vm.VM, flags int64) (*value.Array, error) {
	if _, err := frameOf(m, r.subject()); err != nil {
		return nil, err
	}
	return r.subject().Backtrace(m, traceOptions(flags)), nil
}

//php:method ReflectionGenerator public function getFunction(): ReflectionFunctionAbstract
func (r *generator) function(m *vm.VM) *value.Object {
	g := r.subject()
	switch {
	case g.Frame() != nil && g.Frame().Closure() != nil:
		return newFunction(m, g.Func(), g.Frame().Closure())
	case g.Func().Is(bytecode.Closure): // its variables are gone
		closure := m.NewClosure(&vm.Callable{Func: g.Func(), Class: g.Func().Scope})
		defer m.Release(closure.Value())
		return newFunction(m, g.Func(), closure)
	}
	return (&function{fn: g.Func()}).reflectorOf(m)
}

//php:method ReflectionGenerator public function getThis(): ?object
func (r *generator) receiver(m *vm.VM) (*value.Object, error) {
	f, err := frameOf(m, r.subject())
	if err != nil || f.This() == nil {
		return nil, err
	}
	return f.This().Retain(), nil
}

//php:method ReflectionGenerator public function getExecutingGenerator(): Generator
func (r *generator) executing(m *vm.VM) (*value.Object, error) {
	if _, err := frameOf(m, r.subject()); err != nil {
		return nil, err
	}
	return r.subject().Leaf().Retain(), nil
}

//php:method ReflectionGenerator public function isClosed(): bool
func (r *generator) isClosed() bool { return r.subject().Frame() == nil }
