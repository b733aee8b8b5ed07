package vm

import (
	"slices"
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// This file evaluates what each VM has of a class: constants, enum cases,
// static properties and defaults.

// Evaluate computes a constant expression in a class scope, which may be nil.
func (vm *VM) Evaluate(init *bytecode.Initializer, scope *Class) (Value, error) {
	if init.Code == nil {
		return init.Value, nil
	}
	// A lone constant needs no frame, and its errors are at the code that wants it.
	if first := &init.Code.Code()[0]; init.Constant != "" && first.Op == bytecode.FetchConst {
		v, c := vm.constantOperand(init.Code, first)
		if v.IsUndef() || vm.UseConstant(c) && vm.exception != nil {
			return value.Undef, ErrThrown
		}
		return v.Retain(), nil
	}
	cache := &vm.Engine.units.initializers
	if scope != nil {
		cache = &scope.initializers
	}
	fn, ok := cache.Load(init.Code)
	if !ok {
		fn, _ = cache.LoadOrStore(init.Code, vm.Engine.NewFunc(init.Code, scope, nil))
	}
	return vm.Call(&Callable{Func: fn.(*Func), Class: scope})
}

// literalDefault gives a property's default if it needs no evaluation.
func (p *Property) literalDefault() (Value, bool) {
	switch d := p.Decl.Default; {
	case d == nil && (p.Check != nil || p.Is(bytecode.Virtual)):
		return value.Uninit, true
	case d == nil:
		return value.Null, true
	case d.Code != nil:
		return value.Undef, false
	case d.Value.IsInt() && p.Check != nil && p.Check.Tags&value.TagNumber == value.TagFloat:
		return value.Float(d.Value.Number()), true
	default:
		return d.Value, true
	}
}

func (c *Class) constantDefaults() []Value {
	slots := make([]Value, c.NumSlots, c.NumSlots+1)
	for _, p := range c.Layout {
		var ok bool
		if slots[p.Index], ok = p.literalDefault(); !ok {
			return nil
		}
	}
	return slots
}

// DefaultOf evaluates a property's default; it is Uninit if there is none.
func (vm *VM) DefaultOf(p *Property) (Value, error) {
	if v, ok := p.literalDefault(); ok {
		return v, nil
	}
	v, err := vm.Evaluate(p.Decl.Default, p.Class)
	if err == nil && !vm.checkProperty(p, &v, true) {
		vm.Release(v)
		return value.Undef, ErrThrown
	}
	return v, err
}

// InitClass evaluates the class's constants, defaults and static properties, if
// that is still to do. PHP does so on the first new or use of a static property.
func (vm *VM) InitClass(c *Class) error {
	if *vm.word(c.Ready) != 0 {
		return nil
	}
	reports := vm.errors.count
	if c.Parent != nil {
		if err := vm.InitClass(c.Parent); err != nil {
			return err
		}
	}
	for k := range c.Constants() {
		if k.Decl.Value != nil && k.Decl.Value.Code != nil && !slices.Contains(vm.evaluating, k) {
			if _, err := vm.ConstValue(k); err != nil {
				return err
			}
		}
	}
	if c.caseTable != 0 && vm.slotValue(c.caseTable).IsUndef() {
		if err := vm.indexCases(c); err != nil {
			return err
		}
	}
	defaults, err := vm.evaluateDefaults(c)
	if err != nil {
		return err
	}
	for p := range c.Properties() {
		if p.Is(bytecode.Static) && vm.slotValue(p.Storage).IsUndef() {
			v, err := vm.DefaultOf(p)
			if err != nil {
				return err
			}
			first := vm.slotValue(p.Storage).IsUndef()
			if vm.settleSlot(p.Storage, v); first && vm.sharesSince(reports) {
				vm.shareStatic(p)
			}
		}
	}
	if *vm.word(c.Ready) = c.readyWord(defaults); vm.sharesSince(reports) {
		vm.shareClass(c)
	}
	return nil
}

func (c *Class) readyWord(defaults []Value) uintptr {
	ready := value.Address(unsafe.SliceData(defaults))
	counted := func(v Value) bool { return v.Is(value.TagCounted) && v.RefCount() > 0 }
	if slices.ContainsFunc(defaults, counted) || !c.PlainNew() {
		ready++
	}
	return ready
}

// Initialized reports whether InitClass has succeeded.
func (vm *VM) Initialized(c *Class) bool { return *vm.word(c.Ready) != 0 }

// PlainNew reports whether new needs only memory and the defaults.
func (c *Class) PlainNew() bool {
	return c.Kind == bytecode.KindClass && !c.Flags.Has(bytecode.Abstract) && c.Handlers.Create == nil && c.Handlers.NoNew == ""
}

func (vm *VM) evaluateDefaults(c *Class) ([]Value, error) {
	if c.Template != nil {
		return c.Template, nil
	}
	block, slots := vm.AllocList(int(c.NumSlots))
	clear(slots)
	vm.ownedBlocks = append(vm.ownedBlocks, block)
	for _, p := range c.Layout {
		if parent := c.Parent; parent != nil && slices.Contains(parent.Layout, p) {
			slots[p.Index] = vm.defaults(parent)[p.Index].Retain()
			continue
		}
		v, err := vm.DefaultOf(p)
		if err != nil {
			return nil, err
		}
		slots[p.Index] = v
	}
	return slots, nil
}

// defaults lends the default slots of an initialized class.
func (vm *VM) defaults(c *Class) []Value { return value.Slice(*vm.word(c.Ready)&^1, int(c.NumSlots)) }

// StaticSlot gives the storage of a static property, accessed through class.
func (vm *VM) StaticSlot(class *Class, p *Property) (*Value, error) {
	if err := vm.InitClass(class); err != nil {
		return nil, err
	}
	return vm.slotValue(p.Storage), nil
}

// WriteStatic assigns v, which it borrows, to a static property, whatever its visibility.
func (vm *VM) WriteStatic(p *Property, v Value) error {
	slot, err := vm.StaticSlot(p.Class, p)
	if v = v.Retain(); err == nil && vm.checkProperty(p, &v, false) {
		v = vm.storeIn(slot, v, false)
	}
	vm.Release(v)
	return vm.Err()
}

// ConstValue lends the value of a class constant or the object of a case.
func (vm *VM) ConstValue(k *ClassConst) (Value, error) {
	if v := *vm.slotValue(k.Slot); !v.IsUndef() {
		return v, nil
	}
	reports := vm.errors.count
	v, err := vm.evaluateConst(k)
	if err != nil {
		return value.Undef, err
	}
	if v = vm.settleSlot(k.Slot, v); vm.sharesSince(reports) {
		vm.shareConst(k)
	}
	return v, nil
}

// settleSlot takes v as a slot's value, unless computing it filled the slot, and lends the value.
func (vm *VM) settleSlot(s Slot, v Value) Value {
	if vm.slotValue(s).IsUndef() {
		vm.own(s, v)
	} else {
		vm.Release(v)
	}
	return *vm.slotValue(s)
}

// nestedConstValue is ConstValue for another constant expression, where a cycle shows.
func (vm *VM) nestedConstValue(k *ClassConst) (Value, error) {
	if vm.slotValue(k.Slot).IsUndef() && slices.Contains(vm.evaluating, k) {
		return value.Undef, vm.Throw("Error", "Cannot declare self-referencing constant self::%s", k.Name.View())
	}
	vm.evaluating = append(vm.evaluating, k)
	v, err := vm.ConstValue(k)
	vm.evaluating = slices.DeleteFunc(vm.evaluating, func(other *ClassConst) bool { return other == k })
	return v, err
}

func (vm *VM) evaluateConst(k *ClassConst) (v Value, err error) {
	if k.Decl.Value != nil {
		if v, err = vm.Evaluate(k.Decl.Value, k.Class); err != nil {
			return v, err
		}
	}
	if k.Flags.Has(bytecode.EnumCase) {
		o := vm.AllocObject(value.Address(k.Class), 0, int(k.Class.NumSlots))
		copy(o.Slots(), []Value{k.Name.Value(), v})
		return o.Value(), nil
	}
	if k.Check != nil && !vm.Coerce(k.Check, &v, true, k.Class) {
		defer vm.Release(v)
		return value.Undef, vm.Throw("TypeError", "Cannot assign %s to class constant %s::%s of type %s",
			TypeName(v), k.Class.DisplayName(), k.Name.View(), k.Check.Decl)
	}
	return v, nil
}

// ClassConstant lends class::name as code in scope sees it. The record is nil
// unless the lookup may be cached.
func (vm *VM) ClassConstant(class *Class, name string, scope *Class) (Value, *ClassConst, error) {
	k := class.Constant(name)
	switch {
	case k == nil:
		return value.Undef, nil, vm.Throw("Error", "Undefined constant %s::%s", class.DisplayName(), name)
	case !k.VisibleFrom(scope):
		return value.Undef, nil, vm.Throw("Error", "Cannot access %s constant %s::%s", VisibilityName(k.Flags), class.DisplayName(), name)
	case class.Kind == bytecode.KindTrait:
		return value.Undef, nil, vm.Throw("Error", "Cannot access trait constant %s::%s directly", class.DisplayName(), name)
	}
	deprecated := len(k.Decl.Attributes) > 0 && vm.announceConst(k)
	if vm.exception != nil {
		return value.Undef, nil, ErrThrown
	}
	evaluate := vm.ConstValue
	switch {
	case vm.cur != nil && vm.cur.Func().Is(bytecode.ConstExpr):
		evaluate = vm.nestedConstValue
	case class.caseTable != 0 && class.Extension == nil && vm.InitClass(class) != nil: // which checks a backed enum's values
		return value.Undef, nil, ErrThrown
	}
	v, err := evaluate(k)
	if deprecated {
		k = nil
	}
	return v, k, err
}

// announceConst warns if k is deprecated, and reports whether it may be. Its own
// value and message may name it.
func (vm *VM) announceConst(k *ClassConst) bool {
	if slices.Contains(vm.evaluating, k) || slices.Contains(vm.announcing, k) {
		return true
	}
	kind := "Constant "
	if k.Flags.Has(bytecode.EnumCase) {
		kind = "Enum case "
	}
	vm.announcing = append(vm.announcing, k)
	deprecated := vm.warnDeprecated(k.Decl.Attributes, k.Class, k.Class.Extension != nil, func() string {
		return kind + k.Class.DisplayName() + "::" + k.Name.View()
	})
	vm.announcing = slices.DeleteFunc(vm.announcing, func(other *ClassConst) bool { return other == k })
	return deprecated
}
