//go:build unix

// Package pcntl has signal handlers and the functions that wait for children. A Go
// process cannot fork, so there is no pcntl_fork.
//
//php:extension pcntl
package pcntl

import (
	"math"
	"os"
	"os/signal"
	"slices"
	"sync"
	"time"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"golang.org/x/sys/unix"
)

//php:const int
const (
	SIG_DFL = 0
	SIG_IGN = 1
	SIG_ERR = -1

	SIG_BLOCK   = 0
	SIG_UNBLOCK = 1
	SIG_SETMASK = 2

	SIGHUP    = int64(unix.SIGHUP)
	SIGINT    = int64(unix.SIGINT)
	SIGQUIT   = int64(unix.SIGQUIT)
	SIGILL    = int64(unix.SIGILL)
	SIGTRAP   = int64(unix.SIGTRAP)
	SIGABRT   = int64(unix.SIGABRT)
	SIGIOT    = int64(unix.SIGIOT)
	SIGBUS    = int64(unix.SIGBUS)
	SIGFPE    = int64(unix.SIGFPE)
	SIGKILL   = int64(unix.SIGKILL)
	SIGUSR1   = int64(unix.SIGUSR1)
	SIGSEGV   = int64(unix.SIGSEGV)
	SIGUSR2   = int64(unix.SIGUSR2)
	SIGPIPE   = int64(unix.SIGPIPE)
	SIGALRM   = int64(unix.SIGALRM)
	SIGTERM   = int64(unix.SIGTERM)
	SIGCHLD   = int64(unix.SIGCHLD)
	SIGCONT   = int64(unix.SIGCONT)
	SIGSTOP   = int64(unix.SIGSTOP)
	SIGTSTP   = int64(unix.SIGTSTP)
	SIGTTIN   = int64(unix.SIGTTIN)
	SIGTTOU   = int64(unix.SIGTTOU)
	SIGURG    = int64(unix.SIGURG)
	SIGXCPU   = int64(unix.SIGXCPU)
	SIGXFSZ   = int64(unix.SIGXFSZ)
	SIGVTALRM = int64(unix.SIGVTALRM)
	SIGPROF   = int64(unix.SIGPROF)
	SIGWINCH  = int64(unix.SIGWINCH)
	SIGIO     = int64(unix.SIGIO)
	SIGSYS    = int64(unix.SIGSYS)
	SIGCLD    = SIGCHLD
	SIGPOLL   = SIGIO
	SIGBABY   = SIGSYS
)

const maxSignal = 64

// signals is one VM's handlers. Masking is by VM too: a blocked signal waits in pending.
type signals struct {
	handlers [maxSignal + 1]value.Value
	channels [maxSignal + 1]chan os.Signal
	blocked  uint64 // bit n-1 is signal n
	async    bool
	running  bool // a handler is
	alarm    *time.Timer
	alarmAt  time.Time

	mu      sync.Mutex
	pending []int64
	closed  bool
}

var states vm.Key[signals]

func (s *signals) Close(m *vm.VM) {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	if s.alarm != nil {
		s.alarm.Stop()
	}
	for n := range s.handlers {
		s.listen(m, int64(n), false)
		m.Store(&s.handlers[n], value.Undef)
	}
}

// deliver may be called by any goroutine.
func (s *signals) deliver(m *vm.VM, n int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed && len(s.pending) < 2*maxSignal {
		s.pending = append(s.pending, n)
		m.Interrupt(vm.RequestSignal)
	}
}

func (s *signals) listen(m *vm.VM, n int64, on bool) {
	switch c := s.channels[n]; {
	case on && c == nil:
		c = make(chan os.Signal, 8)
		s.channels[n] = c
		signal.Notify(c, unix.Signal(n))
		m.OnSignal = serve
		go func() {
			for range c {
				s.deliver(m, n)
			}
		}()
	case !on && c != nil:
		signal.Stop(c)
		close(c)
		s.channels[n] = nil
	}
}

