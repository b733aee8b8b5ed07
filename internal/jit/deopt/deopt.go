// Package deopt rebuilds the interpreter's state when optimized code gives up.
//
// Each exit names a Snapshot: the frames, inlined ones included, and every slot
// whose value is not in its frame or whose count was never taken. After Take no
// PHP program can tell that optimized code ran: counts are the interpreter's, so
// destructors run at the same points.
package deopt

import (
	"sync/atomic"

	"github.com/tusker-php/tusker/internal/jit/baseline"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Call is a frame of a region. Slots count from the header of the region's own frame.
type Call struct {
	Func    *vm.Func
	Caller  *Call // nil for the region's own frame
	Base    int32 // the slot of its header
	NumArgs int32
	From    int32 // the caller's pc
}

// Role says what a Slot describes.
type Role uint8

const (
	Variable Role = iota
	Callee        // a call's function; Tag holds its flags
	Receiver      // of the preceding Callee: an object, or a word that is not counted
	Closure       // likewise
	Orphan        // in no slot: the instruction has yet to release it
	Result        // in no slot: what a call or a frame is returning
)

// Slot is a value that an exit puts back. Its words come, in order, from the
// exit's values.
type Slot struct {
	Index           int32
	Tag             uint16 // unless HasTag
	Role            Role
	HasBits, HasTag bool
	InFrame         bool // only its count is missing
	Borrowed        bool
}

// Plain is the commonest Slot, which needs no test: an owned variable of one type.
type Plain struct {
	Index int32
	Tag   uint16
}

// Snapshot is the state at one place in a region. The first of an exit's values
// are those of Plain.
type Snapshot struct {
	Call  *Call // the innermost
	Slots []Slot
	Plain []Plain
}

// Kind says how an exit goes on.
type Kind uint8

const (
	Retry      Kind = iota // run the instruction
	Uncovered              // likewise: it starts a branch that the code left out
	Interrupt              // likewise, and the code is not to blame
	Unexpected             // likewise: the frame's types are not those that the region was entered with before
	Threw                  // the instruction threw
	Settle                 // its frees are pending, and Next follows it
	Returned               // it is a call, whose callee has given the Result
	Leaving                // it is a return, in the middle of releasing the frame
)

// Exit is one way out of a region.
type Exit struct {
	Snapshot
	PC, Next int32
	Taken    atomic.Int32
	Kind     Kind
	// Flag is the case that the code left out, if that is why the exit is there.
	Flag profile.Flag
	// Profile is a digest of what the site had recorded when the code was compiled.
	Profile uint64
	// Assumed is the profile that the code was built from: the site, or a trace's view of it.
	// It is kept only for an observer.
	Assumed *vm.Site
}

// Site is the profile of the exit's instruction.
func (x *Exit) Site() *vm.Site { return x.Call.Func.Site(x.PC) }

func (c *Call) frame(root uintptr) *vm.Frame {
	return value.At[vm.Frame](root + uintptr(c.Base)*value.Size)
}

// restore writes the slots, and gives the values that belong in none.
func (s *Snapshot) restore(root uintptr, words []uint64) (orphans []value.Value, result value.Value) {
	for i, slot := range s.Plain {
		*value.At[value.Value](root + uintptr(slot.Index)*value.Size) = value.Raw(words[i], value.Tag(slot.Tag))
	}
	words = words[len(s.Plain):]
	var header *vm.Frame
	for i := range s.Slots {
		slot := &s.Slots[i]
		bits, tag := uint64(0), value.Tag(slot.Tag)
		if slot.HasBits {
			bits, words = words[0], words[1:]
		}
		if slot.HasTag {
			tag, words = value.Tag(words[0]), words[1:]
		}
		at, v := value.At[value.Value](root+uintptr(slot.Index)*value.Size), value.Raw(bits, tag)
		if slot.InFrame {
			v = *at
		}
		if slot.Borrowed {
			v.Retain()
		}
		switch slot.Role {
		case Variable:
			*at = v
		case Callee:
			header = value.At[vm.Frame](value.Address(at))
			header.Open(value.Pointee[vm.Func](v), 0, vm.FrameFlags(slot.Tag))
		case Receiver:
			if v.IsObject() {
				header.Flags |= vm.OwnsThis
			}
			header.Open(header.Func(), uintptr(bits), header.Flags)
		case Closure:
			header.Flags |= vm.HasClosure
			header.SetClosure(uintptr(bits))
		case Orphan:
			orphans = append(orphans, v)
		case Result:
			result = v
		}
	}
	return orphans, result
}

func (c *Call) link(root uintptr) {
	for ; c.Caller != nil; c = c.Caller {
		caller := c.Caller.frame(root)
		caller.PC = c.From
		c.frame(root).Link(caller, c.NumArgs)
	}
}

// A Detour runs a rebuilt frame from pc for a while, and gives where it goes on, or -1
// once it has returned.
type Detour func(c *Call, f *vm.Frame, pc int32) int32

func (d Detour) run(c *Call, f *vm.Frame, pc int32) int32 {
	if d == nil || pc < 0 {
		return pc
	}
	return d(c, f, pc)
}

// Take rebuilds the frames, runs the inlined ones to their end, and gives the
// address at which the region's own frame goes on. The detour is optional.
func (x *Exit) Take(m *vm.VM, root uintptr, words []uint64, detour Detour) uintptr {
	orphans, result := x.restore(root, words)
	x.Call.link(root)
	f, pc := x.Call.frame(root), x.PC
	m.SetFrame(f, pc)
	switch x.Kind {
	case Interrupt:
		if m.Poll() != nil {
			pc = m.Unwind(f, false)
		}
	case Threw:
		m.ReleaseAll(orphans)
		pc = m.Unwind(f, true)
	case Settle:
		pc = m.Settle(f, pc, x.Next, orphans)
	case Returned:
		m.ReleaseAll(orphans)
		if m.Err() != nil {
			m.Store(&result, value.Undef)
		}
		x.Site().R |= uint16(profile.Observe(result) &^ profile.Undef)
		pc = m.AfterCall(f, result)
	case Leaving:
		m.Leave(f, result)
		pc = -1
	}
	pc = detour.run(x.Call, f, pc)
	for c := x.Call; c.Caller != nil; c = c.Caller {
		if result = m.Result(); pc >= 0 {
			result = m.Continue(f, pc)
		}
		f = c.Caller.frame(root)
		f.Func().Site(f.PC).R |= uint16(profile.Observe(result) &^ profile.Undef)
		pc = detour.run(c.Caller, f, m.AfterCall(f, result))
	}
	if pc < 0 {
		return baseline.Continuation(f, pc)
	}
	return baseline.UnitOf(f.Func()).Reentry(pc)
}
