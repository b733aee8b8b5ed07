// Package server answers HTTP and FastCGI requests with an engine's scripts.
//
// A request's body is read before the request takes a worker, and a short response is
// written after it has given the worker back, so a slow client holds no VM.
package server

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tusker-php/tusker/internal/engine"
	"github.com/tusker-php/tusker/internal/ext/session"
	"github.com/tusker-php/tusker/internal/ext/standard/output"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/web"
	"github.com/tusker-php/tusker/internal/ext/standard/web/sapi"
	"github.com/tusker-php/tusker/internal/vm"
)

// Config describes a server.
type Config struct {
	// NewEngine gives an engine, which the server drops when it has no more use for it.
	NewEngine func() *vm.Engine
	// Attach, if set, sees each engine before any script, and may add paths to Status.
	Attach func(e *vm.Engine, status *http.ServeMux)

	SAPI string
	Env  []string

	Root        string // the document root
	Mount       fs.FS  // if set, the engine's, and Root is a folder of it
	FollowLinks bool   // symbolic links may lead out of Root
	// Development finds scripts as php -S does. Router is its router script, if any.
	Development bool
	Router      string
	Worker      string // a script that stays booted, as the front controller

	Workers int // scripts that run at once; 0 for the default
	Queue   int // requests that wait for them; 0 for the default
	// Alone says that the process does nothing but serve, so that scripts can wait for a free core.
	Alone bool

	Stdout, Log io.Writer
	AccessLog   io.Writer // may be nil
}

const (
	defaultQueue  = 1024
	maxQueueWait  = 30 * time.Second
	clientTimeout = 30 * time.Second // for the headers, and for each piece of a body
	idleTimeout   = 2 * time.Minute
	stopTimeout   = 30 * time.Second
)

// Server is an http.Handler, and a FastCGI application.
type Server struct {
	Config
	running chan struct{} // holds a token for each running script
	turns   *turns        // nil unless Alone
	waiting atomic.Int64
	metrics metrics

	current   atomic.Pointer[generation]
	alive     sync.WaitGroup // the generations that have not been freed
	reloading sync.Mutex
	closed    bool
}

// New checks a configuration, and boots its workers. End with Close.
func New(c Config) (*Server, error) {
	perCore := 8 // scripts often wait for a database
	if c.Worker != "" {
		perCore = 2 // each holds a booted application
	}
	c.Workers, c.Queue = cmp.Or(c.Workers, perCore*runtime.GOMAXPROCS(0)), cmp.Or(c.Queue, defaultQueue)
	if c.Workers < 0 || c.Queue < 0 {
		return nil, fmt.Errorf("the numbers of workers and of queued requests must be positive")
	}
	s := &Server{Config: c, running: make(chan struct{}, c.Workers)}
	if c.Alone {
		s.turns = newTurns()
	}
	o, err := s.readOrigin(c.NewEngine)
	if err != nil {
		return nil, err
	}
	s.current.Store(s.newGeneration(o))
	return s, nil
}

// Close stops the workers, once no more requests come.
func (s *Server) Close() {
	s.reloading.Lock()
	if !s.closed {
		s.closed = true
		s.current.Load().release()
	}
	s.reloading.Unlock()
	s.alive.Wait()
}

// enqueue sends item when there is room, and reports false if the server is overloaded.
func enqueue[T any](ctx context.Context, s *Server, to chan<- T, item T) bool {
	select {
	case to <- item:
		return true
	default:
	}
	defer s.waiting.Add(-1)
	if s.waiting.Add(1) > int64(s.Queue) {
		return false
	}
	timer := time.NewTimer(maxQueueWait)
	defer timer.Stop()
	select {
	case to <- item:
		return true
	case <-ctx.Done():
	case <-timer.C:
	}
	return false
}

// answer runs an exchange's script, when a worker is free, and completes the response.
func (g *generation) answer(x *exchange) {
	defer x.finish()
	switch {
	case g.workers != nil && x.script == g.site.worker:
		g.workers.answer(x)
	case enqueue(x.ctx, g.Server, g.running, struct{}{}):
		defer func() { <-g.running }()
		if g.turns != nil {
			defer g.turns.end(g.turns.take())
		}
		g.run(x)
	default:
		x.fail(http.StatusServiceUnavailable)
	}
}

// contain keeps a fault of the runtime, or of a host's function, to its request.
func (s *Server) contain(failed func()) {
	if r := recover(); r != nil {
		fmt.Fprintf(s.Log, "tusker: panic: %v\n%s", r, debug.Stack())
		failed()
	}
}

func (g *generation) newVM(script string) *vm.VM {
	m := g.engine.New(vm.Config{
		Stdout: g.Stdout, Stderr: g.Log, Env: g.Env, SAPI: g.SAPI, Superglobal: web.Superglobal, Context: context.Background(),
	})
	if g.Mount == nil && script != "" {
		stream.SetCwd(m, filepath.Dir(script))
	}
	return m
}

// begin gives a VM its request.
func begin(m *vm.VM, x *exchange) {
	m.Config.Context, m.Config.Page, m.Config.SendHead, m.Config.OnFatal = x.ctx, x, x.takeHead, failResponse
	sapi.HooksOf(m).Finish = x.finishEarly
	response := output.ResponseOf(m)
	if response.Code = http.StatusOK; m.INIBool("expose_php") {
		output.Advertise(m)
	}
	web.Begin(m, x.request)
}

func (g *generation) run(x *exchange) {
	defer g.contain(func() { x.fail(http.StatusInternalServerError) })
	m := g.newVM(x.script)
	defer m.Close()
	m.StartUp(func() { begin(m, x) })
	m.ProvideRequestVariables()
	engine.StartUp(m)
	if m.ExitStatus() == 0 && m.Protect(func() { session.AutoStart(m) }) && (g.router == "" || g.route(m, x)) {
		g.runScript(m, x)
	}
	m.Shutdown()
}

func (g *generation) runScript(m *vm.VM, x *exchange) {
	source, err := g.site.source(g.engine, x.script)
	if err != nil {
		fmt.Fprintln(g.Log, "tusker:", err)
		x.fail(http.StatusForbidden)
		return
	}
	engine.RunScript(m, x.script, source)
}

// route runs the router, and reports whether it left the request to another script.
func (g *generation) route(m *vm.VM, x *exchange) bool {
	declined := false
	stream.SetCwd(m, "")
	m.Protect(func() {
		source, err := engine.Source(g.engine, g.router)
		if err != nil {
			m.Fatal("Failed opening required '%s'", g.router)
		}
		result := m.Execute(g.router, source)
		declined = result.IsFalse()
		m.Release(result)
	})
	if declined && x.script != "" {
		stream.SetCwd(m, filepath.Dir(x.script))
		return true
	}
	x.catchUp()
	x.declined = declined && !x.sent
	return false
}
