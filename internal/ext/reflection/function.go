package reflection

import (
	"cmp"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class abstract class ReflectionFunctionAbstract implements Reflector
//php:member public string $name
//php:handlers handlers

//php:class class ReflectionFunction extends ReflectionFunctionAbstract
//php:member public const int IS_DEPRECATED = 2048

// function is the state of a ReflectionFunction or a ReflectionMethod.
type function struct {
	fn    *vm.Func
	held            // the closure, if any
	class *vm.Class // through which a method was found
}

//php:guard
func (r *function) ready(m *vm.VM) error { return constructed(m, r.fn != nil) }

func (r *function) retained() *function {
	r.value.Retain()
	return new(*r)
}

// closureFunc gives what reflection shows of a closure.
func closureFunc(m *vm.VM, closure *value.Object) *vm.Func {
	target := vm.ClosureTarget(closure)
	if !target.Func.IsTrampoline() {
		return target.Func
	}
	decl := bytecode.Function{
		Unit: target.Func.Decl.Unit, Flags: target.Func.Flags, Extras: &bytecode.Extras{Attributes: target.Func.Prototype.Decl.Attributes},
		Params: []bytecode.Parameter{{Name: "arguments", Flags: bytecode.Variadic, Type: &bytecode.Type{Tags: value.TagAny}}},
	}
	return &vm.Func{Decl: &decl, Name: m.Intern(target.Name()), Flags: target.Func.Flags, Scope: target.Func.Scope}
}

func newFunction(m *vm.VM, fn *vm.Func, closure *value.Object) *value.Object {
	return reflector(m, "ReflectionFunction", &function{fn: fn, held: held{objectValue(closure).Retain()}}, fn.Name)
}

// reflectorOf gives the reflector of a function or a method.
func (r *function) reflectorOf(m *vm.VM) *value.Object {
	if r.fn.Scope == nil {
		return newFunction(m, r.fn, r.object())
	}
	return newMethod(m, r.fn.Scope, r.fn, r.object())
}

//php:method ReflectionFunction public function __construct(Closure|string $function)
func (r *function) construct(m *vm.VM, this *value.Object, subject value.Value) error {
	var fn *vm.Func
	if subject.IsObject() {
		fn = closureFunc(m, subject.Obj())
	} else if fn = m.FindFunc(subject.View()); fn == nil {
		return fail(m, "Function %s() does not exist", subject.View())
	}
	r.fn = fn
	r.hold(m, objectValue(vm.OrNil[value.Object](subject, value.TagObject)))
	label(m, this, fn.Name)
	return nil
}

//php:method ReflectionFunction public function __toString(): string
//php:method ReflectionMethod public function __toString(): string
func (r *function) toString(m *vm.VM) string {
	p := printer{m: m}
	p.function(r, "")
	return p.String()
}

func isInternal(fn *vm.Func) bool { return fn.Decl.Unit.Path == "" }

func isDeprecated(attributes []bytecode.Attribute) bool {
	return vm.FindAttribute(attributes, "Deprecated") != nil
}

func (r *function) names() (namespace, short string) {
	if r.isAnonymous() {
		return "", r.fn.Name.View()
	}
	return splitName(r.fn.Name.View())
}

//php:method ReflectionFunctionAbstract public function inNamespace(): ~bool
func (r *function) inNamespace() bool { return r.namespaceName() != "" }

//php:method ReflectionFunctionAbstract public function isClosure(): ~bool
func (r *function) isClosure() bool { return r.object() != nil && !isInvoker(r.fn) }

//php:method ReflectionFunctionAbstract public function isDeprecated(): ~bool
func (r *function) isDeprecated() bool { return isDeprecated(r.fn.Decl.Attributes) }

//php:method ReflectionFunctionAbstract public function isInternal(): ~bool
func (r *function) isInternal() bool { return isInternal(r.fn) }

//php:method ReflectionFunctionAbstract public function isUserDefined(): ~bool
func (r *function) isUserDefined() bool { return !isInternal(r.fn) }

//php:method ReflectionFunctionAbstract public function isGenerator(): ~bool
func (r *function) isGenerator() bool { return r.fn.Is(bytecode.Generator) }

//php:method ReflectionFunctionAbstract public function isVariadic(): ~bool
func (r *function) isVariadic() bool { return r.fn.Is(bytecode.Variadic) }

//php:method ReflectionFunctionAbstract public function isStatic(): ~bool
func (r *function) isStatic() bool { return r.fn.Is(bytecode.Static) }

// target is what the closure calls, or else empty.
func (r *function) target() (c vm.Callable) {
	if r.object() != nil {
		c = vm.ClosureTarget(r.object())
	}
	return c
}

//php:method ReflectionFunctionAbstract public function getClosureThis(): ~?object
func (r *function) closureThis() value.Value {
	return vm.OrElse(r.target().This, value.TagObject, value.Null).Retain()
}

//php:method ReflectionFunctionAbstract public function getClosureScopeClass(): ~?ReflectionClass
func (r *function) closureScope(m *vm.VM) *value.Object {
	if r.object() == nil {
		return nil
	}
	return newClass(m, r.target().Func.Scope)
}

//php:method ReflectionFunctionAbstract public function getClosureCalledClass(): ~?ReflectionClass
func (r *function) closureCalledClass(m *vm.VM) *value.Object {
	switch c := r.target(); {
	case c.This != nil:
		return newClass(m, vm.ClassOf(c.This))
	case c.Func != nil:
		return newClass(m, cmp.Or(c.Class, c.Func.Scope))
	}
	return nil
}

//php:method ReflectionFunctionAbstract public function getClosureUsedVariables(): array
func (r *function) usedVariables(m *vm.VM) *value.Array {
	variables := m.NewMap(0)
	r.addCaptures(m, variables)
	return variables
}

func (r *function) addCaptures(m *vm.VM, variables *value.Array) {
	if !r.isClosure() {
		return
	}
	for i, capture := range r.fn.Decl.Captures {
		if v := r.object().Slot(vm.ClosureCaptures + i); v.Exists() {
			m.SetStr(variables, r.fn.Decl.Locals[capture.Inner], v.Copy())
		}
	}
}

//php:method ReflectionFunctionAbstract public function getDocComment(): ~string|false
func (r *function) docComment(m *vm.VM) value.Value { return textOrFalse(m, r.fn.Decl.Doc.String()) }

//php:method ReflectionFunctionAbstract public function getEndLine(): ~int|false
func (r *function) endLine() value.Value { return lineOrFalse(r.fn.Decl.Unit, r.fn.Decl.EndLine) }

//php:method ReflectionFunctionAbstract public function getExtension(): ~?ReflectionExtension
func (r *function) extension(m *vm.VM) *value.Object { return newExtension(m, r.fn.Extension) }

//php:method ReflectionFunctionAbstract public function getExtensionName(): ~string|false
func (r *function) extensionName() value.Value { return extensionName(r.fn.Extension) }

//php:method ReflectionFunctionAbstract public function getFileName(): ~string|false
func (r *function) fileName(m *vm.VM) value.Value { return textOrFalse(m, r.fn.Decl.Unit.Path) }

//php:method ReflectionFunctionAbstract public function getName(): ~string
func (r *function) name() *value.String { return r.fn.Name }

//php:method ReflectionFunctionAbstract public function getNamespaceName(): ~string
func (r *function) namespaceName() string {
	namespace, _ := r.names()
	return namespace
}

//php:method ReflectionFunctionAbstract public function getNumberOfParameters(): ~int
func (r *function) numParameters() int { return len(r.fn.Decl.Params) }

//php:method ReflectionFunctionAbstract public function getNumberOfRequiredParameters(): ~int
func (r *function) numRequired() int { return r.fn.Decl.Required }

//php:method ReflectionFunctionAbstract public function getParameters(): ~array
func (r *function) parameters(m *vm.VM) *value.Array {
	list := m.NewArray(len(r.fn.Decl.Params))
	for i, p := range r.fn.Decl.Params {
		m.Append(list, reflector(m, "ReflectionParameter", &parameter{*r.retained(), i}, m.Intern(p.Name)).Value())
	}
	return list
}

//php:method ReflectionFunctionAbstract public function getShortName(): ~string
func (r *function) shortName() string {
	_, short := r.names()
	return short
}

//php:method ReflectionFunctionAbstract public function getStartLine(): ~int|false
func (r *function) startLine() value.Value { return lineOrFalse(r.fn.Decl.Unit, r.fn.Decl.Line) }

//php:method ReflectionFunctionAbstract public function getStaticVariables(): ~array
func (r *function) staticVariables(m *vm.VM) (*value.Array, error) {
	variables := m.NewMap(0)
	r.addCaptures(m, variables)
	for i, static := range r.fn.Decl.Statics {
		v := m.StaticVar(r.fn, r.object(), i).Copy()
		if v.IsUndef() && static.Initial != nil {
			var err error
			if v, err = m.Evaluate(static.Initial, r.fn.Scope); err != nil {
				return variables, err
			}
		}
		if v.IsUndef() {
			v = value.Null
		}
		m.SetStr(variables, static.Name, v)
	}
	return variables, nil
}

//php:method ReflectionFunctionAbstract public function returnsReference(): ~bool
func (r *function) returnsReference() bool { return r.fn.Is(bytecode.ReturnsRef) }

//php:method ReflectionFunctionAbstract public function hasReturnType(): ~bool
func (r *function) hasReturnType() bool { return r.fn.Decl.ReturnType != nil && !r.fn.Tentative }

//php:method ReflectionFunctionAbstract public function getReturnType(): ~?ReflectionType
func (r *function) returnType(m *vm.VM) *value.Object {
	if r.fn.Tentative {
		return nil
	}
	return newType(m, r.fn.Decl.ReturnType)
}

//php:method ReflectionFunctionAbstract public function hasTentativeReturnType(): bool
func (r *function) hasTentativeType() bool { return r.fn.Tentative }

//php:method ReflectionFunctionAbstract public function getTentativeReturnType(): ?ReflectionType
func (r *function) tentativeType(m *vm.VM) *value.Object {
	if !r.fn.Tentative {
		return nil
	}
	return newType(m, r.fn.Decl.ReturnType)
}

//php:method ReflectionFunctionAbstract public function getAttributes(?string $name = null, int $flags = 0): array
func (r *function) attributes(m *vm.VM, name vm.Opt[string], flags int64) (*value.Array, error) {
	target := bytecode.OnFunction
	if r.fn.Scope != nil && !r.isAnonymous() {
		target = bytecode.OnMethod
	}
	return attributeSite{r.fn.Decl.Attributes, target, r.fn.Scope, r.fn.Decl.Unit}.find(m, name, flags)
}

//php:method ReflectionFunction public function isAnonymous(): bool
func (r *function) isAnonymous() bool { return r.fn.Is(bytecode.Closure) }

// A disabled function does not exist, so it has no reflector.
//
//php:method ReflectionFunction #[\Deprecated(since: "8.0", message: "as ReflectionFunction can no longer be constructed for disabled functions")] public function isDisabled(): ~bool
func isDisabled() bool { return false }

func (r *function) callable() *vm.Callable {
	if r.object() != nil {
		return new(r.target())
	}
	return &vm.Callable{Func: r.fn}
}

//php:method ReflectionFunction public function invoke(mixed ...$args): ~mixed
//php:named
func (r *function) invoke(m *vm.VM, args []value.Value) (value.Value, error) {
	return call(m, r.callable(), m.Frame().Extra(), args)
}

//php:method ReflectionFunction public function invokeArgs(array $args): ~mixed
func (r *function) invokeArgs(m *vm.VM, args *value.Array) (value.Value, error) {
	return call(m, r.callable(), args, nil)
}

func call(m *vm.VM, c *vm.Callable, more *value.Array, args []value.Value) (value.Value, error) {
	result, err := m.CallRef(c, more, args...)
	return m.Unwrap(result), err
}

//php:method ReflectionFunction public function getClosure(): ~Closure
func (r *function) closure(m *vm.VM) *value.Object {
	if r.object() != nil {
		return r.object().Retain()
	}
	return m.NewClosure(r.callable())
}
