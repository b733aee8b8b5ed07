package bytecode

import (
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/value"
)

// Flags are the modifiers of a function, class or member. The low bits have
// the values that Reflection reports.
type Flags uint32

const (
	Public       Flags = 1 << 0
	Protected    Flags = 1 << 1
	Private      Flags = 1 << 2
	Static       Flags = 1 << 4
	Final        Flags = 1 << 5
	Abstract     Flags = 1 << 6 // also set on an interface's methods
	Readonly     Flags = 1 << 7 // also set on each property of a readonly class
	Virtual      Flags = 1 << 9 // a hooked property whose own hooks never use its value
	PublicSet    Flags = 1 << 10
	ProtectedSet Flags = 1 << 11
	PrivateSet   Flags = 1 << 12

	Promoted    Flags = 1 << 13 // a constructor's parameter, and its property
	ReturnsRef  Flags = 1 << 14
	Variadic    Flags = 1 << 15 // a parameter, and its function
	Generator   Flags = 1 << 16
	Closure     Flags = 1 << 17
	UsesThis    Flags = 1 << 18
	StrictTypes Flags = 1 << 19
	TopLevel    Flags = 1 << 20 // the body of a file or of eval
	ConstExpr   Flags = 1 << 21 // the code of an Initializer
	PassByRef   Flags = 1 << 22 // a parameter
	Anonymous   Flags = 1 << 23 // a class
	EnumCase    Flags = 1 << 24 // a class constant
	Hoisted     Flags = 1 << 25 // a function or class that stands unconditionally in its file
	// Inspects marks code that may reach its locals by name: a ByName opcode, or a
	// call of a function whose last name part is compact, extract or get_defined_vars.
	Inspects Flags = 1 << 26

	Visibility    = Public | Protected | Private
	SetVisibility = PublicSet | ProtectedSet | PrivateSet
)

// Has reports whether any of the given flags is set.
func (f Flags) Has(g Flags) bool { return f&g != 0 }

// Unit is a compiled file or eval string. It is immutable.
type Unit struct {
	Path       string
	Main       *Function // its Hoisted Children are declared on loading and have no DeclareFunc; Hoisted Classes are bound early where possible, and still have their DeclareClass
	Constants  []GlobalConst
	HaltOffset int // of the byte after __halt_compiler(), or 0
}

// GlobalConst is a const statement.
type GlobalConst struct {
	Name       string
	Attributes []Attribute
}

// Function is a compiled function, method, hook, closure, file body or
// constant expression. Main ends with Return 1, or null for eval.
type Function struct {
	Name          string // with its namespace; "$p::get" for a hook; "{closure:...}" for a closure
	Unit          *Unit
	Flags         Flags
	Line, EndLine int32
	Doc           Doc
	Params        []Parameter
	Required      int   // number of leading parameters that must be passed
	ReturnType    *Type // nil if none is declared
	Locals        []string
	NumTemps      int
	Consts        []value.Value // frozen
	Lists         [][]Operand
	*Extras

	body
	live atomic.Pointer[[]*LiveTemp]
}

// Extras are the parts that most functions lack.
type Extras struct {
	Attributes []Attribute
	Switches   []SwitchTable
	Handlers   []Handler // innermost first
	Statics    []StaticVar
	Captures   []Capture
	Children   []*Function
	Classes    []*Class
}

// NoExtras is shared by the finished functions that have none.
var NoExtras = new(Extras)

// Kept gives a copy of x for a finished function.
func (x *Extras) Kept() *Extras {
	if len(x.Attributes)+len(x.Switches)+len(x.Handlers)+len(x.Statics)+len(x.Captures)+len(x.Children)+len(x.Classes) == 0 {
		return NoExtras
	}
	return new(*x)
}

// Parameter is a declared parameter.
type Parameter struct {
	Name       string
	Flags      Flags // PassByRef, Variadic, Promoted
	Line       int32
	Type       *Type        // nil if none is declared; includes null where a null default implies it
	Default    *Initializer // for Reflection and builtins; calls use the function's own code
	Attributes []Attribute
}

// Initializer is a constant expression.
type Initializer struct {
	Value    value.Value // frozen; used if Code is nil
	Code     *Function   // takes no arguments and returns the value; runs in the scope of the declaring class
	Source   string      // the expression as PHP prints it; set for a parameter, and wherever Code is
	Constant string      // the resolved name (C or A::C), if the expression is one constant
}

// Attribute is one #[...] entry.
type Attribute struct {
	Name   string // resolved
	Args   []AttributeArg
	Line   int32
	Strict bool
	// Error is why a builtin attribute does not suit its declaration, where
	// #[DelayedTargetValidation] leaves that for newInstance() to throw.
	Error string
}

// AttributeArg is an argument of an attribute; Name is empty if positional.
type AttributeArg struct {
	Name  string
	Value Initializer
}

// StaticVar is a static variable. Initial is set, for Reflection, if its
// first value is a constant expression.
type StaticVar struct {
	Name    string
	Initial *Initializer
}

// Capture is a variable that a closure takes from its parent's frame.
type Capture struct {
	Outer, Inner int // locals
	ByRef        bool
	Implicit     bool // by an arrow function: an undefined variable stays so, silently
}

// SwitchTable maps distinct keys to instructions. A table for switch has only
// ints or only non-numeric strings; one for match may mix them.
type SwitchTable struct {
	Literals *value.Literals // those of its unit
	Keys     []value.Value
	Targets  []int32
	Default  int32

	index uintptr
}

// HandlerKind says what a Handler does with an exception.
type HandlerKind uint8

const (
	// Catch stores the exception in Slot and goes to Target. The code there
	// tests it with InstanceOf, and ends with Take and Assign or with Rethrow.
	Catch HandlerKind = iota
	// Finally covers a try body and its catches. It acts like Catch, and also
	// when a suspended generator is destroyed, for which it stores true. The
	// finally body is compiled once and ends with Rethrow. The other ways in Put
	// an int in Slot first, on which the code after Rethrow dispatches; a
	// return keeps its value in Result meanwhile.
	Finally
	// InFinally covers the finally body. An exception still in Slot becomes the
	// new one's previous, Slot and Result are cleared, and unwinding goes on.
	// A return from the body clears both with Unset.
	InFinally
)

// Handler covers the instructions Start <= pc < End. The temporaries live at
// Start stay live in the handler; so code that frees them on its way out of the
// try (for a return or break) lies outside the range. Slot and Result are hidden
// locals; Result is -1 if unused.
type Handler struct {
	Kind               HandlerKind
	Start, End, Target int32
	Slot, Result       int
}

// NumSlots is the size of the frame without its header.
func (f *Function) NumSlots() int { return len(f.Locals) + f.NumTemps }
