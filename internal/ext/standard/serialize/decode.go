package serialize

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// place is where a decoded value is stored: at a position of an array, or in a
// slot of an object. Its holder is undefined if nothing may refer to it.
type place struct {
	holder  value.Value
	pos     int32
	checked bool // its property's type has been checked
}

func (p place) slot() *value.Value {
	if p.holder.IsArray() {
		return p.holder.Arr().SlotAt(int(p.pos))
	}
	return p.holder.Obj().Slot(int(p.pos))
}

// revival is a call of __unserialize, or else __wakeup, that waits for the end.
type revival struct {
	object *value.Object
	method *vm.Func
	data   value.Value
}

// decoding is what nested decoders share.
type decoding struct {
	places   []place // by number, from 1
	revivals []revival
	// held has a count on every holder. So PHP code that runs meanwhile can
	// neither free one nor change an array other than by copying it.
	held *value.Array
	limits
}

type limits struct {
	allowed         map[string]bool // folded class names; nil for all
	depth, maxDepth int64
}

// Decoder reads serialized values. End with Close.
type Decoder struct {
	Offset int // after a failure, where PHP reports it
	*decoding
	m         *vm.VM
	request   *request
	text      string
	own       decoding
	outer     limits
	keys      [64]value.Value // recent keys, which rows repeat
	keysInUse uint64
}

// NewDecoder starts on a text, as part of the one being read if there is one.
func NewDecoder(m *vm.VM, text string) *Decoder {
	r := requests.Get(m)
	d := reuse(&r.decoder)
	d.m, d.request, d.text, d.Offset = m, r, text, 0
	if d.request.decoding == nil {
		d.own = decoding{places: d.own.places[:0], held: m.NewArray(16), limits: limits{maxDepth: m.INIInt("unserialize_max_depth")}}
		d.request.decoding = &d.own
	}
	d.decoding = d.request.decoding
	d.outer = d.limits
	return d
}

// Close wakes the objects up, if no outer decoder is left to do that.
func (d *Decoder) Close() {
	m, run := d.m, d.decoding
	if run.limits = d.outer; run == &d.own {
		d.finish(m, run)
	}
	for ; d.keysInUse != 0; d.keysInUse &= d.keysInUse - 1 {
		m.Release(d.keys[bits.TrailingZeros64(d.keysInUse)])
	}
	d.request.decoder = d
}

func (d *Decoder) finish(m *vm.VM, run *decoding) {
	if cap(run.places) > 1<<16 {
		run.places = nil
	}
	d.request.decoding = nil
	m.ReleaseArray(run.held)
	for _, r := range run.revivals {
		args := []value.Value{r.data}
		if r.data.IsUndef() {
			args = nil
		}
		if m.Discard(d.request.callApart(m, r.object, r.method, args...)) != nil {
			r.object.Flags &^= value.ObjectDestructs
		}
		m.Release(r.data)
		m.Release(r.object.Value())
	}
}

// hold takes v and keeps it until the end.
func (d *Decoder) hold(v value.Value) { d.m.Append(d.held, v) }

// Decode reads a value and lends its slot, which may hold a reference. It gives nil on failure.
func (d *Decoder) Decode() *value.Value {
	root, first := d.m.NewList(value.Null), len(d.places)
	d.hold(root.Value())
	if !d.value(place{holder: root.Value()}) {
		clear(d.places[first:])
		return nil
	}
	return root.SlotAt(0)
}

// Peek gives the next byte, or 0 at the end.
func (d *Decoder) Peek() byte { return d.at(d.Offset) }

// Skip passes as much of a text as comes next, and reports whether that was all of it.
func (d *Decoder) Skip(text string) bool {
	for i := range len(text) {
		if d.Peek() != text[i] {
			return false
		}
		d.Offset++
	}
	return true
}

func (d *Decoder) at(i int) byte {
	if uint(i) < uint(len(d.text)) {
		return d.text[i]
	}
	return 0
}

