package array

import (
	"math"
	"slices"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// addText adds v's text to a set, and reports whether it is new.
func addText(m *vm.VM, set *value.Array, v value.Value) bool {
	before := set.End()
	if !v.IsPlainKey() || set.TrySlot(v) == nil {
		key := textKey(m, v)
		m.Slot(set, key)
		m.Release(key)
	}
	return set.End() > before
}

// keepByText gives the elements whose text is in a set, or else those whose text is not.
func keepByText(m *vm.VM, a, set *value.Array, present bool) *value.Array {
	var small [8]uint64
	kept, n := value.NewSelection(a, &small), 0
	for pos := 0; pos < a.End() && m.Exception() == nil; pos++ {
		var found bool
		if v := *a.SlotAt(pos); v.IsPlainKey() {
			found = set.Find(v) != nil
		} else if v.IsUndef() {
			continue
		} else {
			key := textKey(m, v)
			found = set.Find(key) != nil
			m.Release(key)
		}
		if m.CheckTime(); found == present {
			kept.Add(pos)
			n++
		}
	}
	return selected(m, a, kept, n)
}

func textSet(m *vm.VM, arrays []value.Value) *value.Array {
	n := 0
	for _, v := range arrays {
		n += v.Arr().Len()
	}
	set := m.NewMap(n)
	for _, a := range arrays {
		for v := range a.Arr().Values() {
			m.CheckTime()
			addText(m, set, v)
		}
	}
	return set
}

//php:func array_unique(array $array, int $flags = SORT_STRING): array
//php:returns array<keys($array), values($array)>
func arrayUnique(m *vm.VM, a *value.Array, flags int64) *value.Array {
	if a.Len() <= 1 {
		return a.Retain()
	}
	if flags == SORT_STRING {
		seen := m.NewMap(min(a.Len(), 1<<14))
		defer m.ReleaseArray(seen)
		return keepIf(m, a, func(_ int, v value.Value) bool { return addText(m, seen, v) })
	}
	var w workspace
	c := column{array: a, flags: normalFlags(flags)}
	entries, compare := w.entries(m, &c), c.order()
	c.sort(m, entries, false)
	unique, kept := m.Dup(a), entries[0].pos
	for _, e := range entries[1:] {
		if compare(m, c.at(kept), c.at(e.pos)) != 0 {
			kept = e.pos
		} else {
			m.Release(m.TakeAt(unique, int(max(kept, e.pos))))
			kept = min(kept, e.pos)
		}
	}
	return unique
}

//php:func array_diff(array $array, array ...$arrays): array
//php:returns array<keys($array), values($array)>
func arrayDiff(m *vm.VM, a *value.Array, others []value.Value) *value.Array {
	switch {
	case a.Len() == 0:
		return value.EmptyArray()
	case a.Len() == 1:
		wanted := m.ToString(firstValue(a)).Value()
		defer m.Release(wanted)
		for _, other := range others {
			for v := range other.Arr().Values() {
				if compareAsStrings(m, wanted, v) == 0 {
					return value.EmptyArray()
				}
			}
		}
		return a.Retain()
	}
	excluded := textSet(m, others)
	defer m.ReleaseArray(excluded)
	if excluded.Len() == 0 {
		return a.Retain()
	}
	return keepByText(m, a, excluded, false)
}

// convertsLoudly reports whether making a string of some element may warn or run code.
func convertsLoudly(a value.Value) bool {
	for v := range a.Arr().Values() {
		if v.Is(value.TagArray|value.TagObject) || v.IsFloat() && math.IsNaN(v.Float()) {
			return true
		}
	}
	return false
}

//php:func array_intersect(array $array, array ...$arrays): array
//php:returns array<keys($array), values($array)>
func arrayIntersect(m *vm.VM, a *value.Array, others []value.Value) *value.Array {
	if convertsLoudly(a.Value()) || slices.ContainsFunc(others, convertsLoudly) {
		return newMerger(m, a, others, nil, compareAsStrings).intersect()
	}
	common, nextKey := a.Retain(), a.NextKey()
	for i := range others {
		allowed, all := textSet(m, others[i:i+1]), common
		common = keepByText(m, all, allowed, true)
		m.ReleaseArray(allowed)
		m.ReleaseArray(all)
	}
	if result := common.Value(); common.NextKey() < nextKey { // PHP deletes from a copy
		common = m.Writable(&result)
		common.SetNextKey(nextKey)
	}
	return common
}

// byKeys keeps the elements that all the others have, or else that none has.
// Their values must match too unless same is nil.
func byKeys(m *vm.VM, a *value.Array, others []value.Value, inAll bool, same order) *value.Array {
	if same == nil && len(others) == 1 {
		var small [8]uint64
		kept := value.NewSelection(a, &small)
		return selected(m, a, kept, a.MarkCommon(kept, others[0].Arr(), inAll))
	}
	return keepIf(m, a, func(pos int, v value.Value) bool {
		for _, other := range others {
			slot := other.Arr().FindFrom(a, pos)
			if has := slot != nil && (same == nil || same(m, v, *slot) == 0); has != inAll {
				return false
			}
		}
		return true
	})
}

//php:func array_diff_key(array $array, array ...$arrays): array
//php:returns array<keys($array), values($array)>
func arrayDiffKey(m *vm.VM, a *value.Array, others []value.Value) *value.Array {
	return byKeys(m, a, others, false, nil)
}

//php:func array_intersect_key(array $array, array ...$arrays): array
//php:returns array<keys($array), values($array)>
func arrayIntersectKey(m *vm.VM, a *value.Array, others []value.Value) *value.Array {
	return byKeys(m, a, others, true, nil)
}

//php:func array_diff_assoc(array $array, array ...$arrays): array
func arrayDiffAssoc(m *vm.VM, a *value.Array, others []value.Value) *value.Array {
	return byKeys(m, a, others, false, compareAsStrings)
}

//php:func array_intersect_assoc(array $array, array ...$arrays): array
func arrayIntersectAssoc(m *vm.VM, a *value.Array, others []value.Value) *value.Array {
	return byKeys(m, a, others, true, compareAsStrings)
}
