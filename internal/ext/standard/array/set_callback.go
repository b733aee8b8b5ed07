package array

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// matching says how a set function compares keys or values.
type matching uint8

const (
	ignored matching = iota
	builtIn
	byCallback
)

// userSet is a difference or an intersection whose last arguments are callbacks:
// for the values, then for the keys.
func userSet(m *vm.VM, a *value.Array, rest []value.Value, intersect bool, keys, values matching) (*value.Array, error) {
	var orders [2]order
	var warned bool
	others := rest[:max(len(rest)-int(keys/byCallback+values/byCallback), 0)]
	arg := len(others)
	for i, how := range [...]matching{values, keys} {
		if how != byCallback {
			continue
		}
		if arg == len(rest) {
			return nil, m.Throw("ArgumentCountError", "At least %d arguments are required, %d given", 1+keys/byCallback+values/byCallback, m.NumArgs())
		}
		fn, problem := m.Resolve(rest[arg])
		if arg++; problem != "" {
			return nil, m.ArgError("TypeError", arg+1, "must be a valid callback, %s", problem)
		}
		if orders[i] = userOrder(&fn, &warned); keys == builtIn {
			orders[i] = plainUserOrder(&fn)
		}
	}
	for i, other := range others {
		if !other.IsArray() {
			return nil, m.TypeError(i+2, "array", other)
		}
	}
	if values == builtIn {
		orders[0] = compareAsStrings
	}
	if keys == builtIn {
		return byKeys(m, a, others, intersect, orders[0]), nil
	}
	g := newMerger(m, a, others, orders[1], orders[0])
	if intersect {
		return g.intersect(), nil
	}
	return g.subtract(), nil
}

// merger walks sorted arrays side by side. Programs pass callbacks that only tell
// equal from unequal, so the result depends on asking what PHP asks.
type merger struct {
	m            *vm.VM
	keys, values order // sorted by keys unless that is nil
	first        run
	others       []run
	result       *value.Array
}

// run is what is left of a sorted array.
type run struct {
	array *value.Array
	rest  []entry
}

func (r run) head() int  { return int(r.rest[0].pos) }
func (r run) done() bool { return len(r.rest) == 0 }
func (r run) next() run  { return run{r.array, r.rest[1:]} }

func newMerger(m *vm.VM, a *value.Array, others []value.Value, keys, values order) *merger {
	sorted := func(a *value.Array) run {
		c := column{array: a, user: values}
		if keys != nil {
			c.keys, c.user = true, keys
		}
		entries := new(workspace).entries(m, &c)
		c.sort(m, entries, false)
		return run{a, entries}
	}
	g := &merger{m: m, keys: keys, values: values, first: sorted(a)}
	for _, other := range others {
		g.others = append(g.others, sorted(other.Arr()))
	}
	g.result = m.Dup(a)
	return g
}

func (g *merger) compareValues(a, b run) int {
	return g.values(g.m, *a.array.SlotAt(a.head()), *b.array.SlotAt(b.head()))
}

// compare orders the heads of two runs as they were sorted.
func (g *merger) compare(a, b run) int {
	if g.keys == nil {
		return g.compareValues(a, b)
	}
	return g.keys(g.m, a.rest[0].value(), b.rest[0].value())
}

// valuesDiffer completes the comparison of two heads with equal keys.
func (g *merger) valuesDiffer(a, b run) bool {
	return g.keys != nil && g.values != nil && g.compareValues(a, b) != 0
}

// catchUp skips what is less than the first array's head, and gives the last comparison.
func (g *merger) catchUp(r *run) (order int) {
	for order = 1; !r.done(); *r = r.next() {
		if order = g.compare(g.first, *r); order <= 0 {
			break
		}
	}
	return order
}

// step passes the first array's head, and drops it from the result unless keep is set.
func (g *merger) step(keep bool) {
	if !keep {
		g.m.Release(g.m.TakeAt(g.result, g.first.head()))
	}
	g.first = g.first.next()
}

// stepGroup is step for the head and the values equal to it.
func (g *merger) stepGroup(keep bool) {
	for {
		previous := g.first
		if g.step(keep); g.first.done() || g.keys != nil || g.compare(previous, g.first) != 0 {
			return
		}
	}
}

func (g *merger) intersect() *value.Array {
	for !g.first.done() {
		lacking := g.lacking()
		if lacking == nil {
			g.stepGroup(true)
			continue
		}
		for g.step(false); !g.first.done() && (lacking.done() || g.keys == nil && g.compare(g.first, *lacking) < 0); {
			g.step(false)
		}
	}
	return g.result
}

// lacking gives the first of the other runs that does not have the head, or nil.
func (g *merger) lacking() *run {
	for i := range g.others {
		r := &g.others[i]
		if g.catchUp(r) != 0 || g.valuesDiffer(g.first, *r) {
			return r
		}
		*r = r.next()
	}
	return nil
}

func (g *merger) subtract() *value.Array {
	for !g.first.done() {
		g.stepGroup(!g.anyHas())
	}
	return g.result
}

func (g *merger) anyHas() bool {
	for i := range g.others {
		if r := &g.others[i]; g.keys == nil {
			if g.catchUp(r) == 0 {
				*r = r.next()
				return true
			}
			continue
		}
		r := g.others[i]
		for !r.done() && g.compare(g.first, r) != 0 {
			r = r.next()
		}
		if !r.done() && !g.valuesDiffer(g.first, r) {
			return true
		}
	}
	return false
}

//php:func array_diff_ukey(array $array, ...$rest): array
func arrayDiffUkey(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, false, byCallback, ignored)
}

//php:func array_udiff(array $array, ...$rest): array
func arrayUdiff(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, false, ignored, byCallback)
}

//php:func array_diff_uassoc(array $array, ...$rest): array
func arrayDiffUassoc(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, false, byCallback, builtIn)
}

//php:func array_udiff_assoc(array $array, ...$rest): array
func arrayUdiffAssoc(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, false, builtIn, byCallback)
}

//php:func array_udiff_uassoc(array $array, ...$rest): array
func arrayUdiffUassoc(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, false, byCallback, byCallback)
}

//php:func array_intersect_ukey(array $array, ...$rest): array
func arrayIntersectUkey(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, true, byCallback, ignored)
}

//php:func array_uintersect(array $array, ...$rest): array
func arrayUintersect(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, true, ignored, byCallback)
}

//php:func array_intersect_uassoc(array $array, ...$rest): array
func arrayIntersectUassoc(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, true, byCallback, builtIn)
}

//php:func array_uintersect_assoc(array $array, ...$rest): array
func arrayUintersectAssoc(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, true, builtIn, byCallback)
}

//php:func array_uintersect_uassoc(array $array, ...$rest): array
func arrayUintersectUassoc(m *vm.VM, a *value.Array, rest []value.Value) (*value.Array, error) {
	return userSet(m, a, rest, true, byCallback, byCallback)
}