// digits reads a number that saturates, and gives its end, which is i if there is none.
func (d *Decoder) digits(i int) (n uint64, end int) {
	for ; i < len(d.text) && d.text[i]-'0' < 10; i++ {
		if n > math.MaxUint64/10-1 {
			n = math.MaxUint64
		} else {
			n = n*10 + uint64(d.text[i]-'0')
		}
	}
	return n, i
}

// header reads the unsigned number of a token such as s:3:" and gives the token's end.
func (d *Decoder) header(suffix string) (n uint64, end int, ok bool) {
	start := d.Offset + 2
	n, end = d.digits(start)
	ok = d.at(d.Offset+1) == ':' && end > start && d.at(end) == suffix[0] && (len(suffix) == 1 || d.at(end+1) == suffix[1])
	return n, end + len(suffix), ok
}

// signed reads an int; ok says whether it had digits.
func (d *Decoder) signed(i int) (n int64, end int, ok bool) {
	sign := d.at(i)
	if sign == '-' || sign == '+' {
		i++
	}
	size, end := d.digits(i)
	limit := uint64(math.MaxInt64)
	if sign == '-' {
		limit++
	}
	if size > limit {
		size = limit
		d.m.Warn("Numerical result out of range")
	}
	if sign == '-' {
		size = -size
	}
	return int64(size), end, end > i
}

func (d *Decoder) int() (value.Value, bool) {
	if t := d.text[d.Offset:]; len(t) > 20 && t[1] == ':' { // the usual one has no sign and cannot overflow
		n, end := 0, 2
		for ; end < 20 && t[end]-'0' < 10; end++ {
			n = n*10 + int(t[end]-'0')
		}
		if end > 2 && t[end] == ';' {
			d.Offset += end + 1
			return value.Int(n), true
		}
	}
	if d.at(d.Offset+1) != ':' {
		return value.Null, false
	}
	n, end, ok := d.signed(d.Offset + 2)
	if ok = ok && d.at(end) == ';'; ok {
		d.Offset = end + 1
	}
	return value.Int(n), ok
}

// quoted reads a token such as s:1:"a" and checks the byte after it, which it passes too.
func (d *Decoder) quoted(after byte) (string, bool) {
	if t := d.text[d.Offset:]; len(t) > 16 && t[1] == ':' && t[2]-'1' < 9 && t[3] == ':' && t[4] == '"' { // the usual key
		if end := 5 + int(t[2]-'0'); t[end] == '"' && t[end+1] == after {
			d.Offset += end + 2
			return t[5:end], true
		}
	}
	n, start, ok := d.header(`:"`)
	switch {
	case !ok:
		return "", false
	case n > uint64(len(d.text)-start) || n == 0 && d.Peek() != 's':
		d.Offset += 2
		return "", false
	}
	end := start + int(n)
	d.Offset = end
	return d.text[start:end], d.closeQuote(after)
}

func (d *Decoder) closeQuote(after byte) bool {
	if d.Peek() != '"' {
		return false
	}
	if d.Offset++; d.Peek() != after {
		return false
	}
	d.Offset++
	return true
}

// escaped reads the old S format, in which \41 stands for A.
func (d *Decoder) escaped() (value.Value, bool) {
	n, i, ok := d.header(`:"`)
	if !ok {
		return value.Null, false
	}
	if n > uint64(len(d.text)-i) {
		d.Offset += 2
		return value.Null, false
	}
	text := make([]byte, n)
	for k := range text {
		if i >= len(d.text) {
			return value.Null, false
		}
		if text[k], i = d.text[i], i+1; text[k] == '\\' {
			c, err := strconv.ParseUint(string([]byte{d.at(i), d.at(i + 1)}), 16, 8)
			if err != nil {
				return value.Null, false
			}
			text[k], i = byte(c), i+2
		}
	}
	if d.Offset = i; !d.closeQuote(';') {
		return value.Null, false
	}
	d.m.Deprecate("Unserializing the 'S' format is deprecated")
	return d.m.Str(value.ViewBytes(text)), true
}

