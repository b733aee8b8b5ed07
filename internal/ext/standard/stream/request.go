package stream

import (
	"io"
	"sync"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// request is the stream layer's state in one VM.
type request struct {
	cwd       string // "" until the script changes it
	cwdIsReal bool   // it is the process's too
	detectEOL bool
	tempDir   string
	basedir   string
	buffers   [][]byte
	pathRoom  []byte
	standard  [3]*value.Resource
	context   *Context
	protocols []Protocol // nil until the script changes them
	stats     [2]cachedStat
	nextStat  system.Stat // where a wrapper puts one
	outlook   outlook
	input     io.SectionReader // the request body

	unused struct { // of a memory stream that nothing holds any more
		stream *Stream
		driver *memory
	}
	spareOpening *Opening
	lastURI      string // which the next stream may share

	userFilters   []userFilterClass
	revived       *value.Resource // see Stream.revive
	opening       string          // the path that a user wrapper is opening
	inUserInclude bool
}

var requests vm.Key[request]

func (r *request) Close(m *vm.VM) {
	for i, res := range r.standard {
		if res != nil {
			r.standard[i] = nil
			m.Release(res.Value())
		}
	}
	if c := r.context; c != nil {
		r.context = nil
		m.Release(c.resource.Value())
	}
	for _, buf := range r.buffers {
		spareBuffers.Put((*[bufferSize]byte)(buf[:bufferSize]))
	}
	r.buffers = nil
}

// EndRequest implements vm.RequestState.
func (r *request) EndRequest(*vm.VM) { r.clearStats() }

const bufferSize = 4 * defaultChunk

func (r *request) buffer() []byte {
	if n := len(r.buffers) - 1; n >= 0 {
		buf := r.buffers[n]
		r.buffers = r.buffers[:n]
		return buf
	}
	return spareBuffers.Get().(*[bufferSize]byte)[:0]
}

// spareBuffers go from one request to the next.
var spareBuffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

func (r *request) recycle(buf []byte) {
	if cap(buf) == bufferSize && len(r.buffers) < 8 {
		r.buffers = append(r.buffers, buf[:0])
	}
}

//php:ini
var settings = []vm.Setting{
	{Name: "auto_detect_line_endings", Default: "0", Apply: applyDetectEOL},
	{Name: "default_socket_timeout", Default: "60"},
	{Name: "from", Unset: true},
	{Name: "open_basedir", Unset: true, Apply: applyBasedir},
	{Name: "user_agent", Unset: true},
}

func applyDetectEOL(m *vm.VM, text string) bool {
	on := vm.ParseBool(text)
	if on {
		m.Raise(vm.EDeprecated, "auto_detect_line_endings is deprecated")
	}
	requests.Get(m).detectEOL = on
	return true
}
