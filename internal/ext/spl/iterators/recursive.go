package iterators

import (
	"math"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class RecursiveIteratorIterator implements OuterIterator
//php:handlers descentHandlers
//php:member public const int LEAVES_ONLY = 0
//php:member public const int SELF_FIRST = 1
//php:member public const int CHILD_FIRST = 2
//php:member public const int CATCH_GET_CHILD = 16
var descentHandlers = vm.Handlers{
	NoClone: true,
	Iterate: iterateDescent,
	Method: func(m *vm.VM, o *value.Object, name string, c *vm.Callable) bool {
		d := vm.StateOf[descent](m, o)
		return d.check(m, o) == nil && m.ForwardMethod(d.top().object, name, c)
	},
}

const (
	leavesOnly = iota
	selfFirst
	childFirst
)

// phase is what a level does next.
type phase uint8

const (
	starting phase = iota
	advancing
	testing
	showingParent
	descending
)

type level struct {
	source
	phase phase
	class *branchClass
}

// branchClass has the methods of a RecursiveIterator's class.
type branchClass struct {
	*vm.Class
	hasChildren, getChildren *vm.Func
}

// classOf gives nil unless v is a RecursiveIterator. It is usually of a known class.
func classOf(m *vm.VM, v value.Value, known *branchClass) *branchClass {
	switch {
	case known != nil && v.IsObject() && vm.ClassOf(v.Obj()) == known.Class:
		return known
	case !m.InstanceOf(v, "RecursiveIterator"):
		return nil
	}
	class := vm.ClassOf(v.Obj())
	return &branchClass{class, class.Method("haschildren"), class.Method("getchildren")}
}

// hooks are the methods that a subclass overrides; the others are nil.
type hooks struct {
	beginIteration, endIteration, hasChildren, getChildren, beginChildren, endChildren, nextElement *vm.Func
}

// descent is the state of a RecursiveIteratorIterator.
type descent struct {
	levels      []*level // PHP code may pop one that is in use, which then is empty
	mode, flags int64
	maxDepth    int64
	iterating   bool
	hooks       hooks
	prefix      [6]string // this and postfix belong to RecursiveTreeIterator
	postfix     string
}

func (d *descent) top() *level { return d.levels[len(d.levels)-1] }

func (d *descent) pop(m *vm.VM) {
	top := d.top()
	d.levels = d.levels[:len(d.levels)-1]
	top.close(m)
}

func (d *descent) Free(m *vm.VM) {
	for len(d.levels) > 0 {
		d.pop(m)
	}
}

func (d *descent) Trace(visit func(value.Value)) {
	for _, l := range d.levels {
		l.trace(visit)
	}
}

func (d *descent) check(m *vm.VM, this *value.Object) error {
	if len(d.levels) == 0 {
		return m.Throw("Error", "The %s instance wasn't initialized properly", vm.ClassOf(this).DisplayName())
	}
	return nil
}

//php:method RecursiveIteratorIterator public function __construct(Traversable $iterator, int $mode = RecursiveIteratorIterator::LEAVES_ONLY, int $flags = 0)
func (d *descent) construct(m *vm.VM, this, o *value.Object, mode, flags int64) error {
	o, err := ownIterator(m, o)
	if err != nil {
		return err
	}
	defer m.Release(o.Value())
	class := classOf(m, o.Value(), nil)
	if class == nil {
		return m.Throw("InvalidArgumentException", "An instance of RecursiveIterator or IteratorAggregate creating it is required")
	}
	root, err := open(m, o)
	if err != nil {
		return err
	}
	own := func(name string) *vm.Func {
		if method := vm.ClassOf(this).Method(name); method.Builtin == nil {
			return method
		}
		return nil
	}
	old := *d
	*d = descent{levels: []*level{{source: root, class: class}}, mode: mode, flags: flags, maxDepth: -1, hooks: hooks{
		own("beginiteration"), own("enditeration"), own("callhaschildren"), own("callgetchildren"), own("beginchildren"), own("endchildren"), own("nextelement"),
	}}
	old.Free(m)
	return nil
}

// ownIterator gives o, or its iterator if it is an IteratorAggregate.
func ownIterator(m *vm.VM, o *value.Object) (*value.Object, error) {
	if vm.ClassOf(o).GetIterator != nil {
		return aggregated(m, o)
	}
	return o.Retain(), nil
}

func notify(m *vm.VM, this *value.Object, hook *vm.Func) {
	if hook != nil {
		_ = m.Discard(m.CallMethod(this, hook))
	}
}

// survives reports whether no exception is pending, once CATCH_GET_CHILD has had its say.
func (d *descent) survives(m *vm.VM) bool { return catchIf(m, d.flags&catchGetChild != 0) }

//php:method RecursiveIteratorIterator public function rewind(): ~void
func (d *descent) rewind(m *vm.VM, this *value.Object) {
	if d.check(m, this) != nil {
		return
	}
	for len(d.levels) > 1 {
		d.pop(m)
		notify(m, this, d.hooks.endChildren)
	}
	if d.top().phase = starting; d.top().rewind(m) == nil && !d.iterating {
		notify(m, this, d.hooks.beginIteration)
	}
	d.iterating = true
	d.next(m, this)
}

//php:method RecursiveIteratorIterator public function valid(): ~bool
func (d *descent) valid(m *vm.VM, this *value.Object) (bool, error) {
	for i := len(d.levels) - 1; i >= 0; i = min(i, len(d.levels)) - 1 {
		if d.levels[i].valid(m) {
			return true, nil
		}
	}
	if d.iterating {
		notify(m, this, d.hooks.endIteration)
	}
	d.iterating = false
	return false, d.check(m, this)
}

//php:method RecursiveIteratorIterator public function key(): ~mixed
func (d *descent) key(m *vm.VM, this *value.Object) value.Value {
	if d.check(m, this) != nil {
		return value.Undef
	}
	return d.top().key(m)
}

//php:method RecursiveIteratorIterator public function current(): ~mixed
func (d *descent) current(m *vm.VM, this *value.Object) value.Value {
	if d.check(m, this) != nil {
		return value.Undef
	}
	return d.top().current(m)
}

//php:method RecursiveIteratorIterator public function next(): ~void
func (d *descent) next(m *vm.VM, this *value.Object) {
	for more := d.check(m, this) == nil; more && m.Exception() == nil; {
		switch l := d.top(); l.phase {
		case advancing:
			if l.next(m) != nil && !d.survives(m) {
				return
			}
			fallthrough
		case starting:
			if l.valid(m) {
				l.phase = testing
			} else {
				more = d.ascend(m, this)
			}
		case testing:
			more = d.test(m, this, l)
		case showingParent:
			notify(m, this, d.hooks.nextElement)
			if l.phase, more = advancing, false; d.mode == selfFirst {
				l.phase = descending
			}
		case descending:
			d.descend(m, this, l)
		}
	}
}

// test decides what to do with a level's element, and reports false if that is to show it.
func (d *descent) test(m *vm.VM, this *value.Object, l *level) bool {
	var parent bool
	if d.hooks.hasChildren != nil {
		parent, _ = m.Truth(m.CallMethod(this, d.hooks.hasChildren))
	} else {
		parent, _ = m.Truth(d.callHasChildren(m))
	}
	l.phase = advancing
	switch deeper := d.maxDepth == -1 || d.maxDepth >= int64(len(d.levels)); {
	case !d.survives(m):
		return false
	case parent && deeper && d.mode == selfFirst:
		l.phase = showingParent
	case parent && deeper && (d.mode == leavesOnly || d.mode == childFirst):
		l.phase = descending
	case !parent || d.mode != leavesOnly:
		notify(m, this, d.hooks.nextElement)
		d.survives(m)
		return false
	}
	return true
}

func (d *descent) descend(m *vm.VM, this *value.Object, l *level) {
	var children value.Value
	if d.hooks.getChildren != nil {
		children, _ = m.CallMethod(this, d.hooks.getChildren)
	} else {
		children, _ = d.callGetChildren(m, this)
	}
	if children.IsUndef() {
		if d.survives(m) {
			l.phase = advancing
		}
		return
	}
	defer m.Release(children)
	class := classOf(m, children, l.class)
	if class == nil {
		_ = m.Throw("UnexpectedValueException", "Objects returned by RecursiveIterator::getChildren() must implement RecursiveIterator")
		return
	}
	if l.phase = advancing; d.mode == childFirst {
		l.phase = showingParent
	}
	if inner, err := open(m, children.Obj()); err == nil {
		d.levels = append(d.levels, &level{source: inner, class: class})
		if d.top().rewind(m) == nil && d.hooks.beginChildren != nil {
			notify(m, this, d.hooks.beginChildren)
			d.survives(m)
		}
	}
}

// ascend leaves a level that is at its end, unless it is the last.
func (d *descent) ascend(m *vm.VM, this *value.Object) bool {
	if len(d.levels) == 1 {
		return false
	}
	if d.hooks.endChildren != nil {
		if notify(m, this, d.hooks.endChildren); !d.survives(m) {
			return false
		}
	}
	if len(d.levels) > 1 {
		d.pop(m)
	}
	return true
}

//php:method RecursiveIteratorIterator public function getDepth(): ~int
func (d *descent) getDepth(m *vm.VM, this *value.Object) (int, error) {
	return len(d.levels) - 1, d.check(m, this)
}

//php:method RecursiveIteratorIterator public function getSubIterator(?int $level = null): ~?RecursiveIterator
func (d *descent) getSubIterator(m *vm.VM, this *value.Object, depth vm.Opt[int64]) (*value.Object, error) {
	if i := depth.Or(int64(len(d.levels) - 1)); i >= 0 && i < int64(len(d.levels)) {
		return d.levels[i].object.Retain(), nil
	}
	return nil, d.check(m, this)
}

//php:method RecursiveIteratorIterator public function getInnerIterator(): ~RecursiveIterator
func (d *descent) getInnerIterator(m *vm.VM, this *value.Object) (*value.Object, error) {
	return d.getSubIterator(m, this, vm.Opt[int64]{})
}

//php:method RecursiveIteratorIterator public function beginIteration(): ~void
//php:method RecursiveIteratorIterator public function endIteration(): ~void
func iterationHook() {}

//php:method RecursiveIteratorIterator public function callHasChildren(): ~bool
func (d *descent) callHasChildren(m *vm.VM) (value.Value, error) {
	if len(d.levels) == 0 {
		return value.False, nil
	}
	return m.CallMethod(d.top().object, d.top().class.hasChildren)
}

//php:method RecursiveIteratorIterator public function callGetChildren(): ~?RecursiveIterator
func (d *descent) callGetChildren(m *vm.VM, this *value.Object) (value.Value, error) {
	if err := d.check(m, this); err != nil {
		return value.Undef, err
	}
	return m.CallMethod(d.top().object, d.top().class.getChildren)
}

//php:method RecursiveIteratorIterator public function beginChildren(): ~void
//php:method RecursiveIteratorIterator public function endChildren(): ~void
//php:method RecursiveIteratorIterator public function nextElement(): ~void
func elementHook() {}

//php:method RecursiveIteratorIterator public function setMaxDepth(int $maxDepth = -1): ~void
func (d *descent) setMaxDepth(m *vm.VM, depth int64) error {
	if depth < -1 {
		return m.ValueError(1, "must be greater than or equal to -1")
	}
	d.maxDepth = min(depth, math.MaxInt32)
	return nil
}

//php:method RecursiveIteratorIterator public function getMaxDepth(): ~int|false
func (d *descent) getMaxDepth() value.Value {
	if d.maxDepth == -1 {
		return value.False
	}
	return value.Int(d.maxDepth)
}

// descentLoop is a foreach that skips the method calls.
type descentLoop struct {
	descent *descent
	object  *value.Object
}

func iterateDescent(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	class, d := vm.ClassOf(o), vm.StateOf[descent](m, o)
	for _, method := range [...]*vm.Func{class.Rewind, class.Valid, class.Current, class.IterKey, class.Advance} {
		if byRef || method.Scope.Name.View() != "RecursiveIteratorIterator" {
			return nil
		}
	}
	if len(d.levels) == 0 {
		_ = m.Throw("Error", "Object is not initialized")
		return nil
	}
	return descentLoop{d, o.Retain()}
}

func (it descentLoop) Rewind(m *vm.VM) error {
	it.descent.rewind(m, it.object)
	return m.Err()
}

func (it descentLoop) Next(m *vm.VM) error {
	it.descent.next(m, it.object)
	return m.Err()
}

func (it descentLoop) Valid(m *vm.VM) (bool, error) { return it.descent.valid(m, it.object) }
func (it descentLoop) Current(m *vm.VM) (value.Value, error) {
	return it.descent.current(m, it.object), m.Err()
}
func (it descentLoop) Key(m *vm.VM) (value.Value, error) {
	return it.descent.key(m, it.object), m.Err()
}
func (it descentLoop) Trace(visit func(value.Value)) { visit(it.object.Value()) }

func (it descentLoop) Free(m *vm.VM) {
	for len(it.descent.levels) > 1 {
		it.descent.pop(m)
	}
	m.Release(it.object.Value())
}
