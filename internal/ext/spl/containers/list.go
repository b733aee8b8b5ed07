package containers

import (
	"slices"

	"github.com/tusker-php/tusker/internal/ext/standard/serialize"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class SplDoublyLinkedList implements Iterator, Countable, ArrayAccess, Serializable
//php:handlers listHandlers
//php:member public const int IT_MODE_LIFO = 2
//php:member public const int IT_MODE_FIFO = 0
//php:member public const int IT_MODE_DELETE = 1
//php:member public const int IT_MODE_KEEP = 0
var listHandlers = vm.Handlers{Count: countWith((*list).count), Iterate: iterateList}

//php:class class SplQueue extends SplDoublyLinkedList
//php:handlers queueHandlers
var queueHandlers = vm.Handlers{Count: countWith((*list).count), Iterate: iterateList, Create: func(m *vm.VM, o *value.Object) {
	*vm.StateOf[list](m, o) = list{flags: fixedDirection}
}}

//php:class class SplStack extends SplDoublyLinkedList
//php:handlers stackHandlers
var stackHandlers = vm.Handlers{Count: countWith((*list).count), Iterate: iterateList, Create: func(m *vm.VM, o *value.Object) {
	*vm.StateOf[list](m, o) = list{flags: fixedDirection | lastFirst}
}}

const (
	deleting = 1 << iota
	lastFirst
	fixedDirection
)

// list is a ring whose size is a power of two. Its marks act like pointers to the
// nodes of a linked list.
type list struct {
	buffer
	head, n int
	flags   int64
	own     mark    // of the Iterator methods
	loops   []*mark // of each foreach
}

func (*list) Reusable() {}

// mark is a position in a list.
type mark struct {
	index int
	key   int64
	state markState
}

type markState uint8

const (
	nowhere  markState = iota
	onValue            // index is the element's
	cutOff             // its element was popped or shifted, and has no neighbours
	unlinked           // its element was unset, and index is that of the next one
)

func (k *mark) inserted(i int) {
	if k.index >= i {
		k.index++
	}
}

func (k *mark) removed(i int, how markState) {
	if k.index > i {
		k.index--
	} else if k.index == i && k.state == onValue {
		k.state = how
	}
}

func (l *list) at(i int) *value.Value { return &l.slots[(l.head+i)&(len(l.slots)-1)] }

// unmarked reports whether no position has to follow a change.
func (l *list) unmarked() bool { return l.own.state == nowhere && len(l.loops) == 0 }

// insert takes v and puts it before the element at i.
func (l *list) insert(m *vm.VM, i int, v value.Value) {
	if l.n == len(l.slots) && l.head == 0 {
		l.extend(m, max(l.n, 16))
	} else if l.n == len(l.slots) {
		m.Release(l.resize(m, 2*l.n, l.head))
		l.head = 0
	}
	if i < l.n/2 {
		l.head = (l.head - 1) & (len(l.slots) - 1)
		for j := range i {
			*l.at(j) = *l.at(j + 1)
		}
	} else {
		for j := l.n; j > i; j-- {
			*l.at(j) = *l.at(j - 1)
		}
	}
	*l.at(i) = v
	l.n++
	l.own.inserted(i)
	for _, k := range l.loops {
		k.inserted(i)
	}
}

// remove hands over the element at i.
func (l *list) remove(i int, how markState) value.Value {
	v := take(l.at(i))
	if l.n--; i <= l.n/2 {
		for j := i; j > 0; j-- {
			*l.at(j) = take(l.at(j - 1))
		}
		l.head = (l.head + 1) & (len(l.slots) - 1)
	} else {
		for j := i; j < l.n; j++ {
			*l.at(j) = take(l.at(j + 1))
		}
	}
	l.own.removed(i, how)
	for _, k := range l.loops {
		k.removed(i, how)
	}
	return v
}

func (l *list) Free(m *vm.VM) {
	for l.n > 0 {
		m.Release(l.remove(l.n-1, cutOff))
	}
	l.head = 0
	l.buffer.Free(m)
}

func (l *list) Clone(m *vm.VM) any {
	c := &list{buffer: l.clone(m), head: l.head, n: l.n, flags: l.flags}
	c.start(&c.own, 0)
	return c
}

func (l *list) elements(m *vm.VM) *value.Array {
	a, slots := m.AllocList(l.n)
	for i := range slots {
		slots[i] = l.at(i).Retain()
	}
	return a
}

// index gives the place of an offset, which counts from the end in a stack.
func (l *list) index(m *vm.VM, offset value.Value, want string) (int, error) {
	i, err := intArg(m, offset, want)
	switch {
	case err != nil:
		return 0, err
	case i < 0 || i >= int64(l.n):
		return 0, m.ArgError("OutOfRangeException", 1, "is out of range")
	case l.flags&lastFirst != 0:
		return l.n - 1 - int(i), nil
	}
	return int(i), nil
}

//php:method SplDoublyLinkedList public function add(int $index, mixed $value): ~void
func (l *list) add(m *vm.VM, offset int64, v value.Value) (err error) {
	i := l.n
	if offset != int64(l.n) {
		i, err = l.index(m, value.Int(offset), "int")
	}
	if err == nil {
		l.insert(m, i, v.Retain())
	}
	return err
}

//php:method SplDoublyLinkedList public function pop(): ~mixed
func (l *list) pop(m *vm.VM) (value.Value, error) {
	if l.n == 0 {
		return value.Undef, m.Throw("RuntimeException", "Can't pop from an empty datastructure")
	} else if l.unmarked() {
		l.n--
		return take(l.at(l.n)), nil
	}
	return l.remove(l.n-1, cutOff), nil
}

//php:method SplDoublyLinkedList public function shift(): ~mixed
func (l *list) shift(m *vm.VM) (value.Value, error) {
	if l.n == 0 {
		return value.Undef, m.Throw("RuntimeException", "Can't shift from an empty datastructure")
	} else if l.unmarked() {
		v := take(l.at(0))
		l.head, l.n = (l.head+1)&(len(l.slots)-1), l.n-1
		return v, nil
	}
	return l.remove(0, cutOff), nil
}

//php:method SplDoublyLinkedList public function push(mixed $value): ~void
//php:method SplQueue public function enqueue(mixed $value): ~void
func (l *list) push(m *vm.VM, v value.Value) {
	if l.n == len(l.slots) || !l.unmarked() {
		l.insert(m, l.n, v.Retain())
		return
	}
	*l.at(l.n) = v.Retain()
	l.n++
}

//php:method SplQueue public function dequeue(): ~mixed
func (l *list) dequeue(m *vm.VM) (value.Value, error) { return l.shift(m) }

//php:method SplDoublyLinkedList public function unshift(mixed $value): ~void
func (l *list) unshift(m *vm.VM, v value.Value) { l.insert(m, 0, v.Retain()) }

func (l *list) peek(m *vm.VM, i int) (value.Value, error) {
	if l.n == 0 {
		return value.Undef, m.Throw("RuntimeException", "Can't peek at an empty datastructure")
	}
	return l.at(i).Retain(), nil
}

//php:method SplDoublyLinkedList public function top(): ~mixed
func (l *list) top(m *vm.VM) (value.Value, error) { return l.peek(m, l.n-1) }

//php:method SplDoublyLinkedList public function bottom(): ~mixed
func (l *list) bottom(m *vm.VM) (value.Value, error) { return l.peek(m, 0) }

//php:method SplDoublyLinkedList public function __debugInfo(): ~array
func (l *list) debugInfo(m *vm.VM, this *value.Object) *value.Array {
	return debugInfo(m, this, "SplDoublyLinkedList", []string{"flags", "dllist"}, value.Int(l.flags), l.elements(m).Value())
}

//php:method SplDoublyLinkedList public function count(): ~int
func (l *list) count() int { return l.n }

//php:method SplDoublyLinkedList public function isEmpty(): ~bool
func (l *list) isEmpty(m *vm.VM, this *value.Object) bool {
	if override(this, "count") != nil {
		n, _ := m.Count(this)
		return n == 0
	}
	return l.n == 0
}

//php:method SplDoublyLinkedList public function setIteratorMode(int $mode): ~int
func (l *list) setMode(m *vm.VM, mode int64) (int64, error) {
	if l.flags&fixedDirection != 0 && (l.flags^mode)&lastFirst != 0 {
		return 0, m.Throw("RuntimeException", "Iterators' LIFO/FIFO modes for SplStack/SplQueue objects are frozen")
	}
	l.flags = l.flags&fixedDirection | mode&(deleting|lastFirst)
	return l.flags, nil
}

//php:method SplDoublyLinkedList public function getIteratorMode(): ~int
func (l *list) getMode() int64 { return l.flags }

//php:method SplDoublyLinkedList public function offsetExists($index): ~bool
func (l *list) offsetExists(m *vm.VM, offset value.Value) (bool, error) {
	i, err := intArg(m, offset, "int")
	return i >= 0 && i < int64(l.n), err
}

//php:method SplDoublyLinkedList public function offsetGet($index): ~mixed
func (l *list) offsetGet(m *vm.VM, offset value.Value) (value.Value, error) {
	i, err := l.index(m, offset, "int")
	if err != nil {
		return value.Undef, err
	}
	return l.at(i).Retain(), nil
}

//php:method SplDoublyLinkedList public function offsetSet($index, mixed $value): ~void
func (l *list) offsetSet(m *vm.VM, offset, v value.Value) error {
	if offset.IsNull() {
		l.push(m, v)
		return nil
	}
	i, err := l.index(m, offset, "?int")
	if err == nil {
		m.Store(l.at(i), v.Retain())
	}
	return err
}

//php:method SplDoublyLinkedList public function offsetUnset($index): ~void
func (l *list) offsetUnset(m *vm.VM, offset value.Value) error {
	i, err := l.index(m, offset, "int")
	if err == nil {
		if l.own.index == i {
			l.own.state = nowhere
		}
		m.Release(l.remove(i, unlinked))
	}
	return err
}

func (l *list) start(k *mark, flags int64) {
	if *k = (mark{}); flags&lastFirst != 0 {
		k.index, k.key = l.n-1, int64(l.n-1)
	}
	if l.n > 0 {
		k.state = onValue
	}
}

func (l *list) advance(m *vm.VM, k *mark, flags int64) {
	if k.state == nowhere {
		return
	}
	doomed := 0
	if flags&lastFirst != 0 {
		k.index, k.key, doomed = k.index-1, k.key-1, l.n-1
	} else {
		if k.state == onValue {
			k.index++
		}
		k.key += 1 - flags&deleting
	}
	if k.state == cutOff || k.index < 0 || k.index >= l.n {
		k.state = nowhere
	} else {
		k.state = onValue
	}
	if flags&deleting != 0 && l.n > 0 {
		m.Release(l.remove(doomed, cutOff))
	}
}

func (l *list) valueAt(k *mark) value.Value {
	if k.state != onValue {
		return value.Null
	}
	return l.at(k.index).Retain()
}

//php:method SplDoublyLinkedList public function rewind(): ~void
func (l *list) rewind() { l.start(&l.own, l.flags) }

//php:method SplDoublyLinkedList public function current(): ~mixed
func (l *list) current() value.Value { return l.valueAt(&l.own) }

//php:method SplDoublyLinkedList public function key(): ~int
func (l *list) key() int64 { return l.own.key }

//php:method SplDoublyLinkedList public function prev(): ~void
func (l *list) prev(m *vm.VM) { l.advance(m, &l.own, l.flags^lastFirst) }

//php:method SplDoublyLinkedList public function next(): ~void
func (l *list) next(m *vm.VM) { l.advance(m, &l.own, l.flags) }

//php:method SplDoublyLinkedList public function valid(): ~bool
func (l *list) valid() bool { return l.own.state != nowhere }

//php:method SplDoublyLinkedList public function unserialize(string $data): ~void
func (l *list) unserialize(m *vm.VM, data string) error {
	return decodeWith(m, data, func(d *serialize.Decoder) bool {
		l.Free(m)
		flags := d.Decode()
		if flags == nil || !flags.IsInt() {
			return false
		}
		for l.flags = flags.Int(); d.Skip(":"); {
			element := d.Decode()
			if element == nil {
				return false
			}
			l.push(m, element.Deref())
		}
		return d.Peek() == 0
	})
}

//php:method SplDoublyLinkedList public function serialize(): ~string
func (l *list) serialize(m *vm.VM) *value.String {
	e := serialize.NewEncoder(m)
	e.Encode(value.Int(l.flags))
	for i := 0; i < l.n; i++ {
		v := l.at(i).Retain()
		e.AddByte(':')
		e.Encode(v)
		m.Release(v)
	}
	return e.Finish()
}

//php:method SplDoublyLinkedList public function __serialize(): ~array
func (l *list) save(m *vm.VM, this *value.Object) *value.Array {
	return m.NewList(value.Int(l.flags), l.elements(m).Value(), m.StoredProperties(this).Value())
}

//php:method SplDoublyLinkedList public function __unserialize(array $data): ~void
func (l *list) restore(m *vm.VM, this *value.Object, data *value.Array) error {
	if !hasTags(data, value.TagInt, value.TagArray, value.TagArray) {
		return illTyped(m)
	}
	l.flags = data.GetInt(0).Int()
	for v := range data.GetInt(1).Arr().Values() {
		l.push(m, v)
	}
	return serialize.RestoreProperties(m, this, data.GetInt(2).Arr())
}

// listLoop is a foreach, which has its own position.
type listLoop struct {
	holder
	list  *list
	mark  mark
	flags int64
}

func iterateList(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	switch {
	case !iteratesItself(o):
		return nil
	case byRef:
		return refuseByRef(m)
	}
	l := vm.StateOf[list](m, o)
	it := &listLoop{holder{o.Retain()}, l, l.own, l.flags}
	l.loops = append(l.loops, &it.mark)
	return it
}

func (it *listLoop) Rewind(*vm.VM) error {
	it.list.start(&it.mark, it.flags)
	return nil
}

func (it *listLoop) Next(m *vm.VM) error {
	it.list.advance(m, &it.mark, it.flags)
	return m.Err()
}

func (it *listLoop) Step(m *vm.VM, first, _ bool) (key, v value.Value) {
	if !first && it.Next(m) != nil || it.mark.state == nowhere {
		return key, v
	}
	return value.Int(it.mark.key), it.list.valueAt(&it.mark)
}

func (it *listLoop) Valid(*vm.VM) (bool, error)          { return it.mark.state != nowhere, nil }
func (it *listLoop) Current(*vm.VM) (value.Value, error) { return it.list.valueAt(&it.mark), nil }
func (it *listLoop) Key(*vm.VM) (value.Value, error)     { return value.Int(it.mark.key), nil }

func (it *listLoop) Free(m *vm.VM) {
	it.list.loops = slices.DeleteFunc(it.list.loops, func(k *mark) bool { return k == &it.mark })
	it.holder.Free(m)
}