// Raise delivers a signal that the script sends to itself at once, as the system would
// to a process with one thread. It reports false if the script does not handle it.
func Raise(m *vm.VM, n int64) bool {
	s := states.Get(m)
	if n < 1 || n > maxSignal || s.channels[n] == nil {
		return false
	}
	s.deliver(m, n)
	_ = m.Poll()
	return true
}

// take removes the first pending signal that is in a set, or gives 0.
func (s *signals) take(set uint64) int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, n := range s.pending {
		if set>>(n-1)&1 != 0 {
			s.pending = slices.Delete(s.pending, i, i+1)
			return n
		}
	}
	return 0
}

func serve(m *vm.VM) {
	if f := m.Frame(); states.Get(m).async || f != nil && f.Func().Builtin == nil && f.Instr().Op == bytecode.Tick {
		dispatch(m)
	}
}

func signalInfo(m *vm.VM, n int64) value.Value {
	info := m.NewMap(3)
	m.SetStr(info, "signo", value.Int(n))
	m.SetStr(info, "errno", value.Int(0))
	m.SetStr(info, "code", value.Int(0))
	return info.Value()
}

//php:func pcntl_signal_dispatch(): bool
func dispatch(m *vm.VM) bool {
	s := states.Get(m)
	if s.running {
		return true
	}
	s.running = true
	defer func() { s.running = false }()
	for m.Err() == nil {
		n := s.take(^s.blocked)
		if n == 0 {
			break
		}
		if handler := s.handlers[n]; s.handles(n) {
			info := signalInfo(m, n)
			_ = m.Discard(m.CallValue(handler.Retain(), value.Int(n), info))
			m.Release(handler)
			m.Release(info)
		} else if handler.Int() != SIG_IGN {
			// It was only held back, and now has its usual effect.
			s.listen(m, n, false)
			m.FlushOutput()
			_ = unix.Kill(os.Getpid(), unix.Signal(n))
		}
	}
	return true
}

func (s *signals) handles(n int64) bool { return !s.handlers[n].IsUndef() && !s.handlers[n].IsInt() }

// update listens for a signal unless it is to have its usual effect at once.
func (s *signals) update(m *vm.VM, n int64) {
	s.listen(m, n, s.handles(n) || s.handlers[n].Int() == SIG_IGN || s.blocked>>(n-1)&1 != 0)
}

//php:func pcntl_signal(int $signal, $handler, bool $restart_syscalls = true): bool
func setHandler(m *vm.VM, n int64, handler value.Value, _ bool) (bool, error) {
	switch {
	case n < 1:
		return false, m.ValueError(1, "must be greater than or equal to 1")
	case n > maxSignal:
		return false, m.ValueError(1, "must be less than or equal to %d", maxSignal)
	case handler.IsInt() && handler.Int() != SIG_DFL && handler.Int() != SIG_IGN:
		return false, m.ValueError(2, "must be either SIG_DFL or SIG_IGN when an integer value is given")
	case !handler.IsInt() && !m.IsCallable(handler):
		return false, m.TypeError(2, "callable|int", handler)
	case n == SIGKILL || n == SIGSTOP:
		m.Fatal("Error installing signal handler for %d", n)
	}
	s := states.Get(m)
	m.Store(&s.handlers[n], handler.Retain())
	s.update(m, n)
	return true, nil
}

//php:func pcntl_signal_get_handler(int $signal)
func getHandler(m *vm.VM, n int64) (value.Value, error) {
	if n < 1 || n > maxSignal {
		return value.Undef, m.ValueError(1, "must be between 1 and %d", maxSignal)
	}
	if handler := states.Get(m).handlers[n]; !handler.IsUndef() {
		return handler.Retain(), nil
	}
	return value.Int(SIG_DFL), nil
}

//php:func pcntl_async_signals(?bool $enable = null): bool
func asyncSignals(m *vm.VM, enable vm.Opt[bool]) bool {
	s := states.Get(m)
	old := s.async
	s.async = enable.Or(old)
	return old
}

