package zlib

import (
	"bytes"
	"encoding/binary"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"io"
	"iter"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	rfc1950 "github.com/klauspost/compress/zlib"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// deflater compresses piece by piece, and starts afresh after ZLIB_FINISH.
type deflater struct {
	encoding   int64
	level      int
	window     int64 // the logarithm of how far back a match may be; 0 for the most
	dictionary []byte
	writer     *flate.Writer // nil until the header is written
	out        bytes.Buffer
	sum        hash.Hash32
	size       uint32
	dirty      bool // there is input since the last flush
}

// writers keeps compressors, which are large, by level.
var writers [10]sync.Pool

func (d *deflater) narrow() bool { return d.window >= 8 && d.window < 15 }

func (d *deflater) start() {
	if d.level < 0 {
		d.level = 6
	}
	switch d.sum, d.size = nil, 0; d.encoding {
	case ZLIB_ENCODING_GZIP:
		const madeOnUnix = 3
		d.sum = crc32.NewIEEE()
		d.out.Write([]byte{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, [...]byte{4, 4, 9: 2}[d.level], madeOnUnix})
	case ZLIB_ENCODING_DEFLATE:
		d.sum = adler32.New()
		header := 0x7800 | [...]uint16{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}[d.level]<<6
		if d.dictionary != nil {
			header |= 0x20
		}
		d.out.Write(binary.BigEndian.AppendUint16(nil, header+31-header%31))
		if d.dictionary != nil {
			d.out.Write(binary.BigEndian.AppendUint32(nil, adler32.Checksum(d.dictionary)))
		}
	}
	if d.narrow() {
		d.writer, _ = flate.NewWriterWindow(&d.out, 1<<d.window)
		return
	}
	if d.writer, _ = writers[d.level].Get().(*flate.Writer); d.writer == nil {
		d.writer, _ = flate.NewWriter(nil, d.level)
	}
	d.writer.ResetDict(&d.out, d.dictionary)
}

// add lends the output that is ready until the next call.
func (d *deflater) add(m *vm.VM, data string, flush int64) []byte {
	if d.out.Reset(); data == "" && !d.dirty && flush != ZLIB_FINISH {
		return nil
	}
	if d.writer == nil {
		d.start()
	}
	for piece := range slices.Chunk(value.BytesOf(data), 256<<10) {
		m.CheckTime()
		_, _ = d.writer.Write(piece) // writing to memory cannot fail
	}
	if d.size, d.dirty = d.size+uint32(len(data)), flush == ZLIB_NO_FLUSH; d.sum != nil {
		d.sum.Write(value.BytesOf(data))
	}
	switch flush {
	case ZLIB_NO_FLUSH:
	case ZLIB_FINISH:
		_ = d.writer.Close()
		if d.encoding == ZLIB_ENCODING_GZIP {
			d.out.Write(binary.LittleEndian.AppendUint64(nil, uint64(d.size)<<32|uint64(d.sum.Sum32())))
		} else if d.sum != nil {
			d.out.Write(d.sum.Sum(nil))
		}
		if !d.narrow() {
			d.writer.ResetDict(nil, nil)
			writers[d.level].Put(d.writer)
		}
		d.writer = nil
	default:
		if _ = d.writer.Flush(); flush == ZLIB_FULL_FLUSH {
			d.writer.ResetDict(&d.out, nil)
		}
	}
	return d.out.Bytes()
}

const errMemory = stream.Reason("insufficient memory")

func describe(err error) string {
	switch err {
	case errMemory:
		return err.Error()
	case rfc1950.ErrDictionary:
		return "need dictionary"
	}
	return "data error"
}

// source is input of which a decoder takes no more than it needs.
type source interface {
	io.Reader
	io.ByteScanner
}

func newReader(from source, encoding int64, dictionary []byte) (reader, error) {
	if encoding == anyEncoding || encoding == anyWrapped {
		first, err := from.ReadByte()
		if err != nil {
			return reader{}, err
		}
		switch _ = from.UnreadByte(); {
		case first == 0x1f:
			encoding = ZLIB_ENCODING_GZIP
		case first&0x8f == 8 || encoding == anyWrapped:
			encoding = ZLIB_ENCODING_DEFLATE
		}
	}
	switch encoding {
	case ZLIB_ENCODING_DEFLATE:
		if r, ok := wrappedReaders.Get().(rfc1950.Resetter); ok {
			return reader{r.(io.Reader), &wrappedReaders}, r.Reset(from, dictionary)
		}
		r, err := rfc1950.NewReaderDict(from, dictionary)
		return reader{r, &wrappedReaders}, err
	case ZLIB_ENCODING_GZIP:
		r := gzipReaders.Get().(*gzip.Reader)
		err := r.Reset(from)
		r.Multistream(false)
		return reader{r, &gzipReaders}, err
	}
	r := rawReaders.Get()
	return reader{r.(io.Reader), &rawReaders}, r.(flate.Resetter).Reset(from, dictionary)
}

// reader is a decompressor, which is large, and where it may go once it has read all.
type reader struct {
	io.Reader
	pool *sync.Pool
}

var (
	rawReaders     = sync.Pool{New: func() any { return flate.NewReader(nil) }}
	gzipReaders    = sync.Pool{New: func() any { return new(gzip.Reader) }}
	wrappedReaders sync.Pool
	pieces         = sync.Pool{New: func() any { return new([8192]byte) }}
)

func drain(r io.Reader, use func(piece []byte) error) error {
	buf := pieces.Get().(*[8192]byte)
	defer pieces.Put(buf)
	for {
		n, err := r.Read(buf[:])
		if err := use(buf[:n]); err != nil {
			return err
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// inflater expands piece by piece. The decoder pulls its input, so it is a coroutine that
// pauses with each piece of output, and with none when it needs more input.
type inflater struct {
	encoding   int64
	dictionary []byte
	input      string
	at         int
	read       int64 // in all
	ended      bool
	failure    error

	resume  func() ([]byte, bool)
	abandon func()
	pause   func([]byte) bool
}

func (f *inflater) await() error {
	for f.at == len(f.input) {
		if !f.pause(nil) {
			return io.ErrUnexpectedEOF
		}
	}
	return nil
}

func (f *inflater) Read(p []byte) (int, error) {
	err := f.await()
	n := copy(p, f.input[f.at:])
	f.at += n
	return n, err
}

func (f *inflater) ReadByte() (byte, error) {
	if err := f.await(); err != nil {
		return 0, err
	}
	f.at++
	return f.input[f.at-1], nil
}

func (f *inflater) UnreadByte() error {
	f.at--
	return nil
}

func (f *inflater) run(pause func([]byte) bool) {
	f.pause = pause
	r, err := newReader(f, f.encoding, f.dictionary)
	if err == nil {
		err = drain(r, func(piece []byte) error {
			if len(piece) > 0 && !pause(piece) {
				return io.ErrUnexpectedEOF
			}
			return nil
		})
	}
	f.failure = err
}

// add gives the output that data leads to. What follows the end of the stream is ignored.
func (f *inflater) add(m *vm.VM, data string) (out []byte) {
	if f.ended {
		return nil
	} else if f.resume == nil {
		f.resume, f.abandon = iter.Pull(f.run)
		running.Get(m).add(f)
	}
	f.input, f.at = data, 0
	for {
		piece, more := f.resume()
		if f.ended = !more; piece == nil {
			break
		}
		m.Reserve(len(out) + len(piece))
		out = append(out, piece...)
	}
	f.read += int64(f.at)
	f.input, f.at = "", 0
	return out
}

func (f *inflater) Free(m *vm.VM) {
	if f.abandon != nil {
		f.abandon()
		delete(running.Get(m).set, f)
	}
}

// coroutines are the inflaters to stop when the request ends.
type coroutines struct{ set map[*inflater]struct{} }

var running vm.Key[coroutines]

func (c *coroutines) add(f *inflater) {
	if c.set == nil {
		c.set = map[*inflater]struct{}{}
	}
	c.set[f] = struct{}{}
}

func (c *coroutines) Close(m *vm.VM) {
	for f := range c.set {
		f.Free(m)
	}
}
