package server

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tusker-php/tusker/internal/engine"
	"github.com/tusker-php/tusker/internal/ext/session"
	"github.com/tusker-php/tusker/internal/ext/standard/output"
	"github.com/tusker-php/tusker/internal/ext/standard/web"
	"github.com/tusker-php/tusker/internal/ext/standard/web/sapi"
	"github.com/tusker-php/tusker/internal/vm"
)

// workerPool runs copies of a script that boots once and then calls
// frankenphp_handle_request in a loop. A copy that ends is started again.
type workerPool struct {
	server       *Server
	jobs         chan job
	stopping     chan struct{}
	group        sync.WaitGroup
	booted, busy atomic.Int64
}

type job struct {
	*exchange
	done chan struct{}
}

const restartDelay = time.Second // after a script that ended before its first request

func startWorkers(s *Server) *workerPool {
	p := &workerPool{server: s, jobs: make(chan job), stopping: make(chan struct{})}
	for range s.Workers {
		p.group.Go(p.supervise)
	}
	return p
}

func (p *workerPool) stop() {
	close(p.stopping)
	p.group.Wait()
}

func (p *workerPool) answer(x *exchange) {
	if j := (job{x, make(chan struct{})}); enqueue(x.ctx, p.server, p.jobs, j) {
		<-j.done
	} else {
		x.fail(http.StatusServiceUnavailable)
	}
}

func (p *workerPool) supervise() {
	for {
		w := worker{workerPool: p}
		w.run()
		select {
		case <-p.stopping:
			return
		default:
		}
		if !w.served {
			fmt.Fprintf(p.server.Log, "tusker: the worker %s ended before it handled a request\n", p.server.Worker)
			time.Sleep(restartDelay)
		}
	}
}

// worker is one run of the script.
type worker struct {
	*workerPool
	current        job
	waited, served bool
}

func (w *worker) run() {
	s := w.server
	defer func() {
		if w.release(); w.waited {
			w.booted.Add(-1)
		}
	}()
	defer s.contain(func() {
		if w.current.exchange != nil {
			w.current.fail(http.StatusInternalServerError)
		}
	})
	source, err := engine.Source(s.Engine, s.Worker)
	if err != nil {
		fmt.Fprintln(s.Log, "tusker:", err)
		return
	}
	m := s.newVM(s.Worker)
	defer m.Close()
	w.detach(m)
	sapi.HooksOf(m).Handle = w.handle
	web.Begin(m, web.Request{Variables: func(yield func(string, string) bool) {
		_ = yield("FRANKENPHP_WORKER", "1") && yield("SCRIPT_FILENAME", s.Worker) && yield("DOCUMENT_ROOT", s.site.root)
	}})
	m.ProvideRequestVariables()
	engine.RunScript(m, s.Worker, source)
	m.Shutdown()
}

// detach sends to the log what the script prints between requests.
func (w *worker) detach(m *vm.VM) {
	m.Config.Context, m.Config.Page, m.Config.SendHead = context.Background(), w.server.Log, nil
	sapi.HooksOf(m).Finish = func(*vm.VM) bool { return false }
}

func (w *worker) release() {
	if w.current.exchange != nil {
		w.busy.Add(-1)
		close(w.current.done)
		w.current = job{}
	}
}

func (w *worker) handle(m *vm.VM, callback *vm.Callable) bool {
	if w.current.exchange != nil {
		_ = m.Throw("RuntimeException", "frankenphp_handle_request() called while a request is being handled")
		return false
	}
	if !w.waited {
		w.waited = true
		w.booted.Add(1)
		endOutput(m)
		m.NextRequest()
	}
	limit := m.INI("max_execution_time")
	m.SetINI("max_execution_time", "0")
	select {
	case w.current = <-w.jobs:
	case <-w.stopping:
		return false
	}
	w.served = true
	w.busy.Add(1)
	m.SetINI("max_execution_time", limit)
	m.Output().Restart()
	begin(m, w.current.exchange)
	m.RenewSuperglobals()
	output.StartConfigured(m)
	session.AutoStart(m)
	if _ = m.Discard(m.Call(callback)); m.Exiting() {
		return false // the response is complete once the script has shut down
	}
	m.SettleException()
	endOutput(m)
	m.NextRequest()
	w.detach(m)
	w.release()
	return true
}
