package containers

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/standard/array"
	"github.com/tusker-php/tusker/internal/ext/standard/serialize"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// wrap makes an array or an object the elements. With adopt, it also takes on the
// flags of another ArrayObject or ArrayIterator.
func (w *wrapper) wrap(m *vm.VM, v value.Value, adopt bool) error {
	if v.IsArray() {
		w.setBacking(m, v.Retain(), nil)
		return nil
	}
	m.Deprecate("Using an object as a backing array for %s is deprecated, as it allows violating class constraints and invariants", m.Frame().Func().Scope.Name.View())
	class, other := vm.ClassOf(v.Obj()), asWrapper(m, v)
	switch {
	case m.Exception() != nil:
		return vm.ErrThrown
	case other == w:
		w.setBacking(m, value.Undef, nil)
		return nil
	case other != nil:
		for link := other; link != nil; link = link.inner {
			if link == w {
				return m.Throw("InvalidArgumentException", "%s cannot be backed by an object that it backs", vm.ClassOf(w.object).DisplayName())
			}
		}
		if adopt {
			w.flags |= other.flags
		}
	case class.Kind == bytecode.KindEnum:
		return m.Throw("InvalidArgumentException", "Enums are not compatible with %s", vm.ClassOf(w.object).DisplayName())
	case class.Handlers.Properties != nil:
		return m.Throw("InvalidArgumentException", "Overloaded object of type %s is not compatible with %s", class.DisplayName(), vm.ClassOf(w.object).DisplayName())
	}
	w.setBacking(m, v.Retain(), other)
	return nil
}

//php:method ArrayObject public function __construct(object|array $array = [], int $flags = 0, string $iteratorClass = ArrayIterator::class)
func (w *wrapper) constructObject(m *vm.VM, v value.Value, flags int64, iteratorClass string) error {
	if m.NumArgs() > 2 {
		if err := w.useIteratorClass(m, iteratorClass, 3); err != nil {
			return err
		}
	}
	return w.construct(m, v, flags)
}

//php:method ArrayIterator public function __construct(object|array $array = [], int $flags = 0)
func (w *wrapper) construct(m *vm.VM, v value.Value, flags int64) error {
	if m.NumArgs() == 0 {
		return nil
	}
	w.flags |= flags & publicFlags
	return w.wrap(m, v, m.NumArgs() == 1)
}

//php:method ArrayObject public function getArrayCopy(): ~array
//php:method ArrayIterator public function getArrayCopy(): ~array
func (w *wrapper) getArrayCopy(m *vm.VM) *value.Array { return w.table().snapshot(m) }

//php:method ArrayObject public function count(): ~int
//php:method ArrayIterator public function count(): ~int
func (w *wrapper) count() int {
	t := w.table()
	n := t.array().Len()
	for _, p := range t.declared() {
		if t.owner.Slot(p.Index).Exists() && !isMangled(p.Mangled.Value()) {
			n++
		}
	}
	return n
}

//php:method ArrayObject public function getFlags(): ~int
//php:method ArrayIterator public function getFlags(): ~int
func (w *wrapper) getFlags() int64 { return w.flags }

//php:method ArrayObject public function setFlags(int $flags): ~void
//php:method ArrayIterator public function setFlags(int $flags): ~void
func (w *wrapper) setFlags(flags int64) { w.flags = flags & publicFlags }

// sort sorts the elements. An object's declared properties keep their places.
func (w *wrapper) sort(m *vm.VM, how array.Sort) {
	if name := m.Frame().Func().Name.View(); m.FindFunc(name) == nil {
		_ = m.Throw("Error", "Cannot call method %s when function %[1]s is disabled", name)
		return
	}
	t := w.table()
	old := t.array().Retain()
	w.sorting++
	sorted := how.Apply(m, old)
	w.sorting--
	switch {
	case t != w.table():
		m.ReleaseArray(sorted)
	case t.owner == nil:
		m.Store(&t.root.backing, sorted.Value())
	default:
		if unsorted := t.owner.SetDynamic(sorted); unsorted != nil {
			m.ReleaseArray(unsorted)
		}
	}
	m.ReleaseArray(old)
}

