package stream

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Filter transforms what a stream reads or writes.
type Filter interface {
	// Process borrows its input; the output must stay valid as long as that does.
	Process(s *Stream, b *Batch) FilterStatus
	Close(m *vm.VM)
}

// Batch is the data of one call of a filter.
type Batch struct {
	In, Out  []string
	Consumed int  // starts as the size of In
	Flush    bool // what the filter holds back is wanted
	Closing  bool // and nothing more will come
}

// FilterStatus is one of the PSFS_ results.
type FilterStatus int64

// FilterFactory makes the filters of a name, or of a family such as "convert.*".
// New gives nil to refuse; params is Undef if there are none.
type FilterFactory struct {
	Pattern string
	New     func(m *vm.VM, name string, params value.Value) Filter
}

type filterCall uint8

const (
	filterNormal filterCall = iota
	filterFlush
	filterClose
)

// The two chains of a stream.
const (
	reading = iota
	writing
)

// attachedFilter is a filter in a chain, and the state of the resource that names it.
type attachedFilter struct {
	Filter
	stream   *Stream
	chain    int
	resource *value.Resource
}

type filterHandle struct{ *attachedFilter }

func (filterHandle) Type() string { return "stream filter" }
func (filterHandle) Close(*vm.VM) {}

func (s *Stream) filtered() bool { return len(s.filters[reading])+len(s.filters[writing]) > 0 }

// run passes data through filters. Consumed is what the first one took.
func (s *Stream) run(filters []*attachedFilter, data []string, how filterCall) (out []string, consumed int, status FilterStatus) {
	status = PSFS_PASS_ON
	for i, f := range filters {
		if f.stream == nil {
			continue // a callback has removed it
		}
		b := Batch{In: data, Flush: how != filterNormal, Closing: how == filterClose}
		for _, piece := range data {
			b.Consumed += len(piece)
		}
		status = f.Process(s, &b)
		if data = b.Out; i == 0 {
			consumed = b.Consumed
		}
		if status != PSFS_PASS_ON {
			if data = nil; status != PSFS_FEED_ME || how == filterNormal {
				break
			}
		}
	}
	return data, consumed, status
}

func (s *Stream) enqueue(pieces []string) {
	for _, piece := range pieces {
		s.room(len(piece))
		s.buf = append(s.buf, piece...)
	}
}

func (s *Stream) fillFiltered(size int) bool {
	s.VM.Reserve(s.chunk)
	chunk := make([]byte, s.chunk)
	for want := max(min(size, s.chunk), min(size, s.Buffered()+1)); !s.AtEnd && s.Buffered() < want; {
		n := s.Driver.Read(s, chunk)
		if n < 0 && s.Buffered() == 0 {
			return false
		}
		data, how := []string(nil), filterFlush
		if n > 0 {
			data, how = []string{value.ViewBytes(chunk[:n])}, filterNormal
		}
		if s.AtEnd {
			how = filterClose
		}
		out, _, status := s.run(s.filters[reading], data, how)
		if status == PSFS_ERR_FATAL {
			s.AtEnd = true
			return false
		}
		if s.enqueue(out); n <= 0 {
			break
		}
	}
	return true
}

func (s *Stream) writeFiltered(data []string, how filterCall) int {
	out, consumed, status := s.run(s.filters[writing], data, how)
	if status == PSFS_ERR_FATAL {
		return -1
	}
	for _, piece := range out {
		if s.writeRaw(piece) < 0 {
			consumed = -1
		}
	}
	return consumed
}

// patterns yields a filter's name and then the families that it may belong to.
func patterns(name string) []string {
	list := []string{name}
	for i := strings.LastIndexByte(name, '.'); i >= 0; i = strings.LastIndexByte(name[:i], '.') {
		list = append(list, name[:i]+".*")
	}
	return list
}

func factories(m *vm.VM) []FilterFactory {
	list := slices.Concat(loaderOf(m).Filters, coreFilters)
	for _, u := range requests.Get(m).userFilters {
		list = append(list, FilterFactory{u.pattern, u.create})
	}
	return list
}

func createFilter(m *vm.VM, name string, params value.Value) Filter {
	list := factories(m)
	for _, pattern := range patterns(name) {
		if i := slices.IndexFunc(list, func(f FilterFactory) bool { return f.Pattern == pattern }); i >= 0 {
			if f := list[i].New(m, name, params); f != nil {
				return f
			}
			m.Warn(`Unable to create or locate filter "%s"`, name)
			return nil
		}
	}
	m.Warn(`Unable to locate filter "%s"`, name)
	return nil
}

