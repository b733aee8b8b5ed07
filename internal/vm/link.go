package vm

import (
	"slices"
	"strings"
	"sync"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Declaring a class has two halves. Building it (link_class.go) depends only on
// its parent, traits and interfaces, so the Engine does that once. What depends
// on the VM, such as types that name other classes, is left as steps that every
// declaration repeats, in the order that PHP meets them.

// linked is a declaration built against one list of ancestors.
type linked struct {
	class *Class
	uses  []*Class // the parent, traits and interfaces, as the declaration lists them
	steps []linkStep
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
	byDecl   map[*bytecode.Class][]*linked
	builtins []*Class

	enumOnce    sync.Once
	enumMembers *bytecode.Class
}

// linking is a class whose name is taken, but that scripts cannot use yet.
type linking struct {
	decl *bytecode.Class
	key  *Name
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
}

func (s *linkState) find(name string) *linking {
	for _, l := range s.open {
		if EqualFold(l.key.Key, name) {
			return l
		}
	}
	return nil
}

func (s *linkState) close(l *linking) {
	s.open = slices.DeleteFunc(s.open, func(other *linking) bool { return other == l })
}

func declaredAt(decl *bytecode.Class) Position { return Position{decl.Unit.Path, int64(decl.Line)} }

// declareClass links decl and gives it its name in this VM. It may autoload.
func (vm *VM) declareClass(decl *bytecode.Class) (*Class, error) {
	if old := vm.declarationOf(decl.Name); old != nil {
		vm.redeclared(old, declaredAt(decl), old.Name)
	}
	l := &linking{decl: decl, key: vm.Engine.ClassName(decl.Name)}
	vm.links.open = append(vm.links.open, l)
	uses, err := vm.loadAncestors(l)
	if err != nil {
		if l.relied {
			vm.failInheritance(displayName(decl.Name) + " with variance dependencies")
		}
		vm.links.close(l)
		return nil, err
	}
	return vm.complete(l, vm.link(decl, uses)), vm.Err()
}

// declarationOf finds what has taken a name, finished or not.
func (vm *VM) declarationOf(name string) *bytecode.Class {
	if c := vm.FindClass(name); c != nil {
		return c.Decl
	}
	if l := vm.links.find(name); l != nil {
		return l.decl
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

// bindEarly declares a hoisted class as its file loads, if PHP would: when it
// has no interface or trait, and nothing needs autoloading.
func (vm *VM) bindEarly(decl *bytecode.Class) bool {
	if len(decl.Interfaces)+len(decl.Traits) > 0 || decl.Kind == bytecode.KindEnum || declaresStringable(decl) {
		return false
	}
	var uses []*Class
	if decl.Parent != "" {
		if uses = []*Class{vm.FindClass(decl.Parent)}; uses[0] == nil {
			return false
		}
	}
	if vm.declarationOf(decl.Name) != nil {
		return false
	}
	built := vm.link(decl, uses)
	l := &linking{decl: decl, key: built.class.Key}
	vm.links.open = append(vm.links.open, l)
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

func (vm *VM) loadAncestors(l *linking) ([]*Class, error) {
	decl := l.decl
	uses := make([]*Class, 0, 1+len(decl.Traits)+len(decl.Interfaces))
	load := func(kind, name string) *Class {
		c := vm.LoadClass(name)
		if other := vm.links.find(name); c == nil && other != nil && other.class != nil {
			c, l.after = other.class, append(l.after, other)
		}
		if c == nil && vm.exception == nil {
			vm.fail(`%s "%s" not found`, kind, name)
		}
		uses = append(uses, c)
		return c
	}
	if decl.Parent != "" && load("Class", decl.Parent) == nil {
		return nil, ErrThrown
	}
	for _, name := range decl.Traits {
		trait := load("Trait", name)
		if trait == nil {
			return nil, ErrThrown
		}
		if trait.Kind != bytecode.KindTrait {
			return nil, vm.Throw("Error", "%s cannot use %s - it is not a trait", displayName(decl.Name), trait.DisplayName())
		}
		vm.warnDeprecated(trait.Decl.Attributes, trait, false, func() string {
			return "Trait " + trait.DisplayName() + " used by " + displayName(decl.Name)
		})
	}
	for _, name := range decl.Interfaces {
		if vm.exception != nil || load("Interface", name) == nil {
			break
		}
	}
	return uses, vm.Err()
}

func displayName(name string) string {
	name, _, _ = strings.Cut(name, "\x00")
	return name
}

// link builds a class, or finds it built.
func (vm *VM) link(decl *bytecode.Class, uses []*Class) *linked {
	cache := &vm.Engine.linked
	find := func() *linked {
		for _, known := range cache.byDecl[decl] {
			if slices.Equal(known.uses, uses) {
				return known
			}
		}
		return nil
	}
	cache.mu.Lock()
	known := find()
	cache.mu.Unlock()
	if known != nil {
		return known
	}
	l := newLinker(vm, decl)
	l.build(uses)
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if known = find(); known == nil {
		if cache.byDecl == nil {
			cache.byDecl = map[*bytecode.Class][]*linked{}
		}
		known = &linked{l.Class, uses, l.steps}
		cache.byDecl[decl] = append(cache.byDecl[decl], known)
	}
	return known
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
	vm.classes.set(l.key.Key, l.class)
	*vm.word(l.key.Slot) = value.Address(l.class)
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
