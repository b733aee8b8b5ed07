//go:build unix

// Package socket has network streams, stream_select and the http wrapper.
//
//php:extension standard
package socket

import (
	"math"
	"time"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"golang.org/x/sys/unix"
)

const forever = time.Duration(-1)

// conn is the driver of a socket.
type conn struct {
	fd          int
	kind        string
	host        string // as the script named it, for TLS
	timeout     time.Duration
	nonblocking bool
	timedOut    bool
	secure      *secureConn
	// acceptMethod is the TLS method of a server whose clients get it at once, or 0.
	acceptMethod int64
	// received and expected count a response's body, for the context's notifier.
	received, expected int64
	reportsProgress    bool
}

func seconds(s float64) time.Duration {
	if s < 0 || s > 1e9 || math.IsNaN(s) {
		return forever
	}
	return time.Duration(s * float64(time.Second))
}

func defaultTimeout(m *vm.VM) time.Duration {
	return seconds(float64(m.INIInt("default_socket_timeout")))
}

func newStream(m *vm.VM, fd int, kind string) (*stream.Stream, *conn) {
	c := &conn{fd: fd, kind: kind, timeout: defaultTimeout(m)}
	return stream.New(m, c, "r+", stream.NoSeek), c
}

// wait polls until a descriptor is ready or the time is up. It gives EINTR if the VM is
// interrupted meanwhile, which it looks for at short intervals.
func wait(m *vm.VM, fds []unix.PollFd, timeout time.Duration) (int, error) {
	const slice = 20 * time.Millisecond
	m.FlushOutput()
	for start := time.Now(); ; {
		left := slice
		if timeout >= 0 {
			left = max(timeout-time.Since(start), 0)
		}
		n, err := unix.Poll(fds, int((min(left, slice)+time.Millisecond-1)/time.Millisecond))
		switch {
		case err != nil && err != unix.EINTR:
			return 0, err
		case n > 0 || left == 0:
			return max(n, 0), nil
		case m.Machine.Interrupt.Load() < 0:
			return 0, unix.EINTR
		}
	}
}

// await waits for one descriptor, and serves interrupts meanwhile.
func await(m *vm.VM, fd int, events int16, timeout time.Duration) error {
	for start, left := time.Now(), timeout; ; {
		n, err := wait(m, []unix.PollFd{{Fd: int32(fd), Events: events}}, left)
		if err == nil && n == 0 {
			return unix.ETIMEDOUT
		} else if err != unix.EINTR || m.Poll() != nil {
			return err
		}
		if timeout >= 0 {
			left = max(timeout-time.Since(start), 0)
		}
	}
}

// transfer retries a call that never blocks until it works or the time is up, when it
// gives EAGAIN.
func (c *conn) transfer(m *vm.VM, events int16, timeout time.Duration, call func() (int, error)) (int, error) {
	for {
		n, err := call()
		if err != unix.EAGAIN && err != unix.EINTR || timeout == 0 {
			return n, err
		}
		if err = await(m, c.fd, events, timeout); err == unix.ETIMEDOUT {
			c.timedOut = true
			return 0, unix.EAGAIN
		} else if err != nil {
			return 0, err
		}
	}
}

func (c *conn) receive(m *vm.VM, p []byte, timeout time.Duration) (int, error) {
	return c.transfer(m, unix.POLLIN, timeout, func() (int, error) {
		n, _, err := unix.Recvfrom(c.fd, p, unix.MSG_DONTWAIT)
		return n, err
	})
}

func (c *conn) send(m *vm.VM, p []byte, timeout time.Duration) (int, error) {
	return c.transfer(m, unix.POLLOUT, timeout, func() (int, error) {
		return unix.SendmsgN(c.fd, p, nil, nil, unix.MSG_DONTWAIT)
	})
}

func (c *conn) patience() time.Duration {
	if c.nonblocking {
		return 0
	}
	return c.timeout
}

func (c *conn) Kind() string { return c.kind }

func (c *conn) Read(s *stream.Stream, p []byte) int {
	timeout := c.patience()
	if c.timedOut = false; s.HasData {
		timeout = 0
	}
	var n int
	var err error
	if c.secure != nil {
		n, err = c.secure.read(p, timeout)
	} else {
		n, err = c.receive(s.VM, p, timeout)
	}
	switch {
	case err == unix.EAGAIN && c.timedOut:
		return -1
	case err == unix.EAGAIN:
		return 0
	case err != nil:
		s.AtEnd = true
		return -1
	}
	if s.AtEnd = n == 0; c.reportsProgress {
		c.progress(s, n)
	}
	return n
}

func (c *conn) progress(s *stream.Stream, n int) {
	code := int64(stream.STREAM_NOTIFY_PROGRESS)
	if c.received += int64(n); s.AtEnd {
		code, c.reportsProgress = stream.STREAM_NOTIFY_COMPLETED, false
	}
	s.Context().Notify(s.VM, code, 0, "", 0, c.received, c.expected)
}

func (c *conn) Write(s *stream.Stream, p []byte) int {
	var n int
	var err error
	if c.secure != nil {
		n, err = c.secure.Conn.Write(p)
	} else {
		n, err = c.send(s.VM, p, c.patience())
	}
	switch {
	case err == nil:
		return n
	case err == unix.EAGAIN && c.nonblocking:
		return 0
	}
	s.Failed("Send", len(p), err)
	return -1
}

func (c *conn) Close(*stream.Stream) {
	c.stopTLS()
	_ = unix.Close(c.fd)
	c.fd = -1
}

func (c *conn) Alive(*stream.Stream) bool {
	if c.secure != nil {
		return !c.secure.ready() || len(c.secure.ahead) > 0
	}
	var one [1]byte
	n, _, err := unix.Recvfrom(c.fd, one[:], unix.MSG_PEEK|unix.MSG_DONTWAIT)
	return n > 0 || err == unix.EAGAIN || err == unix.ENOTCONN
}

func (c *conn) Stat(_ *stream.Stream, st *system.Stat) bool { return st.OfFile(c.fd) == nil }

func (c *conn) SetBlocking(_ *stream.Stream, blocking bool) bool {
	c.nonblocking = !blocking
	return unix.SetNonblock(c.fd, !blocking) == nil
}

func (c *conn) SetTimeout(_ *stream.Stream, whole, micro int64) bool {
	c.timeout, c.timedOut = seconds(float64(whole)+float64(micro)/1e6), false
	return true
}

func (c *conn) Descriptor(_ *stream.Stream, forSelect bool) (system.FD, bool) {
	return c.fd, forSelect || c.secure == nil
}

func (c *conn) Describe(s *stream.Stream, meta *value.Array) {
	if c.secure != nil {
		s.VM.SetStr(meta, "crypto", c.secure.describe(s.VM).Value())
	}
	s.DescribeState(meta, c.timedOut, !c.nonblocking, s.AtEnd)
}
