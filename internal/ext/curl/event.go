package curl

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The VM's side of a transfer.

func (h *handle) start(m *vm.VM) {
	const backlog = 64
	n := networkKey.Get(m)
	t := &transfer{events: make(chan event, backlog), news: n.signal(), started: time.Now()}
	h.dropBody()
	h.result, h.info, h.paused = failure{}, info{}, false
	if err := h.plan(m, t); err != nil {
		h.result, _ = errors.AsType[failure](err)
		return
	}
	if h.info.uploadSize = -1; t.body != nil {
		h.info.uploadSize = t.body.size
	}
	t.context, t.cancel = context.WithCancel(n.context)
	h.transfer = t
	go t.run()
}

// abandon stops the transfer, if there is one.
func (h *handle) abandon() {
	if t := h.transfer; t != nil {
		h.info.update(t)
		h.transfer = nil
		t.cancel()
	}
}

// advance handles the events that have come, and reports whether the transfer goes on.
func (h *handle) advance(m *vm.VM, self *value.Object) bool {
	t := h.transfer
	if t == nil {
		return false
	}
	for pending := len(t.events); pending > 0 && h.transfer == t && !h.paused; pending-- {
		h.info.update(t)
		if result := h.apply(m, self, <-t.events); result != nil {
			h.result = *result
			h.abandon()
		}
	}
	if h.transfer == t && !h.reportProgress(m, self) {
		h.result = failure{CURLE_ABORTED_BY_CALLBACK, "Callback aborted"}
		h.abandon()
	}
	return h.transfer != nil
}

// apply gives the result if the transfer ends with the event.
func (h *handle) apply(m *vm.VM, self *value.Object, e event) *failure {
	switch {
	case e.end != nil:
		h.reportProgress(m, self)
		if s := h.stream(m, CURLOPT_FILE); s != nil {
			s.Flush()
		}
		return e.end
	case e.reply != nil:
		if e.reply <- h.read(m, self, e.wanted); m.Err() != nil {
			return &failure{code: CURLE_ABORTED_BY_CALLBACK}
		}
	case e.head != nil:
		if !h.receiveHead(m, self, e.head) {
			return &failure{CURLE_WRITE_ERROR, "Failed writing header"}
		}
	case !h.write(m, self, e.data):
		return &failure{CURLE_WRITE_ERROR, "Failure writing output to destination"}
	}
	return nil
}

// call takes args.
func (h *handle) call(m *vm.VM, self *value.Object, option int64, args ...value.Value) value.Value {
	c := h.callbacks[option].Keep()
	defer m.ReleaseCallable(c)
	defer m.ReleaseAll(args)
	h.busy = true
	result, _ := m.Call(c, append([]value.Value{self.Value()}, args...)...)
	h.busy = false
	return result
}

func (h *handle) callForInt(m *vm.VM, self *value.Object, option int64, args ...value.Value) int64 {
	result := h.call(m, self, option, args...)
	if result.IsUndef() {
		return -1
	}
	defer m.Release(result)
	return m.ToInt(result)
}

func (h *handle) reportProgress(m *vm.VM, self *value.Object) bool {
	if h.number(CURLOPT_NOPROGRESS, 1) != 0 || h.callbacks[CURLOPT_PROGRESSFUNCTION] == nil {
		return true
	}
	i := &h.info
	return h.callForInt(m, self, CURLOPT_PROGRESSFUNCTION, value.Int(max(i.length, 0)), value.Int(i.received), value.Int(max(i.uploadSize, 0)), value.Int(i.sent)) == 0
}

func (h *handle) read(m *vm.VM, self *value.Object, size int) string {
	if h.callbacks[CURLOPT_READFUNCTION] != nil {
		file := value.Null
		if h.has(CURLOPT_INFILE) {
			file = h.get(CURLOPT_INFILE).Retain()
		}
		result := h.call(m, self, CURLOPT_READFUNCTION, file, value.Int(size))
		defer m.Release(result)
		if result.IsString() {
			return result.Str().String()
		}
	} else if s := h.stream(m, CURLOPT_INFILE); s != nil {
		data := make([]byte, size)
		n, _ := stream.IO{Stream: s}.Read(data)
		return value.ViewBytes(data[:n])
	}
	return ""
}

func (h *handle) write(m *vm.VM, self *value.Object, data string) bool {
	switch h.output {
	case CURLOPT_WRITEFUNCTION:
		return h.callForInt(m, self, h.output, m.Str(data)) == int64(len(data))
	case CURLOPT_FILE:
		s := h.stream(m, h.output)
		return s != nil && s.Write(data) == len(data)
	case CURLOPT_RETURNTRANSFER:
		if h.body == nil {
			h.body = new(m.NewBuilder(len(data)))
		}
		h.body.Add(data)
	default:
		m.Echo(data)
	}
	return m.Err() == nil
}

func (h *handle) receiveHead(m *vm.VM, self *value.Object, head *head) bool {
	h.info.head, h.info.answered = *head, true
	h.info.requestSize += len(head.request)
	if h.on(CURLOPT_VERBOSE) {
		log := m.Config.Stderr
		if s := h.stream(m, CURLOPT_STDERR); s != nil {
			log = stream.IO{Stream: s}
		}
		_, _ = io.WriteString(log, "> "+head.request+"< "+strings.Join(head.lines, "< "))
	}
	for _, line := range head.lines {
		if h.info.headerSize += len(line); h.on(CURLOPT_HEADER) && !h.write(m, self, line) {
			return false
		}
		if h.callbacks[CURLOPT_HEADERFUNCTION] != nil {
			if h.callForInt(m, self, CURLOPT_HEADERFUNCTION, m.Str(line)) != int64(len(line)) {
				return false
			}
		} else if s := h.stream(m, CURLOPT_WRITEHEADER); s != nil && s.Write(line) != len(line) {
			return false
		}
	}
	return true
}
