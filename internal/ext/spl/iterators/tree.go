package iterators

import (
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class RecursiveTreeIterator extends RecursiveIteratorIterator
//php:member public const int BYPASS_CURRENT = 4
//php:member public const int BYPASS_KEY = 8
//php:member public const int PREFIX_LEFT = 0
//php:member public const int PREFIX_MID_HAS_NEXT = 1
//php:member public const int PREFIX_MID_LAST = 2
//php:member public const int PREFIX_END_HAS_NEXT = 3
//php:member public const int PREFIX_END_LAST = 4
//php:member public const int PREFIX_RIGHT = 5
const (
	bypassCurrent = 4
	bypassKey     = 8

	prefixLeft  = 0
	prefixMid   = 1 // followed by the part for a last element, as is prefixEnd
	prefixEnd   = 3
	prefixRight = 5
)

//php:method RecursiveTreeIterator public function __construct(RecursiveIterator|IteratorAggregate $iterator, int $flags = RecursiveTreeIterator::BYPASS_KEY, int $cachingIteratorFlags = CachingIterator::CATCH_GET_CHILD, int $mode = RecursiveTreeIterator::SELF_FIRST)
func (d *descent) constructTree(m *vm.VM, this, o *value.Object, flags, cachingFlags, mode int64) error {
	o, err := ownIterator(m, o)
	if err != nil {
		return err
	}
	defer m.Release(o.Value())
	caching, err := m.Construct(m.BuiltinClass("RecursiveCachingIterator"), nil, o.Value(), value.Int(cachingFlags))
	if err != nil {
		return err
	}
	defer m.Release(caching.Value())
	err = d.construct(m, this, caching, mode, flags)
	d.prefix = [...]string{"", "| ", "  ", "|-", `\-`, ""}
	return err
}

// decorate takes v, and gives its text between the prefix and the postfix.
func (d *descent) decorate(m *vm.VM, this *value.Object, v value.Value) value.Value {
	if v.IsUndef() {
		return v
	}
	defer m.Release(v)
	text := m.GoString(v)
	prefix, _ := d.getPrefix(m, this)
	return m.Str(prefix + text + d.postfix)
}

//php:method RecursiveTreeIterator public function key(): ~mixed
func (d *descent) treeKey(m *vm.VM, this *value.Object) value.Value {
	if d.flags&bypassKey != 0 {
		return d.key(m, this)
	}
	return d.decorate(m, this, d.key(m, this))
}

//php:method RecursiveTreeIterator public function current(): ~mixed
func (d *descent) treeCurrent(m *vm.VM, this *value.Object) value.Value {
	if d.flags&bypassCurrent != 0 {
		return d.current(m, this)
	}
	return d.decorate(m, this, d.getEntry(m, this))
}

//php:method RecursiveTreeIterator public function getPrefix(): ~string
func (d *descent) getPrefix(m *vm.VM, this *value.Object) (string, error) {
	text := d.prefix[prefixLeft]
	for i := 0; i < len(d.levels); i++ {
		part := prefixMid
		if i == len(d.levels)-1 {
			part = prefixEnd
		}
		if more, _ := m.Truth(m.Invoke(d.levels[i].object, "hasnext")); !more {
			part++
		}
		text += d.prefix[part]
	}
	return text + d.prefix[prefixRight], d.check(m, this)
}

//php:method RecursiveTreeIterator public function setPostfix(string $postfix): ~void
func (d *descent) setPostfix(text string) { d.postfix = strings.Clone(text) }

//php:method RecursiveTreeIterator public function setPrefixPart(int $part, string $value): ~void
func (d *descent) setPrefixPart(m *vm.VM, part int64, text string) error {
	if part < prefixLeft || part > prefixRight {
		return m.ValueError(1, "must be a RecursiveTreeIterator::PREFIX_* constant")
	}
	d.prefix[part] = strings.Clone(text)
	return nil
}

//php:method RecursiveTreeIterator public function getEntry(): ~string
func (d *descent) getEntry(m *vm.VM, this *value.Object) value.Value {
	v := d.current(m, this)
	defer m.Release(v)
	switch {
	case v.IsUndef():
		return v
	case v.IsArray():
		return value.Literal("Array")
	}
	return m.ToString(v).Value()
}

//php:method RecursiveTreeIterator public function getPostfix(): ~string
func (d *descent) getPostfix(m *vm.VM, this *value.Object) (string, error) {
	return d.postfix, d.check(m, this)
}
