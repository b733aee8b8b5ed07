// Package hir is the optimizing compiler's SSA form, its passes, and its lowering
// to LIR.
//
// A value is one machine word or float. A PHP value is a pair of them, payload and
// tag, so unboxing is only the tag becoming a constant. PHP's own operations that
// take more than a few instructions are Macros. Every load and store names the
// classes of memory that it may touch, and every guard an Exit from which the
// interpreter's state can be rebuilt.
package hir

import (
	"math"

	"github.com/tusker-php/tusker/internal/arena"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/lir"
)

// Op is an operation.
type Op uint8

const (
	OpConst   Op = iota // Aux; in no block
	OpFrame             // the root frame; in no block
	OpContext           // the VM; in no block
	OpPhi               // one argument for each predecessor
	OpBinary            // Arith of two arguments
	OpUnary             // Arith of one
	OpChecked           // Arith, or Exit on overflow
	OpToFloat           // of an int
	OpToInt             // of a float, or Exit if out of range
	OpBitcast           // between the classes
	OpSet               // 1 if the arguments meet Cond, else 0
	OpSelect            // the third argument if the first two meet Cond, else the fourth
	OpBoolTag           // the tag of a bool that is 0 or 1
	OpAddress           // the first argument plus Aux times the second
	OpLoad              // Width bytes at the argument plus Aux
	OpStore             // the second argument, likewise
	OpGuard             // Exit unless the arguments meet Cond
	OpBound             // the first argument is proved to lie between the others; the pass on ranges removes it
	OpMacro             // see Macro
	OpSecond            // the second result of a macro
)

// Alias is a set of classes of memory. The empty set is memory that never changes.
type Alias uint64

const (
	Counts   Alias = 1 << iota // of arrays
	Headers                    // of arrays, and their keys
	Elements                   // the payloads; see Tags
	RefCells
	Statics
	Frames
	Runtime // whatever else only Go changes

	firstProp = 8
	numProps  = 32 - firstProp
	// Props is every object's slots.
	Props Alias = (1<<numProps - 1) << firstProp
	// Places is every payload that a pointer of unknown origin may reach.
	Places = Elements | RefCells | Statics | Props
	All    = ^Alias(0)
)

// Prop is the class of the slot at an offset in any object.
func Prop(offset int32) Alias { return 1 << (firstProp + offset/16%numProps) }

// Tags gives the classes of the tags that go with these payloads.
func (a Alias) Tags() Alias { return a << 32 }

// Macro is an operation that package fast or the builder spells out in LIR.
type Macro struct {
	Name          string
	Reads, Writes Alias
	// Pure macros may be dropped, and merged with one of the same Name and
	// arguments while what they read is unchanged.
	Pure  bool
	Float bool // the class of the result
	// Allocates says that it may end the script, whose shutdown functions then read memory.
	Allocates bool
	// Emit gives up to two results. The exit is zero if the value has none.
	Emit func(e *fast.Emitter, args []lir.Operand, exit lir.Label) (first, second lir.Operand)
}

// Value is an operation and its result.
type Value struct {
	Op     Op
	Arith  lir.Op
	Cond   lir.Cond
	Width  int8 // negative if a load extends the sign
	Float  bool
	Length bool // a load of the length of something in memory
	ID     int32
	Place  int32 // see Func.Place
	Aux    int64
	Alias  Alias
	Args   []*Value
	Macro  *Macro
	Exit   *Exit
	Block  *Block

	inline [2]*Value
	copyOf *Value // what replaces it, during a pass
	uses   int32
}

// IsConst reports whether the value is a constant.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Exit leaves optimized code. Exits at one place share their State.
type Exit struct {
	ID    uint32
	State *State
	label lir.Label
	mark  int32
}

// State lists the values that rebuilding the frames needs.
type State struct {
	Values []*Value
	mark   int32
}

// Test is a condition on two values.
type Test struct {
	Cond lir.Cond
	X, Y *Value
}

// Not is the opposite test.
func (t Test) Not() Test { return Test{t.Cond.Not(), t.X, t.Y} }

// End is how a block ends.
type End uint8

const (
	Open     End = iota
	Jump         // to its successor
	Branch       // to the first successor if Args meet Cond, else to the second
	Switch       // to the successor that Table gives for the argument, else to the last
	Return       // Args
	Leave        // by Exit
	TailJump     // to the address in Args
)

// Block is a basic block. One with several successors is their only predecessor.
type Block struct {
	ID           int32
	Phis, Values []*Value
	Preds, Succs []*Block

	Cold  bool // it rarely runs
	End   End
	Place int32 // of its end
	Cond  lir.Cond
	Args  []*Value
	Table []int32
	Exit  *Exit

	index int32 // in Func.Blocks
	idom  *Block
	depth int32 // in the dominator tree
}

