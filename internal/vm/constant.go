package vm

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Constant is a global constant.
type Constant struct {
	Name       string
	Value      Value
	File       string
	Attributes []bytecode.Attribute
	Builtin    *BuiltinConst
	Extension  *Extension

	deprecation string // of a builtin one
}

// constantKey folds the namespace, which alone is case-insensitive.
func constantKey(name string) string {
	if i := strings.LastIndexByte(name, '\\') + 1; i > 0 {
		return Lower(name[:i]) + name[i:]
	}
	return name
}

func (e *Engine) builtinConst(name string) (*BuiltinConst, *Extension) {
	for _, x := range e.declaring(name) {
		if i, ok := slices.BinarySearchFunc(x.Consts, name, func(c BuiltinConst, key string) int { return strings.Compare(c.Name, key) }); ok {
			return &x.Consts[i], x
		}
	}
	return nil, nil
}

func (c *BuiltinConst) fixed() Value {
	switch c.Tag {
	case value.TagFloat:
		return value.Float(c.Float)
	case value.TagString:
		return value.Literal(c.String)
	}
	return value.Raw(uint64(c.Int), c.Tag)
}

// fixedConstant gives a builtin constant that the compiler may substitute.
func (e *Engine) fixedConstant(name string) (Value, bool) {
	c, _ := e.builtinConst(name)
	if c == nil || c.Get != nil || c.Deprecated != "" {
		return value.Undef, false
	}
	return c.fixed(), true
}

// FindConstant gives the global constant of that name, or nil.
func (vm *VM) FindConstant(name string) *Constant {
	name = trimRoot(name)
	if c := vm.constants.get(constantKey(name)); c != nil {
		return c
	}
	for _, literal := range [...]Value{value.True, value.False, value.Null} {
		if len(name) <= len("false") && EqualFold(name, ValueName(literal)) {
			return &Constant{Name: strings.ToUpper(name), Value: literal}
		}
	}
	if name == "__COMPILER_HALT_OFFSET__" { // for no other name need the frames be valid
		if f := vm.UserFrame(); f != nil && f.Func().Decl.Unit.HaltOffset > 0 {
			return &Constant{Name: strings.Clone(name), Value: value.Int(f.Func().Decl.Unit.HaltOffset)}
		}
	}
	shared := &vm.Engine.builtins.consts
	if c := shared.Find(name); c != nil {
		return c
	}
	builtin, x := vm.Engine.builtinConst(name)
	if builtin == nil {
		return nil
	}
	c := &Constant{Name: builtin.Name, Value: builtin.fixed(), Builtin: builtin, Extension: x}
	if builtin.Deprecated != "" {
		c.deprecation = "Constant " + c.Name + " is deprecated " + builtin.Deprecated
	}
	if builtin.Get == nil {
		shared.Set(name, *c, math.MaxInt)
		return c
	}
	if c.Value = builtin.Get(vm); c.Value.IsUndef() {
		return nil
	}
	vm.constants.set(constantKey(c.Name), c)
	return c
}

// IsSteady reports whether FindConstant, which gave c, will do so until a constant is defined.
func (vm *VM) IsSteady(name string, c *Constant) bool {
	name = trimRoot(name)
	return name != "__COMPILER_HALT_OFFSET__" && (c != nil || !vm.Engine.HasBuiltinConst(name))
}

// UserConstants yields the constants that the script has defined.
func (vm *VM) UserConstants() iter.Seq[*Constant] {
	return func(yield func(*Constant) bool) {
		for c := range vm.constants.values() {
			if c.Builtin == nil && !yield(c) {
				return
			}
		}
	}
}

// Define takes v and makes it a constant. If the name is in use it warns and gives nil.
func (vm *VM) Define(name *String, v Value) *Constant {
	if name.Frozen() {
		return vm.define(name.View(), v)
	}
	return vm.define(name.String(), v)
}

func (vm *VM) define(name string, v Value) *Constant {
	if vm.FindConstant(name) != nil || name == "__COMPILER_HALT_OFFSET__" {
		vm.Raise(EWarning, "Constant %s already defined, this will be an error in PHP 9", constantKey(name))
		vm.Release(v)
		return nil
	}
	vm.Reserve(len(vm.constants.entries) * (nameCost + len(name)))
	if n := len(vm.newConstants); n == cap(vm.newConstants) {
		vm.newConstants = make([]Constant, 0, min(max(2*n, 4), 4096))
	}
	vm.newConstants = append(vm.newConstants, Constant{Name: name, Value: v, File: vm.Position().File})
	c := &vm.newConstants[len(vm.newConstants)-1]
	key := constantKey(c.Name)
	vm.definitions++
	vm.forgetAnswers()
	if vm.constants.set(key, c); strings.Contains(key, `\`) {
		vm.shadow(vm.Engine.names[constNames].Find(key))
	}
	return c
}

// UseConstant warns if c is deprecated, and reports whether it is.
func (vm *VM) UseConstant(c *Constant) (deprecated bool) {
	if c.deprecation != "" {
		vm.Report(Diagnostic{EDeprecated, c.deprecation, vm.Position()})
		return true
	}
	attributes := c.Attributes
	if len(attributes) == 0 {
		return false
	}
	c.Attributes = nil // its message may name the constant itself
	defer func() { c.Attributes = attributes }()
	return vm.warnDeprecated(attributes, nil, false, func() string { return "Constant " + c.Name })
}

// constantOperand finds the constant that a FetchConst names, or throws and gives nil.
func (vm *VM) constantOperand(code *bytecode.Function, in *instr) *Constant {
	name := code.Consts[in.A.Index()].View()
	c := vm.FindConstant(name)
	if c == nil && in.B != 0 {
		c = vm.FindConstant(code.Consts[in.B.Index()].View())
	}
	if c == nil {
		vm.fail(`Undefined constant "%s"`, name)
	}
	return c
}

func opFetchConst(vm *VM, f *Frame, in *instr) Status {
	fn := f.Func()
	site := &fn.sites[in.PC]
	cached := vm.slotValue(site.Slot)
	if !cached.IsUndef() {
		return f.set(in, cached.Retain())
	}
	c := vm.constantOperand(fn.Decl, in)
	if c == nil {
		return Threw
	}
	if !vm.UseConstant(c) && c.Name != "__COMPILER_HALT_OFFSET__" {
		if *cached = c.Value; c.Builtin != nil && c.Builtin.Get == nil && !fn.transient {
			var unless *Name
			if in.B != 0 {
				unless = site.Name()
			}
			vm.share(vm.valuePreset(site.Slot, c.Value), unless)
		}
	}
	return f.set(in, c.Value.Retain())
}

func opDeclareConst(vm *VM, f *Frame, in *instr) Status {
	decl := &f.Func().Decl.Unit.Constants[in.Ext]
	if c := vm.define(decl.Name, vm.take(f, in.A)); c != nil {
		c.Attributes = decl.Attributes
	}
	return Next
}
