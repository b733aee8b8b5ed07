package iterators

import (
	"github.com/tusker-php/tusker/internal/ext/pcre"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class RegexIterator extends FilterIterator
//php:member public const int USE_KEY = 1
//php:member public const int INVERT_MATCH = 2
//php:member public const int MATCH = 0
//php:member public const int GET_MATCH = 1
//php:member public const int ALL_MATCHES = 2
//php:member public const int SPLIT = 3
//php:member public const int REPLACE = 4
//php:member public ?string $replacement = null
const (
	regexUseKey = 1
	regexInvert = 2
)

const (
	regexMatch = iota
	regexGetMatch
	regexAllMatches
	regexSplit
	regexReplace
)

//php:class class RecursiveRegexIterator extends RegexIterator implements RecursiveIterator

// regex is RegexIterator's part of the state.
type regex struct {
	pattern                     value.Value
	mode, regexFlags, pregFlags int64
}

func checkMode(m *vm.VM, arg int, mode int64) error {
	if mode < regexMatch || mode > regexReplace {
		return m.ValueError(arg, "must be RegexIterator::MATCH, RegexIterator::GET_MATCH, RegexIterator::ALL_MATCHES, RegexIterator::SPLIT, or RegexIterator::REPLACE")
	}
	return nil
}

//php:method RegexIterator public function __construct(Iterator $iterator, string $pattern, int $mode = RegexIterator::MATCH, int $flags = 0, int $pregFlags = 0)
//php:method RecursiveRegexIterator public function __construct(RecursiveIterator $iterator, string $pattern, int $mode = RecursiveRegexIterator::MATCH, int $flags = 0, int $pregFlags = 0)
func (it *outer) constructRegex(m *vm.VM, o *value.Object, pattern *value.String, mode, flags, pregFlags int64) error {
	if it.checkNew(m) != nil || checkMode(m, 3, mode) != nil {
		return m.Err()
	}
	outer := m.ThrowWarnings("InvalidArgumentException")
	pcre.Compile(m, pattern)
	m.ThrowWarnings(outer)
	if m.Exception() == nil && it.construct(m, o) == nil {
		it.regex = regex{pattern.Value().Retain(), mode, flags, pregFlags}
	}
	return m.Err()
}

//php:method RegexIterator public function accept(): ~bool
func (it *outer) acceptByRegex(m *vm.VM, this *value.Object) (bool, error) {
	target := &it.element
	if it.regexFlags&regexUseKey != 0 {
		target = &it.key
	}
	if it.pattern.IsUndef() || it.element.IsUndef() || target == &it.element && target.IsArray() {
		return false, it.check(m)
	}
	subject, pattern := m.ToString(*target), it.pattern.Str()
	defer m.ReleaseString(subject)
	if err := m.Err(); err != nil {
		return false, err
	}
	out, accepted := m.NewRef(value.Null), true
	defer m.Release(out.Value())
	switch it.mode {
	case regexMatch:
		p := pcre.Compile(m, pattern)
		accepted = p != nil && p.Matches(m, subject)
	case regexGetMatch:
		accepted, _ = m.Truth(pcre.Match(m, pattern, subject, out, it.pregFlags, 0))
		m.Store(&it.element, out.Val.Retain())
	case regexAllMatches:
		accepted, _ = m.Truth(pcre.MatchAll(m, pattern, subject, out, it.pregFlags, 0))
		m.Store(&it.element, out.Val.Retain())
	case regexSplit:
		parts := pcre.Split(m, pattern, subject, -1, it.pregFlags)
		accepted = parts != nil && parts.Len() > 1
		m.Store(&it.element, vm.OrElse(parts, value.TagArray, value.False))
	case regexReplace:
		replacement := m.ToString(*m.PropSlot(this, "RegexIterator", "replacement"))
		replaced, _ := pcre.Replace(m, it.pattern, replacement.Value(), subject.Value(), -1, out)
		m.ReleaseString(replacement)
		m.Store(target, replaced)
		accepted = m.ToBool(out.Val)
	}
	return accepted != (it.regexFlags&regexInvert != 0), m.Err()
}

//php:method RegexIterator public function getMode(): ~int
func (it *outer) getMode(m *vm.VM) (int64, error) { return it.mode, it.check(m) }

//php:method RegexIterator public function setMode(int $mode): ~void
func (it *outer) setMode(m *vm.VM, mode int64) error {
	if err := checkMode(m, 1, mode); err != nil {
		return err
	}
	it.mode = mode
	return it.check(m)
}

//php:method RegexIterator public function getFlags(): ~int
func (it *outer) getRegexFlags(m *vm.VM) (int64, error) { return it.regexFlags, it.check(m) }

//php:method RegexIterator public function setFlags(int $flags): ~void
func (it *outer) setRegexFlags(m *vm.VM, flags int64) error {
	it.regexFlags = flags
	return it.check(m)
}

//php:method RegexIterator public function getRegex(): ~string
func (it *outer) getRegex(m *vm.VM) (value.Value, error) {
	return orNull(m, it.pattern.Retain()), it.check(m)
}

//php:method RegexIterator public function getPregFlags(): ~int
func (it *outer) getPregFlags(m *vm.VM) (int64, error) { return it.pregFlags, it.check(m) }

//php:method RegexIterator public function setPregFlags(int $pregFlags): ~void
func (it *outer) setPregFlags(m *vm.VM, flags int64) error {
	it.pregFlags = flags
	return it.check(m)
}

//php:method RecursiveRegexIterator public function accept(): ~bool
func (it *outer) acceptBranch(m *vm.VM, this *value.Object) (bool, error) {
	if it.element.IsArray() {
		return it.element.Arr().Len() > 0, nil
	}
	return it.acceptByRegex(m, this)
}

//php:method RecursiveRegexIterator public function getChildren(): ~RecursiveRegexIterator
func (it *outer) regexChildren(m *vm.VM, this *value.Object) (*value.Object, error) {
	return it.wrapChildren(m, this, orNull(m, it.pattern), value.Int(it.mode), value.Int(it.regexFlags), value.Int(it.pregFlags))
}