func (d *Decoder) float() (value.Value, bool) {
	rest, ok := strings.CutPrefix(d.text[d.Offset:], "d:")
	end := strings.IndexByte(rest, ';')
	if !ok || end <= 0 {
		return value.Null, false
	}
	text := rest[:end]
	var f float64
	switch text {
	case "NAN":
		f = math.NaN()
	case "INF":
		f = math.Inf(1)
	case "-INF":
		f = math.Inf(-1)
	default:
		n, kind := value.ParseNumber(text)
		if kind != value.WhollyNumeric || text[0] <= ' ' || text[len(text)-1] <= ' ' {
			return value.Null, false
		}
		if f = n.Number(); text[0] == '-' {
			f = math.Copysign(f, -1)
		}
	}
	d.Offset += len(text) + 3
	return value.Float(f), true
}

// scalar reads a value that holds no others.
func (d *Decoder) scalar() (value.Value, bool) {
	switch d.Peek() {
	case 'i':
		return d.int()
	case 's':
		if text, ok := d.quoted(';'); ok {
			return d.m.Str(text), true
		}
	case 'S':
		return d.escaped()
	case 'd':
		return d.float()
	case 'N':
		if d.at(d.Offset+1) == ';' {
			d.Offset += 2
			return value.Null, true
		}
	case 'b':
		if rest := d.text[d.Offset:]; strings.HasPrefix(rest, "b:0;") || strings.HasPrefix(rest, "b:1;") {
			d.Offset += 4
			return value.Bool(rest[2] == '1'), true
		}
	case '}':
		d.m.Warn("Unexpected end of serialized data")
	}
	return value.Null, false
}

// key reads an int or a string, and lends it until the next key is read.
func (d *Decoder) key() (value.Value, bool) {
	switch d.Peek() {
	case 's':
		text, ok := d.quoted(';')
		if text == "" || !ok {
			return value.EmptyString().Value(), ok
		}
		i := (len(text)*7 + int(text[0]) + int(text[len(text)-1])*3) & 63
		if d.keysInUse>>i&1 == 0 {
			d.keys[i] = d.m.Str(text)
			d.keysInUse |= 1 << i
		} else if d.keys[i].View() != text {
			d.m.Store(&d.keys[i], d.m.Str(text))
		}
		d.keys[i].Str().Hash()
		return d.keys[i], true
	case 'i':
		return d.int()
	case 'a', 'R', 'r':
		suffix := ";"
		if d.Peek() == 'a' {
			suffix = ":{"
		}
		if _, end, ok := d.header(suffix); ok {
			d.Offset = end
		}
		return value.Null, false
	}
	key, ok := d.scalar()
	if key.IsString() {
		d.hold(key)
	}
	return key, ok && key.Is(value.TagInt|value.TagString)
}

// value reads a value into a place that holds nothing counted.
func (d *Decoder) value(to place) (ok bool) {
	kind := d.Peek()
	if kind != 'R' {
		if n := len(d.places); n == cap(d.places) {
			d.m.Reserve(4 * n * value.Size)
			d.growPlaces()
		}
		d.places = append(d.places, to)
	}
	switch kind {
	case 'a':
		return d.array(to)
	case 'O', 'C':
		return d.object(to)
	case 'E':
		return d.enum(to)
	case 'R', 'r':
		return d.backReference(to, kind == 'R')
	}
	v, ok := d.scalar()
	d.m.Store(to.slot(), v)
	return ok
}

func (d *Decoder) backReference(to place, byRef bool) bool {
	n, end, ok := d.header(";")
	if !ok {
		return false
	}
	if d.Offset = end; n-1 >= uint64(len(d.places)) || d.places[n-1].holder.IsUndef() {
		return false
	}
	from := d.places[n-1]
	slot := from.slot()
	switch {
	case slot == to.slot() || !slot.Exists():
		return false
	case !byRef:
		if ok = slot.Deref().IsObject(); ok {
			*to.slot() = slot.Deref().Retain()
		}
		return ok
	case !slot.IsRef() && from.checked:
		o := from.holder.Obj()
		layout := vm.ClassOf(o).Layout
		d.m.BindType(d.m.MakeRef(slot), layout[slices.IndexFunc(layout, func(p *vm.Property) bool { return p.Index == int(from.pos) })], o)
	}
	*to.slot() = d.m.MakeRef(slot).Value().Retain()
	return true
}

