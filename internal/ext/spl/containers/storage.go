package containers

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/standard/serialize"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class SplObjectStorage implements Countable, SeekableIterator, Serializable, ArrayAccess
//php:handlers storageHandlers
var storageHandlers = vm.Handlers{
	Create:  createStorage,
	Clone:   cloneStorage,
	Count:   countWith((*storage).size),
	Compare: compareStorages,
	Iterate: func(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
		if byRef || !iteratesItself(o) {
			return nil
		}
		return storageLoop{vm.StateOf[storage](m, o.Retain())}
	},
	Element: func(m *vm.VM, o *value.Object, offset value.Value, write bool) *value.Value {
		switch s := m.Lookup(o.State).(*storage); {
		case !offset.IsObject() || s.getHash != nil || !ownsElements(o):
		case write:
			return s.infoSlot(m, offset.Obj(), value.Int(offset.Obj().ID()))
		default:
			if pair := s.pairs.Arr().FindInt(offset.Obj().ID()); pair != nil {
				return pair.Arr().SlotAt(1)
			}
		}
		return nil
	},
	ReadDim: func(m *vm.VM, o *value.Object, offset value.Value, mode bytecode.Mode) (value.Value, bool) {
		if !offset.IsObject() || mode == bytecode.Quiet || vm.ClassOf(o).OffsetGet.Builtin == nil {
			return value.Undef, false
		}
		v, _ := vm.StateOf[storage](m, o).offsetGet(m, offset)
		return v, true
	},
	WriteDim: func(m *vm.VM, o *value.Object, offset, v value.Value) bool {
		own := offset.IsObject() && vm.ClassOf(o).OffsetSet.Builtin != nil
		if own {
			vm.StateOf[storage](m, o).attach(m, offset.Obj(), v.Deref())
		}
		return own
	},
	HasDim: func(m *vm.VM, o *value.Object, offset value.Value, nonEmpty bool) (has, done bool) {
		done = offset.IsObject() && !nonEmpty && vm.ClassOf(o).OffsetExists.Builtin != nil
		return done && vm.StateOf[storage](m, o).contains(m, offset.Obj()), done
	},
}

// storage is the state of SplObjectStorage and MultipleIterator.
type storage struct {
	// pairs has a list of an object and its info under each id or hash. Its
	// internal pointer is the iteration's position.
	pairs   value.Value
	index   int64
	object  *value.Object // not counted
	getHash *vm.Func
	flags   int64 // of a MultipleIterator
}

func createStorage(m *vm.VM, o *value.Object) {
	*vm.StateOf[storage](m, o) = storage{pairs: value.EmptyArray().Value(), object: o, getHash: override(o, "gethash")}
}

func cloneStorage(m *vm.VM, from, to *value.Object) {
	createStorage(m, to)
	vm.StateOf[storage](m, to).addAll(m, from)
}

func compareStorages(m *vm.VM, a, b value.Value) (int, bool) {
	if !m.InstanceOf(a, "SplObjectStorage") || !m.InstanceOf(b, "SplObjectStorage") {
		return 0, false
	}
	return vm.Uncomparable, !m.Equal(vm.StateOf[storage](m, a.Obj()).pairs, vm.StateOf[storage](m, b.Obj()).pairs)
}

func (*storage) Reusable()                       {}
func (s *storage) Free(m *vm.VM)                 { m.Store(&s.pairs, value.EmptyArray().Value()) }
func (s *storage) Trace(visit func(value.Value)) { visit(s.pairs) }

//php:method MultipleIterator public function countIterators(): ~int
func (s *storage) size() int { return s.pairs.Arr().Len() }

// each lends the objects and infos that there are now, until visit reports false or throws.
func (s *storage) each(m *vm.VM, visit func(o *value.Object, info value.Value) bool) {
	pairs := s.pairs.Retain()
	for pair := range pairs.Arr().Values() {
		if !visit(pair.Arr().SlotAt(0).Obj(), *pair.Arr().SlotAt(1)) || m.Exception() != nil {
			break
		}
	}
	m.Release(pairs)
}

