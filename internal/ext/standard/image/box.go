package image

import (
	"iter"
	"strings"
)

// AVIF and HEIF are trees of ISO media boxes.

// boxes yields the type and the body of each box.
func boxes(data string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for len(data) >= 8 {
			length := bigEndian(data[:4])
			if length < 8 || !yield(data[4:8], data[8:min(length, len(data))]) {
				return
			}
			data = after(data, length)
		}
	}
}

func after(data string, n int) string { return data[min(n, len(data)):] }

// field reads a number of n bytes, or of as many as there are.
func field(data string, at, n int) int {
	data = after(data, at)
	return bigEndian(data[:min(n, len(data))])
}

func child(data, name string) string {
	for kind, body := range boxes(data) {
		if kind == name {
			return body
		}
	}
	return ""
}

func boxedKind(head string) int64 {
	if !strings.HasPrefix(after(head, 4), "ftyp") {
		return IMAGETYPE_UNKNOWN
	}
	brands := child(head, "ftyp")
	for at := 0; at+4 <= len(brands); at += 4 {
		if brand := brands[at : at+4]; brand == "avif" || brand == "avis" {
			return IMAGETYPE_AVIF
		}
	}
	switch brands[:min(len(brands), 4)] {
	case "mif1", "heic", "heix":
		return IMAGETYPE_HEIF
	}
	return IMAGETYPE_UNKNOWN
}

func (r *reader) boxed(kind int64) *size {
	const largestMeta = 16 << 20
	for !r.short {
		length, name := r.big(4)-8, string(r.take(4))
		if name != "meta" || length < 0 || length > largestMeta {
			r.skip(length)
			continue
		}
		s := primaryItem(after(string(r.take(length)), 4))
		if s.kind = kind; s.width > 0 {
			return &s
		}
	}
	return nil
}

// primaryItem gathers the properties of the main image. One that is a grid has its depth from its tiles.
func primaryItem(meta string) (s size) {
	section := child(meta, "iprp")
	var kinds, bodies []string
	alpha := 0
	for kind, body := range boxes(child(section, "ipco")) {
		kinds, bodies = append(kinds, kind), append(bodies, body)
		if kind == "auxC" && (strings.Contains(body, "auxiliary:alpha") || strings.Contains(body, "auxid:1")) {
			alpha = 1
		}
	}
	for _, i := range associations(child(section, "ipma"), child(meta, "pitm")) {
		if i > 0 && i <= len(kinds) {
			s.apply(kinds[i-1], bodies[i-1])
		}
	}
	for i := 0; i < len(kinds) && s.bits == 0; i++ {
		if kinds[i] != "ispe" {
			s.apply(kinds[i], bodies[i])
		}
	}
	s.channels += alpha
	return s
}

func (s *size) apply(kind, body string) {
	switch {
	case kind == "ispe":
		s.width, s.height = field(body, 4, 4), field(body, 8, 4)
	case kind == "pixi":
		s.channels, s.bits = field(body, 4, 1), field(body, 5, 1)
	case kind == "av1C" && s.bits == 0:
		flags := field(body, 2, 1)
		s.bits, s.channels = 8+flags>>6&1*2+flags>>5&1*2, 3-flags>>4&1*2
	}
}

// associations lists the properties, counted from 1, of the item that a pitm box names.
func associations(table, pitm string) (properties []int) {
	idSize := func(box string) int { return 2 + 2*min(field(box, 0, 1), 1) }
	primary, ids, width := field(pitm, 4, idSize(pitm)), idSize(table), 1+field(table, 3, 1)&1
	for table = after(table, 8); table != ""; {
		item, count := field(table, 0, ids), field(table, ids, 1)
		if table = after(table, ids+1); item == primary {
			for i := range count {
				properties = append(properties, field(table, i*width, width)&(1<<(8*width-1)-1))
			}
			break
		}
		table = after(table, count*width)
	}
	return properties
}
