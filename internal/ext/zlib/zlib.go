// Package zlib compresses and expands the deflate, zlib and gzip formats. Its output
// is valid for every decoder, but is not the same bytes as zlib's.
//
//php:extension zlib
package zlib

import (
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/output"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	FORCE_GZIP            = 31
	FORCE_DEFLATE         = 15
	ZLIB_ENCODING_RAW     = -15
	ZLIB_ENCODING_GZIP    = 31
	ZLIB_ENCODING_DEFLATE = 15
	ZLIB_NO_FLUSH         = 0
	ZLIB_PARTIAL_FLUSH    = 1
	ZLIB_SYNC_FLUSH       = 2
	ZLIB_FULL_FLUSH       = 3
	ZLIB_BLOCK            = 5
	ZLIB_FINISH           = 4
	ZLIB_FILTERED         = 1
	ZLIB_HUFFMAN_ONLY     = 2
	ZLIB_RLE              = 3
	ZLIB_FIXED            = 4
	ZLIB_DEFAULT_STRATEGY = 0
	ZLIB_VERNUM           = 4896
	ZLIB_OK               = 0
	ZLIB_STREAM_END       = 1
	ZLIB_NEED_DICT        = 2
	ZLIB_ERRNO            = -1
	ZLIB_STREAM_ERROR     = -2
	ZLIB_DATA_ERROR       = -3
	ZLIB_MEM_ERROR        = -4
	ZLIB_BUF_ERROR        = -5
	ZLIB_VERSION_ERROR    = -6
)

// ZLIB_VERSION is the release of zlib whose interface this follows.
//
//php:const string
const ZLIB_VERSION = "1.3.2"

// The encodings that only decoding has.
const (
	anyWrapped  = 47 // gzip or zlib
	anyEncoding = -1 // or else raw
)

const encodingChoices = "ZLIB_ENCODING_RAW, ZLIB_ENCODING_GZIP, or ZLIB_ENCODING_DEFLATE"

func validEncoding(encoding int64) bool {
	return encoding == ZLIB_ENCODING_RAW || encoding == ZLIB_ENCODING_GZIP || encoding == ZLIB_ENCODING_DEFLATE
}

func encode(m *vm.VM, data string, level, encoding int64, levelArg, encodingArg int) (string, error) {
	if level < -1 || level > 9 {
		return "", m.ValueError(levelArg, "must be between -1 and 9")
	} else if !validEncoding(encoding) {
		return "", m.ValueError(encodingArg, "must be one of "+encodingChoices)
	}
	d := deflater{encoding: encoding, level: int(level)}
	return value.ViewBytes(d.add(m, data, ZLIB_FINISH)), nil
}

//php:func zlib_encode(string $data, int $encoding, int $level = -1): string|false
func zlibEncode(m *vm.VM, data string, encoding, level int64) (string, error) {
	return encode(m, data, level, encoding, 3, 2)
}

//php:func gzdeflate(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_RAW): string|false
//php:func gzencode(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_GZIP): string|false
//php:func gzcompress(string $data, int $level = -1, int $encoding = ZLIB_ENCODING_DEFLATE): string|false
func compress(m *vm.VM, data string, level, encoding int64) (string, error) {
	return encode(m, data, level, encoding, 2, 3)
}

func decode(m *vm.VM, data string, limit, encoding int64) (*value.String, error) {
	if limit < 0 {
		return nil, m.ValueError(2, "must be greater than or equal to 0")
	}
	out := m.NewBuilder(len(data))
	defer out.Discard()
	r, err := newReader(strings.NewReader(data), encoding, nil)
	if err == nil {
		err = drain(r, func(piece []byte) error {
			if out.Add(value.ViewBytes(piece)); limit > 0 && int64(out.Len()) > limit {
				return errMemory
			}
			return nil
		})
	}
	if err != nil {
		m.Warn("%s", describe(err))
		return nil, nil
	}
	r.pool.Put(r.Reader)
	return out.Finish(), nil
}

//php:func zlib_decode(string $data, int $max_length = 0): string|false
func zlibDecode(m *vm.VM, data string, limit int64) (*value.String, error) {
	return decode(m, data, limit, anyEncoding)
}

//php:func gzinflate(string $data, int $max_length = 0): string|false
func gzinflate(m *vm.VM, data string, limit int64) (*value.String, error) {
	return decode(m, data, limit, ZLIB_ENCODING_RAW)
}

//php:func gzdecode(string $data, int $max_length = 0): string|false
func gzdecode(m *vm.VM, data string, limit int64) (*value.String, error) {
	return decode(m, data, limit, ZLIB_ENCODING_GZIP)
}

//php:func gzuncompress(string $data, int $max_length = 0): string|false
func gzuncompress(m *vm.VM, data string, limit int64) (*value.String, error) {
	return decode(m, data, limit, ZLIB_ENCODING_DEFLATE)
}

// response is the compression of the script's output.
type response struct {
	deflater
	coding string
}

var responses vm.Key[response]

//php:func zlib_get_coding_type(): string|false
func codingType(m *vm.VM) *value.String {
	if coding := responses.Get(m).coding; coding != "" {
		return m.NewString(coding)
	}
	return nil
}

func (r *response) negotiate(m *vm.VM) {
	if r.coding = output.AcceptedCoding(m); r.coding == "" {
		return
	}
	r.deflater = deflater{encoding: ZLIB_ENCODING_GZIP, level: -1}
	if level := m.INIInt("zlib.output_compression_level"); level >= 0 && level <= 9 {
		r.level = int(level)
	}
	if r.coding == "deflate" {
		r.encoding = ZLIB_ENCODING_DEFLATE
	}
	output.AddHeader(m, "Content-Encoding: "+r.coding, true, 0)
	output.AddHeader(m, "Vary: Accept-Encoding", false, 0)
}

//php:ini
var settings = []vm.Setting{
	{Name: "zlib.output_compression", Default: "0", Apply: setCompression},
	{Name: "zlib.output_compression_level", Default: "-1"},
}

// StartConfigured compresses the output if zlib.output_compression asks for that.
func StartConfigured(m *vm.VM) {
	output.StartCompression(m, m.INI("zlib.output_compression"), outputHandler)
}

func setCompression(m *vm.VM, text string) bool {
	switch {
	case m.Starting():
	case m.Output().Started:
		m.Warn("Cannot change zlib.output_compression - headers already sent")
		return false
	default:
		output.StartCompression(m, text, outputHandler)
	}
	return true
}

//php:func ob_gzhandler(string $data, int $flags): string|false
func outputHandler(m *vm.VM, data string, flags int64) *value.String {
	const start, clean, final = 1, 2, 8
	r, flush := responses.Get(m), int64(ZLIB_SYNC_FLUSH)
	if flags&clean != 0 {
		if data = ""; r.writer == nil && flags&final != 0 {
			return nil
		}
	}
	if flags&start != 0 {
		r.negotiate(m)
	}
	if r.coding == "" {
		return nil
	} else if flags&final != 0 {
		flush = ZLIB_FINISH
	}
	return m.NewString(value.ViewBytes(r.add(m, data, flush)))
}
