package value

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

type modelEntry struct {
	key  string // "i" or "s", and the key
	item int64
}

// model is an array written the obvious way.
type model struct {
	entries []modelEntry
	next    int64
}

func spell(key Value) string {
	if key.IsInt() {
		return fmt.Sprint("i", key.Int())
	}
	return "s" + key.View()
}

func (m *model) index(key Value) int {
	text := spell(key)
	return slices.IndexFunc(m.entries, func(e modelEntry) bool { return e.key == text })
}

func (m *model) set(key Value, item int64) {
	if i := m.index(key); i >= 0 {
		m.entries[i].item = item
		return
	}
	m.entries = append(m.entries, modelEntry{spell(key), item})
	if key.IsInt() {
		m.next = max(m.next, key.Int()+1)
	}
}

func (m *model) check(t *testing.T, a *Array) {
	t.Helper()
	var got []modelEntry
	for key, v := range a.All() {
		if got = append(got, modelEntry{spell(key), v.Int()}); a.Find(key) == nil || *a.Find(key) != v {
			t.Fatalf("%s is listed but not found", spell(key))
		}
	}
	if !slices.Equal(got, m.entries) || a.Len() != len(got) {
		t.Fatalf("the array has %d elements %v, want %v", a.Len(), got, m.entries)
	}
}

func TestArraysFollowTheirModel(t *testing.T) {
	var h Heap
	defer h.Reset()
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 0))
		var m, earlier model
		v, kept := EmptyArray().Value(), EmptyArray().Value()
		for step := range int64(300) {
			key := Int(r.Int64N(m.next + 2))
			if r.Uint64N(60) < seed/2 { // the low seeds stay with int keys
				key = h.Str(fmt.Sprint("key", r.IntN(40)))
			}
			switch r.IntN(8) {
			case 0, 1, 2:
				h.Append(h.Writable(&v), Int(step))
				m.set(Int(m.next), step)
			case 3, 4:
				h.Set(h.Writable(&v), key, Int(step))
				m.set(key, step)
			case 5, 6:
				i := m.index(key)
				if h.Delete(h.Writable(&v), key) != (i >= 0) {
					t.Fatalf("seed %d: Delete is wrong about %s", seed, spell(key))
				}
				if i >= 0 {
					m.entries = slices.Delete(m.entries, i, i+1)
				}
			default:
				h.Store(&kept, v.Retain())
				earlier.entries = slices.Clone(m.entries)
			}
			h.Release(key)
			if step%10 == 9 {
				m.check(t, v.Arr())
				earlier.check(t, kept.Arr())
			}
		}
		h.ReleaseAll([]Value{v, kept})
	}
	if h.Used != 0 {
		t.Errorf("%d bytes are still in use", h.Used)
	}
}