//php:method ArrayObject public function asort(int $flags = SORT_REGULAR): ~true
//php:method ArrayIterator public function asort(int $flags = SORT_REGULAR): ~true
func (w *wrapper) asort(m *vm.VM, flags int64) { w.sort(m, array.Sort{Flags: flags}) }

//php:method ArrayObject public function ksort(int $flags = SORT_REGULAR): ~true
//php:method ArrayIterator public function ksort(int $flags = SORT_REGULAR): ~true
func (w *wrapper) ksort(m *vm.VM, flags int64) { w.sort(m, array.Sort{ByKey: true, Flags: flags}) }

//php:method ArrayObject public function uasort(callable $callback): ~true
//php:method ArrayIterator public function uasort(callable $callback): ~true
func (w *wrapper) uasort(m *vm.VM, fn *vm.Callable) { w.sort(m, array.Sort{Callback: fn}) }

//php:method ArrayObject public function uksort(callable $callback): ~true
//php:method ArrayIterator public function uksort(callable $callback): ~true
func (w *wrapper) uksort(m *vm.VM, fn *vm.Callable) { w.sort(m, array.Sort{ByKey: true, Callback: fn}) }

//php:method ArrayObject public function natsort(): ~true
//php:method ArrayIterator public function natsort(): ~true
func (w *wrapper) natsort(m *vm.VM) { w.asort(m, array.SORT_NATURAL) }

//php:method ArrayObject public function natcasesort(): ~true
//php:method ArrayIterator public function natcasesort(): ~true
func (w *wrapper) natcasesort(m *vm.VM) { w.asort(m, array.SORT_NATURAL|array.SORT_FLAG_CASE) }

func (w *wrapper) savedFlags() value.Value {
	if w.backing.IsUndef() {
		return value.Int(w.flags | savedAsSelf)
	}
	return value.Int(w.flags)
}

//php:method ArrayObject public function unserialize(string $data): ~void
//php:method ArrayIterator public function unserialize(string $data): ~void
func (w *wrapper) unserialize(m *vm.VM, data string) error {
	return decodeWith(m, data, func(d *serialize.Decoder) bool {
		if w.checkChange(m) != nil || !d.Skip("x:") {
			return false
		}
		flags := d.Decode()
		if flags == nil || !flags.IsInt() {
			return false
		}
		if w.setFlags(flags.Int()); flags.Int()&savedAsSelf != 0 {
			w.setBacking(m, value.Undef, nil)
			return decodeMembers(m, d, w.object)
		}
		if kind := d.Peek(); kind != 'a' && kind != 'O' && kind != 'C' && kind != 'r' {
			return false
		}
		elements := d.Decode()
		return elements != nil && elements.Is(value.TagArray|value.TagObject) && w.wrap(m, *elements, true) == nil &&
			d.Skip(";") && decodeMembers(m, d, w.object)
	})
}

//php:method ArrayObject public function serialize(): ~string
//php:method ArrayIterator public function serialize(): ~string
func (w *wrapper) serialize(m *vm.VM) *value.String {
	e := serialize.NewEncoder(m)
	e.Add("x:")
	if e.Encode(w.savedFlags()); !w.backing.IsUndef() {
		e.Encode(w.backing)
		e.AddByte(';')
	}
	return encodeMembers(m, e, w.object)
}

//php:method ArrayObject public function __serialize(): ~array
//php:method ArrayIterator public function __serialize(): ~array
func (w *wrapper) save(m *vm.VM) *value.Array {
	elements, iteratorClass := value.Null, value.Null
	if !w.backing.IsUndef() {
		elements = w.backing.Retain()
	}
	if name := w.getIteratorClass(); name != "ArrayIterator" {
		iteratorClass = m.Str(name)
	}
	return m.NewList(w.savedFlags(), elements, m.StoredProperties(w.object).Value(), iteratorClass)
}

