package reflection

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// printer writes the reflectors' __toString formats. In is each line's indentation.
type printer struct {
	strings.Builder
	m *vm.VM
}

const step = "    "

func (p *printer) add(format string, args ...any) { fmt.Fprintf(p, format, args...) }

func (p *printer) addIf(condition bool, text string) {
	if condition {
		p.WriteString(text)
	}
}

func (p *printer) doc(comment, in string) { p.addIf(comment != "", in+comment+"\n") }

func (p *printer) words(flags bytecode.Flags) {
	for _, word := range modifierWords(flags &^ bytecode.Virtual) {
		p.add("%s ", word)
	}
}

// section prints a titled, counted list.
func section[T any](p *printer, in, title string, items []T, each func(T, string)) {
	p.add("\n%s  - %s [%d] {\n", in, title, len(items))
	for _, item := range items {
		each(item, in+step)
	}
	p.add("%s  }\n", in)
}

func partition[T any](items []T, test func(T) bool) (yes, no []T) {
	for _, item := range items {
		if test(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}

func (p *printer) class(r *class, in string) {
	c := r.c
	p.classHeader(r, in)
	cases, constants := partition(slices.Collect(c.Constants()), func(k *vm.ClassConst) bool { return k.Flags.Has(bytecode.EnumCase) })
	if len(cases) > 0 {
		section(p, in, "Enum cases", cases, p.enumCase)
	}
	section(p, in, "Constants", constants, p.classConstant)
	staticProperties, properties := partition(r.ownProperties(), func(p *vm.Property) bool { return p.Is(bytecode.Static) })
	staticMethods, methods := partition(r.ownMethods(p.m), func(fn *vm.Func) bool { return fn.Is(bytecode.Static) })
	if isClosureClass(c) {
		methods = slices.DeleteFunc(methods, isInvoker)
	}
	listMethods := func(title string, methods []*vm.Func) {
		section(p, in, title, methods, func(fn *vm.Func, in string) {
			p.addIf(fn != methods[0], "\n")
			p.function(&function{fn: fn, class: c}, in)
		})
	}
	section(p, in, "Static properties", staticProperties, p.property)
	listMethods("Static methods", staticMethods)
	section(p, in, "Properties", properties, p.property)
	if r.object() != nil {
		names := slices.DeleteFunc(dynamicNames(p.m, r.object()), func(name string) bool { return c.Property(name) != nil })
		section(p, in, "Dynamic properties", names, p.dynamicProperty)
	}
	listMethods("Methods", methods)
	p.add("%s}\n", in)
}

func (p *printer) classHeader(r *class, in string) {
	c, kind := r.c, r.c.KindName()
	p.doc(c.Decl.Doc.String(), in)
	if r.object() != nil {
		p.add("%sObject of class [ ", in)
	} else {
		p.add("%s%s%s [ ", in, strings.ToUpper(kind[:1]), kind[1:])
	}
	if r.isInternal() {
		p.add("<internal:%s> ", c.Extension.Name)
	} else {
		p.add("<user> ")
	}
	p.addIf(!r.isInterface() && (c.Rewind != nil || c.GetIterator != nil) || c.HasHooks, "<iterateable> ")
	if c.Kind == bytecode.KindClass {
		p.words(c.Flags)
	}
	p.add("%s %s", kind, c.DisplayName())
	if c.Parent != nil {
		p.add(" extends %s", c.Parent.DisplayName())
	}
	if c.Decl.Backing != nil {
		p.add(": %s", c.Decl.Backing)
	}
	separator := " implements "
	if r.isInterface() {
		separator = " extends "
	}
	for _, iface := range c.Interfaces {
		p.add("%s%s", separator, iface.DisplayName())
		separator = ", "
	}
	if p.add(" ] {\n"); r.isUserDefined() {
		p.add("%s  @@ %s %d-%d\n", in, c.Decl.Unit.Path, c.Decl.Line, c.Decl.EndLine)
	}
}

func (p *printer) enumCase(k *vm.ClassConst, in string) {
	o, err := p.m.ConstValue(k)
	if err != nil {
		return
	}
	p.doc(k.Decl.Doc.String(), in)
	if p.add("%sCase %s", in, k.Name.View()); k.Class.Decl.Backing != nil {
		p.add(" = %s", p.plain(*o.Obj().Slot(vm.EnumValue)))
	}
	p.add("\n")
}

func (p *printer) plain(v value.Value) string {
	switch {
	case v.IsArray():
		return "Array"
	case v.IsObject():
		return "Object"
	}
	return p.m.GoString(v)
}

func (p *printer) classConstant(k *vm.ClassConst, in string) {
	v, err := p.m.ConstValue(k)
	if err != nil {
		return
	}
	kind := vm.TypeName(v)
	if k.Check != nil {
		kind = k.Check.Decl.String()
	}
	p.doc(k.Decl.Doc.String(), in)
	p.add("%sConstant [ ", in)
	p.words(k.Flags)
	p.add("%s %s ] { %s }\n", kind, k.Name.View(), p.plain(v))
}

func (p *printer) constant(r *constant, in string) {
	var marks []string
	if r.c.File == "" {
		marks = append(marks, "persistent")
	}
	if r.isDeprecated() {
		marks = append(marks, "deprecated")
	}
	p.add("%sConstant [ ", in)
	p.addIf(marks != nil, "<"+strings.Join(marks, ", ")+"> ")
	p.add("%s %s ] { %s }\n", vm.TypeName(r.c.Value), r.c.Name, p.plain(r.c.Value))
}

func (p *printer) dynamicProperty(name, in string) {
	p.add("%sProperty [ <dynamic> public $%s ]\n", in, name)
}

func (p *printer) property(prop *vm.Property, in string) {
	p.doc(prop.Decl.Doc.String(), in)
	p.add("%sProperty [ ", in)
	p.words(prop.Flags)
	p.addIf(prop.Is(bytecode.Virtual), "virtual ")
	if prop.Check != nil {
		p.add("%s ", prop.Check.Decl)
	}
	if p.add("$%s", prop.Name.View()); hasDefault(prop) {
		p.add(" = ")
		p.propertyDefault(prop)
	}
	if prop.Hooked() {
		p.add(" {")
		for i, hook := range [...]*vm.Func{prop.Get, prop.Set} {
			if hook != nil {
				p.addIf(hook.Is(bytecode.Final), " final")
				p.add(" %s;", [...]string{"get", "set"}[i])
			}
		}
		p.add(" }")
	}
	p.add(" ]\n")
}

// propertyDefault shows an expression's value once its class has evaluated it.
func (p *printer) propertyDefault(prop *vm.Property) {
	if d := prop.Decl.Default; d != nil && (prop.Is(bytecode.Static) || !p.m.Initialized(prop.Class)) {
		p.initializer(d)
		return
	}
	v, _ := p.m.DefaultOf(prop)
	p.literal(v)
	p.m.Release(v)
}

func (p *printer) initializer(init *bytecode.Initializer) {
	if init.Code != nil {
		p.WriteString(init.Source)
	} else {
		p.literal(init.Value)
	}
}

func (p *printer) literal(v value.Value) {
	if v.IsObject() && vm.ClassOf(v.Obj()).Kind != bytecode.KindEnum {
		p.add("object(%s)", vm.TypeName(v))
		return
	}
	if !v.IsArray() {
		p.WriteString(p.m.Abbreviate(v, math.MaxInt))
		return
	}
	separator, keyed := "", !v.Arr().IsList()
	p.add("[")
	for key, item := range v.Arr().All() {
		if p.WriteString(separator); keyed {
			p.literal(key)
			p.add(" => ")
		}
		p.literal(item)
		separator = ", "
	}
	p.add("]")
}

func (p *printer) function(r *function, in string) {
	fn, decl := r.fn, r.fn.Decl
	p.doc(decl.Doc.String(), in)
	p.functionHeader(r, in)
	if !isInternal(fn) {
		p.add("%s  @@ %s %d - %d\n", in, decl.Unit.Path, decl.Line, decl.EndLine)
	}
	if r.isClosure() {
		var names []string
		for _, capture := range decl.Captures {
			names = append(names, decl.Locals[capture.Inner])
		}
		for _, static := range decl.Statics {
			names = append(names, static.Name)
		}
		if len(names) > 0 {
			p.add("\n%s  - Bound Variables [%d] {\n", in, len(names))
			for i, name := range names {
				p.add("%s      Variable #%d [ $%s ]\n", in, i, name)
			}
			p.add("%s  }\n", in)
		}
	}
	if len(decl.Params) > 0 || decl.ReturnType != nil || isInternal(fn) && !isInvoker(fn) {
		p.add("\n%s  - Parameters [%d] {\n", in, len(decl.Params))
		for i := range decl.Params {
			p.add("%s    ", in)
			p.parameter(fn, i)
			p.add("\n")
		}
		p.add("%s  }\n", in)
	}
	if fn.Tentative {
		p.add("  %s- Tentative return [ %s ]\n", in, decl.ReturnType)
	} else if decl.ReturnType != nil {
		p.add("  %s- Return [ %s ]\n", in, decl.ReturnType)
	}
	p.add("%s}\n", in)
}

func (p *printer) functionHeader(r *function, in string) {
	fn, title, origin := r.fn, "Function", "user"
	if r.isClosure() {
		title = "Closure"
	} else if fn.Scope != nil {
		title = "Method"
	}
	if isInternal(fn) {
		origin = "internal"
	}
	p.add("%s%s [ <%s", in, title, origin)
	p.addIf(r.isDeprecated(), ", deprecated")
	if fn.Extension != nil {
		p.add(":%s", fn.Extension.Name)
	}
	switch {
	case r.class == nil:
	case r.class != fn.Scope:
		p.add(", inherits %s", fn.Scope.DisplayName())
	case fn.Scope.Parent != nil:
		if old := fn.Scope.Parent.Method(fn.Name.View()); old != nil && !old.Is(bytecode.Private) {
			p.add(", overwrites %s", old.Scope.DisplayName())
		}
	}
	if prototype := r.prototype(); prototype != nil {
		p.add(", prototype %s", prototype.Scope.DisplayName())
	}
	p.addIf(r.isConstructor(), ", ctor")
	p.add("> ")
	if p.words(fn.Flags & (bytecode.Abstract | bytecode.Final | bytecode.Static)); fn.Scope != nil {
		p.add("%s method ", vm.VisibilityName(fn.Flags))
	} else {
		p.add("function ")
	}
	p.addIf(r.returnsReference(), "&")
	p.add("%s ] {\n", fn.Name.View())
}

func (p *printer) parameter(fn *vm.Func, i int) {
	param, need := &fn.Decl.Params[i], "optional"
	if i < fn.Decl.Required {
		need = "required"
	}
	if p.add("Parameter #%d [ <%s> ", i, need); param.Type != nil {
		p.add("%s ", param.Type)
	}
	variadic := param.Flags.Has(bytecode.Variadic)
	p.addIf(param.Flags.Has(bytecode.PassByRef), "&")
	p.addIf(variadic, "...")
	switch p.add("$%s", param.Name); {
	case variadic || i < fn.Decl.Required:
	case param.Default == nil:
		p.add(" = <default>")
	case isInternal(fn):
		p.add(" = %s", vm.BuiltinSource(param.Default))
	default:
		p.add(" = ")
		p.initializer(param.Default)
	}
	p.add(" ]")
}

func (p *printer) extension(r *extension) {
	m := p.m
	p.add("Extension [ <persistent> extension #%d %s version %s ] {\n", slices.Index(m.Engine.Extensions, r.parts[0]), r.name(), r.version(m))
	if settings := r.settings(); len(settings) > 0 {
		p.add("\n  - INI {\n")
		for _, s := range settings {
			p.setting(s)
		}
		p.add("  }\n")
	}
	if constants := r.constants(m); len(constants) > 0 {
		section(p, "", "Constants", constants, func(c *vm.Constant, in string) { p.constant(&constant{c}, in) })
	}
	if funcs := r.funcs(m); len(funcs) > 0 {
		p.add("\n  - Functions {\n")
		for _, fn := range funcs {
			p.function(&function{fn: fn}, step)
		}
		p.add("  }\n")
	}
	if classes := r.classes(m); len(classes) > 0 {
		section(p, "", "Classes", classes, func(c *vm.Class, in string) {
			p.addIf(c != classes[0], "\n")
			p.class(&class{c: c}, in)
		})
	}
	p.add("}\n")
}

func (p *printer) setting(s vm.Setting) {
	var levels []string
	for i, level := range [...]string{"USER", "PERDIR", "SYSTEM"} {
		if s.Access>>i&1 != 0 {
			levels = append(levels, level)
		}
	}
	if s.Access == 0 || s.Access == vm.AccessAll {
		levels = []string{"ALL"}
	}
	current, initial := p.m.INI(s.Name), cmp.Or(p.m.Engine.Settings[s.Name], s.Default)
	p.add("    Entry [ %s <%s> ] {\n      Current = '%s'\n", s.Name, strings.Join(levels, ","), current)
	p.addIf(current != initial, "      Default = '"+initial+"'\n")
	p.add("    }\n")
}
