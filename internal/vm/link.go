package vm

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Declaring a class has two halves. Building it (link_class.go) depends only on
// its parent, traits and interfaces, so the Engine does that once. What depends
// on the VM, such as types that name other classes, is left as steps that every
// declaration repeats, in the order that PHP meets them.

// declaration is what an engine keeps of a class declaration, so that repeating it looks nothing up.
type declaration struct {
	*bytecode.Class
	key   *Name
	slot  Slot       // of key
	uses  []ancestor // the parent, traits and interfaces
	early bool       // PHP declares it as its file loads, if nothing needs autoloading
	bound Slot       // counts the times that this has happened, less those that its statement has run

	last   atomic.Pointer[linked]
	builds []*linked // under the cache's lock
}

type ancestor struct {
	slot Slot // of name
	name *Name
	text *String
	kind string
}

func (fn *Func) declaration(i int) *declaration {
	d := fn.extras.classes[i].Load()
	if d == nil {
		d = fn.engine.declarationFor(fn.Decl.Classes[i])
		fn.extras.classes[i].Store(d)
	}
	return d
}

func (e *Engine) declarationFor(decl *bytecode.Class) *declaration {
	cache := &e.linked
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if d := cache.byDecl[decl]; d != nil {
		return d
	}
	d := &declaration{Class: decl, key: e.ClassName(decl.Name), bound: e.newSlot(8)}
	d.slot = d.key.Slot
	d.early = decl.Flags.Has(bytecode.Hoisted) && len(decl.Interfaces)+len(decl.Traits) == 0 && decl.Kind != bytecode.KindEnum && !declaresStringable(decl)
	use := func(kind string, names ...string) {
		for _, name := range names {
			n := e.ClassName(name)
			d.uses = append(d.uses, ancestor{n.Slot, n, e.Literals.Intern(name), kind})
		}
	}
	if decl.Parent != "" {
		use("Class", decl.Parent)
	}
	use("Trait", decl.Traits...)
	use("Interface", decl.Interfaces...)
	if cache.byDecl == nil {
		cache.byDecl = map[*bytecode.Class]*declaration{}
	}
	cache.byDecl[decl] = d
	return d
}

// linked is a declaration built against one list of ancestors.
type linked struct {
	class *Class
	uses  []*Class // the parent, traits and interfaces, as the declaration lists them
	steps []linkStep
	quiet bool // declaring it only takes its name
}

// linkStep is one of a diagnostic, a compatibility check, and an action that may
// run PHP code.
type linkStep struct {
	report *Diagnostic
	check  *obligation
	action func(vm *VM)
}

type linkCache struct {
	mu       sync.Mutex
	byDecl   map[*bytecode.Class]*declaration
	builtins []*Class

	enumOnce    sync.Once
	enumMembers *bytecode.Class
}

// linking is a class whose name is taken, but that scripts cannot use yet.
type linking struct {
	decl *declaration
	// class is set while only checks that wait for other classes remain. Those
	// classes may then extend it.
	class   *Class
	waiting []*obligation
	after   []*linking // its ancestors that wait too
	relied  bool       // another class's check has counted on it, so it cannot be withdrawn
}

type linkState struct {
	open    []*linking
	delayed []string // classes to autoload once the one being declared is built

	// Records are reused once no declaration is under way.
	records  []linking
	underWay int
}

// begin takes a name. End with close or settle, and then with end.
func (s *linkState) begin(d *declaration) *linking {
	if s.underWay++; s.underWay == 1 {
		s.records = s.records[:0]
	}
	if len(s.records) == cap(s.records) {
		s.records = make([]linking, 0, 8)
	}
	s.records = append(s.records, linking{decl: d})
	l := &s.records[len(s.records)-1]
	s.open = append(s.open, l)
	return l
}

func (s *linkState) end() { s.underWay-- }

func (s *linkState) find(name string) *linking {
	for _, l := range s.open {
		if EqualFold(l.decl.key.Key, name) {
			return l
		}
	}
	return nil
}

func (s *linkState) close(l *linking) {
	s.open = slices.DeleteFunc(s.open, func(other *linking) bool { return other == l })
}

