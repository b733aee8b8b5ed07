package vm

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
)

// Position is a place in the source.
type Position struct {
	File string
	Line int64
}

func (f *Frame) position() Position {
	return Position{f.Func().Decl.Unit.Path, int64(f.Instr().Line)}
}

// Position is where the innermost PHP code is.
func (vm *VM) Position() Position {
	if f := vm.UserFrame(); f != nil {
		return f.position()
	}
	return Position{File: noActiveFile}
}

const noActiveFile = "[no active file]"

// Arguments gives the positional arguments of a call, as they are now.
func (vm *VM) Arguments(f *Frame) *Array {
	fn, n := f.Func(), int(f.NumArgs)
	if n == 0 {
		return value.EmptyArray()
	}
	args, slots := vm.AllocList(n)
	for i := range slots {
		var v Value
		switch {
		case fn.Builtin == nil && i >= fn.NumParams:
			v = f.Extra().GetInt(int64(i - fn.NumParams))
		case f.Flags&HasSymbols != 0: // an included file may hold the variable while it runs
			v = Variable(vm.Symbols(f), vm.Intern(fn.Decl.Locals[i]))
		default:
			v = f.Slot(i).Deref()
		}
		slots[i] = orNull(v).Retain()
	}
	return args
}

// TraceOptions select what a backtrace has.
type TraceOptions struct {
	NoArgs  bool
	Objects bool
	Limit   int // 0 for all frames
}

var includeNames = [...]string{"include", "include_once", "require", "require_once", "eval"}

// Backtrace lists the calls from f outwards, as debug_backtrace does.
func (vm *VM) Backtrace(f *Frame, o TraceOptions) *Array {
	trace := vm.NewArray(8)
	add := func(entry Value) { vm.Append(trace, entry) }
	vm.eachCall(f, add, func(callee, caller *Frame) bool {
		add(vm.traceEntry(callee, caller, o).Value())
		return o.Limit == 0 || trace.Len() < o.Limit
	})
	return trace
}

// eachCall visits the calls that a trace shows, from f outwards, with the generators
// that delegate to them; a caller may be nil. The entries that stand for no call go to add.
func (vm *VM) eachCall(f *Frame, add func(entry Value), visit func(callee, caller *Frame) bool) {
	if f != nil && f.Func().Flags&(bytecode.ConstExpr|standIn) == bytecode.ConstExpr {
		user := f
		for user != nil && hiddenInTraces(user) && !user.Func().Is(standIn) {
			user = user.Prev()
		}
		if user != nil && user.Func().Builtin == nil && user.position() != f.position() {
			add(vm.placeEntry(user, "[constant expression]"))
		}
	}
	var callee *Frame
	reach := func(caller *Frame) bool {
		from := callee
		if callee = caller; from == nil || hiddenInTraces(from) {
			return true
		}
		if !visit(from, caller) {
			return false
		}
		if caller.Func().Builtin == nil && caller.Instr().Op == includeOp && !from.Func().Is(bytecode.TopLevel) {
			add(vm.placeEntry(caller, includeNames[caller.Instr().Ext]))
		}
		return true
	}
	for ; f != nil; f = f.Prev() {
		if hiddenInTraces(f) && !f.Func().Is(standIn) {
			continue
		}
		if !reach(f) {
			return
		}
		if f.Flags&InGenerator == 0 {
			continue
		}
		for _, waiting := range slices.Backward(vm.delegators(f)) {
			if !reach(waiting) {
				return
			}
		}
	}
	if callee != nil && !callee.Func().Is(bytecode.TopLevel|standIn) {
		visit(callee, nil)
	}
}

func hiddenInTraces(f *Frame) bool {
	fn := f.Func()
	return f.Flags&Leaving != 0 || fn.Is(bytecode.ConstExpr) || fn.Builtin != nil && fn.Builtin.Traits&Untraced != 0
}

// The fields of a trace's entry, in order.
const (
	traceFile = 1 << iota
	traceLine
	traceIncluded // the arguments of an include precede its name
	traceFunction
	traceClass
	traceObject
	traceType
	traceArgs
)

var traceKeys = [...]string{"file", "line", "args", "function", "class", "object", "type", "args"}

// traceTemplates holds a frozen entry for each set of fields, and the call types.
type traceTemplates struct {
	entries       [traceArgs << 1]atomic.Uintptr
	arrow, colons Value
}

func (vm *VM) traceTemplates() *traceTemplates {
	cell := &vm.Engine.builtins.traces
	if cell.Load() == nil {
		cell.Store(&traceTemplates{arrow: value.Literal("->"), colons: value.Literal("::")})
	}
	return cell.Load()
}

func (t *traceTemplates) entry(vm *VM, fields int) *Array {
	if t.entries[fields].Load() == 0 {
		a := vm.NewMap(bits.OnesCount(uint(fields)))
		for i, key := range traceKeys {
			if fields>>i&1 != 0 {
				vm.SetStr(a, key, value.Null)
			}
		}
		t.entries[fields].Store(uintptr(vm.Engine.Literals.Freeze(a.Value()).Bits()))
		vm.ReleaseArray(a)
	}
	return value.At[Array](t.entries[fields].Load())
}

// traced is what a trace shows of a call.
type traced struct {
	fn, caller *Func // the caller is nil unless it is PHP code
	line       int64
	onObject   bool
	this       *Object // if it is to be shown
	args       Value   // owned, or Undef
	include    int32   // the kind, if fn is a file's code
}

// callingInstr gives the function and instruction that made a call, or nils if that was no PHP code.
func callingInstr(caller *Frame) (*Func, *instr) {
	if caller == nil || caller.Func().Builtin != nil {
		return nil, nil
	}
	return caller.Func(), caller.Instr()
}

