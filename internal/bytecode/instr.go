// Package bytecode defines what the compiler produces and every tier runs.
//
// # Frames
//
// A frame is a header followed by 16-byte slots: parameters, other locals,
// then temporaries. A local may be undefined or hold a reference. Locals with
// an empty name are hidden from PHP code and serve try/finally.
//
// A temporary is written once by a Dst operand and then owns its value until
// one instruction consumes it as a [Temp] operand; [Peek] reads it without
// that. The set of live temporaries is the same on all paths into an
// instruction, so unwinding derives it from the code ([Function.LiveTemps]).
// Dst may name a temporary that the same instruction consumes. Dst is None
// only where the opcode says that the result is optional.
//
// # Calls
//
// A callee's frame is built in place in the caller's temporaries: an Init
// opcode fills the [HeaderSlots] temporaries at Dst, each Send fills the next
// one, and Call runs it. The callee overwrites everything above, so
// temporaries are allocated as a stack: all that live across a Call lie below
// its header.
//
// # Places
//
// A write goes through a place: a local, or a temporary made by a Place
// opcode, which points into a container. (Any other temporary is a place too:
// its own slot, or the target of the reference that it holds.) Such a pointer
// dies when PHP code runs, so the compiler evaluates every key, name and
// assigned value first and then emits the chain of Place opcodes and the write
// with nothing between them. A Place opcode that consumes the last count of its
// container returns a copy.
package bytecode

// HeaderSlots is the size of a frame's header, in slots.
const HeaderSlots = 4

// Kind says where an operand lives.
type Kind uint8

const (
	None  Kind = iota
	Const      // Function.Consts[index]
	Local      // a variable; reading one that is undefined warns
	Temp       // a temporary that the instruction consumes or, as Dst, defines
	Peek       // a temporary that stays live
	This       // $this, only where it must exist: non-static methods and their non-static closures
	Scope      // as a class operand: ScopeSelf, ScopeParent or ScopeStatic
)

// Indexes of Scope operands.
const (
	ScopeSelf = iota
	ScopeParent
	ScopeStatic
)

// Operand is a kind and an index. The zero value is None.
//
// A class operand is a Const with the resolved name, a Scope, or the result of
// FetchClass or AnonClass.
type Operand uint32

// MakeOperand builds an operand. The compiler numbers temporaries from zero;
// [Function.Finish] turns those numbers into slots.
func MakeOperand(k Kind, index int) Operand { return Operand(index)<<3 | Operand(k) }

func (o Operand) Kind() Kind { return Kind(o & 7) }
func (o Operand) Index() int { return int(o >> 3) }

// InFrame reports whether the operand names a slot.
func (o Operand) InFrame() bool { return o.Kind() >= Local && o.Kind() <= Peek }

// Mode selects a variant of an opcode.
type Mode uint8

const (
	Plain       Mode = iota // the only variant, an ordinary read, or isset()
	Quiet                   // a read under isset() or ??
	Destructure             // FetchDim or DimPlace for list()
	Write                   // a place to be written
	ReadWrite               // a place to be read, then written
	ForUnset                // a place on the way to an unset()
	Empty                   // empty() in place of isset()
	ByRef                   // the by-reference variant
	Strict                  // Switch for match
	FromCall                // the operand is a call's result, which holds a reference only if the callee returned one
	Callback                // InitDynamic or Send for call_user_func, which takes more callables and passes no reference
)

// Use says what follows a Place opcode, which decides its checks and errors.
type Use = int32

const (
	UseDim    Use = iota // an element is accessed
	UseProp              // a property is accessed
	UseRef               // a reference is taken
	UseIncDec            // ++ or --
	UseAssign            // VarPlace only: Assign, Update or AssignRef
)

// Values of Ext for Cast.
const (
	CastBool = iota
	CastInt
	CastFloat
	CastString
	CastArray
	CastObject
)

// Values of Ext for Include.
const (
	KindInclude = iota
	KindIncludeOnce
	KindRequire
	KindRequireOnce
	KindEval
)

// Instr is one instruction. Each opcode's comment gives its fields' meaning.
type Instr struct {
	Op      Op
	Mode    Mode
	Dst     Operand
	A, B, C Operand
	Ext     int32
	Target  int32 // index of the instruction to jump to
	Line    int32
	PC      int32 // this instruction's index, set by Finish
}
