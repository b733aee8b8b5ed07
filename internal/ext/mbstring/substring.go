package mbstring

import (
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// cursor remembers a place in a long UTF-8 string, so that a loop over its characters is not quadratic.
// It holds the string, which therefore cannot change.
type cursor struct {
	s            *value.String
	chars, bytes int
	length       int // in characters, or 0 if not yet known
}

const longString = 64

func (c *cursor) forget(m *vm.VM) {
	if c.s != nil {
		m.ReleaseString(c.s)
	}
	*c = cursor{}
}

func (st *state) cursorIn(s *value.String) *cursor {
	if st.cursor.s != s {
		st.cursor.forget(st.m)
		st.cursor.s = s.Retain()
	}
	return &st.cursor
}

// offsetOf gives the offset of character n of a UTF-8 string, or its length.
func (st *state) offsetOf(s *value.String, n int) int {
	if n < longString/4 || s.Len() < longString {
		_, size, _ := charset.SkipUTF8(s.View(), n)
		return size
	}
	c := st.cursorIn(s)
	if n < c.chars {
		if c.chars == c.bytes { // each is one byte so far
			return n
		}
		c.chars, c.bytes = 0, 0
	}
	count, size, _ := charset.SkipUTF8(s.View()[c.bytes:], n-c.chars)
	c.chars, c.bytes = c.chars+count, c.bytes+size
	return c.bytes
}

func (st *state) length(e encoding, s *value.String) int {
	if e == charset.UTF8 && s.Len() < longString && !s.Unique() && s.IsUTF8(charset.ValidUTF8) { // which it may remember
		return charset.CountStarts(s.View())
	}
	if e != charset.UTF8 || s.Len() < longString || s.Unique() {
		return measure(st.m, e, s.View(), encoding.Length)
	}
	c := st.cursorIn(s)
	if c.length == 0 {
		if c.length = e.Length(s.View()); c.length == s.Len() {
			c.chars, c.bytes = c.length, c.length
		}
	}
	return c.length
}

//php:func mb_strlen(string $string, ?string $encoding = null): int
//php:returns length
func strlen(m *vm.VM, s *value.String, name vm.Opt[string]) (int, error) {
	st, e, err := begin(m, 2, name)
	if err != nil {
		return 0, err
	}
	return st.length(e, s), nil
}

// substring gives up to count characters from character start on.
func (st *state) substring(e encoding, s *value.String, start, count int) *value.String {
	if start >= s.Len() || count == 0 {
		return value.EmptyString()
	}
	count = min(count, 8*s.Len())
	switch {
	case e.Width > 0:
		return st.slice(s, min(start*e.Width, s.Len()), min((start+count)*e.Width, s.Len()))
	case e == charset.UTF8:
		from := st.offsetOf(s, start)
		_, size, valid := charset.SkipUTF8(s.View()[from:], count)
		if !valid {
			return st.encode(e, st.decode(e, s.View()[from:from+size]))
		}
		return st.slice(s, from, from+size)
	}
	text := st.decode(e, s.View())
	return st.encode(e, text[min(start, len(text)):min(start+count, len(text))])
}

//php:func mb_substr(string $string, int $start, ?int $length = null, ?string $encoding = null): string
func substr(m *vm.VM, s *value.String, start int64, length vm.Opt[int64], name vm.Opt[string]) (*value.String, error) {
	from, count := int(start), int(length.Or(math.MaxInt64))
	if i := slices.Index([]int{from, count}, math.MinInt64); i >= 0 {
		return nil, m.ValueError(2+i, "must be between %d and %d", -math.MaxInt64, math.MaxInt64)
	}
	st, e, err := begin(m, 4, name)
	if err != nil {
		return nil, err
	}
	if from < 0 || count < 0 {
		total := st.length(e, s)
		if from < 0 {
			from = max(total+from, 0)
		}
		if count < 0 {
			count = max(max(total-from, 0)+count, 0)
		}
	}
	return st.substring(e, s, from, count), nil
}

//php:func mb_str_split(string $string, int $length = 1, ?string $encoding = null): array
//php:returns array<int, string>
func split(m *vm.VM, s string, length int64, name vm.Opt[string]) (*value.Array, error) {
	switch {
	case length <= 0:
		return nil, m.ValueError(2, "must be greater than 0")
	case length > math.MaxUint32/4:
		return nil, m.ValueError(2, "is too large")
	}
	st, e, err := begin(m, 3, name)
	if err != nil {
		return nil, err
	}
	n := int(length)
	if e.Width == 0 && e.LeadLengths() == nil {
		parts := m.NewArray(0)
		for part := range slices.Chunk(st.decode(e, s), n) {
			m.Append(parts, st.encode(e, part).Value())
		}
		return parts, nil
	}
	parts, lengths := m.NewArray(charset.CountStarts(s)/n/max(e.Width, 1)+1), e.LeadLengths()
	for s != "" {
		m.CheckTime()
		size := n * e.Width
		for left := n; e.Width == 0 && left > 0 && size < len(s); left-- {
			size += int(lengths[s[size]])
		}
		size = min(size, len(s))
		m.Append(parts, m.Str(s[:size]))
		s = s[size:]
	}
	return parts, nil
}

//php:func mb_strcut(string $string, int $start, ?int $length = null, ?string $encoding = null): string
func cut(m *vm.VM, str *value.String, start int64, length vm.Opt[int64], name vm.Opt[string]) (*value.String, error) {
	st, e, err := begin(m, 4, name)
	if err != nil {
		return nil, err
	}
	s := str.View()
	from, size := int(start), int(length.Or(int64(len(s))))
	if from < 0 {
		from = max(from+len(s), 0)
	}
	if size < 0 && from <= len(s) {
		size = max(len(s)-from+size, 0)
	}
	if from > len(s) || size == 0 {
		return value.EmptyString(), nil
	}
	if e.HasState() {
		return st.cutShifted(e, s, from, size), nil
	}
	size = min(size, len(s))
	if e.IsUTF16() {
		from, size = cutUTF16(e, s, from, size)
	} else {
		from = boundary(e, s, 0, from)
		size = boundary(e, s, from, min(from+size, len(s))) - from
	}
	return st.slice(str, from, from+size), nil
}

// boundary gives the start of the character that holds the byte at pos, given that one starts at known.
func boundary(e encoding, s string, known, pos int) int {
	switch lengths := e.LeadLengths(); {
	case e.Width > 0:
		return pos - pos%e.Width
	case pos == len(s):
	case e.IsUTF8():
		for pos > known && !utf8.RuneStart(s[pos]) {
			pos--
		}
	default:
		for size := 0; known+size <= pos; {
			known += size
			size = charSize(lengths, s[known:])
		}
		return known
	}
	return pos
}

// charSize measures the first character of s by its lead byte, or without a table as GB18030.
func charSize(lengths *[256]uint8, s string) int {
	switch {
	case lengths != nil:
		return int(lengths[s[0]])
	case s[0] < 0x81 || s[0] == 0xFF:
		return 1
	case len(s) > 1 && s[1]-'0' < 10:
		return 4
	}
	return 2
}

func cutUTF16(e encoding, s string, from, size int) (int, int) {
	high := 0 // where a unit has its high byte
	marked := e.Name == "UTF-16" && len(s) >= 2 && (s[:2] == "\xFF\xFE" || s[:2] == "\xFE\xFF")
	if marked {
		from = max(from, 2)
	}
	if e.Name == "UTF-16LE" || marked && s[0] == 0xFF {
		high = 1
	}
	from, size = from&^1, min(size, len(s)-from)&^1
	if size > 0 && s[from+size-2+high]&0xFC == 0xD8 {
		size -= 2
	}
	return from, size
}

// cutShifted encodes as many characters as fit in size bytes, escape sequences included.
func (st *state) cutShifted(e encoding, s string, from, size int) *value.String {
	before := st.decode(e, s[:from])
	skip := len(before)
	if skip > 0 && before[skip-1] == charset.Bad {
		skip--
	}
	text := st.decode(e, s)
	w, out := st.encoder(e), st.bytes[:0]
	for i := skip; i < len(text); i++ {
		st.m.CheckTime()
		longer := w
		extended := longer.Append(out, text[i:i+1])
		if ended := longer; len(extended)+len(ended.Finish(nil)) > size {
			break
		}
		w, out = longer, extended
	}
	return st.result(w.Finish(out))
}

func (st *state) width(e encoding, s string) (width int) {
	if e.KeepsASCII() && charset.ASCIIPrefix(s) == len(s) {
		return len(s)
	}
	if e == charset.UTF8 {
		return charset.LoadLetters().WidthUTF8(s)
	}
	if len(s) > keptBuffer {
		return st.textWidth(st.decode(e, s))
	}
	e.Chunks(st.chunkBuffer(), s, func(text []rune) bool {
		width += st.textWidth(text)
		return true
	})
	return width
}

func (st *state) textWidth(text []rune) (width int) {
	letters := charset.LoadLetters()
	for _, r := range text {
		st.m.CheckTime()
		width += letters.Width(r)
	}
	return width
}

//php:func mb_strwidth(string $string, ?string $encoding = null): int
//php:returns length
func strwidth(m *vm.VM, s string, name vm.Opt[string]) (int, error) {
	st, e, err := begin(m, 2, name)
	if err != nil {
		return 0, err
	}
	return st.width(e, s), nil
}

//php:func mb_strimwidth(string $string, int $start, int $width, string $trim_marker = "", ?string $encoding = null): string
func trimToWidth(m *vm.VM, s *value.String, start, columns int64, marker *value.String, name vm.Opt[string]) (*value.String, error) {
	st, e, err := begin(m, 5, name)
	if err != nil {
		return nil, err
	}
	from, width := int(start), int(columns)
	if from != 0 {
		total := st.length(e, s)
		if from < 0 {
			from += total
		}
		if from < 0 || from > total {
			return nil, m.ValueError(2, "is out of range")
		}
	}
	if width < 0 {
		m.Deprecate("passing a negative integer to argument #3 ($width) is deprecated")
	}
	markerWidth := st.width(e, marker.View())
	text := st.decode(e, s.View())
	text = text[min(from, len(text)):]
	full := st.textWidth(text)
	if width < 0 {
		if width += full; width < 0 {
			return nil, m.ValueError(3, "is out of range")
		}
	}
	switch {
	case full <= width && from == 0 && !slices.Contains(text, charset.Bad):
		return s.Retain(), nil
	case full <= width:
		return st.encode(e, text), nil
	case width <= markerWidth:
		return marker.Retain(), nil
	}
	n, letters := 0, charset.LoadLetters()
	for room := width - markerWidth; room >= letters.Width(text[n]); n++ {
		room -= letters.Width(text[n])
	}
	return st.result(append(st.appendEncoded(st.bytes[:0], text[:n], st.encoder(e)), marker.View()...)), nil
}

//php:func mb_str_pad(string $string, int $length, string $pad_string = " ", int $pad_type = STR_PAD_RIGHT, ?string $encoding = null): string
func pad(m *vm.VM, s *value.String, length int64, filler *value.String, side int64, name vm.Opt[string]) (*value.String, error) {
	const padLeft, padBoth = 0, 2
	st, e, err := begin(m, 5, name)
	if err != nil {
		return nil, err
	}
	missing, unit := max(int(length), 0)-st.length(e, s), e.Length(filler.View())
	switch {
	case missing <= 0:
		return s.Retain(), nil
	case unit == 0:
		return nil, m.ValueError(3, "must not be empty")
	case side < padLeft || side > padBoth:
		return nil, m.ValueError(4, "must be STR_PAD_LEFT, STR_PAD_RIGHT, or STR_PAD_BOTH")
	case missing/unit >= (math.MaxInt64-s.Len())/filler.Len()-2:
		return nil, m.Throw("Error", "String size overflow")
	}
	b := m.NewBuilder(s.Len() + (missing/unit+2)*filler.Len())
	fill := func(n int) {
		for range n / unit {
			b.Add(filler.View())
		}
		if n%unit > 0 {
			part := st.substring(e, filler, 0, n%unit)
			b.Add(part.View())
			m.ReleaseString(part)
		}
	}
	left := [...]int{missing, 0, missing / 2}[side]
	fill(left)
	b.Add(s.View())
	fill(missing - left)
	return b.Finish(), nil
}

func isSpace(r rune) bool {
	switch r {
	case ' ', '\t', '\n', '\v', '\f', '\r', 0, 0x85, 0xA0, 0x1680, 0x180E, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000:
		return true
	}
	return r >= 0x2000 && r <= 0x200A
}

func trimEnds(m *vm.VM, s *value.String, characters, name vm.Opt[string], left, right bool) (*value.String, error) {
	st, e, err := begin(m, 3, name)
	if err != nil {
		return nil, err
	}
	unwanted := isSpace
	if characters.Set {
		set := slices.Sorted(slices.Values(st.decode(e, characters.Val)))
		unwanted = func(r rune) bool {
			_, found := slices.BinarySearch(set, r)
			return found
		}
	}
	text := st.decode(e, s.View())
	start, end := 0, len(text)
	for left && start < end && unwanted(text[start]) {
		start++
	}
	for right && start < end && unwanted(text[end-1]) {
		end--
	}
	if end-start == len(text) {
		return s.Retain(), nil
	}
	return st.substring(e, s, start, end-start), nil
}

//php:func mb_trim(string $string, ?string $characters = null, ?string $encoding = null): string
func trim(m *vm.VM, s *value.String, characters, name vm.Opt[string]) (*value.String, error) {
	return trimEnds(m, s, characters, name, true, true)
}

//php:func mb_ltrim(string $string, ?string $characters = null, ?string $encoding = null): string
func trimLeft(m *vm.VM, s *value.String, characters, name vm.Opt[string]) (*value.String, error) {
	return trimEnds(m, s, characters, name, true, false)
}

//php:func mb_rtrim(string $string, ?string $characters = null, ?string $encoding = null): string
func trimRight(m *vm.VM, s *value.String, characters, name vm.Opt[string]) (*value.String, error) {
	return trimEnds(m, s, characters, name, false, true)
}
