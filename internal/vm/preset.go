package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Much of what a request works out is the same in every request: the builtin that a name
// means, a class's literal constants, its defaults. The first VM to fill such a slot makes
// it a preset, and later VMs start with it filled.

type preset struct {
	bits uint64
	tag  value.Tag // zero for a word
	slot Slot
}

type presetList struct {
	mu      sync.Mutex
	current atomic.Pointer[presetVersion]
}

type presetVersion struct {
	items  []preset
	number int
}

// fallbacks are the presets that hold only while a namespaced name is not declared.
type fallbacks struct {
	slots     []Slot
	since     []int // for each, the first version that has it
	withdrawn int   // the first version that has none, or zero
}

func (l *presetList) load() presetVersion {
	if v := l.current.Load(); v != nil {
		return *v
	}
	return presetVersion{}
}

// publish needs the lock. It gives the number of the new version.
func (l *presetList) publish(items []preset) int {
	v := &presetVersion{items, l.load().number + 1}
	l.current.Store(v)
	return v.number
}

func (vm *VM) applyPresets() {
	vm.presets = vm.Engine.presets.load()
	for _, p := range vm.presets.items {
		if p.tag == 0 {
			*vm.word(p.slot) = uintptr(p.bits)
		} else {
			*vm.slotValue(p.slot) = value.Raw(p.bits, p.tag)
		}
	}
}

// shares reports whether later VMs follow this one.
func (vm *VM) shares() bool { return vm.Engine.Spares > 0 }

// sharesSince is shares, unless a warning, which each request must give, has come after so many.
func (vm *VM) sharesSince(reports int) bool { return vm.shares() && vm.errors.count == reports }

func wordPreset(s Slot, word uintptr) preset { return preset{bits: uint64(word), slot: s} }

// valuePreset freezes v, which holds no object.
func (vm *VM) valuePreset(s Slot, v Value) preset {
	return preset{vm.Engine.Literals.Freeze(v).Bits(), v.Tag(), s}
}

// share adds a preset. If unless is set, it holds only while that name is not declared.
func (vm *VM) share(p preset, unless *Name) {
	if !vm.shares() {
		return
	}
	l := &vm.Engine.presets
	l.mu.Lock()
	defer l.mu.Unlock()
	if unless != nil {
		var f fallbacks
		if old := unless.fallbacks.Load(); old != nil {
			f = *old
		}
		if f.withdrawn != 0 {
			return
		}
		f.slots, f.since = append(f.slots, p.slot), append(f.since, l.load().number+1)
		unless.fallbacks.Store(&f)
	}
	l.publish(append(l.load().items, p))
}

// shadow is told that the VM declares a name. Instructions that fell back from it to a
// builtin in other VMs must now look for themselves.
func (vm *VM) shadow(n *Name) {
	if n == nil || n.fallbacks.Load() == nil {
		return
	}
	f := vm.Engine.presets.withdraw(n)
	for i, s := range f.slots {
		if f.since[i] <= vm.presets.number && vm.presets.number < f.withdrawn {
			*vm.slotValue(s) = value.Undef
		}
	}
}

func (l *presetList) withdraw(n *Name) fallbacks {
	l.mu.Lock()
	defer l.mu.Unlock()
	f := *n.fallbacks.Load()
	if f.withdrawn == 0 {
		f.withdrawn = l.publish(slices.DeleteFunc(slices.Clone(l.load().items), func(p preset) bool { return slices.Contains(f.slots, p.slot) }))
		n.fallbacks.Store(&f)
	}
	return f
}

// isFixed reports whether a constant expression, which has just been evaluated in scope
// without a warning, has that value in every VM. It may use only literals and the class's
// own fixed constants, since another class would have to be loaded.
func (vm *VM) isFixed(init *bytecode.Initializer, scope *Class) bool {
	if init == nil || init.Code == nil {
		return true
	}
	code := init.Code
	joins, floats := false, slices.ContainsFunc(code.Consts, Value.IsFloat) // a float's text depends on a setting
	for _, in := range code.Code() {
		switch in.Op {
		case bytecode.ClassConst:
			if in.A.Kind() != bytecode.Scope || in.A.Index() != bytecode.ScopeSelf || in.B.Kind() != bytecode.Const {
				return false
			}
			k := scope.Constant(code.Consts[in.B.Index()].View())
			if k == nil || !k.fixed.Load() {
				return false
			}
			floats = floats || vm.slotValue(k.Slot).IsFloat()
		case bytecode.Concat, bytecode.Text, bytecode.Join:
			joins = true
		case bytecode.Add, bytecode.Sub, bytecode.Mul:
			floats = true
		case bytecode.BitAnd, bytecode.BitOr, bytecode.BitXor, bytecode.BitNot, bytecode.ShiftLeft, bytecode.ShiftRight,
			bytecode.MakeArray, bytecode.NewArray, bytecode.ArrayAdd, bytecode.ArraySpread, bytecode.Restrict,
			bytecode.ClassName, bytecode.Move, bytecode.Return:
		default:
			return false
		}
	}
	return !joins || !floats
}

// shareConst is told that a class constant has been evaluated without a warning.
func (vm *VM) shareConst(k *ClassConst) {
	if k.Class.Kind != bytecode.KindEnum && len(k.Decl.Attributes) == 0 && vm.isFixed(k.Decl.Value, k.Class) && !k.fixed.Swap(true) {
		vm.share(vm.valuePreset(k.Slot, *vm.slotValue(k.Slot)), nil)
	}
}

// shareStatic is told that a static property has got its default without a warning.
func (vm *VM) shareStatic(p *Property) {
	if vm.isFixed(p.Decl.Default, p.Class) && atomic.SwapUint32(&p.fixed, 1) == 0 {
		vm.share(vm.valuePreset(p.Storage, *vm.slotValue(p.Storage)), nil)
	}
}

// shareClass is told that a class has been initialized without a warning. If nothing
// about it is left for a later VM to evaluate, it starts as ready there.
func (vm *VM) shareClass(c *Class) {
	if c.Kind == bytecode.KindEnum || c.varies.Load() {
		return
	}
	fixed := c.Parent == nil || c.Parent.fixedDefaults.Load() != nil
	for k := range c.Constants() {
		fixed = fixed && (k.Decl.Value.Code == nil || k.fixed.Load())
	}
	for p := range c.Properties() {
		fixed = fixed && (!p.Is(bytecode.Static) || atomic.LoadUint32(&p.fixed) != 0)
	}
	for _, p := range c.Layout {
		fixed = fixed && vm.isFixed(p.Decl.Default, p.Class)
	}
	if !fixed {
		c.varies.Store(true)
		return
	}
	defaults := c.Template
	if defaults == nil {
		for _, v := range vm.defaults(c) {
			defaults = append(defaults, vm.Engine.Literals.Freeze(v))
		}
	}
	if c.fixedDefaults.CompareAndSwap(nil, &defaults) {
		vm.share(wordPreset(c.Ready, c.readyWord(defaults)), nil)
	}
}
