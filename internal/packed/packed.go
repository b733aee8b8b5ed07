// Package packed keeps records that are many, much alike and seldom read, in a fraction of
// their size and where Go's collector has nothing to visit.
package packed

import (
	"bytes"
	"encoding/binary"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
)

// Writer collects records, each a run of numbers. The zero value is ready.
type Writer struct{ data, record, scratch []byte }

// Put adds numbers to the current record.
func (w *Writer) Put(numbers ...int64) {
	for _, n := range numbers {
		w.record = binary.AppendVarint(w.record, n)
	}
}

// End ends the current record.
func (w *Writer) End() {
	w.data = append(binary.AppendUvarint(w.data, uint64(len(w.record))), w.record...)
	w.record = w.record[:0]
}

// Record is the numbers of a record that have yet to be read.
type Record []byte

// Next reads a number.
func (r *Record) Next() int64 {
	n, size := binary.Varint(*r)
	*r = (*r)[size:]
	return n
}

// Table holds records, and what has been decoded from them. Goroutines may share it.
type Table[T any] struct {
	data   []byte
	decode func(*Record) *T

	mu      sync.Mutex
	decoded atomic.Pointer[map[uint32]*T] // replaced, never changed
}

// NewTable takes the records of w, which is then empty.
func NewTable[T any](w *Writer, decode func(*Record) *T) *Table[T] {
	w.scratch = s2.Encode(w.scratch[:cap(w.scratch)], w.data)
	w.data = w.data[:0]
	return &Table[T]{data: bytes.Clone(w.scratch), decode: decode}
}

// Decoded gives the records that have been asked for, by number. The caller must not change the map.
func (t *Table[T]) Decoded() map[uint32]*T {
	if m := t.decoded.Load(); m != nil {
		return *m
	}
	return nil
}

// At gives a record, the same each time. The first time costs as much as unpacking them all.
func (t *Table[T]) At(i uint32) *T {
	if item := t.Decoded()[i]; item != nil {
		return item
	}
	return t.unpack(func(at uint32) bool { return at == i })[i]
}

// All gives the records in order, as At does.
func (t *Table[T]) All() []*T {
	decoded := t.unpack(func(uint32) bool { return true })
	all := make([]*T, len(decoded))
	for i, item := range decoded {
		all[i] = item
	}
	return all
}

func (t *Table[T]) unpack(wanted func(uint32) bool) map[uint32]*T {
	t.mu.Lock()
	defer t.mu.Unlock()
	data, err := s2.Decode(nil, t.data)
	if err != nil {
		panic(err)
	}
	decoded := map[uint32]*T{}
	maps.Copy(decoded, t.Decoded())
	for i := uint32(0); len(data) > 0; i++ {
		length, size := binary.Uvarint(data)
		end := size + int(length)
		if wanted(i) && decoded[i] == nil {
			record := Record(data[size:end])
			decoded[i] = t.decode(&record)
		}
		data = data[end:]
	}
	t.decoded.Store(&decoded)
	return decoded
}
