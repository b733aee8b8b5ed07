// Package profile is what baseline code tells the optimizing compiler: the types
// that each instruction met, and which of its cases came up.
package profile

import (
	"strings"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Type is a set of tags, with one more bit for the undefined value, whose tag is zero.
type Type uint16

const (
	Null     = Type(value.TagNull)
	False    = Type(value.TagFalse)
	True     = Type(value.TagTrue)
	Int      = Type(value.TagInt)
	Float    = Type(value.TagFloat)
	String   = Type(value.TagString)
	Array    = Type(value.TagArray)
	Object   = Type(value.TagObject)
	Resource = Type(value.TagResource)
	Ref      = Type(value.TagRef)
	Uninit   = Type(value.TagUninit)
	Pointer  = Type(value.TagPointer)
	Silence  = Type(value.TagSilence)

	Undef Type = 1 << 15

	Bool    = False | True
	Number  = Int | Float
	Any     = Type(value.TagAny)
	Counted = Type(value.TagCounted)
	// Variable is what a local or an element may hold, and Everything any slot.
	Variable   = Any | Ref | Undef
	Everything = Variable | Uninit | Pointer | Silence
	// Payload is the types whose payload means something.
	Payload = Number | Counted | Pointer | Silence
)

// Of gives the type of one tag.
func Of(tag value.Tag) Type {
	if tag == value.TagUndef {
		return Undef
	}
	return Type(tag)
}

// Tags is the set without its bit for undefined; for a single type, its tag.
func (t Type) Tags() value.Tag { return value.Tag(t &^ Undef) }

// Single reports whether the set has exactly one type.
func (t Type) Single() bool { return t != 0 && t&(t-1) == 0 }

// In reports whether t is a subset of set, and May whether they meet.
func (t Type) In(set Type) bool  { return t&^set == 0 }
func (t Type) May(set Type) bool { return t&set != 0 }

var typeNames = [...]string{"null", "false", "true", "int", "float", "string", "array", "object", "resource", "ref", "uninit", "pointer", "silence", 15: "undef"}

func (t Type) String() string {
	var parts []string
	if Any.In(t) {
		parts, t = append(parts, "mixed"), t&^Any
	}
	for i, name := range typeNames {
		if t>>i&1 != 0 {
			parts = append(parts, name)
		}
	}
	return strings.Join(parts, "|")
}

// Flag is a case that an instruction has met. Optimized code leaves out the
// others, and sets the flag when one comes up after all.
type Flag uint16

const (
	Hashed    Flag = 1 << iota // an int key was not within a list, foreach met a hash, or the object was a stdClass
	Listed                     // foreach met a list
	Shared                     // a write had to copy its array or string
	Refs                       // an element or a property held a reference
	Destructs                  // a release needed Go, as for a destructor
	Overflows                  // int arithmetic did not give an int
	Slow                       // baseline code left it to Go
	Magic                      // a magic method stood in for the member
	Hooks                      // a hook did
	Statics                    // a static method was called through an object

	// The top bits count the failures of guards that no flag explains.
	failureUnit Flag = 1 << 12
)

// Has reports whether the site has any of the flags.
func Has(s *vm.Site, f Flag) bool { return Flag(s.Flags)&f != 0 }

// Set gives the site a flag.
func Set(s *vm.Site, f Flag) { add(&s.Flags, uint16(f)) }

// add writes only what is new, since a write takes the site out of other cores' caches.
func add(set *uint16, bits uint16) {
	if *set&bits != bits {
		*set |= bits
	}
}

// Failures is how often code was thrown away because of a guard at the site.
func Failures(s *vm.Site) int { return int(s.Flags / uint16(failureUnit)) }

// Fail counts such a failure.
func Fail(s *vm.Site) {
	if Failures(s) < 15 {
		s.Flags += uint16(failureUnit)
	}
}

// Operands gives the two operands whose types a site's A and B record.
func Operands(in *bytecode.Instr) (a, b bytecode.Operand) {
	switch in.Op {
	case bytecode.Param:
		return bytecode.MakeOperand(bytecode.Local, int(in.Ext)), 0
	case bytecode.Assign, bytecode.Update, bytecode.AssignProp, bytecode.UpdateProp:
		return in.A, in.C
	case bytecode.AssignStatic, bytecode.UpdateStatic, bytecode.ArrayAdd:
		return in.C, in.B
	case bytecode.Send, bytecode.SendSpread, bytecode.InitMethod, bytecode.InstanceOf:
		return in.A, 0
	case bytecode.Call, bytecode.CallArray, bytecode.JumpByRef, bytecode.SendNamed, bytecode.MakeCallable:
		return 0, 0
	}
	return in.A, in.B
}

// Observe gives the type of a slot. Through a pointer it is that of the place,
// and a reference adds the type that it holds.
func Observe(v value.Value) Type {
	if v.IsRef() {
		return Ref | Of(v.Deref().Tag())
	}
	return Of(v.Tag())
}

func writesThroughA(op bytecode.Op) bool {
	switch op {
	case bytecode.Assign, bytecode.Update, bytecode.AssignDim, bytecode.UpdateDim, bytecode.DimPlace, bytecode.UnsetDim,
		bytecode.AssignProp, bytecode.UpdateProp, bytecode.PropPlace, bytecode.MakeRef:
		return true
	}
	return false
}

// Before records the operands of an instruction that Go is about to run.
func Before(m *vm.VM, f *vm.Frame, in *bytecode.Instr, s *vm.Site) {
	Set(s, Slow)
	a, b := Operands(in)
	if a.InFrame() {
		v := *f.Slot(a.Index())
		if v.Tag() == value.TagPointer && writesThroughA(in.Op) {
			v = *value.Pointee[value.Value](v)
		}
		add(&s.A, uint16(Observe(v)))
	}
	if b.InFrame() {
		add(&s.B, uint16(Observe(*f.Slot(b.Index()))))
	}
	switch in.Op {
	case bytecode.InitMethod, bytecode.FetchProp, bytecode.IssetProp, bytecode.AssignProp, bytecode.PropPlace:
		if !Has(s, Magic|Hooks|Statics|Hashed) {
			Set(s, detourOf(m, f, in))
		}
	}
}

// detourOf tells what an access to a member comes down to, if no Member describes that.
func detourOf(m *vm.VM, f *vm.Frame, in *bytecode.Instr) Flag {
	o, name := f.Peek(in.A), f.Peek(in.B)
	if !o.IsObject() || !name.IsString() {
		return 0
	}
	var method *vm.Func
	switch class := vm.ClassOf(o.Obj()); {
	case in.Op == bytecode.InitMethod:
		method = f.Func().DetourOf(class, name.View())
	case class == m.Engine.StdClassCell().Load():
		return Hashed
	case in.Op == bytecode.AssignProp || in.Op != bytecode.PropPlace && in.Mode == bytecode.Plain:
		method = m.StandIn(f.Func(), o.Obj(), name.Str(), vm.MagicFor(in.Op))
	}
	switch {
	case method == nil:
		return 0
	case method.Hooked != nil:
		return Hooks
	case method.Is(bytecode.Static):
		return Statics
	}
	return Magic
}

// After records the result of an instruction that Go has run.
func After(f *vm.Frame, in *bytecode.Instr, s *vm.Site) {
	if in.Dst != 0 && !in.Op.Has(bytecode.Opens) {
		add(&s.R, uint16(Of(f.Slot(in.Dst.Index()).Tag())))
	}
}

// CastTypes gives the result's type for each Ext of a Cast.
var CastTypes = [...]Type{
	bytecode.CastBool: Bool, bytecode.CastInt: Int, bytecode.CastFloat: Float,
	bytecode.CastString: String, bytecode.CastArray: Array, bytecode.CastObject: Object,
}

// Digest changes whenever the site records something new.
func Digest(s *vm.Site) uint64 {
	digest := uint64(s.A) | uint64(s.B)<<16 | uint64(s.R)<<32 | uint64(s.Flags)<<48
	if s.Count > 0 {
		digest = ^digest
	}
	if cache := s.Cache(); cache != nil {
		digest += uint64(len(cache.Members())+int(cache.Full)) << 13
	}
	return digest
}
