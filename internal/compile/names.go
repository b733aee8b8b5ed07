package compile

import (
	"cmp"
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
)

// symbolKind tells PHP's three tables of names apart.
type symbolKind uint8

const (
	classSymbol symbolKind = iota
	functionSymbol
	constSymbol
)

// namespace is the state that name resolution needs.
type namespace struct {
	prefix    string               // the current namespace and a backslash, or ""
	imports   [3]map[string]string // by symbolKind; keys come from symbolKey
	declared  [3]map[string]bool
	inside    bool // a namespace statement is in force
	bracketed bool // the file uses namespace blocks
}

// lowered returns s in ASCII lower case, valid until the next call.
func (c *compiler) lowered(s string) []byte {
	c.lower = append(c.lower[:0], s...)
	for i, b := range c.lower {
		if b-'A' < 26 {
			c.lower[i] = b + 'a' - 'A'
		}
	}
	return c.lower
}

// sameName compares names as PHP does, ignoring ASCII case only.
func sameName(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if x, y := a[i], b[i]; x != y && (x^y != 0x20 || (x|0x20)-'a' >= 26) {
			return false
		}
	}
	return true
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '\\')+1:] }

// symbolKey gives the form in which names of a kind are compared.
func (c *compiler) symbolKey(kind symbolKind, name string) []byte {
	key := c.lowered(name)
	if kind == constSymbol {
		short := lastPart(name)
		copy(key[len(key)-len(short):], short)
	}
	return key
}

func (c *compiler) imported(kind symbolKind, alias string) (string, bool) {
	if len(c.imports[kind]) == 0 {
		return "", false
	}
	name, ok := c.imports[kind][string(c.symbolKey(kind, alias))]
	return name, ok
}

// qualify puts a name in the current namespace.
func (c *compiler) qualify(name string) string { return c.keep(c.prefix, name) }

// resolve applies the namespace and the imports to a name. It reports whether the
// result is certain: if not, an undefined function or constant falls back to the global one.
func (c *compiler) resolve(kind symbolKind, e *syntax.Expr) (name string, certain bool) {
	switch e.Op {
	case syntax.TString:
		if name, ok := c.imported(kind, e.Str); ok {
			return name, true
		}
		if c.prefix == "" {
			return e.Str, true
		}
		return c.prefix + e.Str, false
	case syntax.TNameQualified:
		i := strings.IndexByte(e.Str, '\\')
		if name, ok := c.imported(classSymbol, e.Str[:i]); ok {
			return name + e.Str[i:], true
		}
	case syntax.TNameFullyQualified:
		return e.Str, true
	}
	return c.prefix + e.Str, true
}

// noScope is the scope of a name other than self, parent and static.
const noScope = -1

var scopeNames = [...]string{bytecode.ScopeSelf: "self", bytecode.ScopeParent: "parent", bytecode.ScopeStatic: "static"}

func scopeOf(name string) int {
	for scope, word := range scopeNames {
		if sameName(name, word) {
			return scope
		}
	}
	return noScope
}

// scopeOfName is scopeOf for a Name, which is an ordinary one if it is fully qualified.
func scopeOfName(e *syntax.Expr) int {
	if e.Kind != syntax.Name || e.Op == syntax.TNameFullyQualified {
		return noScope
	}
	return scopeOf(e.Str)
}

