package iterators

import (
	"math/bits"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class CachingIterator extends IteratorIterator implements ArrayAccess, Countable, Stringable
//php:member public const int CALL_TOSTRING = 1
//php:member public const int CATCH_GET_CHILD = 16
//php:member public const int TOSTRING_USE_KEY = 2
//php:member public const int TOSTRING_USE_CURRENT = 4
//php:member public const int TOSTRING_USE_INNER = 8
//php:member public const int FULL_CACHE = 256
const (
	callToString = 1 << iota
	textOfKey
	textOfCurrent
	textOfInner
	catchGetChild
	fullCache = 256

	textFlags = callToString | textOfKey | textOfCurrent | textOfInner
)

//php:class class RecursiveCachingIterator extends CachingIterator implements RecursiveIterator

// cache is CachingIterator's part of the state. Its inner iterator is one step ahead.
type cache struct {
	flags          int64
	fetched        bool
	recursive      bool
	seen           value.Value // the full cache
	text, children value.Value
}

func checkTextFlags(m *vm.VM, arg int, flags int64) error {
	if bits.OnesCount64(uint64(flags&textFlags)) > 1 {
		return m.ValueError(arg, "must contain only one of CachingIterator::CALL_TOSTRING, CachingIterator::TOSTRING_USE_KEY, "+
			"CachingIterator::TOSTRING_USE_CURRENT, or CachingIterator::TOSTRING_USE_INNER")
	}
	return nil
}

//php:method CachingIterator public function __construct(Iterator $iterator, int $flags = CachingIterator::CALL_TOSTRING)
func (it *outer) constructCaching(m *vm.VM, o *value.Object, flags int64) error {
	if it.checkNew(m) == nil && checkTextFlags(m, 2, flags) == nil && it.construct(m, o) == nil {
		it.flags, it.seen = flags&0xffff, value.EmptyArray().Value()
	}
	return m.Err()
}

//php:method RecursiveCachingIterator public function __construct(Iterator $iterator, int $flags = RecursiveCachingIterator::CALL_TOSTRING)
func (it *outer) constructRecursiveCaching(m *vm.VM, o *value.Object, flags int64) error {
	if !m.InstanceOf(o.Value(), "RecursiveIterator") {
		return m.TypeError(1, "RecursiveIterator", o.Value())
	}
	it.recursive = true
	return it.constructCaching(m, o, flags)
}

//php:method CachingIterator public function rewind(): ~void
func (it *outer) rewindCaching(m *vm.VM) {
	if it.restart(m) == nil {
		m.Store(&it.seen, value.EmptyArray().Value())
		it.nextCaching(m)
	}
}

//php:method CachingIterator public function valid(): ~bool
func (it *outer) validCaching(m *vm.VM) (bool, error) { return it.fetched, it.check(m) }

//php:method CachingIterator public function next(): ~void
func (it *outer) nextCaching(m *vm.VM) {
	if it.fetched = it.check(m) == nil && it.fetch(m); !it.fetched {
		return
	}
	if it.flags&fullCache != 0 {
		key, err := m.ArrayKey(it.key)
		if err != nil {
			return
		}
		m.Set(m.Writable(&it.seen), key, it.element.Retain())
	}
	if it.recursive && !it.fetchChildren(m) {
		return
	}
	if it.flags&textOfInner != 0 {
		m.Store(&it.text, m.ToString(it.inner.object.Value()).Value())
	} else if it.flags&callToString != 0 {
		m.Store(&it.text, m.ToString(it.element).Value())
	}
	_ = it.inner.next(m)
}

func (it *outer) fetchChildren(m *vm.VM) bool {
	var children value.Value
	if has, _ := m.Truth(m.Invoke(it.inner.object, "hasChildren")); has {
		children, _ = m.Invoke(it.inner.object, "getChildren")
	}
	if children.IsUndef() {
		return catchIf(m, it.flags&catchGetChild != 0)
	}
	defer m.Release(children)
	wrapped, err := m.Construct(m.BuiltinClass("RecursiveCachingIterator"), nil, children, value.Int(it.flags))
	m.Store(&it.children, vm.OrElse(wrapped, value.TagObject, value.Undef))
	return err == nil
}

//php:method CachingIterator public function hasNext(): ~bool
func (it *outer) hasNext(m *vm.VM) (bool, error) { return it.innerValid(m) }

//php:method CachingIterator public function __toString(): string
func (it *outer) toString(m *vm.VM, this *value.Object) (*value.String, error) {
	switch {
	case !it.constructed:
		return nil, unconstructed(m)
	case it.flags&textFlags == 0:
		return nil, m.Throw("BadMethodCallException", "%s does not fetch string value (see CachingIterator::__construct)", vm.ClassOf(this).DisplayName())
	case it.flags&textOfKey != 0:
		return m.ToString(it.key), nil
	case it.flags&textOfCurrent != 0:
		return m.ToString(it.element), nil
	}
	return m.ToString(it.text), nil
}

//php:method CachingIterator public function getFlags(): ~int
func (it *outer) getFlags(m *vm.VM) (int64, error) { return it.flags, it.check(m) }

//php:method CachingIterator public function setFlags(int $flags): ~void
func (it *outer) setFlags(m *vm.VM, flags int64) error {
	switch cleared := it.flags &^ flags; {
	case it.check(m) != nil || checkTextFlags(m, 1, flags) != nil:
		return m.Err()
	case cleared&callToString != 0:
		return m.Throw("InvalidArgumentException", "Unsetting flag CALL_TO_STRING is not possible")
	case cleared&textOfInner != 0:
		return m.Throw("InvalidArgumentException", "Unsetting flag TOSTRING_USE_INNER is not possible")
	case flags&^it.flags&fullCache != 0:
		m.Store(&it.seen, value.EmptyArray().Value())
	}
	it.flags = flags & 0xffff
	return nil
}

func (it *outer) checkCache(m *vm.VM, this *value.Object) error {
	if it.constructed && it.flags&fullCache == 0 {
		return m.Throw("BadMethodCallException", "%s does not use a full cache (see CachingIterator::__construct)", vm.ClassOf(this).DisplayName())
	}
	return it.check(m)
}

// withKey passes an offset to use as the key that its text spells.
func (it *outer) withKey(m *vm.VM, this *value.Object, offset value.Value, use func(key value.Value)) error {
	if offset.IsNull() {
		m.Deprecate("Passing null to parameter #1 ($key) of type string is deprecated")
		offset = value.EmptyString().Value()
	}
	text := offset.Retain()
	if !text.IsString() {
		text = m.CoerceScalar(value.TagString, offset, m.Strict())
		m.Release(offset)
	}
	if text.IsUndef() {
		return m.TypeError(1, "string", offset)
	}
	defer m.Release(text)
	if it.checkCache(m, this) == nil {
		use(text.Str().Key())
	}
	return m.Err()
}

//php:method CachingIterator public function offsetGet($key): ~mixed
func (it *outer) offsetGet(m *vm.VM, this *value.Object, offset value.Value) (v value.Value, err error) {
	err = it.withKey(m, this, offset, func(key value.Value) {
		if v = it.seen.Arr().Get(key).Retain(); v.IsUndef() {
			m.Raise(vm.EWarning, `Undefined array key "%s"`, m.GoString(key))
		}
	})
	return orNull(m, v), err
}

//php:method CachingIterator public function offsetSet($key, mixed $value): ~void
func (it *outer) offsetSet(m *vm.VM, this *value.Object, offset, v value.Value) error {
	return it.withKey(m, this, offset, func(key value.Value) { m.Set(m.Writable(&it.seen), key, v.Retain()) })
}

//php:method CachingIterator public function offsetUnset($key): ~void
func (it *outer) offsetUnset(m *vm.VM, this *value.Object, offset value.Value) error {
	return it.withKey(m, this, offset, func(key value.Value) { m.Delete(m.Writable(&it.seen), key) })
}

//php:method CachingIterator public function offsetExists($key): ~bool
func (it *outer) offsetExists(m *vm.VM, this *value.Object, offset value.Value) (exists bool, err error) {
	err = it.withKey(m, this, offset, func(key value.Value) { exists = it.seen.Arr().Get(key).Is(value.TagAny &^ value.TagNull) })
	return exists, err
}

//php:method CachingIterator public function getCache(): ~array
func (it *outer) getCache(m *vm.VM, this *value.Object) (value.Value, error) {
	return it.seen.Retain(), it.checkCache(m, this)
}

//php:method CachingIterator public function count(): ~int
func (it *outer) count(m *vm.VM, this *value.Object) (int, error) {
	if err := it.checkCache(m, this); err != nil {
		return 0, err
	}
	return it.seen.Arr().Len(), nil
}

//php:method RecursiveCachingIterator public function hasChildren(): ~bool
func (it *outer) hasCachedChildren(m *vm.VM) (bool, error) {
	return !it.children.IsUndef(), it.check(m)
}

//php:method RecursiveCachingIterator public function getChildren(): ~?RecursiveCachingIterator
func (it *outer) cachedChildren(m *vm.VM) (value.Value, error) {
	return orNull(m, it.children.Retain()), it.check(m)
}
