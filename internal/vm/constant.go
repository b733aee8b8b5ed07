package vm

import (
	"iter"
	"math"
	"slices"
	"sort"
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

// constantTable has the constants of one VM. Most need no record, and so are no work for Go's collector.
type constantTable struct {
	byKey   *Array // a constant's value, or a pointer to its record
	records []*Constant
	files   []constantFile
}

// constantFile is the file that has defined the constants from a position on.
type constantFile struct {
	from int
	path string
}

// recordCost is about what a constant's record takes of Go's memory, besides its name.
const recordCost = 128

func (vm *VM) addRecord(c *Constant) {
	t := &vm.constants
	vm.Reserve(len(t.records) * (recordCost + len(c.Name)))
	t.records = append(t.records, c)
	key := vm.NewString(constantKey(c.Name))
	*vm.NewSlot(t.byKey, key.Value()) = value.Pointer(c)
	vm.ReleaseString(key)
}

// describe gives the record in a slot, or makes one.
func (t *constantTable) describe(slot *Value) *Constant {
	if slot.Is(value.TagPointer) {
		return value.Pointee[Constant](*slot)
	}
	pos := t.byKey.PositionOf(slot)
	file := t.files[sort.Search(len(t.files), func(i int) bool { return t.files[i].from > pos })-1]
	return &Constant{Name: t.byKey.KeyAt(pos).View(), Value: *slot, File: file.path}
}

// FindConstant gives the global constant of that name, or nil.
func (vm *VM) FindConstant(name string) *Constant {
	v, c := vm.ConstantValue(name)
	if c == nil && !v.IsUndef() {
		return vm.constants.describe(vm.constants.byKey.FindName(trimRoot(name)))
	}
	return c
}

// ConstantValue lends the value of a global constant, or gives Undef. The record is nil unless the constant
// is builtin, in a namespace or has attributes.
func (vm *VM) ConstantValue(name string) (Value, *Constant) {
	name = trimRoot(name)
	var c *Constant
	if slot := vm.constants.byKey.FindName(constantKey(name)); slot == nil {
		c = vm.predefined(name)
	} else if slot.Is(value.TagPointer) {
		c = value.Pointee[Constant](*slot)
	} else {
		return *slot, nil
	}
	if c == nil {
		return value.Undef, nil
	}
	return c.Value, c
}

// predefined gives a constant that no script defines, and that the VM has no record of.
func (vm *VM) predefined(name string) *Constant {
	if len(name) <= len("false") {
		for _, literal := range [...]Value{value.True, value.False, value.Null} {
			if EqualFold(name, ValueName(literal)) {
				return &Constant{Name: strings.ToUpper(name), Value: literal}
			}
		}
	}
	if name == "__COMPILER_HALT_OFFSET__" { // for no other name need the frames be valid
		if f := vm.UserFrame(); f != nil && f.Func().Decl.Unit.HaltOffset > 0 {
			return &Constant{Name: strings.Clone(name), Value: value.Int(f.Func().Decl.Unit.HaltOffset)}
		}
	}
	shared, hash := &vm.Engine.builtins.consts, hashName(name)
	if vm.Engine.lacks(hash) {
		return nil
	} else if c := shared.find(name, hash, false); c != nil {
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
	vm.addRecord(c)
	return c
}

// IsSteady reports whether ConstantValue, which gave v, will do so until a constant is defined.
func (vm *VM) IsSteady(name string, v Value) bool {
	name = trimRoot(name)
	return name != "__COMPILER_HALT_OFFSET__" && (!v.IsUndef() || !vm.Engine.HasBuiltinConst(name))
}

// UserConstants yields the constants that the script has defined.
func (vm *VM) UserConstants() iter.Seq[*Constant] {
	return func(yield func(*Constant) bool) {
		for _, slot := range vm.constants.byKey.Entries() {
			if c := vm.constants.describe(slot); c.Builtin == nil && !yield(c) {
				return
			}
		}
	}
}

// Define takes v and makes it a constant. If the name is in use it warns and gives false.
func (vm *VM) Define(name *String, v Value, attributes []bytecode.Attribute) bool {
	t, text := &vm.constants, name.View()
	plain := attributes == nil && strings.IndexByte(text, '\\') < 0
	var taken bool
	if plain { // this leaves the hash in the name
		taken = t.byKey.FindString(name) != nil || vm.predefined(text) != nil
	} else {
		taken = t.byKey.FindName(constantKey(text)) != nil || vm.FindConstant(text) != nil
	}
	if taken || text == "__COMPILER_HALT_OFFSET__" {
		vm.Raise(EWarning, "Constant %s already defined, this will be an error in PHP 9", constantKey(text))
		vm.Release(v)
		return false
	}
	path := noActiveFile
	if f := vm.UserFrame(); f != nil {
		path = f.Func().Decl.Unit.Path
	}
	if plain {
		if len(t.files) == 0 || t.files[len(t.files)-1].path != path {
			t.files = append(t.files, constantFile{t.byKey.End(), path})
		}
		*vm.NewSlot(t.byKey, name.Value()) = v
	} else {
		vm.addRecord(&Constant{Name: name.ForRequest(), Value: v, File: path, Attributes: attributes})
		if strings.Contains(text, `\`) {
			vm.shadow(vm.Engine.names[constNames].Find(constantKey(text)))
		}
	}
	vm.definitions++
	vm.forgetAnswers()
	return true
}

// UseConstant warns if c, which may be nil, is deprecated, and reports whether it is.
func (vm *VM) UseConstant(c *Constant) (deprecated bool) {
	if c == nil {
		return false
	} else if c.deprecation != "" {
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

// constantOperand is ConstantValue for the name in a FetchConst. It throws if there is no such constant.
func (vm *VM) constantOperand(code *bytecode.Function, in *instr) (Value, *Constant) {
	name := code.Consts[in.A.Index()].View()
	v, c := vm.ConstantValue(name)
	if v.IsUndef() && in.B != 0 {
		v, c = vm.ConstantValue(code.Consts[in.B.Index()].View())
	}
	if v.IsUndef() {
		vm.fail(`Undefined constant "%s"`, name)
	}
	return v, c
}

func opFetchConst(vm *VM, f *Frame, in *instr) Status {
	fn := f.Func()
	site := &fn.sites[in.PC]
	cached := vm.slotValue(site.Slot)
	if !cached.IsUndef() {
		return f.set(in, cached.Retain())
	}
	v, c := vm.constantOperand(fn.Decl, in)
	switch {
	case v.IsUndef():
		return Threw
	case c == nil:
		*cached = v
	case !vm.UseConstant(c) && c.Name != "__COMPILER_HALT_OFFSET__":
		if *cached = v; c.Builtin != nil && c.Builtin.Get == nil && !fn.transient {
			var unless *Name
			if in.B != 0 {
				unless = site.Name()
			}
			vm.share(vm.valuePreset(site.Slot, v), unless)
		}
	}
	return f.set(in, v.Retain())
}

func opDeclareConst(vm *VM, f *Frame, in *instr) Status {
	decl := &f.Func().Decl.Unit.Constants[in.Ext]
	name := vm.NewString(decl.Name)
	vm.Define(name, vm.take(f, in.A), decl.Attributes)
	vm.ReleaseString(name)
	return Next
}