// AppendFilter filters all that is yet to be read.
func (s *Stream) AppendFilter(name string) { s.attach(name, value.Undef, reading, false) }

func (s *Stream) attach(name string, params value.Value, chain int, first bool) *attachedFilter {
	filter := createFilter(s.VM, strings.Clone(name), params)
	if filter == nil {
		return nil
	}
	if s.Closed() {
		filter.Close(s.VM)
		return nil
	}
	f := &attachedFilter{Filter: filter, stream: s, chain: chain}
	// A chain that is running keeps its own slice.
	if first {
		s.filters[chain] = slices.Concat([]*attachedFilter{f}, s.filters[chain])
		return f
	}
	s.filters[chain] = append(slices.Clip(s.filters[chain]), f)
	if chain == reading && s.Buffered() > 0 {
		out, _, status := s.run([]*attachedFilter{f}, []string{string(s.buf[s.start:])}, filterNormal)
		if status == PSFS_ERR_FATAL {
			s.VM.Warn("Filter failed to process pre-buffered data")
			f.detach()
			return nil
		}
		s.discard()
		s.enqueue(out)
	}
	return f
}

func (f *attachedFilter) detach() {
	s := f.stream
	if s == nil {
		return
	}
	f.stream = nil
	s.filters[f.chain] = slices.DeleteFunc(slices.Clone(s.filters[f.chain]), func(g *attachedFilter) bool { return g == f })
	if f.resource != nil {
		s.VM.CloseResource(f.resource)
		s.VM.Release(f.resource.Value())
	}
	f.Close(s.VM)
}

func (s *Stream) dropFilters() {
	if !s.filtered() {
		return
	}
	for _, f := range slices.Concat(s.filters[reading], s.filters[writing]) {
		f.detach()
	}
}

func chainsOf(mode string) (chains int64) {
	if strings.ContainsAny(mode, "r+") {
		chains |= STREAM_FILTER_READ
	}
	if strings.ContainsAny(mode, "wa+") {
		chains |= STREAM_FILTER_WRITE
	}
	return chains
}

func addFilter(m *vm.VM, r *value.Resource, name string, chains int64, params value.Value, first bool) (value.Value, error) {
	s, err := Arg(m, r, 1)
	if err != nil {
		return value.Undef, err
	}
	if chains&STREAM_FILTER_ALL == 0 {
		chains = chainsOf(s.Mode)
	}
	var f *attachedFilter
	for chain := range 2 {
		if chains&(1<<chain) != 0 {
			if f = s.attach(name, params, chain, first); f == nil {
				break
			}
		}
	}
	if f == nil || f.stream == nil {
		return value.False, nil
	}
	f.resource = m.NewResource(filterHandle{f})
	return f.resource.Value().Retain(), nil
}

//php:func stream_filter_prepend($stream, string $filter_name, int $mode = 0, mixed $params = UNKNOWN)
func filterPrepend(m *vm.VM, r *value.Resource, name string, chains int64, params value.Value) (value.Value, error) {
	return addFilter(m, r, name, chains, params, true)
}

//php:func stream_filter_append($stream, string $filter_name, int $mode = 0, mixed $params = UNKNOWN)
func filterAppend(m *vm.VM, r *value.Resource, name string, chains int64, params value.Value) (value.Value, error) {
	return addFilter(m, r, name, chains, params, false)
}

//php:func stream_filter_remove($stream_filter): bool
func filterRemove(m *vm.VM, r *value.Resource) (bool, error) {
	f, err := vm.ResourceAs[filterHandle](m, r, "stream filter")
	if err != nil {
		return false, err
	}
	s := f.stream
	chain := s.filters[f.chain]
	i := slices.Index(chain, f.attachedFilter)
	out, _, status := s.run(chain[i:i+1], nil, filterClose)
	if status == PSFS_PASS_ON {
		out, _, status = s.run(chain[i+1:], out, filterNormal)
	}
	if status == PSFS_ERR_FATAL {
		m.Warn("Unable to flush filter, not removing")
		return false, nil
	}
	if f.chain == reading {
		s.enqueue(out)
	} else {
		s.writeRaw(strings.Join(out, ""))
	}
	f.detach()
	return true, nil
}

//php:func stream_get_filters(): array
func getFilters(m *vm.VM) *value.Array {
	names := m.NewArray(0)
	for _, f := range factories(m) {
		m.Append(names, m.Str(f.Pattern))
	}
	return names
}