func declaredAt(decl *bytecode.Class) Position { return Position{decl.Unit.Path, int64(decl.Line)} }

// repeat declares a class as the last VM did, if this one has the same ancestors and
// nothing can come of it but the name. That VM has shown that no builtin has the name.
func (vm *VM) repeat(d *declaration) bool {
	last := d.last.Load()
	if last == nil || !last.quiet || *vm.word(d.slot) != 0 || vm.aliases.Len() > 0 && vm.findAlias(d.key.Key) != nil ||
		slices.ContainsFunc(vm.links.open, func(l *linking) bool { return l.decl.slot == d.slot }) {
		return false
	}
	for i := range d.uses {
		if *vm.word(d.uses[i].slot) != value.Address(last.uses[i]) {
			return false
		}
	}
	vm.nameClass(d.key, d.slot, last.class)
	return true
}

// declareAtOnce does what a class's statement does, if that needs no frame.
func (vm *VM) declareAtOnce(d *declaration) bool {
	if early := vm.word(d.bound); *early > 0 {
		*early--
		return true
	}
	return vm.repeat(d)
}

// declareClass links decl and gives it its name in this VM. It may autoload.
func (vm *VM) declareClass(d *declaration) (*Class, error) {
	if old := vm.owner(d.key); old != nil {
		vm.redeclared(old, declaredAt(d.Class), old.Name)
	}
	l := vm.links.begin(d)
	defer vm.links.end()
	uses, err := vm.loadAncestors(l, make([]*Class, 0, 8))
	if err != nil {
		if l.relied {
			vm.failInheritance(cString(d.Name) + " with variance dependencies")
		}
		vm.links.close(l)
		return nil, err
	}
	return vm.complete(l, vm.link(d, uses)), vm.Err()
}

// declarationOf finds what has taken a name, finished or not.
func (vm *VM) declarationOf(name string) *bytecode.Class {
	return vm.links.declarationOf(vm.FindClass(name), name)
}

// owner is declarationOf for a name's record.
func (vm *VM) owner(n *Name) *bytecode.Class { return vm.links.declarationOf(vm.named(n), n.Key) }

func (s *linkState) declarationOf(finished *Class, name string) *bytecode.Class {
	if finished != nil {
		return finished.Decl
	}
	if l := s.find(name); l != nil {
		return l.decl.Class
	}
	return nil
}

func (vm *VM) redeclared(old *bytecode.Class, at Position, name string) {
	kind := kindNames[old.Kind]
	if old.Unit.Path == "" {
		vm.FatalAt(at, "Cannot redeclare %s %s", kind, name)
	}
	vm.FatalAt(at, "Cannot redeclare %s %s (previously declared in %s:%d)", kind, name, old.Unit.Path, old.Line)
}

// bindEarly declares a class as its file loads, unless something needs autoloading.
func (vm *VM) bindEarly(d *declaration) bool {
	if vm.repeat(d) {
		return true
	}
	uses := make([]*Class, 0, 1)
	if len(d.uses) > 0 {
		if uses = append(uses, vm.named(d.uses[0].name)); uses[0] == nil {
			return false
		}
	}
	if vm.owner(d.key) != nil {
		return false
	}
	built := vm.link(d, uses)
	l := vm.links.begin(d)
	defer vm.links.end()
	if vm.needsMoreClasses(built) {
		vm.links.close(l)
		return false
	}
	vm.complete(l, built)
	return true
}

func (vm *VM) needsMoreClasses(built *linked) bool {
	for _, step := range built.steps {
		if step.check == nil {
			continue
		}
		if verdict := step.check.test(&variance{vm: vm}); verdict == unresolved || verdict == incompatible {
			return verdict == unresolved
		}
	}
	return false
}

