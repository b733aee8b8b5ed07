//go:build unix

package socket

import (
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"golang.org/x/sys/unix"
)

// socketArg gives the stream of the first argument, and its driver if it is a socket.
func socketArg(m *vm.VM, r *value.Resource) (*stream.Stream, *conn, error) {
	s, err := stream.Arg(m, r, 1)
	if err != nil {
		return nil, nil, err
	}
	c, _ := s.Driver.(*conn)
	return s, c, nil
}

//php:func stream_socket_accept($socket, ?float $timeout = null, &$peer_name = null)
func accept(m *vm.VM, r *value.Resource, timeout vm.Opt[float64], peerName *value.Ref) (value.Value, error) {
	limit, err := timeoutArg(m, timeout, 2)
	if err != nil {
		return value.Undef, err
	}
	listener, c, err := socketArg(m, r)
	if err != nil {
		return value.Undef, err
	}
	var fd int
	var peer unix.Sockaddr
	if c == nil {
		err = errUnknown
	} else if err = await(m, c.fd, unix.POLLIN, limit); err == nil {
		fd, err = uninherited(func() (fd int, err error) {
			fd, peer, err = unix.Accept(c.fd)
			return fd, err
		})
	}
	if err != nil {
		m.Warn("Accept failed: %s", system.Message(err))
		return value.False, nil
	}
	applyOptions(m, fd, listener.Context())
	s, d := newStream(m, fd, c.kind)
	s.SetContext(listener.Context())
	if d.timeout = c.timeout; c.acceptMethod != 0 && !d.secureNow(s, c.acceptMethod, c.timeout) {
		m.Warn("Accept failed: %s", errUnknown)
		return value.False, nil
	}
	_ = m.SetRef(peerName, m.Str(addressText(peer)))
	return s.Handle(), nil
}

//php:func stream_socket_get_name($socket, bool $remote): string|false
func getName(m *vm.VM, r *value.Resource, remote bool) (*value.String, error) {
	_, c, err := socketArg(m, r)
	if c == nil {
		return nil, err
	}
	get := unix.Getsockname
	if remote {
		get = unix.Getpeername
	}
	if address, _ := get(c.fd); addressText(address) != "" {
		return m.NewString(addressText(address)), nil
	}
	return nil, nil
}

//php:func stream_socket_recvfrom($socket, int $length, int $flags = 0, &$address = null): string|false
func recvfrom(m *vm.VM, r *value.Resource, length, flags int64, address *value.Ref) (*value.String, error) {
	_, c, err := socketArg(m, r)
	if err != nil || m.SetRef(address, value.Null) != nil {
		return nil, m.Err()
	} else if length <= 0 {
		return nil, m.ValueError(2, "must be greater than 0")
	} else if c == nil {
		return nil, nil
	}
	data, timeout := m.AllocString(int(length)), forever
	if c.nonblocking {
		timeout = 0
	}
	var peer unix.Sockaddr
	n, err := c.transfer(m, unix.POLLIN, timeout, func() (n int, err error) {
		n, peer, err = unix.Recvfrom(c.fd, data.Bytes(), int(flags)&(STREAM_OOB|STREAM_PEEK)|unix.MSG_DONTWAIT)
		return n, err
	})
	defer m.ReleaseString(data)
	if err != nil {
		return nil, nil
	}
	_ = m.SetRef(address, m.Str(addressText(peer)))
	return m.NewString(data.View()[:n]), nil
}

//php:func stream_socket_sendto($socket, string $data, int $flags = 0, string $address = ""): int|false
func sendto(m *vm.VM, r *value.Resource, data string, flags int64, address string) (value.Value, error) {
	_, c, err := socketArg(m, r)
	if c == nil {
		return value.Int(-1), err
	}
	var peer unix.Sockaddr
	if address != "" {
		_, list, err := resolveAddress(m, address)
		if err != nil {
			m.Warn("Failed to parse `%s' into a valid network address", address)
			return value.False, nil
		}
		peer = list[0]
	}
	n, err := unix.SendmsgN(c.fd, value.BytesOf(data), nil, peer, int(flags)&STREAM_OOB)
	if err != nil {
		m.Warn("%s\n", system.Message(err))
		n = -1
	}
	return value.Int(n), nil
}

//php:func stream_socket_shutdown($stream, int $mode): bool
func shutdown(m *vm.VM, r *value.Resource, mode int64) (bool, error) {
	_, c, err := socketArg(m, r)
	if err == nil && (mode < STREAM_SHUT_RD || mode > STREAM_SHUT_RDWR) {
		return false, m.ValueError(2, "must be one of STREAM_SHUT_RD, STREAM_SHUT_WR, or STREAM_SHUT_RDWR")
	}
	return c != nil && unix.Shutdown(c.fd, int(mode)) == nil, err
}

// Pair makes two connected sockets that no child process inherits.
func Pair(domain, kind, protocol int) (fds [2]int, err error) {
	_, err = uninherited(func() (int, error) {
		if fds, err = unix.Socketpair(domain, kind, protocol); err == nil {
			unix.CloseOnExec(fds[1])
		}
		return fds[0], err
	})
	return fds, err
}

// NewStream makes a stream that owns a connected socket.
func NewStream(m *vm.VM, fd int) *stream.Stream {
	s, _ := newStream(m, fd, "generic_socket")
	return s
}

//php:func stream_socket_pair(int $domain, int $type, int $protocol): array|false
func pair(m *vm.VM, domain, kind, protocol int64) *value.Array {
	fds, err := Pair(int(domain), int(kind), int(protocol))
	if err != nil {
		m.Warn("Failed to create sockets: [%d]: %s", int(system.Errno(err)), system.Message(err))
		return nil
	}
	return m.NewList(NewStream(m, fds[0]).Handle(), NewStream(m, fds[1]).Handle())
}