// className resolves a Name or a literal that stands for a class. It leaves self, parent and static as they are.
func (c *compiler) className(e *syntax.Expr) string {
	name := e.Str
	if e.Kind != syntax.Name {
		v, _ := c.literalValue(e)
		if !v.IsString() {
			c.fail("Illegal class name")
		}
		name = strings.TrimPrefix(v.View(), `\`)
	}
	switch {
	case scopeOf(name) == noScope:
		if e.Kind == syntax.Name {
			name, _ = c.resolve(classSymbol, e)
		}
	case e.Op == syntax.TNameRelative:
		c.fail(`'namespace\%s' is an invalid class name`, name)
	case e.Op != syntax.TString:
		c.fail(`'\%s' is an invalid class name`, name)
	}
	return name
}

// namedClass resolves a name where self, parent and static make no sense.
func (c *compiler) namedClass(e *syntax.Expr, role string) string {
	if scopeOfName(e) != noScope {
		c.fail(`Cannot use "%s" as %s, as it is reserved`, e.Str, role)
	}
	return c.keep(c.className(e))
}

func (c *compiler) namedClasses(names []*syntax.Expr, role string) (resolved []string) {
	for _, e := range names {
		resolved = append(resolved, c.namedClass(e, role))
	}
	return resolved
}

// scopeKnown reports whether the class that self means, or its absence, is fixed.
func (c *compiler) scopeKnown() bool {
	switch {
	case c.named.Flags.Has(bytecode.Closure):
		return false
	case c.class == nil:
		return !c.named.Flags.Has(bytecode.TopLevel)
	}
	return c.class.Kind != bytecode.KindTrait
}

func (c *compiler) checkScope(scope int) {
	switch {
	case scope == noScope || !c.scopeKnown():
	case c.class == nil:
		c.fail(`Cannot use "%s" when no class scope is active`, scopeNames[scope])
	case scope == bytecode.ScopeParent && c.class.Parent == "":
		c.fail(`Cannot use "parent" when current class scope has no parent`)
	}
}

// knownClass returns the name of the class that a scope means, or "" if only run time tells.
func (c *compiler) knownClass(scope int) string {
	switch {
	case c.class == nil || !c.scopeKnown() || scope == bytecode.ScopeStatic:
		return ""
	case scope == bytecode.ScopeSelf:
		return c.class.Name
	}
	return c.class.Parent
}

func (c *compiler) isReservedClassName(name string) bool {
	switch string(c.lowered(lastPart(name))) {
	case "bool", "false", "float", "int", "null", "parent", "self", "static", "string", "true",
		"void", "never", "iterable", "object", "mixed", "array", "callable":
		return true
	}
	return false
}

func (c *compiler) checkClassName(name, role string) {
	if c.isReservedClassName(name) {
		c.fail(`Cannot use "%s" as %s as it is reserved`, name, role)
	}
	if name == "_" {
		c.report(Deprecated, `Using "_" as %s is deprecated since 8.4`, role)
	}
}

// declare records a symbol of this file and returns its full name. It reports false if an import has taken the name.
func (c *compiler) declare(kind symbolKind, short string) (name string, free bool) {
	name = c.qualify(short)
	if c.declared[kind] == nil {
		c.declared[kind] = map[string]bool{}
	}
	c.declared[kind][string(c.symbolKey(kind, name))] = true
	other, taken := c.imported(kind, short)
	return name, !taken || sameName(other, name)
}

func (c *compiler) use(s *syntax.Use) {
	for _, item := range s.Imports {
		kind, word := classSymbol, ""
		switch item.Kind {
		case syntax.TFunction:
			kind, word = functionSymbol, " function"
		case syntax.TConst:
			kind, word = constSymbol, " const"
		}
		alias := cmp.Or(item.Alias, lastPart(item.Name))
		if item.Alias == "" && alias == item.Name && c.prefix == "" {
			c.report(Warning, "The use statement with non-compound name '%s' has no effect", alias)
		}
		if kind == classSymbol && c.isReservedClassName(alias) {
			c.fail("Cannot use %s as %s because '%s' is a special class name", item.Name, alias, alias)
		}
		_, taken := c.imported(kind, alias)
		if len(c.declared[kind]) > 0 && !taken {
			own := c.prefix + alias
			taken = c.declared[kind][string(c.symbolKey(kind, own))] && !sameName(own, item.Name)
		}
		if taken {
			c.fail("Cannot use%s %s as %s because the name is already in use", word, item.Name, alias)
		}
		if c.imports[kind] == nil {
			c.imports[kind] = map[string]string{}
		}
		c.imports[kind][string(c.symbolKey(kind, alias))] = item.Name
	}
}

func (c *compiler) namespaceStatement(s *syntax.Namespace) {
	bracketed := s.Body != nil
	switch {
	case bracketed != c.bracketed && (c.bracketed || c.inside):
		c.fail("Cannot mix bracketed namespace declarations with unbracketed namespace declarations")
	case c.bracketed && c.inside:
		c.fail("Namespace declarations cannot be nested")
	case !c.bracketed && !c.inside && !c.isFirstStatement(s, true):
		c.fail("Namespace declaration statement has to be the very first statement or after any declare call in the script")
	case sameName(s.Name, "namespace"):
		c.fail("Cannot use '%s' as namespace name", s.Name)
	}
	c.namespace = namespace{inside: true, bracketed: bracketed}
	if s.Name != "" {
		c.prefix = s.Name + `\`
	}
	if bracketed {
		c.topStatement(s.Body)
		c.namespace = namespace{bracketed: true}
	}
}

// isFirstStatement reports whether only declare statements, and perhaps empty ones, precede s in the file.
func (c *compiler) isFirstStatement(s syntax.Stmt, allowEmpty bool) bool {
	for _, other := range c.file.Stmts {
		if _, declares := other.(*syntax.Declare); other == s || !declares && (other != nil || !allowEmpty) {
			return other == s
		}
	}
	return false
}

func isSuperglobal(name string) bool {
	switch name {
	case "GLOBALS", "_GET", "_POST", "_COOKIE", "_SERVER", "_ENV", "_REQUEST", "_FILES", "_SESSION":
		return true
	}
	return false
}

func isVarNamed(e *syntax.Expr, name string) bool {
	return e.Kind == syntax.Var && e.X == nil && e.Str == name
}

func isThis(e *syntax.Expr) bool    { return isVarNamed(e, "this") }
func isGlobals(e *syntax.Expr) bool { return isVarNamed(e, "GLOBALS") }

// isPlainVar reports whether e is a variable that lives in a slot of the frame.
func isPlainVar(e *syntax.Expr) bool {
	return e.Kind == syntax.Var && e.X == nil && e.Str != "" && e.Str != "this" && !isSuperglobal(e.Str)
}