// Func is a region. Its blocks are in an order in which only the back edges of
// loops lead backwards, and the blocks of a loop are together.
type Func struct {
	Name   string
	Blocks []*Block
	// Prologue emits what comes before the first block.
	Prologue func(e *fast.Emitter)
	// AtExit, if not nil, emits code before and after each value that has an exit.
	AtExit func(e *fast.Emitter, id uint32, exit lir.Label, after bool)

	// Place is given to new values and ends of blocks, and from them to lir.Builder.At.
	Place int32

	Frame, Context *Value

	storage   *Storage
	numValues int32
	numBlocks int32
	marks     int32
}

// Storage is the memory of one Func at a time.
type Storage struct {
	values   arena.Arena[Value]
	blocks   arena.Arena[Block]
	lists    arena.Arena[*Value]
	edges    arena.Arena[*Block]
	macros   arena.Arena[Macro]
	memories arena.Arena[memory]
	consts   [2]map[int64]*Value // of ints and of floats
	entries  []entry
	buckets  []int32
	ranger   ranger
	operands []lir.Operand
}

// perValue gives a zeroed table by ID, in the memory of an earlier one.
func perValue[T any](f *Func, old []T) []T { return append(old[:0], make([]T, f.numValues)...) }

// List gives a copy of values that lasts as long as the Func.
func (f *Func) List(values []*Value, spare int) []*Value { return f.storage.lists.Clone(values, spare) }

// NewFunc starts a region, and ends the one that had the storage.
func NewFunc(name string, storage *Storage) *Func {
	storage.values.Reset()
	storage.blocks.Reset()
	storage.lists.Reset()
	storage.edges.Reset()
	storage.macros.Reset()
	storage.memories.Reset()
	if storage.consts[0] == nil {
		storage.consts = [...]map[int64]*Value{{}, {}}
	}
	clear(storage.consts[0])
	clear(storage.consts[1])
	f := &Func{Name: name, storage: storage}
	f.Frame, f.Context = f.newValue(Value{Op: OpFrame}), f.newValue(Value{Op: OpContext})
	return f
}

// Size is the number of values made so far.
func (f *Func) Size() int { return int(f.numValues) }

func (f *Func) newValue(template Value, args ...*Value) *Value {
	v := f.storage.values.New()
	*v = template
	v.ID, v.Place, v.Args = f.numValues, f.Place, v.inline[:0]
	if len(args) > len(v.inline) {
		v.Args = f.storage.lists.Make(len(args))[:0]
	}
	v.Args = append(v.Args, args...)
	f.numValues++
	return v
}

func (f *Func) constant(bits int64, float bool) *Value {
	known := f.storage.consts[0]
	if float {
		known = f.storage.consts[1]
	}
	v := known[bits]
	if v == nil {
		v = f.newValue(Value{Op: OpConst, Aux: bits, Float: float})
		known[bits] = v
	}
	return v
}

// Int and Float give constants.
func (f *Func) Int(n int64) *Value     { return f.constant(n, false) }
func (f *Func) Float(x float64) *Value { return f.constant(int64(math.Float64bits(x)), true) }

// NewMacro keeps a macro for as long as the Func.
func (f *Func) NewMacro(m Macro) *Macro {
	kept := f.storage.macros.New()
	*kept = m
	return kept
}

// NewBlock makes a block that takes its place in the order when it is closed.
func (f *Func) NewBlock() *Block {
	f.numBlocks++
	b := f.storage.blocks.New()
	b.ID, b.Values, b.Preds = f.numBlocks, f.storage.lists.Make(8)[:0], f.storage.edges.Make(2)[:0]
	return b
}

// Close ends a block.
func (f *Func) Close(b *Block, end End, succs ...*Block) {
	b.End, b.Place, b.Succs, b.index = end, f.Place, f.storage.edges.Clone(succs, 0), int32(len(f.Blocks))
	for _, s := range succs {
		s.Preds = append(s.Preds, b)
	}
	f.Blocks = append(f.Blocks, b)
}

// Add appends an operation to a block, unless a simpler value does as well. A guard
// that cannot fail gives nil.
func (f *Func) Add(b *Block, template Value, args ...*Value) *Value {
	v := f.newValue(template, args...)
	if simpler := f.simplify(v); simpler != v {
		return simpler
	}
	if len(b.Values) == cap(b.Values) {
		b.Values = f.storage.lists.Clone(b.Values, max(len(b.Values), 4))
	}
	v.Block, b.Values = b, append(b.Values, v)
	return v
}

// NewPhi adds a phi with no arguments yet.
func (f *Func) NewPhi(b *Block, float bool) *Value {
	v := f.newValue(Value{Op: OpPhi, Float: float, Block: b})
	b.Phis = append(b.Phis, v)
	return v
}

// writes is the memory that the value may change.
func (v *Value) writes() Alias {
	switch v.Op {
	case OpStore:
		return v.Alias
	case OpMacro:
		return v.Macro.Writes
	}
	return 0
}

// reads is the memory that the value depends on.
func (v *Value) reads() Alias {
	switch v.Op {
	case OpLoad:
		return v.Alias
	case OpMacro:
		return v.Macro.Reads
	}
	return 0
}

// hasEffect reports whether the value must stay where it is, even if an equal one precedes.
func (v *Value) hasEffect() bool { return v.Op == OpStore || v.Op == OpMacro && !v.Macro.Pure }
