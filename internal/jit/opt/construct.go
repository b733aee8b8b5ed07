package opt

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/deopt"
	"github.com/tusker-php/tusker/internal/jit/fast"
	"github.com/tusker-php/tusker/internal/jit/hir"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/profile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func (b *builder) allocObject(class *vm.Class, slots int) val {
	o := b.typed(b.allocating("new", 0, func(e emitter, _ operands) lir.Operand {
		return e.AllocObject(fast.Address(class), lir.Imm(class.ObjectFlags), lir.Imm(slots))
	}), profile.Object)
	o.class = class
	return o
}

func objectCell(o val, i int) cell {
	offset := value.OffObjectSlots + i*value.Size
	return cell{o.bits, offset, hir.Prop(int32(offset))}
}

func (b *builder) newObject() bool {
	m, ok := b.staticClass()
	if !ok {
		return b.newVaried()
	}
	class := m.Class
	if !class.PlainNew() || class.NumSlots > fast.MaxInlineSlots {
		return b.construct(b.instantiate(class), b.callee(m.Method))
	}
	ready := b.vmCell(class.Ready, 0)
	defaults := b.field(ready.base, int32(ready.offset))
	b.guard(b.test(lir.Ne, defaults, 0))
	if class.Template == nil {
		b.guard(b.test(lir.TestZero, defaults, 1))
	}
	o := b.allocObject(class, int(class.NumSlots))
	for i := range int(class.NumSlots) {
		v := b.fetch(cell{defaults, i * value.Size, 0}, profile.Everything)
		if class.Template != nil {
			v = b.constant(class.Template[i])
		}
		b.write(objectCell(o, i), v, 0)
	}
	b.consume(b.in.A)
	return b.construct(o, b.callee(m.Method))
}

// instantiate has Go make the object, which may throw or read the frames.
func (b *builder) instantiate(class *vm.Class) val {
	b.consume(b.in.A)
	b.callOut()
	frame, pc := b.frame.offset(), b.in.PC
	made := b.macro(hir.Macro{Name: "instantiate", Reads: hir.All, Writes: hir.All}, func(e emitter, _ operands) lir.Operand {
		return e.CallGo(fast.Go(goInstantiate), lir.Ctx, e.Lea(lir.Mem(lir.FP, frame)), lir.Imm(pc), fast.Address(class)).Int()
	})
	b.guardWith(b.test(lir.Ne, made, 0), b.exitHere(deopt.Threw, b.capture(0)))
	o := b.typed(made, profile.Object)
	o.class = class
	return o
}

func goInstantiate(m *vm.VM, f *vm.Frame, pc int32, class *vm.Class) *value.Object {
	m.SetFrame(f, pc)
	o, _ := m.Instantiate(class)
	return o
}

func (b *builder) newVaried() bool {
	if b.wide() {
		return false
	}
	class, record, ok := b.variedClass()
	if !ok {
		return false
	}
	locate := b.locator()
	o := b.macroWithExit(hir.Macro{Name: "new of class", Allocates: true}, b.retry(0), func(e emitter, a operands, hard lir.Label) (o, _ lir.Operand) {
		locate(e)
		o = e.NewObject(a[0])
		e.Branch(lir.Eq, o, lir.Imm(0), hard)
		return o, none
	}, class)
	b.consume(b.in.A)
	return b.construct(b.typed(o, profile.Object), b.typed(b.field(record, vm.OffMemberMethod), profile.Pointer))
}

func (b *builder) construct(o, constructor val) bool {
	b.define(fresh(o))
	// The result keeps the object alive, so the call's receiver is only a word.
	o.typ, o.tag = profile.Pointer, b.int(int64(value.TagPointer))
	b.open(b.index(b.in.Dst)+1, constructor, fresh(o), slot{}, vm.Constructs)
	return true
}

func (b *builder) clone() bool {
	if b.site.B == 0 { // baseline code has never made the copy itself
		return false
	}
	o, ok := b.read(b.in.A, profile.Object)
	if !ok {
		return false
	}
	locate := b.locator()
	clone := b.macro(hir.Macro{Name: "clone", Reads: hir.All, Writes: hir.Counts, Allocates: true}, func(e emitter, a operands) lir.Operand {
		locate(e)
		return e.CloneObject(a[0])
	}, o.bits)
	b.forgiving = true
	b.guard(b.test(lir.Ne, clone, 0))
	o.bits = clone
	return b.result(fresh(o))
}

func (b *builder) makeClosure() bool {
	f := b.frame
	child, class := f.Func.Child(int(b.in.Ext)), b.Engine.ClosureClassCell().Load()
	bound := f.Func.Scope != nil
	if class == nil || child.ClosureSlots() > fast.MaxInlineSlots {
		return false
	}
	slots := make([]val, child.ClosureSlots())
	for i := range slots {
		slots[i] = b.undefined().val
	}
	for i, capture := range child.Decl.Captures {
		if capture.ByRef {
			slots[vm.ClosureCaptures+i] = b.refTo(place{slot: f.local(capture.Outer)})
			continue
		}
		v, allowed := b.dereferenced(b.get(f.local(capture.Outer))), profile.Any
		if capture.Implicit {
			allowed |= profile.Undef
		}
		if !v.typ.May(allowed) {
			return false
		}
		slots[vm.ClosureCaptures+i] = b.narrow(v, allowed)
	}
	slots[vm.ClosureFunc], slots[vm.ClosureThis] = b.typed(address(b, child), profile.Pointer), b.typed(b.int(0), profile.Pointer)
	if this := b.this(); bound && !f.Func.IsMethod() && child.Is(bytecode.Static) {
		slots[vm.ClosureThis].bits = b.pure("class of receiver", 0, func(e emitter, a operands) lir.Operand {
			class := e.Load(a[0])
			e.If(lir.TestZero, class, lir.Imm(1), func() {
				e.If(lir.Ne, class, lir.Imm(0), func() { e.Move(class, e.Add(fast.ClassOf(class), lir.Imm(1))) })
			})
			return class
		}, this.bits)
	} else if bound && !f.Func.IsMethod() { // its receiver may be an object, a class or nothing
		isObject := b.both(b.test(lir.TestZero, this.bits, 1), b.test(lir.Ne, this.bits, 0))
		this.tag, this.typ = b.choose(isObject, this.tag, slots[vm.ClosureThis].tag), profile.Object|profile.Pointer
		slots[vm.ClosureThis] = this
	} else if bound && (child.Is(bytecode.Static) || f.Func.Is(bytecode.Static)) {
		slots[vm.ClosureThis].bits = b.plus(b.calledClass(), 1)
	} else if bound {
		slots[vm.ClosureThis] = b.this()
	}
	o := b.allocObject(class, len(slots))
	o.fn = child
	for i, v := range slots {
		b.write(cell{o.bits, objectCell(o, i).offset, 0}, b.owned(b.copyOf(v)), 0)
	}
	b.define(fresh(o))
	return true
}
