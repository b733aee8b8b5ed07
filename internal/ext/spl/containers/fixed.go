package containers

import (
	"math"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/iterator"
	"github.com/tusker-php/tusker/internal/ext/standard/serialize"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class SplFixedArray implements IteratorAggregate, ArrayAccess, Countable, JsonSerializable
//php:handlers fixedHandlers
var fixedHandlers = vm.Handlers{
	Count: countWith((*fixed).count),
	Properties: func(m *vm.VM, o *value.Object, purpose vm.Purpose) *value.Array {
		if purpose == vm.ForVars {
			return nil
		}
		return vm.StateOf[fixed](m, o).save(m, o)
	},
	Iterate: func(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
		switch {
		case vm.ClassOf(o).GetIterator.Builtin == nil:
			return nil
		case byRef:
			return refuseByRef(m)
		}
		return vm.StateOf[fixed](m, o).loop(o)
	},
	Element: func(m *vm.VM, o *value.Object, offset value.Value, _ bool) *value.Value {
		if f, ok := m.Lookup(o.State).(*fixed); ok && offset.IsInt() && offset.Bits() < uint64(len(f.slots)) && ownsElements(o) {
			return &f.slots[offset.Bits()]
		}
		return nil
	},
	ReadDim: func(m *vm.VM, o *value.Object, offset value.Value, mode bytecode.Mode) (value.Value, bool) {
		if mode == bytecode.Quiet || vm.ClassOf(o).OffsetGet.Builtin == nil {
			return value.Undef, false
		}
		return vm.StateOf[fixed](m, o).offsetGet(m, offset), true
	},
	WriteDim: func(m *vm.VM, o *value.Object, offset, v value.Value) bool {
		own := vm.ClassOf(o).OffsetSet.Builtin != nil
		if own {
			vm.StateOf[fixed](m, o).offsetSet(m, offset, v)
		}
		return own
	},
	HasDim: func(m *vm.VM, o *value.Object, offset value.Value, nonEmpty bool) (has, done bool) {
		if method := vm.ClassOf(o).OffsetExists; method.Builtin == nil {
			has, _ = m.Truth(m.CallMethod(o, method, offset))
			return has, true
		}
		v := vm.StateOf[fixed](m, o).peek(m, offset)
		return !v.IsNull() && (!nonEmpty || m.ToBool(v)), true
	},
}

type fixed struct{ buffer }

func (*fixed) Reusable()            {}
func (f *fixed) Clone(m *vm.VM) any { return &fixed{f.clone(m)} }

// fixedIndex converts an offset. It gives -1 after a throw.
func fixedIndex(m *vm.VM, offset value.Value) int64 {
	switch offset = offset.Deref(); {
	case offset.IsInt():
		return offset.Int()
	case offset.IsUndef():
		_ = m.Throw("Error", "[] operator not supported for SplFixedArray")
	case offset.Is(value.TagNull|value.TagArray|value.TagObject) || offset.IsString() && !offset.Str().Key().IsInt():
		_ = m.Throw("TypeError", "Cannot access offset of type %s on SplFixedArray", vm.TypeName(offset))
	default:
		if key, err := m.ArrayKey(offset); err == nil {
			return key.Int()
		}
	}
	return -1
}

// slot finds an element, or throws and gives nil.
func (f *fixed) slot(m *vm.VM, offset value.Value) *value.Value {
	if i := fixedIndex(m, offset); uint64(i) < uint64(len(f.slots)) {
		return &f.slots[i]
	}
	if m.Exception() == nil {
		_ = m.Throw("OutOfBoundsException", "Index invalid or out of range")
	}
	return nil
}

// peek lends an element, or gives null.
func (f *fixed) peek(m *vm.VM, offset value.Value) value.Value {
	if i := fixedIndex(m, offset); uint64(i) < uint64(len(f.slots)) {
		return f.slots[i]
	}
	return value.Null
}

//php:method SplFixedArray public function __construct(int $size = 0)
func (f *fixed) construct(m *vm.VM, size int64) error {
	if size >= 0 && len(f.slots) > 0 {
		return nil
	}
	return f.setSize(m, size)
}

//php:method SplFixedArray #[\Deprecated(since: '8.4', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')] public function __wakeup(): ~void
func (f *fixed) wakeUp(m *vm.VM, this *value.Object) {
	if len(f.slots) > 0 || this.Dynamic() == nil {
		return
	}
	props := this.SetDynamic(nil)
	m.Release(f.resize(m, props.Len(), 0))
	i := 0
	for v := range props.Values() {
		f.slots[i] = v.Retain()
		i++
	}
	m.ReleaseArray(props)
}

//php:method SplFixedArray public function __serialize(): array
func (f *fixed) save(m *vm.VM, this *value.Object) *value.Array {
	all, props := f.clone(m).array.Arr(), m.StoredProperties(this)
	for key, slot := range props.Entries() {
		m.Set(all, key, slot.Retain())
	}
	m.ReleaseArray(props)
	return all
}

//php:method SplFixedArray public function __unserialize(array $data): void
func (f *fixed) restore(m *vm.VM, this *value.Object, data *value.Array) error {
	if len(f.slots) > 0 {
		return nil
	}
	elements, props := m.NewArray(data.Len()), m.NewMap(0)
	defer m.ReleaseArray(props)
	for key, v := range data.All() {
		if key.IsInt() {
			m.Append(elements, v.Retain())
		} else {
			m.Set(props, key, v.Retain())
		}
	}
	f.slots, _ = elements.Vector()
	m.Store(&f.array, elements.Value())
	return serialize.RestoreProperties(m, this, props)
}

//php:method SplFixedArray public function count(): ~int
//php:method SplFixedArray public function getSize(): ~int
func (f *fixed) count() int { return len(f.slots) }

//php:method SplFixedArray public function toArray(): ~array
//php:method SplFixedArray public function jsonSerialize(): array
func (f *fixed) toArray(m *vm.VM) value.Value { return f.clone(m).array }

//php:method SplFixedArray public static function fromArray(array $array, bool $preserveKeys = true): ~SplFixedArray
func fixedFromArray(m *vm.VM, a *value.Array, keepKeys bool) (*value.Object, error) {
	size := int64(a.Len())
	if keepKeys {
		for key := range a.Entries() {
			switch {
			case !key.IsInt() || key.Int() < 0:
				return nil, m.Throw("InvalidArgumentException", "array must contain only positive integer keys")
			case key.Int() == math.MaxInt64:
				return nil, m.Throw("InvalidArgumentException", "integer overflow detected")
			}
			size = max(size, key.Int()+1)
		}
	}
	f, i := &fixed{newBuffer(m, int(size))}, int64(0)
	for key, v := range a.All() {
		if keepKeys {
			i = key.Int()
		}
		f.slots[i] = v.Retain()
		i++
	}
	o := m.NewObject("SplFixedArray")
	m.SetState(o, f)
	return o, nil
}

//php:method SplFixedArray public function setSize(int $size): ~true
func (f *fixed) setSize(m *vm.VM, size int64) error {
	switch n := int(size); {
	case n < 0:
		return m.ValueError(1, "must be greater than or equal to 0")
	case n > len(f.slots): // programs resize these one by one
		f.extend(m, n-len(f.slots))
	case n < len(f.slots) && n > len(f.slots)/2:
		dropped := m.Splice(f.array.Arr(), n, len(f.slots)-n, 0)
		f.slots = f.slots[:n]
		m.ReleaseArray(dropped)
	case n != len(f.slots):
		m.Release(f.resize(m, n, 0))
	}
	return nil
}

//php:method SplFixedArray public function offsetExists($index): ~bool
func (f *fixed) offsetExists(m *vm.VM, offset value.Value) bool { return !f.peek(m, offset).IsNull() }

//php:method SplFixedArray public function offsetGet($index): ~mixed
func (f *fixed) offsetGet(m *vm.VM, offset value.Value) value.Value {
	if slot := f.slot(m, offset); slot != nil {
		return slot.Retain()
	}
	return value.Undef
}

//php:method SplFixedArray public function offsetSet($index, mixed $value): ~void
func (f *fixed) offsetSet(m *vm.VM, offset, v value.Value) {
	if slot := f.slot(m, offset); slot != nil {
		m.Store(slot, v.Deref().Retain())
	}
}

//php:method SplFixedArray public function offsetUnset($index): ~void
func (f *fixed) offsetUnset(m *vm.VM, offset value.Value) { f.offsetSet(m, offset, value.Null) }

//php:method SplFixedArray public function getIterator(): Iterator
func (f *fixed) getIterator(m *vm.VM, this *value.Object) *value.Object {
	return iterator.New(m, f.loop(this))
}

type fixedLoop struct {
	holder
	fixed *fixed
	index int
}

func (f *fixed) loop(o *value.Object) *fixedLoop {
	return &fixedLoop{holder: holder{o.Retain()}, fixed: f}
}

func (it *fixedLoop) Rewind(*vm.VM) error             { it.index = 0; return nil }
func (it *fixedLoop) Next(*vm.VM) error               { it.index++; return nil }
func (it *fixedLoop) Valid(*vm.VM) (bool, error)      { return it.index < len(it.fixed.slots), nil }
func (it *fixedLoop) Key(*vm.VM) (value.Value, error) { return value.Int(it.index), nil }

func (it *fixedLoop) Step(_ *vm.VM, first, _ bool) (key, v value.Value) {
	if !first {
		it.index++
	}
	if it.index >= len(it.fixed.slots) {
		return key, v
	}
	return value.Int(it.index), it.fixed.slots[it.index].Retain()
}

func (it *fixedLoop) Current(m *vm.VM) (value.Value, error) {
	return it.fixed.offsetGet(m, value.Int(it.index)), m.Err()
}
