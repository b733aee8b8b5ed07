package vm

import (
	"iter"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// The slots of an enum case.
const (
	EnumName = iota
	EnumValue
)

const enumSource = `class E {
	public readonly string $name;
	public readonly int $value;
	public static function cases(): array;
	public static function from(int|string $value): static;
	public static function tryFrom(int|string $value): ?static;
}`

var enumHandlers = Handlers{NoClone: true, NoDynamic: true}

func (l *linker) declareEnumMembers() {
	e := l.vm.Engine
	e.linked.enumOnce.Do(func() { e.linked.enumMembers = CompileStub(enumSource).Classes[0] })
	members := e.linked.enumMembers
	l.Handlers = &enumHandlers
	l.declareProperty(&members.Properties[EnumName])
	bodies := []func(*VM, *Frame) Value{enumCases}
	if l.Decl.Backing != nil {
		backing := members.Properties[EnumValue]
		backing.Type = l.Decl.Backing
		l.declareProperty(&backing)
		l.caseTable = e.newSlot(value.Size)
		bodies = append(bodies, enumFrom, enumTryFrom)
	}
	for i, body := range bodies {
		decl := members.Methods[i]
		key := Lower(decl.Name)
		if l.methods.has(key) {
			l.fail("Cannot redeclare %s::%s()", l.DisplayName(), key)
		}
		fn := e.NewFunc(decl, l.Class, &Builtin{Name: key, Impl: body})
		if fn.Extension = l.Extension; i > 0 {
			fn.Checks[0] = nil // the body coerces to the backing type
		}
		l.methods.set(key, fn)
	}
}

func (l *linker) checkEnum() {
	if l.Kind != bytecode.KindEnum {
		return
	}
	for p := range l.Properties() {
		if p.Decl.Name != "name" && (p.Decl.Name != "value" || l.Decl.Backing == nil) {
			l.fail("Enum %s cannot include properties", l.DisplayName())
		}
	}
	for _, name := range [...]string{"__construct", "__destruct", "__clone", "__get", "__set", "__unset", "__isset",
		"__toString", "__debugInfo", "__serialize", "__unserialize", "__sleep", "__wakeup", "__set_state"} {
		if l.Method(name) != nil {
			l.fail("Enum %s cannot include magic method %s", l.DisplayName(), name)
		}
	}
	if l.implements("serializable") {
		l.fail("Enum %s cannot implement the Serializable interface", l.DisplayName())
	}
}

// Cases yields the constants that are an enum's cases.
func (c *Class) Cases() iter.Seq[*ClassConst] {
	return func(yield func(*ClassConst) bool) {
		for k := range c.Constants() {
			if k.Flags.Has(bytecode.EnumCase) && !yield(k) {
				return
			}
		}
	}
}

// indexCases maps a backed enum's values to its cases, and refuses bad values.
func (vm *VM) indexCases(c *Class) error {
	cases := vm.NewMap(0)
	for k := range c.Cases() {
		o, err := vm.ConstValue(k)
		if err == nil {
			err = vm.indexCase(cases, o.Obj())
		}
		if err != nil {
			vm.ReleaseArray(cases)
			return err
		}
	}
	vm.settleSlot(c.caseTable, cases.Value())
	return nil
}

func (vm *VM) indexCase(cases *Array, o *Object) error {
	c, v := ClassOf(o), *o.Slot(EnumValue)
	if !v.Is(c.Decl.Backing.Tags) {
		return vm.Throw("TypeError", "Enum case type %s does not match enum backing type %s", v.TypeName(), c.Decl.Backing)
	}
	if other := cases.Find(v); other != nil {
		return vm.Throw("Error", "Duplicate value in enum %s for cases %s and %s",
			c.DisplayName(), other.Obj().Slot(EnumName).View(), o.Slot(EnumName).View())
	}
	vm.Set(cases, v, o.Retain().Value())
	return nil
}

// CaseFor lends the case of a backed enum that has the value, or gives nil.
func (vm *VM) CaseFor(c *Class, v Value) (*Object, error) {
	if err := vm.InitClass(c); err != nil {
		return nil, err
	}
	if found := vm.slotValue(c.caseTable).Arr().Find(v); found != nil {
		return found.Obj(), nil
	}
	return nil, nil
}

func enumCases(vm *VM, f *Frame) Value {
	list := vm.NewArray(0)
	for k := range f.Func().Scope.Cases() {
		o, err := vm.ConstValue(k)
		if err != nil {
			return vm.Finish(list.Value(), err)
		}
		vm.Append(list, o.Retain())
	}
	return list.Value()
}

func enumTryFrom(vm *VM, f *Frame) Value {
	c, arg, strict := f.Func().Scope, f.Slot(0), f.Prev().strict()
	switch backing := c.Property("value").Check; {
	case arg.Is(backing.Tags):
	case arg.IsNull() && !strict && vm.coerceNull(value.TagInt, arg):
		vm.Raise(EDeprecated, "%s(): Passing null to parameter #1 ($value) of type string|int is deprecated", f.Func().FullName())
		vm.Coerce(backing, arg, false, nil)
	case vm.Coerce(backing, arg, strict, nil):
	case backing.Tags == value.TagString && !strict:
		_ = vm.TypeError(1, "string|int", *arg)
	default:
		_ = vm.TypeError(1, backing.Decl.String(), *arg)
	}
	if vm.exception != nil {
		return value.Undef
	}
	o, err := vm.CaseFor(c, *arg)
	return vm.Finish(OrElse(o, value.TagObject, value.Null).Retain(), err)
}

func enumFrom(vm *VM, f *Frame) Value {
	found := enumTryFrom(vm, f)
	if !found.IsNull() {
		return found
	}
	shown := vm.GoString(*f.Slot(0))
	if f.Slot(0).IsString() {
		shown = `"` + shown + `"`
	}
	vm.throw("ValueError", "%s is not a valid backing value for enum %s", shown, f.Func().Scope.DisplayName())
	return value.Undef
}