//php:func pcntl_alarm(int $seconds): int
func alarm(m *vm.VM, seconds int64) (left int64) {
	s := states.Get(m)
	if s.alarm != nil && s.alarm.Stop() {
		left = max(int64(time.Until(s.alarmAt).Round(time.Second)/time.Second), 1)
	}
	if delay := time.Duration(uint32(seconds)) * time.Second; delay > 0 {
		s.alarmAt = time.Now().Add(delay)
		s.alarm = time.AfterFunc(delay, func() { _ = unix.Kill(os.Getpid(), unix.SIGALRM) })
	}
	return left
}

func signalSet(m *vm.VM, list *value.Array, argument int, mayBeEmpty bool) (set uint64, err error) {
	if list.Len() == 0 && !mayBeEmpty {
		return 0, m.ValueError(argument, "must not be empty")
	}
	for v := range list.Values() {
		n := m.CoerceScalar(value.TagInt, v, false)
		if !n.IsInt() {
			return 0, m.ArgError("TypeError", argument, "signals must be of type int, %s given", vm.ValueName(v))
		} else if n.Int() < 1 || n.Int() > maxSignal {
			return 0, m.ValueError(argument, "signals must be between 1 and %d", maxSignal)
		}
		set |= 1 << (n.Int() - 1)
	}
	return set, nil
}

//php:func pcntl_sigprocmask(int $mode, array $signals, &$old_signals = null): bool
func sigprocmask(m *vm.VM, mode int64, list *value.Array, old *value.Ref) (bool, error) {
	if mode < SIG_BLOCK || mode > SIG_SETMASK {
		return false, m.ValueError(1, "must be one of SIG_BLOCK, SIG_UNBLOCK, or SIG_SETMASK")
	}
	set, err := signalSet(m, list, 2, mode == SIG_SETMASK)
	if err != nil {
		return false, err
	}
	s, before := states.Get(m), m.NewArray(0)
	was := s.blocked
	s.blocked = [...]uint64{was | set, was &^ set, set}[mode]
	for n := int64(1); n <= maxSignal; n++ {
		if s.update(m, n); was>>(n-1)&1 != 0 {
			m.Append(before, value.Int(n))
		}
	}
	serve(m)
	return true, m.SetRef(old, before.Value())
}

// awaitSignal waits without end for a negative limit.
func awaitSignal(m *vm.VM, list *value.Array, info *value.Ref, limit time.Duration) (value.Value, error) {
	set, err := signalSet(m, list, 1, false)
	m.FlushOutput()
	for start := time.Now(); err == nil; err = m.Poll() {
		if n := states.Get(m).take(set); n != 0 {
			return value.Int(n), m.SetRef(info, signalInfo(m, n))
		} else if limit >= 0 && time.Since(start) >= limit {
			break
		}
		time.Sleep(2 * time.Millisecond)
	}
	return value.False, err
}

//php:func pcntl_sigwaitinfo(array $signals, &$info = []): int|false
func sigwaitinfo(m *vm.VM, list *value.Array, info *value.Ref) (value.Value, error) {
	return awaitSignal(m, list, info, -1)
}

//php:func pcntl_sigtimedwait(array $signals, &$info = [], int $seconds = 0, int $nanoseconds = 0): int|false
func sigtimedwait(m *vm.VM, list *value.Array, info *value.Ref, seconds, nano int64) (value.Value, error) {
	switch {
	case seconds < 0:
		return value.Undef, m.ValueError(3, "must be greater than or equal to 0")
	case nano < 0 || nano >= 1e9:
		return value.Undef, m.ValueError(4, "must be between 0 and 1e9")
	case seconds == 0 && nano == 0:
		return value.Undef, m.Throw("ValueError", "pcntl_sigtimedwait(): At least one of argument #3 ($seconds) or argument #4 ($nanoseconds) must be greater than 0")
	}
	return awaitSignal(m, list, info, time.Duration(min(seconds, math.MaxInt32)*1e9+nano))
}
