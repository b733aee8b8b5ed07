package vm

import (
	"cmp"
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// verdict is the outcome of comparing types. All of several must hold with max,
// and any of them with min.
type verdict uint8

const (
	compatible verdict = iota
	unresolved         // it depends on a class that is not declared
	incompatible
	deprecated // only a tentative return type is broken; never combined
)

func holds(ok bool) verdict {
	if ok {
		return compatible
	}
	return incompatible
}

// obligation is a compatibility check whose outcome may depend on a VM's classes.
type obligation struct {
	test     func(*variance) verdict
	complain func(vm *VM, result verdict, missing string)
}

// discharge makes a check and reports its failure. Unless it is the last try, a
// check that lacks classes asks for them and gives false.
func (vm *VM) discharge(o *obligation, last bool) bool {
	v := variance{vm: vm}
	result := o.test(&v)
	if result == unresolved && !last {
		for _, name := range v.missing {
			if !slices.Contains(vm.links.delayed, name) {
				vm.links.delayed = append(vm.links.delayed, name)
			}
		}
		return false
	}
	if result != compatible {
		o.complain(vm, result, cmp.Or(v.missing...))
	}
	return true
}

// variance compares declared types. Without a VM it knows no class.
type variance struct {
	vm      *VM
	missing []string // the classes that unresolved comparisons name
}

// scopedType is a type, which may be nil, with the class that self means in it.
type scopedType struct {
	*bytecode.Type
	scope *Class
}

func typeOf(c *Check) scopedType {
	if c == nil {
		return scopedType{}
	}
	return scopedType{c.Decl, c.scope}
}

func (t scopedType) resolve(name string) string { return (&Check{scope: t.scope}).resolve(name) }

func (v *variance) signatures(child, parent signature) verdict {
	if child.Decl.Required > parent.Decl.Required || parent.Flags&^child.Flags&(bytecode.ReturnsRef|bytecode.Variadic) != 0 {
		return incompatible
	}
	result := compatible
	for i := range max(len(child.Decl.Params), len(parent.Decl.Params)) {
		own, required := child.ParamAt(i), parent.ParamAt(i)
		switch {
		case required == nil:
		case own == nil || (own.Flags ^ required.Flags).Has(bytecode.PassByRef):
			return incompatible
		case own.Type != nil && own.Type.Tags != value.TagAny:
			result = max(result, v.narrows(scopedType{required.Type, parent.self}, scopedType{own.Type, child.self}))
		}
	}
	if result == incompatible || parent.Decl.ReturnType == nil {
		return result
	}
	returns := v.narrows(scopedType{child.Decl.ReturnType, child.self}, scopedType{parent.Decl.ReturnType, parent.self})
	if returns == incompatible && parent.Tentative {
		return cmp.Or(result, deprecated)
	}
	return max(result, returns)
}

func (v *variance) properties(child, parent *Property, mayNarrow, mayWiden bool) verdict {
	own, required, result := typeOf(child.Check), typeOf(parent.Check), compatible
	if own.Type == nil {
		return incompatible
	}
	if len(own.Classes) == 1 && len(required.Classes) == 1 && own.Tags == required.Tags && slices.Equal(own.Classes[0], required.Classes[0]) {
		return compatible
	}
	if !mayWiden {
		result = v.subtype(own, required)
	}
	if !mayNarrow {
		result = max(result, v.subtype(required, own))
	}
	return result
}

// narrows is subtype, where a missing type fits nothing.
func (v *variance) narrows(sub, super scopedType) verdict {
	if sub.Type == nil || super.Type == nil {
		return incompatible
	}
	return v.subtype(sub, super)
}

func (v *variance) subtype(sub, super scopedType) verdict {
	if super.Tags == value.TagAny && sub.Special&bytecode.TypeVoid == 0 || sub.Special&bytecode.TypeNever != 0 {
		return compatible
	}
	added := sub.Special &^ super.Special &^ bytecode.TypeIterable
	if sub.Tags&^super.Tags != 0 || added&^bytecode.TypeStatic != 0 {
		return incompatible
	}
	result := compatible
	if added != 0 && super.Tags&value.TagObject == 0 {
		result = v.staticFits(sub.scope, super)
	}
	for _, group := range sub.Classes {
		result = max(result, v.groupFits(group, sub, super))
	}
	if result == unresolved && v.vm != nil {
		v.noteMissing(sub)
		v.noteMissing(super)
	}
	return result
}

// staticFits reports whether static, in scope, is one of super's classes.
func (v *variance) staticFits(scope *Class, super scopedType) verdict {
	if v.vm == nil {
		return unresolved
	}
	return holds(slices.ContainsFunc(super.Classes, func(group []string) bool {
		return len(group) == 1 && v.classFits(scope.Decl.Name, super.resolve(group[0])) == compatible
	}))
}

// groupFits compares one class, or one intersection, of sub with all of super.
func (v *variance) groupFits(group []string, sub, super scopedType) verdict {
	result := incompatible
	for _, name := range group {
		switch name = sub.resolve(name); {
		case super.Tags&value.TagObject != 0 && v.lookup(name) != nil:
			return compatible
		case super.Tags&value.TagObject != 0:
			result = unresolved
		case super.Special&bytecode.TypeCallable != 0:
			result = min(result, v.classFits(name, "Closure"))
		}
		if super.Special&bytecode.TypeStatic != 0 && sub.scope.Flags.Has(bytecode.Final) {
			result = min(result, v.classFits(name, sub.scope.Decl.Name))
		}
	}
	for _, required := range super.Classes {
		all := compatible
		for _, target := range required {
			some := incompatible
			for _, name := range group {
				some = min(some, v.classFits(sub.resolve(name), super.resolve(target)))
			}
			all = max(all, some)
		}
		result = min(result, all)
	}
	return result
}

func (v *variance) classFits(name, target string) verdict {
	if EqualFold(name, target) {
		return compatible
	}
	sub, super := v.lookup(name), v.lookup(target)
	if sub == nil || super == nil {
		return unresolved
	}
	return holds(v.descends(sub, super, nil))
}

func (v *variance) lookup(name string) *bytecode.Class {
	if v.vm == nil {
		return nil
	}
	return v.vm.declarationOf(name)
}

// descends is instanceof between declarations that need not be linked yet.
func (v *variance) descends(sub, super *bytecode.Class, path []*bytecode.Class) bool {
	if sub == nil || sub == super || slices.Contains(path, sub) {
		return sub == super
	}
	if c := v.vm.FindClass(sub.Name); c != nil {
		return c.Is(v.vm.Engine.ClassName(super.Name))
	}
	v.vm.links.find(sub.Name).relied = true
	names := append([]string{sub.Parent}, sub.Interfaces...)
	if declaresStringable(sub) {
		names = append(names, "Stringable")
	}
	if sub.Backing != nil {
		names = append(names, "BackedEnum")
	} else if sub.Kind == bytecode.KindEnum {
		names = append(names, "UnitEnum")
	}
	return slices.ContainsFunc(names, func(name string) bool { return v.descends(v.lookup(name), super, append(path, sub)) })
}

func (v *variance) noteMissing(t scopedType) {
	for _, group := range t.Classes {
		for _, name := range group {
			if name = t.resolve(name); v.lookup(name) == nil {
				v.missing = append(v.missing, name)
			}
		}
	}
}
