// Package backend compiles LIR to machine code for the CPU that it runs on.
package backend

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tusker-php/tusker/internal/jit/emit"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
	"github.com/tusker-php/tusker/internal/jit/regalloc"
	"github.com/tusker-php/tusker/internal/packed"
)

// ErrFrameTooLarge reports a function that spills more than native.MaxFrame.
var ErrFrameTooLarge = errors.New("the native frame is too large")

// Mode chooses the register allocator.
type Mode uint8

const (
	// Quick compiles fastest, and builds no native frame. lir.Builder states its rules.
	Quick Mode = iota
	// Full makes the best code. Stubs are always compiled this way.
	Full
)

// Available reports whether machine code can run here. The first call maps code memory.
func Available() bool { return prepare() == nil }

func prepare() error {
	if _, ok := host(); !ok {
		return native.ErrUnsupported
	}
	return native.Init()
}

// Code is a compiled function. It stays valid until Free, reachable or not.
type Code struct {
	// Entry is the address of its start, which like all code lies in the lowest 2 GiB.
	Entry uintptr
	// Size counts its bytes, and FrameSize those of its native frame.
	Size, FrameSize int
	// Marks is empty unless the function's instructions have places.
	Marks Marks

	exports []export
	exits   *exitTable
}

type export struct {
	label  lir.Label
	offset int32
}

// Address is where an exported label is, or 0 for any other label.
func (c *Code) Address(l lir.Label) uintptr {
	i, ok := slices.BinarySearchFunc(c.exports, l, func(e export, l lir.Label) int { return cmp.Compare(e.label, l) })
	if !ok {
		return 0
	}
	return c.Entry + uintptr(c.exports[i].offset)
}

func (c *Code) block() native.Block { return native.Block{Addr: c.Entry, Size: c.Size} }

// Bytes is a copy of the machine code.
func (c *Code) Bytes() []byte { return slices.Clone(c.block().Bytes()) }

// ForgetLabels frees what Address needs.
func (c *Code) ForgetLabels() { c.exports = nil }

// Free recycles the code's memory. Nothing may be running it, or return or link to it.
func (c *Code) Free() {
	c.block().Free()
	c.exits.release()
	*c = Code{}
}

// Compile compiles a function that has no exits. Any goroutine may call it at any time.
// It leaves f unchanged, and checks only what is cheap to check: see Verify.
func Compile(f *lir.Func, mode Mode) (*Code, error) { return CompileWithExits(f, mode, nil) }

// CompileWithExits compiles a function whose exits call handler.
func CompileWithExits(f *lir.Func, mode Mode, handler ExitHandler) (*Code, error) {
	features, _ := host()
	return compile(f, mode, handler, features)
}

// Verify makes every check of f, including those that cost as much as compiling it.
func Verify(f *lir.Func, mode Mode) error {
	if err := f.Verify(); err != nil {
		return err
	}
	c := compilers.Get()
	defer compilers.Put(c)
	return c.allocator.Verify(f, machine, isQuick(f, mode))
}

// Listing shows f after register allocation.
func Listing(f *lir.Func, mode Mode) (string, error) {
	r, err := new(compiler).allocate(f, mode)
	if err != nil {
		return "", err
	}
	allocated := lir.Func{Name: f.Name, Convention: f.Convention, Code: r.Code, Args: r.Args, Comments: f.Comments}
	return allocated.String(), nil
}

type compiler struct {
	allocator regalloc.Allocator
	emitter   emitter
	exported  []export
	exits     packed.Writer
}

var compilers = native.Pool[compiler]{Prepare: func(c *compiler) { c.allocator.Reserve() }}

func isQuick(f *lir.Func, mode Mode) bool { return mode == Quick && f.Convention != lir.Stub }

func (c *compiler) allocate(f *lir.Func, mode Mode) (*regalloc.Result, error) {
	switch {
	case f.Err != nil:
		return nil, f.Err
	case isQuick(f, mode):
		return c.allocator.Quick(f, machine)
	}
	return c.allocator.Full(f, machine)
}

func compile(f *lir.Func, mode Mode, handler ExitHandler, features features) (*Code, error) {
	if err := prepare(); err != nil {
		return nil, err
	}
	c := compilers.Get()
	defer compilers.Put(c)
	r, err := c.allocate(f, mode)
	if err != nil {
		return nil, err
	}
	code, err := c.emit(f, r, handler, features)
	if err != nil {
		return nil, fmt.Errorf("backend: %s: %w", f.Name, err)
	}
	return code, nil
}

func (c *compiler) emit(f *lir.Func, r *regalloc.Result, handler ExitHandler, features features) (*Code, error) {
	if r.FrameSize > native.MaxFrame {
		return nil, ErrFrameTooLarge
	}
	code := &Code{FrameSize: r.FrameSize}
	links := emit.Links{CallGate: native.CallGate(), ExitGate: native.ExitGate()}
	if len(r.Exits) > 0 {
		if handler == nil {
			return nil, fmt.Errorf("exit %d has no handler", r.Exits[0].ID)
		}
		code.exits = newExitTable(&c.exits, r, handler)
		links.ExitFunc = native.FuncValue(code.exits.entry)
	}
	var marks []pendingMark
	if f.Placed {
		r, marks = labelPlaces(r)
	}
	size, err := c.emitter.Emit(r, features, links)
	if err != nil {
		return nil, err
	}
	block, err := native.AllocCode(size)
	if err != nil {
		return nil, err
	}
	c.emitter.Link(block.Bytes(), block.Addr)
	if err := block.Publish(); err != nil {
		block.Free()
		return nil, err
	}
	block.Announce(f.Name)
	code.Entry, code.Size, code.exports = block.Addr, size, c.exports(f)
	code.Marks = c.resolve(marks)
	code.exits.retain()
	return code, nil
}

func (c *compiler) exports(f *lir.Func) []export {
	list := c.exported[:0]
	for l, info := range f.Labels {
		if info.Exported && info.Pos >= 0 {
			list = append(list, export{lir.Label(l), int32(c.emitter.Offset(lir.Label(l)))})
		}
	}
	c.exported = list
	return append([]export(nil), list...)
}