// hash gives the owned key of an object, or Undef after a throw.
func (s *storage) hash(m *vm.VM, o *value.Object) value.Value {
	if s.getHash == nil {
		return value.Int(o.ID())
	}
	hash, err := m.CallMethod(s.object, s.getHash, o.Value())
	if err == nil && !hash.IsString() {
		err = m.Throw("TypeError", "%s::getHash(): Return value must be of type string, %s returned", vm.ClassOf(s.object).DisplayName(), vm.ValueName(hash))
	}
	return m.Finish(hash, err)
}

func (s *storage) find(m *vm.VM, o *value.Object) (pair *value.Value) {
	if s.getHash == nil {
		return s.pairs.Arr().FindInt(o.ID())
	}
	if key := s.hash(m, o); !key.IsUndef() {
		pair = s.pairs.Arr().Find(key)
		m.Release(key)
	}
	return pair
}

//php:method SplObjectStorage #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetSet() instead')] public function attach(object $object, mixed $info = null): ~void
func (s *storage) attach(m *vm.VM, o *value.Object, info value.Value) {
	if key := s.hash(m, o); !key.IsUndef() {
		m.Store(s.infoSlot(m, o, key), info.Retain())
		m.Release(key)
	}
}

// infoSlot gives the slot of an object's info for writing, and adds the object if it is new.
func (s *storage) infoSlot(m *vm.VM, o *value.Object, key value.Value) *value.Value {
	if s.pairs.Arr() == value.EmptyArray() {
		s.pairs = m.NewMap(8).Value()
	}
	pair := m.Writable(&s.pairs).Find(key)
	if pair == nil { // memory may run out, so the pair is made first
		made := m.NewList(o.Value().Retain(), value.Null)
		*m.NewSlot(s.pairs.Arr(), key) = made.Value()
		return made.SlotAt(1)
	}
	return m.Writable(pair).SlotAt(1)
}

//php:method SplObjectStorage #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetUnset() instead')] public function detach(object $object): ~void
//php:method MultipleIterator public function detachIterator(Iterator $iterator): ~void
func (s *storage) detach(m *vm.VM, o *value.Object) {
	if pair := s.find(m, o); pair != nil {
		pos := s.pairs.Arr().PositionOf(pair)
		m.Release(m.TakeAt(m.Writable(&s.pairs), pos))
	}
	s.moveTo(m, 0, 0)
}

//php:method SplObjectStorage #[\Deprecated(since: '8.5', message: 'use method SplObjectStorage::offsetExists() instead')] public function contains(object $object): ~bool
//php:method MultipleIterator public function containsIterator(Iterator $iterator): ~bool
func (s *storage) contains(m *vm.VM, o *value.Object) bool { return s.find(m, o) != nil }

//php:method SplObjectStorage public function addAll(SplObjectStorage $storage): ~int
func (s *storage) addAll(m *vm.VM, other *value.Object) int {
	vm.StateOf[storage](m, other).each(m, func(o *value.Object, info value.Value) bool {
		s.attach(m, o, info)
		return true
	})
	s.index = 0
	return s.size()
}

//php:method SplObjectStorage public function removeAll(SplObjectStorage $storage): ~int
func (s *storage) removeAll(m *vm.VM, other *value.Object) int {
	vm.StateOf[storage](m, other).each(m, func(o *value.Object, _ value.Value) bool {
		s.detach(m, o)
		return true
	})
	s.moveTo(m, 0, 0)
	return s.size()
}

//php:method SplObjectStorage public function removeAllExcept(SplObjectStorage $storage): ~int
func (s *storage) removeAllExcept(m *vm.VM, other *value.Object) int {
	s.each(m, func(o *value.Object, _ value.Value) bool {
		if !vm.StateOf[storage](m, other).contains(m, o) && m.Exception() == nil {
			s.detach(m, o)
		}
		return true
	})
	s.moveTo(m, 0, 0)
	return s.size()
}

func (s *storage) moveTo(m *vm.VM, pos int, index int64) {
	if s.index = index; s.size() > 0 {
		m.Writable(&s.pairs).SetPointer(pos)
	}
}

// currentPair gives nil at the end.
func (s *storage) currentPair() *value.Value {
	a := s.pairs.Arr()
	if pos := a.Pointer(); pos < a.End() {
		return a.SlotAt(pos)
	}
	return nil
}

//php:method SplObjectStorage public function getInfo(): ~mixed
func (s *storage) getInfo() value.Value {
	if pair := s.currentPair(); pair != nil {
		return pair.Arr().SlotAt(1).Retain()
	}
	return value.Null
}

