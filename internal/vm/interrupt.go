package vm

import (
	"math"
	"sync/atomic"
	"time"
)

// timeLimit is max_execution_time. As in PHP on Linux, waiting does not count: the
// limit passes once both the clock and the process's CPU time have moved that far.
type timeLimit struct {
	seconds  int64
	timer    *time.Timer
	startCPU time.Duration
	passed   bool
	stopped  *atomic.Bool // for the timer's goroutine
}

func setTimeLimit(vm *VM, text string) bool {
	vm.stopTimeLimit()
	if l := &vm.life.timeLimit; ParseInt(text) > 0 {
		l.seconds, l.startCPU = min(ParseInt(text), math.MaxInt32), vm.Engine.recentCPU.read()
		seconds, start, stopped, overrun := l.seconds, l.startCPU, new(atomic.Bool), vm.Config.OnOverrun
		var grace int64
		if overrun != nil {
			grace = min(vm.INIInt("hard_timeout"), math.MaxInt32)
		}
		l.stopped, l.timer = stopped, time.AfterFunc(time.Duration(seconds)*time.Second, func() {
			vm.Interrupt(RequestTimeout)
			due := max(cpuTime(), start+time.Duration(seconds)*time.Second) + time.Duration(grace)*time.Second
			for grace > 0 && !stopped.Load() && Request(vm.requests.Load())&RequestTimeout != 0 {
				if cpuTime() >= due {
					overrun(seconds, grace)
					return
				}
				time.Sleep(overrunCheck)
			}
		})
	}
	return true
}

// cpuReading spares each of many short requests a system call that locks the whole process.
type cpuReading struct{ cpu, at atomic.Int64 }

var processStart = time.Now()

func (r *cpuReading) read() time.Duration {
	if now, at := int64(time.Since(processStart)), r.at.Load(); at == 0 || now-at > int64(5*time.Millisecond) {
		r.cpu.Store(int64(cpuTime()))
		r.at.Store(now)
	}
	return time.Duration(r.cpu.Load())
}

// overrunCheck is how often a timeout that nothing has served is looked at.
const overrunCheck = 100 * time.Millisecond

// CheckTime ends the script if it is cancelled or out of time. Unlike Poll it runs
// no PHP code, so it is safe wherever an allocation is.
func (vm *VM) CheckTime() {
	if vm.Machine.Interrupt.Load() < 0 {
		vm.serveEndings()
	}
}

func (vm *VM) serveEndings() {
	const endings = RequestTimeout | RequestCancel
	vm.serve(Request(vm.requests.And(^uint32(endings))) & endings)
}

func (vm *VM) stopTimeLimit() {
	if l := &vm.life.timeLimit; l.timer != nil {
		l.timer.Stop()
		l.stopped.Store(true)
		l.timer = nil
	}
}

func (vm *VM) checkTimeLimit() {
	l := &vm.life.timeLimit
	if l.timer == nil {
		return
	}
	limit := time.Duration(l.seconds) * time.Second
	if left := limit - (cpuTime() - l.startCPU); left > 0 {
		l.timer.Reset(left)
		return
	}
	l.passed, l.startCPU = true, cpuTime()
	l.timer.Reset(limit) // for the shutdown functions
	if l.seconds == 1 {
		vm.Fatal("Maximum execution time of 1 second exceeded")
	}
	vm.Fatal("Maximum execution time of %d seconds exceeded", l.seconds)
}

// TimedOut reports whether the script ran out of time.
func (vm *VM) TimedOut() bool { return vm.life.timeLimit.passed }

// StartTime is when the request began.
func (vm *VM) StartTime() time.Time { return vm.life.started }

func (vm *VM) serve(r Request) {
	if r&RequestCancel != 0 {
		vm.Interrupt(RequestCancel)
		vm.errors.fatal = true
		vm.cancelDestructors()
		panic(fatalError{})
	}
	if r&RequestFrames != 0 {
		vm.tier.ReportFrames(vm)
	}
	if r&RequestTimeout != 0 {
		vm.checkTimeLimit()
	}
	if r&RequestCollect != 0 && !vm.gc.disabled {
		vm.collectOnRequest()
	}
	if r&RequestSignal != 0 {
		vm.runHook(vm.OnSignal)
	}
}

// runHook runs PHP code that breaks into other code, and so must not switch fibers.
func (vm *VM) runHook(hook func(*VM)) {
	if hook != nil {
		vm.WithFibersLocked(func() { hook(vm) })
	}
}

// WithFibersLocked makes a switch of fibers throw during run.
func (vm *VM) WithFibersLocked(run func()) {
	vm.fibersLocked++
	run()
	vm.fibersLocked--
}

func opTick(vm *VM, _ *Frame, in *instr) Status {
	if vm.life.ticks++; vm.life.ticks >= in.Ext {
		vm.life.ticks = 0
		vm.runHook(vm.OnTick)
		vm.runHook(vm.OnSignal)
	}
	return Next
}

// Sleep waits. A RequestSignal cuts it short, and then it gives the time left.
func (vm *VM) Sleep(d time.Duration) time.Duration {
	vm.FlushOutput()
	select {
	case <-vm.life.signalled: // an earlier one
	default:
	}
	if Request(vm.requests.Load())&RequestCancel != 0 {
		vm.serve(RequestCancel)
	}
	start, timer := time.Now(), time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return 0
	case <-vm.life.signalled:
		left := max(d-time.Since(start), 0)
		_ = vm.Poll() // an asynchronous handler runs before the next statement
		return left
	}
}

func (h *host) CheckTime() { (*VM)(h).CheckTime() }
