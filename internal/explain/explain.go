// Package explain reports what is proved of a file's functions, for tusker explain.
package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/infer"
	"github.com/tusker-php/tusker/internal/vm"
)

// File is a file that has been declared to a VM, but not run.
type File struct {
	m         *vm.VM
	source    string
	functions []function // in the order of their lines
}

type function struct {
	infer.Function
	infer.Summary
	name   string
	proofs *infer.Proofs // nil if it has no code, or is too tangled
}

// Analyze analyses a file. With others, the VM has declared more files, which are taken
// to be all that the program has. Without, the file is taken to be the main script.
func Analyze(m *vm.VM, main *vm.Func, source string, others bool) *File {
	f := &File{m: m, source: source}
	world := infer.World{Overrides: true, Class: func(name string) (*bytecode.Class, *vm.Class) { return findClass(m, main.Decl, name) }}
	if others {
		world.Function = f.findFunction
	} else if m.INI("auto_prepend_file") == "" {
		world.Main = main.Decl
	}
	f.collect(infer.Function{Decl: main.Decl}, "{main}")
	slices.SortStableFunc(f.functions, func(a, b function) int { return cmp.Compare(a.Decl.Line, b.Decl.Line) })
	program := infer.New(m.Engine, world)
	for i := range f.functions {
		fn := &f.functions[i]
		if fn.Summary = program.Summarize(fn.Function); fn.hasCode() {
			fn.proofs = program.Prove(fn.Function, nil)
		}
	}
	return f
}

func (fn *function) hasCode() bool {
	return fn.Decl.Len() > 0 && !fn.Decl.Flags.Has(bytecode.Abstract)
}

func findClass(m *vm.VM, main *bytecode.Function, name string) (*bytecode.Class, *vm.Class) {
	if c := m.FindClass(name); c != nil {
		return c.Decl, c
	}
	for _, decl := range main.Classes { // its parent is in another file
		if decl.Flags.Has(bytecode.Hoisted) && vm.EqualFold(decl.Name, name) {
			return decl, nil
		}
	}
	return nil, nil
}

func (f *File) findFunction(name, fallback string) infer.Function {
	if fn := cmp.Or(f.m.FindFunc(name), f.m.FindFunc(fallback)); fn != nil {
		return infer.FunctionOf(fn)
	}
	return infer.Function{}
}

// collect adds a function and all that it declares.
func (f *File) collect(fn infer.Function, name string) {
	if fn.Decl == nil {
		return
	}
	f.functions = append(f.functions, function{Function: fn, name: name})
	for _, child := range fn.Decl.Children { // a closure may be bound to any class
		f.collect(infer.Function{Decl: child}, child.Name)
	}
	for _, class := range fn.Decl.Classes {
		linked := f.m.FindClass(class.Name)
		if linked != nil && linked.Decl != class {
			linked = nil
		}
		members := slices.Clone(class.Methods)
		for _, p := range class.Properties {
			members = append(members, p.Get, p.Set)
		}
		prefix, _, _ := strings.Cut(class.Name, "\x00")
		for _, decl := range members {
			if decl != nil {
				f.collect(infer.Function{Decl: decl, Class: class, Linked: linked}, prefix+"::"+decl.Name)
			}
		}
	}
}