func (vm *VM) traceEntry(f, caller *Frame, o TraceOptions) *Array {
	call := traced{fn: f.Func(), this: f.This(), onObject: f.This() != nil}
	if from, in := callingInstr(caller); from != nil {
		if call.caller, call.line = from, int64(in.Line); in.Op == bytecode.Include {
			call.include = in.Ext
		}
	}
	if !o.Objects {
		call.this = nil
	}
	switch {
	case o.NoArgs:
	case !call.fn.Is(bytecode.TopLevel):
		call.args = vm.traceArguments(f)
	case call.include != bytecode.KindEval && f != vm.cur:
		call.args = vm.NewList(call.fn.path.Value()).Value()
	}
	return vm.entryOf(call)
}

func (vm *VM) entryOf(call traced) *Array {
	var buf [len(traceKeys)]Value
	templates, fn, values, fields := vm.traceTemplates(), call.fn, buf[:0], 0
	add := func(field int, v Value) {
		if !v.IsUndef() {
			values, fields = append(values, v), fields|field
		}
	}
	if call.caller != nil {
		add(traceFile, call.caller.path.Value())
		add(traceLine, value.Int(call.line))
	}
	if fn.Is(bytecode.TopLevel) {
		add(traceIncluded, call.args)
		add(traceFunction, value.Literal(includeNames[call.include]))
		return vm.Fill(templates.entry(vm, fields), values)
	}
	add(traceFunction, fn.Name.Value())
	if fn.Scope != nil {
		add(traceClass, fn.Scope.Name.Value())
		if call.this != nil {
			add(traceObject, call.this.Value().Retain())
		}
		if call.onObject {
			add(traceType, templates.arrow)
		} else {
			add(traceType, templates.colons)
		}
	}
	add(traceArgs, call.args)
	return vm.Fill(templates.entry(vm, fields), values)
}

// placeEntry stands for something that f does without a call.
func (vm *VM) placeEntry(f *Frame, what string) Value {
	values := [...]Value{f.Func().path.Value(), value.Int(f.Instr().Line), value.Literal(what)}
	return vm.Fill(vm.traceTemplates().entry(vm, traceFile|traceLine|traceFunction), values[:]).Value()
}

func (vm *VM) traceArguments(f *Frame) Value {
	args, fn := vm.Arguments(f).Value(), f.Func()
	for name, v := range f.Extra().All() {
		if name.IsString() {
			vm.Set(vm.Writable(&args), name, v.Retain())
		}
	}
	if !fn.attributedParams {
		return args
	}
	for key, slot := range args.Arr().Entries() {
		p := fn.ParamAt(fn.argumentPosition(key, int(key.Int())))
		if p != nil && len(p.Attributes) > 0 && FindAttribute(p.Attributes, "SensitiveParameter") != nil {
			hidden := vm.NewObject("SensitiveParameterValue")
			*hidden.Slot(0), *slot = *slot, hidden.Value()
		}
	}
	return args
}

// TraceString prints a backtrace, which the script may have altered.
func (vm *VM) TraceString(trace *Array, withMain bool) string {
	s := vm.TraceText(trace, withMain)
	defer vm.ReleaseString(s)
	return s.String()
}

// TraceText is TraceString in the VM's heap.
func (vm *VM) TraceText(trace *Array, withMain bool) *String {
	out, n := vm.errors.scratch[:0], int64(0)
	vm.errors.scratch = nil // a warning may lead here again
	for key, entry := range trace.All() {
		if !entry.IsArray() {
			vm.Raise(EWarning, "Expected array for frame %d", key.Int())
			continue
		}
		out = vm.printTraceEntry(append(value.AppendInt(append(out, '#'), n), ' '), entry.Arr())
		n++
	}
	if withMain {
		out = append(value.AppendInt(append(out, '#'), n), " {main}"...)
	}
	if cap(out) <= 64<<10 {
		vm.errors.scratch = out
	}
	return vm.NewString(value.ViewBytes(out))
}

func (vm *VM) printTraceEntry(out []byte, entry *Array) []byte {
	switch file, line := entry.GetStr("file"), entry.GetStr("line"); {
	case file.IsUndef():
		out = append(out, "[internal function]: "...)
	case !file.IsString():
		vm.Raise(EWarning, "File name is not a string")
		out = append(out, "[unknown file]: "...)
	default:
		if !line.IsInt() && !line.IsUndef() {
			vm.Raise(EWarning, "Line is not an int")
			line = value.Int(0)
		}
		out = append(append(out, file.View()...), '(')
		out = append(value.AppendInt(out, OptOf(line, Value.Int).Val), "): "...)
	}
	for _, key := range [...]string{"class", "type", "function"} {
		if v := entry.GetStr(key); v.IsString() {
			out = append(out, cString(v.View())...)
		} else if !v.IsUndef() {
			vm.Raise(EWarning, "Value for %s is not a string", key)
			out = append(out, "[unknown]"...)
		}
	}
	out = append(out, '(')
	if args := entry.GetStr("args"); args.IsArray() {
		limit, separator := int(vm.INIInt("zend.exception_string_param_max_len")), ""
		for name, v := range args.Arr().All() {
			if out = append(out, separator...); name.IsString() {
				out = append(append(out, name.View()...), ": "...)
			}
			out = append(out, vm.Abbreviate(v, limit)...)
			separator = ", "
		}
	} else if !args.IsUndef() {
		vm.Raise(EWarning, "args element is not an array")
	}
	return append(out, ")\n"...)
}
