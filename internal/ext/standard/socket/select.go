//go:build unix

package socket

import (
	"slices"
	"time"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"golang.org/x/sys/unix"
)

// watched is an element of one of stream_select's arrays.
type watched struct {
	set, position int
	buffered      bool // it can be read without its descriptor
}

// selection is one call of stream_select; items and fds are parallel.
type selection struct {
	sets  [3]*value.Array
	items []watched
	fds   []unix.PollFd
}

func (sel *selection) add(m *vm.VM, set int) {
	a := sel.sets[set]
	for at := a.Seek(0); at < a.End() && m.Err() == nil; at = a.Seek(at + 1) {
		v := a.SlotAt(at).Deref()
		if !v.Is(value.TagResource) {
			_ = m.Throw("TypeError", "stream_select(): supplied argument is not a valid stream resource")
			return
		}
		s, err := stream.From(m, v.Res())
		if err != nil {
			return
		}
		if fd, ok := s.Descriptor(true, false); ok {
			c, _ := s.Driver.(*conn)
			buffered := set == 0 && (s.Buffered() > 0 || c != nil && c.secure != nil && c.secure.ready())
			sel.items = append(sel.items, watched{set, at, buffered})
			sel.fds = append(sel.fds, unix.PollFd{Fd: int32(fd), Events: [...]int16{unix.POLLIN, unix.POLLOUT, unix.POLLPRI}[set]})
		}
	}
}

func selectTimeout(m *vm.VM, whole, micro vm.Opt[int64]) (time.Duration, error) {
	switch {
	case !whole.Set && micro.Or(0) != 0:
		return 0, m.ValueError(5, "must be null when argument #4 ($seconds) is null")
	case !whole.Set:
		return forever, nil
	case whole.Val < 0:
		return 0, m.ValueError(4, "must be greater than or equal to 0")
	case micro.Or(0) < 0:
		return 0, m.ValueError(5, "must be greater than or equal to 0")
	}
	return seconds(float64(whole.Val) + float64(micro.Or(0))/1e6), nil
}

//php:func stream_select(?array &$read, ?array &$write, ?array &$except, ?int $seconds, ?int $microseconds = null): int|false
func streamSelect(m *vm.VM, read, write, except *value.Ref, whole, micro vm.Opt[int64]) (value.Value, error) {
	var sel selection
	refs := [...]*value.Ref{read, write, except}
	for set, r := range refs {
		if r.Val.IsArray() {
			sel.sets[set] = r.Val.Arr().Retain()
			defer m.ReleaseArray(sel.sets[set])
			sel.add(m, set)
		}
	}
	if len(sel.items) == 0 {
		return value.Undef, m.Throw("ValueError", "No stream arrays were passed")
	}
	timeout, err := selectTimeout(m, whole, micro)
	if err != nil || m.Poll() != nil {
		return value.Undef, m.Err()
	}
	if !slices.ContainsFunc(sel.items, func(w watched) bool { return w.buffered }) {
		if _, err := wait(m, sel.fds, timeout); err != nil {
			highest := slices.MaxFunc(sel.fds, func(a, b unix.PollFd) int { return int(a.Fd - b.Fd) }).Fd
			m.Warn("Unable to select [%d]: %s (max_fd=%d)", int(system.Errno(err)), system.Message(err), highest)
			return value.False, m.Poll()
		}
	}
	count := 0
	for set, from := range sel.sets {
		if from == nil {
			continue
		}
		ready := m.NewMap(0)
		wanted := [...]int16{unix.POLLIN | unix.POLLHUP | unix.POLLERR, unix.POLLOUT | unix.POLLERR, unix.POLLPRI}[set]
		for i, w := range sel.items {
			if w.set == set && (w.buffered || sel.fds[i].Revents&wanted != 0) {
				m.AddFrom(ready, from, w.position, from.SlotAt(w.position).Deref().Retain())
			}
		}
		count += ready.Len()
		_ = m.SetRef(refs[set], ready.Value())
	}
	return value.Int(count), nil
}
