// Package compile turns PHP source into bytecode.
//
// It resolves names, folds constants and makes every check that needs only the
// file at hand, in PHP's order and words. Checks that involve another class
// belong to the linker in package vm.
package compile

import (
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// Options configures one compilation.
type Options struct {
	Eval         bool // the source starts as code and the body returns null
	ShortOpenTag bool
	SkipShebang  bool
	NoAssertions bool // assert() compiles to true, as with zend.assertions=-1
	Multibyte    Multibyte
	// Revision counts the earlier sources of the same path, to keep their anonymous classes apart.
	Revision int
	// Stub marks declarations of builtins: bodies are ignored, and UNKNOWN is a valid default.
	Stub bool
	// Lasting marks code for a long-lived process, which spends a little time to keep it small.
	Lasting bool
	// Progress is syntax.Options.Progress.
	Progress func(tokens int)
	// Literals takes the constants.
	Literals *value.Literals
	// Heap is scratch space for building constant arrays.
	Heap *value.Heap
	// Fold applies an operator to constants if that raises nothing. The result is frozen.
	Fold func(op bytecode.Op, a, b value.Value) (value.Value, bool)
	// Constant returns a builtin constant that may be substituted.
	Constant func(name string) (value.Value, bool)
	// TakesValues reports whether a builtin function exists and has no parameter by reference. It may be nil.
	TakesValues func(name string) bool
}

// Levels of a Diagnostic: the values of PHP's E_* constants.
const (
	Error          = 1
	Warning        = 2
	Parse          = 4
	CompileError   = 64
	CompileWarning = 128
	Deprecated     = 8192
)

// Diagnostic is an error, warning or deprecation.
type Diagnostic struct {
	Level     int
	Message   string
	Line      int
	Throwable bool // PHP throws it, as ParseError at level Parse and else as CompileError
}

// maxDepth bounds the recursion that long chains of operators cause.
const maxDepth = 40000

// abort is the panic that ends a compilation after its last diagnostic.
type abort struct{}

type compiler struct {
	*function // the one being compiled
	opts      Options
	unit      *bytecode.Unit
	file      *syntax.File

	diagnostics []Diagnostic
	muted       bool // an expression is being compiled for the second time
	line        int32
	depth       int

	namespace
	class     *class
	property  string // whose default or hook is being compiled
	strict    bool
	ticks     int32
	anonymous int // anonymous classes so far
	hoisted   map[string]*bytecode.Function
	// constClosures keeps closures in defaults, which are compiled twice, from costing more at each level.
	constClosures map[*syntax.Func]*bytecode.Function

	values   []value.Value // of Folded nodes
	text     strings.Builder
	comments *bytecode.Comments
	// listTemplates caches the keys of list literals, by length.
	listTemplates [maxTemplate + 1]value.Value
	*scratch
}

// scratch is working memory that outlives a compilation.
type scratch struct {
	idle     []*function
	steps    []step
	operands []bytecode.Operand
	parts    []*syntax.Expr
	lower    []byte
	packed   []byte
	docs     []byte
	made     []*bytecode.Function
	extras   []*bytecode.Extras // of made, and spare ones
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Compile compiles a file or an eval string. The unit is nil if the last diagnostic is an error.
// It keeps no part of source.
func Compile(source, path string, o Options) (unit *bytecode.Unit, diagnostics []Diagnostic) {
	c := &compiler{opts: o, unit: &bytecode.Unit{Path: path}, comments: new(bytecode.Comments)}
	if o.Eval { // one eval statement may run many sources, whose anonymous classes need different names
		c.anonymous = int(crc32.ChecksumIEEE(value.BytesOf(source)))
	}
	options := syntax.Options{
		ShortOpenTag: o.ShortOpenTag, SkipShebang: o.SkipShebang, InCode: o.Eval, Stub: o.Stub, Progress: o.Progress,
		Warn: func(level syntax.Level, line int, message string) {
			c.diagnostics = append(c.diagnostics, Diagnostic{Level: int(level), Message: message, Line: line})
		},
	}
	source, transcoding := o.Multibyte.prepare(source, &options)
	file, err := syntax.Parse(source, options)
	if err != nil {
		level := Parse
		if err.Kind == syntax.CompileError {
			level = CompileError
		}
		return nil, append(c.diagnostics, Diagnostic{level, err.Message, err.Line, true})
	}
	if n := len(file.Stmts); n > 0 {
		if halt, ok := file.Stmts[n-1].(*syntax.HaltCompiler); ok {
			c.unit.HaltOffset = transcoding.offsetInFile(source[:halt.Offset])
		}
	}
	c.file, c.scratch = file, scratches.Get().(*scratch)
	defer func() {
		if r := recover(); r != nil {
			if r != (abort{}) {
				panic(r)
			}
			unit, diagnostics = nil, c.diagnostics
		}
	}()
	c.main()
	c.finishUnit()
	scratches.Put(c.scratch)
	file.Release()
	return c.unit, c.diagnostics
}

func (c *compiler) main() {
	fn := c.track(&bytecode.Function{Flags: bytecode.TopLevel, Line: 1, EndLine: c.file.EndLine})
	c.unit.Main = fn
	c.begin(fn)
	c.body = c.file.Stmts
	for _, s := range c.body {
		c.topStatement(s)
	}
	c.line = fn.EndLine
	result := value.Int(1)
	if c.opts.Eval {
		result = value.Null
	}
	if c.reachable() {
		c.emit(instr{Op: bytecode.Return, A: c.constant(result)})
	}
	c.end()
}

// track lends fn its Extras until finishUnit.
func (c *compiler) track(fn *bytecode.Function) *bytecode.Function {
	if len(c.made) == len(c.extras) {
		c.extras = append(c.extras, new(bytecode.Extras))
	}
	fn.Extras, c.made = c.extras[len(c.made)], append(c.made, fn)
	return fn
}

func (c *compiler) doc(comment string) (doc bytecode.Doc) {
	c.docs, doc = c.comments.Append(c.docs, comment)
	return doc
}

// finishUnit gives the unit its own copy of what it has in scratch memory.
func (c *compiler) finishUnit() {
	c.comments.Finish(c.docs, c.opts.Lasting)
	for i, fn := range c.made {
		fn.Extras, *c.extras[i] = fn.Kept(), bytecode.Extras{}
	}
	clear(c.made)
	c.docs, c.made = c.docs[:0], c.made[:0]
}

// report adds a diagnostic for the current line.
func (c *compiler) report(level int, format string, args ...any) {
	if c.muted && level != CompileError {
		return
	}
	// PHP formats names as C strings, which ends that of an anonymous class early.
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i], _, _ = strings.Cut(s, "\x00")
		}
	}
	c.diagnostics = append(c.diagnostics, Diagnostic{Level: level, Message: fmt.Sprintf(format, args...), Line: int(c.line)})
}

// fail reports a fatal error and does not return.
func (c *compiler) fail(format string, args ...any) {
	c.report(CompileError, format, args...)
	panic(abort{})
}

// descend counts one level of recursion, which the caller undoes.
func (c *compiler) descend() {
	if c.depth++; c.depth > maxDepth {
		c.fail("Maximum nesting depth of %d reached during compilation. Try splitting expression", maxDepth)
	}
}

// keep joins strings in memory that belongs to the unit, many to an allocation.
func (c *compiler) keep(parts ...string) string {
	n := 0
	for _, part := range parts {
		n += len(part)
	}
	if c.text.Cap()-c.text.Len() < n {
		size := min(2*c.text.Cap()+256, 4096)
		c.text.Reset()
		c.text.Grow(max(n, size))
	}
	for _, part := range parts {
		c.text.WriteString(part)
	}
	return c.text.String()[c.text.Len()-n:]
}
