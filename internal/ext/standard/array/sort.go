package array

import (
	"slices"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// column is the keys or the values of an array, and how to order them.
type column struct {
	array      *value.Array
	keys       bool
	descending bool
	flags      int64
	user       order // in place of flags
	argument   int   // of array_multisort
}

func (c *column) at(pos uint32) value.Value {
	if c.keys {
		return c.array.KeyAt(int(pos))
	}
	return *c.array.SlotAt(int(pos))
}

func (c *column) directed(order int) int {
	if c.descending {
		return -order
	}
	return order
}

func (c *column) order() order {
	if c.user != nil {
		return c.user
	}
	return orderFor(c.flags)
}

// load gives entries their elements.
func (c *column) load(entries []entry) {
	for i := range entries {
		v := c.at(entries[i].pos)
		entries[i].rank, entries[i].tag = v.Bits(), v.Tag()
	}
}

// workspace keeps the entries of a small sort off Go's heap.
type workspace [40]entry

// entries lists the column's elements.
func (w *workspace) entries(m *vm.VM, c *column) []entry {
	a, entries := c.array, w[:0]
	if a.Len() > len(w) {
		m.Reserve(2 * a.Len() * value.Size)
		entries = make([]entry, 0, a.Len())
	}
	for pos := range uint32(a.End()) {
		if !a.SlotAt(int(pos)).IsUndef() {
			v := c.at(pos)
			entries = append(entries, entry{v.Bits(), v.Tag(), pos})
		}
	}
	return entries
}

func scratchFor(entries []entry) []entry {
	if len(entries) <= len(workspace{}) {
		return nil
	}
	return make([]entry, len(entries))
}

// sort keeps ties in order if stable is set, and wherever that costs nothing.
func (c *column) sort(m *vm.VM, entries []entry, stable bool) {
	if c.user == nil {
		if by := c.ranking(entries); by != unranked {
			c.sortRanked(by, entries, scratchFor(entries))
			return
		}
	}
	(&sorter{m, c.order(), c.descending, stable}).sort(entries)
}

// Sort describes one of PHP's sorting functions.
type Sort struct {
	ByKey, Descending bool
	Renumber          bool
	Flags             int64
	Callback          *vm.Callable // in place of Flags
}

// Apply gives a sorted copy of a, which the caller must hold.
func (s Sort) Apply(m *vm.VM, a *value.Array) *value.Array {
	c := column{array: a, keys: s.ByKey, descending: s.Descending, flags: normalFlags(s.Flags)}
	if s.Callback != nil {
		c.user = userOrder(s.Callback, new(bool))
	}
	var w workspace
	entries := w.entries(m, &c)
	c.sort(m, entries, true)
	if s.Renumber {
		sorted, slots := m.AllocList(len(entries))
		for i, e := range entries {
			slots[i] = a.SlotAt(int(e.pos)).Copy()
		}
		return sorted
	}
	sorted := m.NewMap(len(entries))
	for _, e := range entries {
		carry(m, sorted, a, int(e.pos), true)
	}
	if a.NextKey() > sorted.NextKey() {
		sorted.SetNextKey(a.NextKey())
	}
	return sorted
}

// keysAscend reports whether it shows at a glance that ksort has nothing to do.
func keysAscend(a *value.Array) bool {
	if a.Len() != a.End() || a.Packed() {
		return a.Len() == a.End()
	}
	previous := ""
	for pos := range a.End() {
		key := a.KeyAt(pos)
		if !key.IsString() || !key.IsPlainKey() || key.View() <= previous {
			return false
		}
		previous = key.View()
	}
	return true
}

// inPlace sorts a variable. Callbacks see it unchanged, and their changes are lost.
func (s Sort) inPlace(m *vm.VM, r *value.Ref) {
	a := r.Val.Arr()
	if a.Len() == 0 || s.ByKey && s.Flags == SORT_REGULAR && s.Callback == nil && !s.Descending && a.Pointer() == 0 && keysAscend(a) {
		return
	}
	sorted := s.Apply(m, a.Retain())
	m.ReleaseArray(a)
	replace(m, &r.Val, sorted)
}

//php:func sort(array &$array, int $flags = SORT_REGULAR): true
func sort(m *vm.VM, r *value.Ref, flags int64) { Sort{Renumber: true, Flags: flags}.inPlace(m, r) }

//php:func rsort(array &$array, int $flags = SORT_REGULAR): true
func rsort(m *vm.VM, r *value.Ref, flags int64) {
	Sort{Renumber: true, Descending: true, Flags: flags}.inPlace(m, r)
}

//php:func asort(array &$array, int $flags = SORT_REGULAR): true
func asort(m *vm.VM, r *value.Ref, flags int64) { Sort{Flags: flags}.inPlace(m, r) }

//php:func arsort(array &$array, int $flags = SORT_REGULAR): true
func arsort(m *vm.VM, r *value.Ref, flags int64) { Sort{Descending: true, Flags: flags}.inPlace(m, r) }

//php:func ksort(array &$array, int $flags = SORT_REGULAR): true
func ksort(m *vm.VM, r *value.Ref, flags int64) { Sort{ByKey: true, Flags: flags}.inPlace(m, r) }

//php:func krsort(array &$array, int $flags = SORT_REGULAR): true
func krsort(m *vm.VM, r *value.Ref, flags int64) {
	Sort{ByKey: true, Descending: true, Flags: flags}.inPlace(m, r)
}

//php:func natsort(array &$array): true
func natsort(m *vm.VM, r *value.Ref) { Sort{Flags: SORT_NATURAL}.inPlace(m, r) }

//php:func natcasesort(array &$array): true
func natcasesort(m *vm.VM, r *value.Ref) { Sort{Flags: SORT_NATURAL | SORT_FLAG_CASE}.inPlace(m, r) }

//php:func usort(array &$array, callable $callback): true
func usort(m *vm.VM, r *value.Ref, fn *vm.Callable) { Sort{Renumber: true, Callback: fn}.inPlace(m, r) }

//php:func uasort(array &$array, callable $callback): true
func uasort(m *vm.VM, r *value.Ref, fn *vm.Callable) { Sort{Callback: fn}.inPlace(m, r) }

//php:func uksort(array &$array, callable $callback): true
func uksort(m *vm.VM, r *value.Ref, fn *vm.Callable) { Sort{ByKey: true, Callback: fn}.inPlace(m, r) }

//php:func array_multisort(&$array, &...$rest): true
//php:preferref
func arrayMultisort(m *vm.VM, first value.Value, rest []value.Value) error {
	args := append(append(make([]value.Value, 0, 8), first), rest...)
	columns, err := readColumns(m, args)
	if err != nil || columns[0].array.Len() == 0 {
		return err
	}
	for i := range columns { // rows need the same position in each column
		if a := columns[i].array; a.Len() == a.End() {
			a.Retain()
		} else {
			columns[i].array = m.NewMap(a.Len())
			mergeInto(m, columns[i].array, a)
		}
	}
	var w workspace
	entries := w.entries(m, &columns[0])
	sortRows(m, columns, entries)
	for _, c := range columns {
		a := c.array
		if arg := args[c.argument]; arg.IsRef() && arg.Deref().IsArray() && m.Exception() == nil {
			sorted := newFor(m, a.Len(), a.HasStringKey())
			for _, e := range entries {
				carry(m, sorted, a, int(e.pos), false)
			}
			sorted.SetNextKey(int64(a.Len()))
			replace(m, arg.Target(), sorted)
		}
		m.ReleaseArray(a)
	}
	return nil
}

// readColumns reads arrays, each followed by at most one direction and one set of flags.
func readColumns(m *vm.VM, args []value.Value) ([]column, error) {
	columns := make([]column, 0, 4)
	hasDirection, hasFlags := true, true // neither may come first
	for i, arg := range args {
		if arg = arg.Deref(); arg.IsArray() {
			columns, hasDirection, hasFlags = append(columns, column{array: arg.Arr(), argument: i}), false, false
			continue
		}
		if !arg.IsInt() {
			return nil, m.ArgError("TypeError", i+1, "must be an array or a sort flag")
		}
		c, repeated := &column{}, false
		if i > 0 {
			c = &columns[len(columns)-1]
		}
		switch arg.Int() &^ SORT_FLAG_CASE {
		case SORT_ASC, SORT_DESC:
			c.descending, repeated, hasDirection = arg.Int() == SORT_DESC, hasDirection, true
		case SORT_REGULAR, SORT_NUMERIC, SORT_STRING, SORT_NATURAL, SORT_LOCALE_STRING:
			c.flags, repeated, hasFlags = normalFlags(arg.Int()), hasFlags, true
		default:
			return nil, m.ValueError(i+1, "must be a valid sort flag")
		}
		if repeated {
			return nil, m.ArgError("TypeError", i+1, "must be an array or a sort flag that has not already been specified")
		}
	}
	for _, c := range columns {
		if c.array.Len() != columns[0].array.Len() {
			return nil, m.Throw("ValueError", "Array sizes are inconsistent")
		}
	}
	return columns, nil
}

func sortRows(m *vm.VM, columns []column, entries []entry) {
	rankings := make([]ranking, 0, 8)
	for i := range columns {
		columns[i].load(entries)
		rankings = append(rankings, columns[i].ranking(entries))
	}
	if !slices.Contains(rankings, unranked) {
		scratch := scratchFor(entries)
		for i, by := range slices.Backward(rankings) {
			columns[i].load(entries)
			columns[i].sortRanked(by, entries, scratch)
		}
		return
	}
	for i := range entries {
		entries[i].rank = uint64(entries[i].pos)
	}
	(&sorter{m: m, stable: true, compare: func(m *vm.VM, a, b value.Value) int {
		for i := range columns {
			c := &columns[i]
			if order := c.order()(m, c.at(uint32(a.Bits())), c.at(uint32(b.Bits()))); order != 0 {
				return c.directed(order)
			}
		}
		return 0
	}}).sort(entries)
}