// plausible reports whether the rest of the text could hold n elements.
func (d *Decoder) plausible(n uint64) bool {
	return n < value.MaxArrayLen && n <= uint64(len(d.text)-d.Offset)
}

func (d *Decoder) array(to place) bool {
	n, end, ok := d.header(":{")
	if !ok {
		return false
	}
	if d.Offset = end; !d.plausible(n) {
		return false
	}
	if n == 0 {
		*to.slot() = value.EmptyArray().Value()
		return d.Skip("}")
	}
	a := d.newArray(int(n))
	*to.slot() = a.Value().Retain()
	return d.elements(a, int(n))
}

// newArray makes and holds an array for n elements that come next.
func (d *Decoder) newArray(n int) (a *value.Array) {
	if n = min(n, 1<<16); strings.HasPrefix(d.text[d.Offset:], "i:0;") {
		a = d.m.NewArray(n)
	} else {
		a = d.m.NewMap(n)
	}
	d.hold(a.Value())
	return a
}

// descend enters an array or an object. After true, call ascend.
func (d *Decoder) descend() bool {
	if d.maxDepth > 0 && d.depth >= d.maxDepth {
		d.m.Warn("Maximum depth of %d exceeded. The depth limit can be changed using the max_depth unserialize() option or the unserialize_max_depth ini setting", d.maxDepth)
		return false
	}
	if d.m.Descend() != nil {
		return false
	}
	d.depth++
	return true
}

func (d *Decoder) ascend() {
	d.depth--
	d.m.Ascend()
}

func (d *Decoder) elements(a *value.Array, n int) bool {
	if !d.descend() {
		return false
	}
	ok := true
	for ; ok && n > 0; n-- {
		var key value.Value
		if key, ok = d.key(); ok {
			if !key.IsPlainKey() {
				key = key.Str().Key()
			}
			to := d.element(a, key)
			if kind := d.Peek(); (kind == 'i' || kind == 's' || kind == 'd' || kind == 'b') && len(d.places) < cap(d.places) {
				d.places = append(d.places, to)
				*a.SlotAt(int(to.pos)), ok = d.scalar() // which runs no PHP code
			} else {
				ok = d.value(to)
			}
		}
	}
	d.ascend()
	return ok && d.Skip("}")
}

// element adds a key, or empties the slot of a repeated one.
func (d *Decoder) element(a *value.Array, key value.Value) place {
	pos := a.End()
	if key.IsInt() && key.Int() == int64(pos) && a.Packed() {
		d.m.Append(a, value.Null)
	} else if a.TrySlot(key) != nil && a.End() > pos {
		return place{holder: a.Value(), pos: int32(pos)}
	} else if slot := a.Find(key); slot != nil {
		d.hold(*slot)
		*slot, pos = value.Null, a.PositionOf(slot)
	} else {
		d.m.MakeHash(a) // holes would be closed later, and positions change
		pos = a.PositionOf(d.m.NewSlot(a, key))
	}
	return place{holder: a.Value(), pos: int32(pos)}
}

// sparePlaces go from one request to the next.
var sparePlaces sync.Pool

func (d *Decoder) growPlaces() {
	n := len(d.places)
	if spare, _ := sparePlaces.Get().(*[]place); spare != nil && cap(*spare) > n {
		d.places = append((*spare)[:0], d.places...)
	} else {
		d.places = slices.Grow(d.places, max(n, 32))
	}
}

// Close implements the end of a request's state.
func (r *request) Close(*vm.VM) {
	if d := r.decoder; d != nil && r.decoding == nil && cap(d.own.places) > 0 {
		sparePlaces.Put(new(d.own.places))
		d.own.places = nil
	}
}
