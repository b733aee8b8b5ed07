package vm

import (
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Frame is the header of a call; its slots follow. It is off-heap, so it holds
// addresses rather than Go pointers. The last four fields are set only when a
// flag says so.
type Frame struct {
	fn        uintptr
	prev      uintptr
	NumArgs   int32 // by position
	Flags     FrameFlags
	this      uintptr // an object, or the called class plus one, or zero; set only if the function has a scope
	PC        int32
	generator uint32 // object id
	closure   uintptr
	extra     uintptr // array of the arguments beyond the parameters, named ones included
	symbols   uintptr // array of the variables by name
}

// FrameFlags describe a call.
type FrameFlags uint32

const (
	OwnsThis FrameFlags = 1 << iota
	HasClosure
	HasExtra
	HasSymbols
	HasName // closure holds the method name for __call

	LendsClosure // like HasClosure, but the caller keeps it alive
	Constructs   // the call belongs to new
	Dynamic      // the callee was named by a value
	Announces    // the call may have to warn first
	InGenerator
	Leaving // its locals are being released, so traces skip it
)

func (f *Frame) Func() *Func  { return value.At[Func](f.fn) }
func (f *Frame) Prev() *Frame { return value.At[Frame](f.prev) }

// Slot is a local or a temporary; for a builtin, an argument.
func (f *Frame) Slot(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(f), FrameHeader+i*value.Size))
}

// Slots views the first n slots.
func (f *Frame) Slots(n int) []Value {
	return value.At[[1 << 31]Value](value.Address(f) + FrameHeader)[:n:n] // fewer checks than unsafe.Slice
}

// Callee is the frame whose header starts at a slot.
func (f *Frame) Callee(slot int) *Frame { return value.At[Frame](value.Address(f.Slot(slot))) }

func (f *Frame) at(o bytecode.Operand) *Value { return f.Slot(o.Index()) }

// This lends $this, or gives nil.
func (f *Frame) This() *Object {
	if f.Func().Scope == nil || f.this&1 != 0 {
		return nil
	}
	return value.At[Object](f.this)
}

// CalledClass is the class that "static" names, or nil.
func (f *Frame) CalledClass() *Class {
	if f.Func().Scope == nil {
		return nil
	}
	return receiver(f.this).class()
}

// Closure lends the closure that is running, or gives nil.
func (f *Frame) Closure() *Object {
	if f.Flags&(HasClosure|LendsClosure) == 0 {
		return nil
	}
	return value.At[Object](f.closure)
}

// Extra lends the arguments that no parameter took: by position, and then by
// name. A builtin's positional ones stay in its slots.
func (f *Frame) Extra() *Array {
	if f.Flags&HasExtra == 0 {
		return value.EmptyArray()
	}
	return value.At[Array](f.extra)
}

// Instr is the instruction that a PHP function's frame is at.
func (f *Frame) Instr() *bytecode.Instr {
	if fn := f.Func(); fn.prepared.Load() {
		return &fn.Code[f.PC]
	}
	return f.firstInstr()
}

// firstInstr serves the frames of errors about a call that has not begun.
func (f *Frame) firstInstr() *bytecode.Instr { return &f.Func().Decl.Code()[f.PC] }

// end is the address above which a nested call may build its frame.
func (f *Frame) end() uintptr {
	fn := f.Func()
	return value.Address(f) + uintptr(max(fn.FrameBytes, FrameHeader+int(f.NumArgs)*value.Size))
}

// receiver is the encoding of Frame.this.
type receiver uintptr

func receiverOf(this *Object, called *Class) receiver {
	switch {
	case this != nil:
		return receiver(value.Address(this))
	case called != nil:
		return receiver(value.Address(called) + 1)
	}
	return 0
}

func (r receiver) object() *Object {
	if r&1 != 0 {
		return nil
	}
	return value.At[Object](uintptr(r))
}

func (r receiver) class() *Class {
	if o := r.object(); o != nil {
		return ClassOf(o)
	}
	return value.At[Class](uintptr(r &^ 1))
}

// Open starts the header of a call.
func (f *Frame) Open(fn *Func, this uintptr, flags FrameFlags) {
	f.fn, f.this, f.Flags = value.Address(fn), this, flags
}

// SetClosure gives the frame its closure; HasClosure goes with it.
func (f *Frame) SetClosure(closure uintptr) { f.closure = closure }

// Link completes the header of a call whose arguments are in place.
func (f *Frame) Link(caller *Frame, args int32) { f.prev, f.NumArgs = value.Address(caller), args }

// Frame is the innermost running frame, or nil.
func (vm *VM) Frame() *Frame { return vm.cur }

// UserFrame is the innermost frame of PHP code, or nil.
func (vm *VM) UserFrame() *Frame {
	f := vm.cur
	for f != nil && (f.Func().Builtin != nil || f.Func().Extension != nil || f.Flags&Leaving != 0) {
		f = f.Prev()
	}
	return f
}

// scopeFrame is the frame whose class decides what may be accessed: builtin
// functions see what their caller sees.
func (vm *VM) scopeFrame() *Frame {
	f := vm.cur
	for f != nil && (f.Func().Builtin != nil && f.Func().Scope == nil || f.Flags&Leaving != 0) {
		f = f.Prev()
	}
	return f
}

// Scope is the class of the running code, or nil.
func (vm *VM) Scope() *Class {
	if f := vm.scopeFrame(); f != nil {
		return f.Func().Scope
	}
	return nil
}

// Strict reports whether the running code declares strict_types.
func (vm *VM) Strict() bool { return vm.cur.strict() }

func (f *Frame) strict() bool { return f != nil && f.Func().Flags.Has(bytecode.StrictTypes) }
