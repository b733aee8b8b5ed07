package reflection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class ReflectionMethod extends ReflectionFunctionAbstract
//php:member public const int IS_STATIC = 16
//php:member public const int IS_PUBLIC = 1
//php:member public const int IS_PROTECTED = 2
//php:member public const int IS_PRIVATE = 4
//php:member public const int IS_ABSTRACT = 64
//php:member public const int IS_FINAL = 32
//php:member public string $class

func newMethod(m *vm.VM, class *vm.Class, fn *vm.Func, closure *value.Object) *value.Object {
	if fn == nil {
		return nil
	}
	return reflector(m, "ReflectionMethod", &function{fn, held{objectValue(closure).Retain()}, class}, fn.Name, fn.Scope.Name)
}

// invoker describes the __invoke method of a closure, which may be nil. It cannot run.
func invoker(m *vm.VM, closure *value.Object) *vm.Func {
	decl := bytecode.Function{Name: "__invoke", Unit: &bytecode.Unit{}, Extras: bytecode.NoExtras, Flags: bytecode.Public}
	if closure != nil {
		shown := closureFunc(m, closure).Decl
		decl.Flags |= shown.Flags & (bytecode.Variadic | bytecode.ReturnsRef)
		decl.Params, decl.Required, decl.ReturnType = slices.Clone(shown.Params), shown.Required, shown.ReturnType
		for i := range decl.Params {
			decl.Params[i].Default = nil
		}
	}
	return &vm.Func{Decl: &decl, Name: value.Intern(decl.Name), Flags: decl.Flags, Scope: m.ClosureClass()}
}

func isClosureClass(c *vm.Class) bool { return c.Handlers == &vm.ClosureHandlers }

func isInvoker(fn *vm.Func) bool {
	return fn.Scope != nil && isClosureClass(fn.Scope) && fn.Decl.Name == "__invoke"
}

// findMethod looks up a method of a class, or of o if that is not nil. The result borrows o.
func findMethod(m *vm.VM, class *vm.Class, o *value.Object, name string) (function, error) {
	if o != nil && isClosureClass(class) && vm.EqualFold(name, "__invoke") {
		return function{invoker(m, o), held{o.Value()}, class}, nil
	}
	if fn := class.Method(name); fn != nil {
		return function{fn: fn, class: class}, nil
	}
	return function{}, fail(m, "Method %s::%s() does not exist", class.DisplayName(), name)
}

func (r *function) become(m *vm.VM, found function) {
	r.fn, r.class = found.fn, found.class
	r.hold(m, found.value)
}

func (r *function) constructMethod(m *vm.VM, this *value.Object, subject value.Value, name string) error {
	class, err := classOf(m, subject, 0)
	if err != nil {
		return err
	}
	found, err := findMethod(m, class, vm.OrNil[value.Object](subject, value.TagObject), name)
	if err == nil {
		r.become(m, found)
		label(m, this, r.fn.Name, r.fn.Scope.Name)
	}
	return err
}

func (r *function) constructQualified(m *vm.VM, this *value.Object, text string) error {
	class, name, ok := strings.Cut(text, "::")
	if !ok {
		return m.ArgError("ReflectionException", 1, "must be a valid method name")
	}
	subject := m.Str(class)
	defer m.Release(subject)
	return r.constructMethod(m, this, subject, name)
}

//php:method ReflectionMethod public function __construct(object|string $objectOrMethod, ?string $method = null)
func (r *function) constructEither(m *vm.VM, this *value.Object, subject value.Value, name vm.Opt[string]) error {
	if m.NumArgs() == 1 {
		m.Raise(vm.EDeprecated, "Calling ReflectionMethod::__construct() with 1 argument is deprecated, use ReflectionMethod::createFromMethodName() instead")
	}
	switch {
	case m.Err() != nil:
		return vm.ErrThrown
	case name.Set:
		return r.constructMethod(m, this, subject, name.Val)
	case subject.IsObject():
		return m.ValueError(2, "cannot be null when argument #1 ($objectOrMethod) is an object")
	}
	return r.constructQualified(m, this, subject.View())
}

//php:method ReflectionMethod public static function createFromMethodName(string $method): static
func createFromMethodName(m *vm.VM, text string) (*value.Object, error) {
	o, err := m.Instantiate(m.Frame().CalledClass())
	if err != nil {
		return nil, err
	}
	return o, vm.StateOf[function](m, o).constructQualified(m, o, text)
}

//php:method ReflectionMethod public function isPublic(): ~bool
func (r *function) isPublic() bool { return r.fn.Is(bytecode.Public) }

//php:method ReflectionMethod public function isPrivate(): ~bool
func (r *function) isPrivate() bool { return r.fn.Is(bytecode.Private) }

//php:method ReflectionMethod public function isProtected(): ~bool
func (r *function) isProtected() bool { return r.fn.Is(bytecode.Protected) }