//php:method SplObjectStorage public function setInfo(mixed $info): ~void
func (s *storage) setInfo(m *vm.VM, info value.Value) {
	m.Writable(&s.pairs)
	if pair := s.currentPair(); pair != nil {
		m.Store(m.Writable(pair).SlotAt(1), info.Retain())
	}
}

//php:method SplObjectStorage public function count(int $mode = COUNT_NORMAL): ~int
func (s *storage) count(int64) int { return s.size() }

//php:method SplObjectStorage public function rewind(): ~void
func (s *storage) rewind(m *vm.VM) error {
	s.moveTo(m, 0, 0)
	return nil
}

//php:method SplObjectStorage public function valid(): ~bool
func (s *storage) valid(*vm.VM) (bool, error) { return s.currentPair() != nil, nil }

//php:method SplObjectStorage public function key(): ~int
func (s *storage) key(*vm.VM) (value.Value, error) { return value.Int(s.index), nil }

//php:method SplObjectStorage public function current(): ~object
func (s *storage) current(m *vm.VM) (value.Value, error) {
	if pair := s.currentPair(); pair != nil {
		return pair.Arr().SlotAt(0).Retain(), nil
	}
	return value.Undef, m.Throw("RuntimeException", "Called current() on invalid iterator")
}

//php:method SplObjectStorage public function next(): ~void
func (s *storage) next(m *vm.VM) error {
	a := s.pairs.Arr()
	s.moveTo(m, min(a.Pointer()+1, a.End()), s.index+1)
	return nil
}

//php:method SplObjectStorage public function seek(int $offset): void
func (s *storage) seek(m *vm.VM, index int64) error {
	if index < 0 || index >= int64(s.size()) {
		return m.Throw("OutOfBoundsException", "Seek position %d is out of range", index)
	}
	s.moveTo(m, nthPosition(s.pairs.Arr(), int(index)), index)
	return nil
}

// nthPosition gives the position of the element that has n before it, or End or more.
func nthPosition(a *value.Array, n int) int {
	if a.Len() == a.End() {
		return min(n, a.End())
	}
	pos := a.Seek(0)
	for ; n > 0 && pos < a.End(); n-- {
		pos = a.Seek(pos + 1)
	}
	return pos
}

//php:method SplObjectStorage public function unserialize(string $data): ~void
func (s *storage) unserialize(m *vm.VM, data string) error {
	return decodeWith(m, data, func(d *serialize.Decoder) bool {
		if !d.Skip("x:") {
			return false
		}
		count := d.Decode()
		if count == nil || !count.IsInt() || count.Int() < 0 {
			return false
		}
		d.Offset-- // the count's semicolon separates too
		for range count.Int() {
			if !d.Skip(";") || d.Peek() != 'O' && d.Peek() != 'C' && d.Peek() != 'r' {
				return false
			}
			o, info := d.Decode(), &value.Null
			if o != nil && d.Skip(",") {
				info = d.Decode()
			}
			if o == nil || info == nil || !o.Deref().IsObject() {
				return false
			}
			s.attach(m, o.Deref().Obj(), info.Deref())
		}
		return d.Skip(";") && decodeMembers(m, d, s.object)
	})
}

//php:method SplObjectStorage public function serialize(): ~string
func (s *storage) serialize(m *vm.VM) *value.String {
	e := serialize.NewEncoder(m)
	e.Add("x:")
	e.Encode(value.Int(s.size()))
	s.each(m, func(o *value.Object, info value.Value) bool {
		e.Encode(o.Value())
		e.AddByte(',')
		e.Encode(info)
		e.AddByte(';')
		return true
	})
	return encodeMembers(m, e, s.object)
}

//php:method SplObjectStorage public function offsetExists($object): ~bool
func (s *storage) offsetExists(m *vm.VM, o value.Value) (bool, error) {
	if !o.IsObject() {
		return false, m.TypeError(1, "object", o)
	}
	return s.contains(m, o.Obj()), nil
}