func (vm *VM) loadAncestors(l *linking, uses []*Class) ([]*Class, error) {
	for _, a := range l.decl.uses {
		c := vm.loadNamed(a.name, a.text)
		if c == nil {
			if other := vm.links.find(a.name.Key); other != nil && other.class != nil {
				c, l.after = other.class, append(l.after, other)
			}
		}
		switch {
		case vm.exception != nil:
		case c == nil:
			vm.fail(`%s "%s" not found`, a.kind, a.text.View())
		case a.kind != "Trait":
		case c.Kind != bytecode.KindTrait:
			vm.fail("%s cannot use %s - it is not a trait", cString(l.decl.Name), c.DisplayName())
		default:
			vm.warnDeprecated(c.Decl.Attributes, c, false, func() string {
				return "Trait " + c.DisplayName() + " used by " + cString(l.decl.Name)
			})
		}
		if vm.exception != nil {
			return nil, ErrThrown
		}
		uses = append(uses, c)
	}
	return uses, nil
}

// link builds a class, or finds it built.
func (vm *VM) link(d *declaration, uses []*Class) *linked {
	if last := d.last.Load(); last != nil && slices.Equal(last.uses, uses) {
		return last
	}
	known := vm.Engine.linked.find(d, uses, nil)
	if known == nil {
		l, kept := newLinker(vm, d.Class), append([]*Class(nil), uses...)
		l.build(kept)
		quiet := len(l.steps) == 0 && !slices.ContainsFunc(l.Traits, func(t *Class) bool { return len(t.Decl.Attributes) > 0 })
		known = vm.Engine.linked.find(d, uses, &linked{l.Class, kept, l.steps, quiet})
	}
	d.last.Store(known)
	return known
}

// find gives the build against those ancestors. If there is none, fresh becomes it.
func (c *linkCache) find(d *declaration, uses []*Class, fresh *linked) *linked {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, known := range d.builds {
		if slices.Equal(known.uses, uses) {
			return known
		}
	}
	if fresh != nil {
		d.builds = append(d.builds, fresh)
	}
	return fresh
}

// complete runs a built class's steps, loads the classes that they wait for, and
// makes the class usable.
func (vm *VM) complete(l *linking, built *linked) *Class {
	for _, step := range built.steps {
		switch {
		case step.report != nil:
			vm.Report(*step.report)
		case step.action != nil:
			step.action(vm)
		case !vm.discharge(step.check, false):
			l.waiting = append(l.waiting, step.check)
		}
	}
	l.class = built.class
	if len(l.waiting)+len(l.after) > 0 {
		vm.WithoutException(func() { vm.loadDelayed(l) })
	}
	vm.settle(l)
	return built.class
}

// loadDelayed takes names one at a time, since each autoload may add more or
// need the rest.
func (vm *VM) loadDelayed(l *linking) {
	for s := &vm.links; len(s.delayed) > 0; {
		name := s.delayed[0]
		s.delayed = s.delayed[1:]
		if vm.LoadClass(name); vm.exception != nil {
			vm.failInheritance(l.class.DisplayName() + ", while autoloading " + name)
		}
	}
}

// failInheritance ends the script, since a half-declared class cannot be undone.
func (vm *VM) failInheritance(during string) {
	if vm.Exiting() {
		panic(fatalError{})
	}
	thrown := vm.TakeException()
	vm.Fatal("During inheritance of %s: Uncaught %s", during, vm.GoString(thrown.Value()))
}

func (vm *VM) settle(l *linking) {
	if !slices.Contains(vm.links.open, l) {
		return
	}
	for _, ancestor := range l.after {
		vm.settle(ancestor)
	}
	for _, check := range l.waiting {
		vm.discharge(check, true)
	}
	vm.links.close(l)
	vm.nameClass(l.decl.key, l.decl.slot, l.class)
}

// linkBuiltin links a builtin class, which belongs to no VM.
func (vm *VM) linkBuiltin(decl *bytecode.Class, x *Extension, bc *BuiltinClass) *Class {
	var uses []*Class
	if decl.Parent != "" {
		uses = append(uses, vm.BuiltinClass(decl.Parent))
	}
	for _, name := range decl.Interfaces {
		uses = append(uses, vm.BuiltinClass(name))
	}
	l := newLinker(vm, decl)
	l.Extension, l.builtin = x, bc
	l.build(uses)
	cache := &vm.Engine.linked
	cache.mu.Lock()
	defer cache.mu.Unlock()
	cache.builtins = append(cache.builtins, l.Class)
	return l.Class
}