//php:method ReflectionMethod public function isAbstract(): ~bool
func (r *function) isAbstract() bool { return r.fn.Is(bytecode.Abstract) }

//php:method ReflectionMethod public function isFinal(): ~bool
func (r *function) isFinal() bool { return r.fn.Is(bytecode.Final) }

//php:method ReflectionMethod public function isConstructor(): ~bool
func (r *function) isConstructor() bool { return r.fn.Scope != nil && r.fn.Scope.Constructor == r.fn }

//php:method ReflectionMethod public function isDestructor(): ~bool
func (r *function) isDestructor() bool { return r.fn.Scope.Destructor == r.fn }

// bound gives the call of the method on o, which is nil only if the method is static.
func (r *function) bound(m *vm.VM, o *value.Object, called *vm.Class) (*vm.Callable, error) {
	switch {
	case r.isStatic():
		return &vm.Callable{Func: r.fn, Class: called}, nil
	case !vm.ClassOf(o).Extends(r.fn.Scope):
		return nil, fail(m, "Given object is not an instance of the class this method was declared in")
	case isInvoker(r.fn):
		return new(vm.ClosureTarget(o)), nil
	}
	return &vm.Callable{Func: r.fn, This: o}, nil
}

//php:method ReflectionMethod public function getClosure(?object $object = null): ~Closure
func (r *function) methodClosure(m *vm.VM, o *value.Object) (*value.Object, error) {
	if o == nil && !r.isStatic() {
		return nil, m.ValueError(1, "cannot be null for non-static methods")
	}
	c, err := r.bound(m, o, r.fn.Scope)
	switch {
	case err != nil:
		return nil, err
	case c.Closure != nil:
		return c.Closure.Retain(), nil
	}
	return m.NewClosure(c), nil
}

//php:method ReflectionMethod public function getModifiers(): ~int
func (r *function) modifiers() int64 {
	return int64(r.fn.Flags & (bytecode.Visibility | bytecode.Static | bytecode.Abstract | bytecode.Final))
}

func (r *function) callMethod(m *vm.VM, o *value.Object, more *value.Array, args []value.Value) (value.Value, error) {
	if r.isAbstract() {
		return value.Undef, fail(m, "Trying to invoke abstract method %s()", r.fn.FullName())
	}
	if o == nil && !r.isStatic() {
		return value.Undef, fail(m, "Trying to invoke non static method %s() without an object", r.fn.FullName())
	}
	c, err := r.bound(m, o, r.class)
	if err != nil {
		return value.Undef, err
	}
	return call(m, c, more, args)
}

//php:method ReflectionMethod public function invoke(?object $object, mixed ...$args): ~mixed
//php:named
func (r *function) invokeMethod(m *vm.VM, o *value.Object, args []value.Value) (value.Value, error) {
	return r.callMethod(m, o, m.Frame().Extra(), args)
}

//php:method ReflectionMethod public function invokeArgs(?object $object, array $args): ~mixed
func (r *function) invokeMethodArgs(m *vm.VM, o *value.Object, args *value.Array) (value.Value, error) {
	return r.callMethod(m, o, args, nil)
}

//php:method ReflectionMethod public function getDeclaringClass(): ~ReflectionClass
func (r *function) declaringClass(m *vm.VM) *value.Object { return newClass(m, r.fn.Scope) }

// prototype also knows of an inherited method that serves a subclass's interface.
func (r *function) prototype() *vm.Func {
	prototype := r.fn.Prototype
	if r.class == nil || r.class == r.fn.Scope || r.class.Kind == bytecode.KindInterface {
		return prototype
	}
	for _, iface := range r.class.Interfaces {
		if required := iface.Method(r.fn.Name.View()); required != nil && !r.fn.Scope.Extends(iface) {
			prototype = cmp.Or(required.Prototype, required)
		}
	}
	return prototype
}

//php:method ReflectionMethod public function getPrototype(): ~ReflectionMethod
func (r *function) getPrototype(m *vm.VM) (*value.Object, error) {
	prototype := r.prototype()
	if prototype == nil {
		return nil, fail(m, "Method %s::%s does not have a prototype", r.class.DisplayName(), r.fn.Name.View())
	}
	return newMethod(m, prototype.Scope, prototype, nil), nil
}

//php:method ReflectionMethod public function hasPrototype(): bool
func (r *function) hasPrototype() bool { return r.prototype() != nil }

//php:method ReflectionMethod #[\Deprecated(since: "8.5", message: "as it has no effect since PHP 8.1")] public function setAccessible(bool $accessible): ~void
//php:method ReflectionProperty #[\Deprecated(since: "8.5", message: "as it has no effect since PHP 8.1")] public function setAccessible(bool $accessible): ~void
func setAccessible(bool) {}
