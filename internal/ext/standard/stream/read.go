package stream

import (
	"bytes"
	"cmp"
	"math"
	"strings"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
)

// All is the limit of a read that has none.
const All = math.MaxInt

// Buffered is how many bytes have been read ahead.
func (s *Stream) Buffered() int { return len(s.buf) - s.start }

func (s *Stream) discard() { s.buf, s.start = s.buf[:0], 0 }

// take consumes n buffered bytes and lends them until the next read.
func (s *Stream) take(n int) []byte {
	s.start += n
	s.Position += int64(n)
	return s.buf[s.start-n : s.start]
}

// room makes space for n more bytes in the buffer.
func (s *Stream) room(n int) {
	if s.buf == nil {
		s.buf = s.request.buffer()
	}
	if cap(s.buf)-len(s.buf) >= n {
		return
	}
	if s.start > 0 {
		s.buf, s.start = s.buf[:copy(s.buf, s.buf[s.start:])], 0
	}
	if cap(s.buf)-len(s.buf) < n {
		s.VM.Reserve(len(s.buf) + n)
		s.buf = append(make([]byte, 0, len(s.buf)*2+n), s.buf...)
	}
}

// fill reads ahead once, unless size bytes are buffered. It reports false on an error.
func (s *Stream) fill(size int) bool {
	if len(s.filters[reading]) > 0 {
		return s.fillFiltered(size)
	}
	if s.Buffered() >= size {
		return true
	}
	s.room(s.chunk)
	before := s.buf
	space := before[len(before):][:s.chunk]
	n := s.Driver.Read(s, space)
	switch {
	case n <= 0 || s.Closed():
	case len(s.buf) == len(before) && cap(s.buf) == cap(before):
		s.buf = s.buf[:len(before)+n]
	default: // a callback has used the stream meanwhile
		s.buf = append(s.buf, space[:n]...)
	}
	return n >= 0
}

// Read gives how much of p it filled, or -1.
func (s *Stream) Read(p []byte) int {
	done := copy(p, s.take(min(len(p), s.Buffered())))
	for done < len(p) {
		s.HasData = done > 0
		n := s.readOnce(p[done:])
		s.HasData = false
		if n <= 0 {
			return cmp.Or(done, n)
		}
		if done += n; !s.Is(Greedy) {
			break
		}
	}
	return done
}

func (s *Stream) readOnce(p []byte) int {
	direct := s.Is(NoBuffer) || s.chunk == 1
	if !direct && s.Is(Greedy) && len(p) >= s.chunk {
		direct, p = true, p[:len(p)-len(p)%s.chunk]
	}
	if direct && len(s.filters[reading]) == 0 {
		n := s.Driver.Read(s, p)
		s.Position += int64(max(n, 0))
		return n
	}
	if !s.fill(len(p)) {
		return -1
	}
	return copy(p, s.take(min(len(p), s.Buffered())))
}

// maxUncounted is the size up to which a read need not try whether that much memory is left, as PHP does.
const maxUncounted = 1 << 20

// ReadString is fread; it gives nil on an error.
func (s *Stream) ReadString(size int) *value.String {
	if size <= s.Buffered() {
		return s.VM.NewString(value.ViewBytes(s.take(size)))
	} else if d := s.inMemory(); d != nil && size <= maxUncounted {
		return d.readString(s, size)
	}
	b := s.VM.NewBuilder(size)
	n := s.Read(b.Extend(size))
	if n < 0 {
		b.Discard()
		return nil
	}
	b.Truncate(n)
	return s.finish(&b, size)
}

// finish gives what b holds, without much of its capacity going to waste.
func (s *Stream) finish(b *value.Builder, capacity int) *value.String {
	if b.Len() >= capacity/2 {
		return b.Finish()
	}
	defer b.Discard()
	return s.VM.NewString(b.View())
}

// sizer is a driver that knows its size cheaply.
type sizer interface{ size() int64 }