//php:method ArrayObject public function __unserialize(array $data): ~void
//php:method ArrayIterator public function __unserialize(array $data): ~void
func (w *wrapper) restore(m *vm.VM, data *value.Array) (err error) {
	if !hasTags(data, value.TagInt, value.TagAny, value.TagArray) || data.GetInt(3).Is(value.TagAny&^value.TagNull&^value.TagString) {
		return illTyped(m)
	}
	flags, elements, members, name := data.GetInt(0).Int(), data.GetInt(1), data.GetInt(2).Retain(), data.GetInt(3).Retain()
	defer m.Release(members)
	defer m.Release(name)
	switch w.setFlags(flags); {
	case flags&savedAsSelf != 0:
		w.setBacking(m, value.Undef, nil)
	case !elements.Is(value.TagArray | value.TagObject):
		err = m.Throw("InvalidArgumentException", "Passed variable is not an array or object")
	default:
		err = w.wrap(m, elements, true)
	}
	if err != nil || serialize.RestoreProperties(m, w.object, members.Arr()) != nil || !name.IsString() {
		return m.Err()
	}
	const refusal = "Cannot deserialize ArrayObject with iterator class '%s'; %s"
	switch class := m.LoadClass(name.View()); {
	case class == nil:
		return m.Throw("InvalidArgumentException", refusal, name.View(), "no such class exists")
	case !class.Extends(m.BuiltinClass("ArrayIterator")):
		return m.Throw("InvalidArgumentException", refusal, name.View(), "this class does not implement the Iterator interface")
	default:
		w.iteratorClass = class
	}
	return nil
}

//php:method ArrayObject public function getIterator(): ~Iterator
func (w *wrapper) getIterator(m *vm.VM) (*value.Object, error) {
	class := w.iteratorClass
	if class == nil {
		class = m.BuiltinClass("ArrayIterator")
	}
	o, err := m.Instantiate(class)
	if err == nil {
		it := wrapperOf(m, o)
		it.flags = w.flags
		it.setBacking(m, w.object.Value().Retain(), w)
	}
	return o, err
}

//php:method ArrayObject public function exchangeArray(object|array $array): ~array
func (w *wrapper) exchangeArray(m *vm.VM, v value.Value) (*value.Array, error) {
	if err := w.checkChange(m); err != nil {
		return nil, err
	}
	return w.getArrayCopy(m), w.wrap(m, v, true)
}

//php:method ArrayObject public function setIteratorClass(string $iteratorClass): ~void
func (w *wrapper) setIteratorClass(m *vm.VM, name string) error {
	return w.useIteratorClass(m, name, 1)
}

func (w *wrapper) useIteratorClass(m *vm.VM, name string, arg int) error {
	class := m.LoadClass(name)
	if class == nil || !class.Extends(m.BuiltinClass("ArrayIterator")) {
		return m.ArgError("TypeError", arg, "must be a class name derived from ArrayIterator, %s given", name)
	}
	w.iteratorClass = class
	return nil
}

//php:method ArrayObject public function getIteratorClass(): ~string
func (w *wrapper) getIteratorClass() string {
	if w.iteratorClass == nil {
		return "ArrayIterator"
	}
	return w.iteratorClass.Name.View()
}

//php:method ArrayObject public function __debugInfo(): ~array
//php:method ArrayIterator public function __debugInfo(): ~array
func (w *wrapper) debugInfo(m *vm.VM) *value.Array {
	if w.backing.IsUndef() {
		return m.StoredProperties(w.object)
	}
	return debugInfo(m, w.object, m.Frame().Func().Scope.Name.View(), []string{"storage"}, w.backing.Retain())
}
