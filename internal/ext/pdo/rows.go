package pdo

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/ext/iterator"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// rowIterator walks the rest of a statement's rows. It is always one row ahead.
type rowIterator struct {
	owner   value.Value
	current value.Value // Undef at the end
	index   int64
}

func iterateRows(m *vm.VM, o *value.Object, byRef bool) vm.Iterator {
	switch {
	case vm.ClassOf(o).GetIterator.Builtin == nil:
		return nil
	case byRef:
		_ = m.Throw("Error", "An iterator cannot be used with foreach by reference")
		return nil
	case vm.StateOf[statement](m, o).check(m) != nil:
		return nil
	}
	return newRowIterator(m, o)
}

func newRowIterator(m *vm.VM, o *value.Object) vm.Iterator {
	it := &rowIterator{owner: o.Retain().Value(), index: -1}
	_ = it.Next(m)
	return it
}

//php:method PDOStatement public function getIterator(): Iterator
func (s *statement) getIterator(m *vm.VM, this *value.Object) *value.Object {
	return iterator.New(m, newRowIterator(m, this))
}

func (*rowIterator) Rewind(m *vm.VM) error                  { return m.Err() }
func (it *rowIterator) Valid(*vm.VM) (bool, error)          { return !it.current.IsUndef(), nil }
func (it *rowIterator) Current(*vm.VM) (value.Value, error) { return orNull(it.current).Retain(), nil }
func (it *rowIterator) Key(*vm.VM) (value.Value, error)     { return value.Int(it.index), nil }

func (it *rowIterator) Next(m *vm.VM) error {
	m.Store(&it.current, value.Undef)
	if s := vm.StateOf[statement](m, it.owner.Obj()); s.advance(m) {
		f := s.mode
		m.Store(&it.current, s.row(m, it.owner.Obj(), &f, 0))
		it.index++
	}
	return m.Err()
}

func (it *rowIterator) Free(m *vm.VM) {
	m.Store(&it.current, value.Undef)
	m.Store(&it.owner, value.Undef)
}

func (it *rowIterator) Trace(visit func(value.Value)) {
	visit(it.current)
	visit(it.owner)
}

// A PDORow shows whichever row its statement, in the hidden state, is at.
//
//php:class final class PDORow
//php:member public string $queryString
//php:handlers lazyHandlers
var lazyHandlers = vm.Handlers{
	NoNew: "You may not create a PDORow manually", NoClone: true, NotSerializable: true,
	Properties: lazyProperties,
	ReadDim: func(m *vm.VM, o *value.Object, key value.Value, _ bytecode.Mode) (value.Value, bool) {
		return lazyValue(m, o, key), true
	},
	ReadProp: func(m *vm.VM, o *value.Object, name *value.String, _ bytecode.Mode) (value.Value, bool) {
		return lazyValue(m, o, name.Value()), true
	},
	HasDim: func(m *vm.VM, o *value.Object, key value.Value, nonEmpty bool) (bool, bool) {
		return lazyHas(m, o, key, nonEmpty), true
	},
	HasProp: func(m *vm.VM, o *value.Object, name *value.String, test vm.PropTest) (bool, bool) {
		return lazyHas(m, o, name.Value(), test == vm.PropNonEmpty), true
	},
	WriteDim: func(m *vm.VM, _ *value.Object, _, _ value.Value) bool { return refuse(m, "write to PDORow offset") },
	WriteProp: func(m *vm.VM, _ *value.Object, _ *value.String, _ value.Value) bool {
		return refuse(m, "write to PDORow property")
	},
	UnsetDim:  func(m *vm.VM, _ *value.Object, _ value.Value) bool { return refuse(m, "delete PDORow offset") },
	UnsetProp: func(m *vm.VM, _ *value.Object, _ *value.String) bool { return refuse(m, "delete PDORow property") },
}

func refuse(m *vm.VM, what string) bool { return m.Throw("Error", "Cannot %s", what) != nil }

type lazyRow struct{ owner value.Value }

func (r *lazyRow) Free(m *vm.VM)                 { m.Store(&r.owner, value.Undef) }
func (r *lazyRow) Trace(visit func(value.Value)) { visit(r.owner) }

func newLazyRow(m *vm.VM, owner *value.Object) value.Value {
	o := m.NewObject("PDORow")
	m.SetState(o, &lazyRow{owner.Retain().Value()})
	*o.Slot(0) = owner.Slot(0).Deref().Retain()
	return o.Value()
}

func lazyStatement(m *vm.VM, o *value.Object) *statement {
	if owner := vm.StateOf[lazyRow](m, o).owner; owner.IsObject() {
		return vm.StateOf[statement](m, owner.Obj())
	}
	return &statement{}
}

func lazyValue(m *vm.VM, o *value.Object, key value.Value) value.Value {
	s, name := lazyStatement(m, o), m.GoString(orNull(key))
	i, numeric := value.IntKey(name)
	if !numeric {
		i = int64(s.columnNamed(name))
	}
	if i >= 0 && i < int64(len(s.names)) {
		return s.column(m, int(i))
	} else if name == "queryString" {
		return o.Slot(0).Retain()
	}
	return value.Null
}

func lazyHas(m *vm.VM, o *value.Object, key value.Value, nonEmpty bool) bool {
	v := lazyValue(m, o, key)
	defer m.Release(v)
	return !v.IsNull() && (!nonEmpty || m.ToBool(v))
}

func lazyProperties(m *vm.VM, o *value.Object, purpose vm.Purpose) *value.Array {
	if purpose == vm.ForVars {
		return nil
	}
	s, properties := lazyStatement(m, o), m.NewMap(0)
	m.SetStr(properties, "queryString", o.Slot(0).Retain())
	for i, name := range s.names {
		m.Set(properties, name.Key(), s.column(m, i))
	}
	return properties
}