//php:method SplObjectStorage public function offsetGet($object): ~mixed
func (s *storage) offsetGet(m *vm.VM, o value.Value) (value.Value, error) {
	if !o.IsObject() {
		return value.Undef, m.TypeError(1, "object", o)
	}
	if pair := s.find(m, o.Obj()); pair != nil {
		return pair.Arr().SlotAt(1).Retain(), nil
	}
	if m.Exception() == nil {
		_ = m.Throw("UnexpectedValueException", "Object not found")
	}
	return value.Undef, vm.ErrThrown
}

//php:method SplObjectStorage public function offsetSet($object, mixed $info = null): ~void
func (s *storage) offsetSet(m *vm.VM, o, info value.Value) error {
	if !o.IsObject() {
		return m.TypeError(1, "object", o)
	}
	s.attach(m, o.Obj(), info)
	return nil
}

//php:method SplObjectStorage public function offsetUnset($object): ~void
func (s *storage) offsetUnset(m *vm.VM, o value.Value) error {
	if !o.IsObject() {
		return m.TypeError(1, "object", o)
	}
	s.detach(m, o.Obj())
	return nil
}

//php:method SplObjectStorage public function getHash(object $object): ~string
func objectHash(m *vm.VM, o *value.Object) (value.Value, error) {
	return m.CallValue(value.Literal("spl_object_hash"), o.Value())
}

//php:method SplObjectStorage public function __serialize(): ~array
func (s *storage) save(m *vm.VM) *value.Array {
	flat := m.NewArray(2 * s.size())
	s.each(m, func(o *value.Object, info value.Value) bool {
		return m.Append(flat, o.Value().Retain()) && m.Append(flat, info.Retain())
	})
	return m.NewList(flat.Value(), m.StoredProperties(s.object).Value())
}

//php:method SplObjectStorage public function __unserialize(array $data): ~void
func (s *storage) restore(m *vm.VM, data *value.Array) error {
	if !hasTags(data, value.TagArray, value.TagArray) {
		return illTyped(m)
	}
	flat, members := data.GetInt(0).Arr().Retain(), data.GetInt(1).Arr().Retain()
	defer m.ReleaseArray(flat)
	defer m.ReleaseArray(members)
	if flat.Len()%2 != 0 {
		return m.Throw("Exception", "Odd number of elements")
	}
	for pos := flat.Seek(0); pos < flat.End() && m.Exception() == nil; pos = flat.Seek(pos + 1) {
		o := flat.SlotAt(pos).Deref()
		if !o.IsObject() {
			return m.Throw("Exception", "Non-object key")
		}
		pos = flat.Seek(pos + 1)
		s.attach(m, o.Obj(), flat.SlotAt(pos).Deref())
	}
	return serialize.RestoreProperties(m, s.object, members)
}

//php:method SplObjectStorage public function __debugInfo(): ~array
//php:method MultipleIterator public function __debugInfo(): ~array
func (s *storage) debugInfo(m *vm.VM) *value.Array {
	rows := m.NewArray(s.size())
	s.each(m, func(o *value.Object, info value.Value) bool {
		row := m.NewMap(2)
		m.Set(row, value.Literal("obj"), o.Value().Retain())
		m.Set(row, value.Literal("inf"), info.Retain())
		return m.Append(rows, row.Value())
	})
	return debugInfo(m, s.object, "SplObjectStorage", []string{"storage"}, rows.Value())
}

// storageLoop is a foreach. As a single pointer, it costs no allocation.
type storageLoop struct{ storage *storage }

func (it storageLoop) Rewind(m *vm.VM) error                 { return it.storage.rewind(m) }
func (it storageLoop) Valid(m *vm.VM) (bool, error)          { return it.storage.valid(m) }
func (it storageLoop) Current(m *vm.VM) (value.Value, error) { return it.storage.current(m) }
func (it storageLoop) Key(m *vm.VM) (value.Value, error)     { return it.storage.key(m) }
func (it storageLoop) Next(m *vm.VM) error                   { return it.storage.next(m) }
func (it storageLoop) Free(m *vm.VM)                         { m.Release(it.storage.object.Value()) }
func (it storageLoop) Trace(visit func(value.Value))         { visit(it.storage.object.Value()) }

func (it storageLoop) Step(m *vm.VM, first, _ bool) (key, v value.Value) {
	if !first {
		_ = it.storage.next(m)
	}
	if pair := it.storage.currentPair(); pair != nil {
		return value.Int(it.storage.index), pair.Arr().SlotAt(0).Retain()
	}
	return key, v
}