// ReadAll reads to the end, or up to limit bytes.
func (s *Stream) ReadAll(limit int) *value.String {
	if limit == 0 {
		return value.EmptyString()
	} else if d := s.inMemory(); d != nil && limit == All {
		return d.readString(s, All)
	}
	step := defaultChunk
	if d, ok := s.Driver.(sizer); ok {
		// One byte more than expected lets the same read find the end.
		if left := int(d.size() - s.Position); left > 0 && !s.filtered() {
			step = left + 1
		}
	} else if st := new(system.Stat); limit >= 4*defaultChunk && s.Stat(st) {
		step += int(min(max(st.Size-s.Position, 0), 1<<24))
	}
	if limit < 4*defaultChunk {
		step = limit
	}
	capacity := min(step, limit)
	b := s.VM.NewBuilder(capacity)
	for b.Len() < limit && (limit >= 4*defaultChunk || !s.EOF()) {
		have := b.Len()
		if have == capacity {
			capacity = min(have+max(have/2, defaultChunk), limit)
		}
		n := s.Read(b.Extend(capacity - have))
		b.Truncate(have + max(n, 0))
		if _, exact := s.Driver.(sizer); n <= 0 || exact && s.AtEnd && s.Buffered() == 0 || s.VM.Poll() != nil {
			break
		}
	}
	return s.finish(&b, capacity)
}

// LineEnd gives the index of the first line's last byte in data, or -1.
func (s *Stream) LineEnd(data []byte) int {
	if s.Is(detectEOL) {
		cr, lf := bytes.IndexByte(data, '\r'), bytes.IndexByte(data, '\n')
		if cr >= 0 && (lf < 0 || lf > cr+1) {
			s.Flags ^= detectEOL | macEOL
		} else if lf >= 0 {
			s.Flags ^= detectEOL
		}
	}
	if s.Is(macEOL) {
		return bytes.IndexByte(data, '\r')
	}
	return bytes.IndexByte(data, '\n')
}

// Line lends the next line, of at most limit bytes, until the next read. At the end
// it is empty.
func (s *Stream) Line(limit int) string {
	for scanned := 0; ; {
		data := s.buf[s.start:]
		data = data[:min(len(data), limit)]
		scanned = min(scanned, len(data))
		if i := s.LineEnd(data[scanned:]); i >= 0 {
			return value.ViewBytes(s.take(scanned + i + 1))
		}
		if scanned = len(data); scanned < limit && !s.AtEnd {
			if !s.fill(scanned+1) && s.filtered() {
				return ""
			}
		}
		if s.Buffered() <= scanned || scanned == limit {
			return value.ViewBytes(s.take(min(scanned, s.Buffered())))
		}
	}
}

// Record is stream_get_line. It lends the record until the next read.
func (s *Stream) Record(limit int, delimiter string) (string, bool) {
	for scanned := 0; ; {
		data := value.ViewBytes(s.buf[s.start:])
		data = data[:min(len(data), limit)]
		from := max(min(scanned, len(data))-len(delimiter)+1, 0)
		if delimiter != "" {
			if i := strings.Index(data[from:], delimiter); i >= 0 {
				return value.ViewBytes(s.take(from + i + len(delimiter)))[:from+i], true
			}
		}
		if scanned = len(data); scanned == limit {
			return value.ViewBytes(s.take(limit)), true
		}
		if !s.fill(scanned+min(limit-scanned, s.chunk)) && s.filtered() {
			return "", false
		}
		if n := s.Buffered(); n <= scanned {
			if n == 0 || !s.AtEnd {
				return "", false
			}
			return value.ViewBytes(s.take(n)), true
		}
	}
}

// Pump lends the rest of the stream, up to limit bytes, to use, piece by piece, until
// that reports false. It reports whether there was no error.
func (s *Stream) Pump(limit int, use func(piece string) bool) bool {
	buf := s.request.buffer()
	defer s.request.recycle(buf)
	buf = buf[:defaultChunk]
	if _, ok := s.Driver.(sizer); ok {
		buf = buf[:cap(buf)]
	}
	for limit > 0 {
		n := s.Read(buf[:min(limit, len(buf))])
		if n <= 0 {
			return n == 0
		}
		if limit -= n; !use(value.ViewBytes(buf[:n])) || s.VM.Poll() != nil {
			return false
		}
	}
	return true
}

// CopyTo copies up to limit bytes to another stream.
func (s *Stream) CopyTo(to *Stream, limit int) (total int, ok bool) {
	ok = s.Pump(limit, func(piece string) bool {
		for piece != "" {
			n := to.Write(piece)
			if n <= 0 {
				return false
			}
			total, piece = total+n, piece[min(n, len(piece)):]
		}
		return true
	})
	return total, ok
}

// Passthru is fpassthru.
func (s *Stream) Passthru() (total int) {
	ok := s.Pump(All, func(piece string) bool {
		total += len(piece)
		s.VM.Echo(piece)
		return true
	})
	if !ok && total == 0 {
		return -1
	}
	return total
}
