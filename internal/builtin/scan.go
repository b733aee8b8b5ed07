package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/compile"
	"github.com/tusker-php/tusker/internal/value"
)

// extension is what one package declares.
type extension struct {
	pkg, name string
	partial   bool
	build     string // the build constraint of the file with the package comment
	funcs     []*function
	methods   []*function
	classes   []*class
	consts    []constant
	settings  []string
	guards    map[string]string // by receiver type
	scratch   value.Heap
}

// function is a PHP function or method.
type function struct {
	class  string
	source string
	decl   *bytecode.Function
	body   *ast.FuncDecl // nil if abstract
	traits []string
	result string // the rule of //php:returns
	guard  string // the receiver's method that must succeed first
	where  token.Position
}

type class struct {
	header, handlers string
	name, aliasOf    string
	members          []string
}

type constant struct{ name, fields string }

type directive struct{ verb, text string }

func directives(doc *ast.CommentGroup) (list []directive) {
	if doc == nil {
		return nil
	}
	for _, c := range doc.List {
		if rest, ok := strings.CutPrefix(c.Text, "//php:"); ok {
			verb, text, _ := strings.Cut(rest, " ")
			list = append(list, directive{verb, strings.TrimSpace(text)})
		}
	}
	return list
}

func scan(dir string) (*extension, error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*.go"))
	x, files := &extension{guards: map[string]string{}}, token.NewFileSet()
	for _, path := range paths {
		if filepath.Base(path) == outputName || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(files, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		if file.Doc != nil && strings.HasPrefix(file.Comments[0].List[0].Text, "//go:build") {
			x.build = file.Comments[0].List[0].Text + "\n\n"
		}
		owners := map[*ast.CommentGroup]ast.Decl{}
		for _, d := range file.Decls {
			switch d := d.(type) {
			case *ast.FuncDecl:
				owners[d.Doc] = d
			case *ast.GenDecl:
				owners[d.Doc] = d
			}
		}
		for _, group := range file.Comments {
			where := files.Position(group.Pos())
			if err := x.declare(file, directives(group), owners[group], where); err != nil {
				return nil, fmt.Errorf("%s: %w", where, err)
			}
		}
	}
	for _, f := range x.methods {
		if f.body != nil && f.body.Recv != nil && f.decl.Name != "__construct" {
			f.guard = x.guards[goFields(f.body.Recv)[0].typ]
		}
	}
	return x, nil
}

var traitNames = map[string]string{"pure": "vm.Pure", "preferref": "vm.PrefersRef", "named": "vm.TakesNames", "untraced": "vm.Untraced", "keepsthis": "vm.KeepsThis", "owndefaults": "vm.OwnDefaults", "unchecked": "vm.Unchecked", "counts": "vm.SeesCounts", "quiet": "vm.Quiet", "remembers": "vm.Remembers"}

func (x *extension) declare(file *ast.File, list []directive, owner ast.Decl, where token.Position) (err error) {
	var traits []string
	var result string
	for _, d := range list {
		if trait := traitNames[d.verb]; trait != "" {
			traits = append(traits, trait)
		} else if d.verb == "returns" {
			result = d.text
		}
	}
	body, _ := owner.(*ast.FuncDecl)
	for _, d := range list {
		switch d.verb {
		case "extension":
			x.pkg = file.Name.Name
			x.name, x.partial = strings.CutSuffix(d.text, " partial")
		case "func":
			err = x.addFunction(&function{source: withKeyword(d.text), body: body, traits: traits, result: result, where: where})
		case "alias":
			alias := *x.funcs[len(x.funcs)-1]
			alias.source = strings.Replace(alias.source, "function "+alias.decl.Name+"(", "function "+d.text+"(", 1)
			err = x.addFunction(&alias)
		case "method":
			class, source, _ := strings.Cut(d.text, " ")
			err = x.addFunction(&function{class: class, source: source, body: body, traits: traits, result: result, where: where})
		case "class":
			err = x.addClass(d.text)
		case "member":
			c := x.classes[len(x.classes)-1]
			if strings.Contains(d.text, "function ") {
				err = x.addFunction(&function{class: c.name, source: strings.TrimSuffix(d.text, ";")})
			} else {
				c.members = append(c.members, strings.TrimSuffix(d.text, ";")+";")
			}
		case "classalias":
			x.classes = append(x.classes, &class{name: strings.ToLower(d.text), aliasOf: x.classes[len(x.classes)-1].name})
		case "handlers":
			x.classes[len(x.classes)-1].handlers = d.text
		case "const":
			err = x.addConsts(d.text, list, owner)
		case "guard":
			x.guards[goFields(body.Recv)[0].typ] = body.Name.Name
		case "ini":
			x.settings = append(x.settings, declaredNames(owner)[0])
		case "deprecated", "returns":
		default:
			if traitNames[d.verb] == "" {
				err = fmt.Errorf("unknown directive //php:%s", d.verb)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// withKeyword puts "function" between a signature and its attributes.
func withKeyword(signature string) string {
	end := 0
	if strings.HasPrefix(signature, "#[") {
		end = strings.Index(signature, "] ") + 2
	}
	return signature[:end] + "function " + signature[end:]
}

func (x *extension) compile(source string) (*bytecode.Function, error) {
	unit, problems := compile.Compile("<?php "+source, "", compile.Options{Stub: true, Heap: &x.scratch})
	if unit == nil {
		return nil, fmt.Errorf("%s: %s", source, problems[len(problems)-1].Message)
	}
	return unit.Main, nil
}

// namespaced moves the namespace of the declared name, which follows the keyword
// at the given offset, into a statement.
func namespaced(source string, at int) string {
	name := source[at:]
	name = name[:strings.IndexAny(name+" ", " (:")]
	i := strings.LastIndexByte(name, '\\')
	if i < 0 {
		return source
	}
	return "namespace " + name[:i] + "; " + source[:at] + source[at+i+1:]
}

func (x *extension) addFunction(f *function) error {
	if source := strings.Replace(f.source, "): ~", "): ", 1); source != f.source {
		f.source, f.traits = source, append(f.traits[:len(f.traits):len(f.traits)], "vm.TentativeReturn")
	}
	if f.class != "" {
		main, err := x.compile("abstract class C { " + f.source + "; }")
		if err == nil {
			f.decl, x.methods = main.Classes[0].Methods[0], append(x.methods, f)
		}
		return err
	}
	main, err := x.compile(f.text())
	if err == nil {
		f.decl, x.funcs = main.Children[0], append(x.funcs, f)
	}
	return err
}

func (f *function) text() string {
	return namespaced(f.source, strings.Index(f.source, "function ")+len("function ")) + " {}"
}

func (x *extension) addClass(header string) error {
	start := strings.LastIndex(header, "] ") + 1
	for _, keyword := range []string{"class ", "interface ", "enum "} {
		if i := strings.Index(header[start:], keyword); i >= 0 {
			header = namespaced(header, start+i+len(keyword))
			break
		}
	}
	main, err := x.compile(header + " {}")
	if err == nil {
		x.classes = append(x.classes, &class{header: header, name: main.Classes[0].Name})
	}
	return err
}

func declaredNames(d ast.Decl) (names []string) {
	if d, ok := d.(*ast.GenDecl); ok {
		for _, spec := range d.Specs {
			for _, name := range spec.(*ast.ValueSpec).Names {
				names = append(names, name.Name)
			}
		}
	}
	return names
}

var constFields = map[string]string{
	"int":    "Tag: value.TagInt, Int: int64(%s)",
	"float":  "Tag: value.TagFloat, Float: %s",
	"string": "Tag: value.TagString, String: %s",
}

func (x *extension) addConsts(text string, list []directive, owner ast.Decl) error {
	deprecated := ""
	for _, d := range list {
		if d.verb == "deprecated" {
			deprecated = fmt.Sprintf(", Deprecated: %q", d.text)
		}
	}
	if body, ok := owner.(*ast.FuncDecl); ok {
		x.consts = append(x.consts, constant{text, "Get: " + body.Name.Name + deprecated})
		return nil
	}
	kind, name, _ := strings.Cut(text, " ")
	if constFields[kind] == "" {
		return fmt.Errorf("//php:const needs int, float or string")
	}
	for _, goName := range declaredNames(owner) {
		c := constant{goName, fmt.Sprintf(constFields[kind], goName) + deprecated}
		if strings.HasSuffix(name, `\`) {
			c.name = name + goName
		} else if name != "" {
			c.name = name
		}
		if goName != "_" {
			x.consts = append(x.consts, c)
		}
	}
	return nil
}
