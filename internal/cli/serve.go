package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/tusker-php/tusker/internal/engine"
	"github.com/tusker-php/tusker/internal/ext/core"
	"github.com/tusker-php/tusker/internal/ext/standard/web/sapi"
	"github.com/tusker-php/tusker/internal/profiler"
	"github.com/tusker-php/tusker/internal/server"
	"github.com/tusker-php/tusker/internal/vm"
)

// service is a server to start.
type service struct {
	server.Config
	profiling                         bool
	listen, fastCGI, status, redirect string
	tls                               server.TLS
}

const serveAbout = `Usage: tusker serve [options] <docroot>

Serves the PHP scripts and other files of a folder, over HTTP or FastCGI, until it gets
SIGTERM or Ctrl-C. A path that names no file goes to the folder's index.php.
`

// serve is the subcommand. Its arguments follow that word.
func serve(args []string, stdout, stderr io.Writer) int {
	s := service{Config: server.Config{SAPI: "tusker", Alone: true, Stdout: stdout, Log: stderr}}
	o := &options{webSettings: map[string]string{"display_errors": "0", "log_errors": "1", "expose_php": "0", "max_execution_time": "30"}}
	set := newSubcommand(serveAbout, o)
	set.StringVar(&s.listen, "listen", "127.0.0.1:8000", "Answer HTTP at this `address`: HOST:PORT or unix:PATH")
	set.StringVar(&s.fastCGI, "fastcgi", "", "Answer FastCGI at this `address`, in place of HTTP")
	set.StringVar(&s.status, "metrics", "", "Answer /healthz and /metrics at this `address`")
	set.BoolVar(&s.profiling, "profile", false, "Also answer /profile at the address of --metrics; it shows source code")
	set.StringVar(&s.tls.CertificateFile, "tls-cert", "", "Use TLS, with this certificate `file`")
	set.StringVar(&s.tls.KeyFile, "tls-key", "", "The certificate's key `file`")
	set.Func("acme", "Use TLS, with a certificate for each of these `domains`, and accept the authority's terms", func(list string) error {
		s.tls.Domains = append(s.tls.Domains, strings.Split(list, ",")...)
		return nil
	})
	set.StringVar(&s.tls.Email, "acme-email", "", "The `address` at which the authority may reach you")
	set.StringVar(&s.tls.Directory, "acme-directory", "", "The authority's `URL` (default Let's Encrypt)")
	set.StringVar(&s.tls.Store, "acme-store", "", "Keep keys and certificates in this `folder` (default ~/.config/tusker/acme)")
	set.StringVar(&s.redirect, "redirect", "", "Send plain HTTP at this `address` to HTTPS")
	set.StringVar(&s.Worker, "worker", "", "Keep this `script` booted, as the front controller")
	set.IntVar(&s.Workers, "workers", 0, "Run this `number` of scripts at once (default 8 for each core, or 2 with --worker)")
	set.IntVar(&s.Queue, "queue", 0, "Let this `number` of requests wait before others get a 503 (default 1024)")
	set.BoolVar(&s.FollowLinks, "follow-symlinks", false, "Let symbolic links lead out of <docroot>")
	quiet := set.Bool("quiet", false, "Print no access log")
	root, ok, status := set.parse(args, stdout, stderr)
	if !ok {
		return status
	}
	if s.Root = root; !*quiet {
		s.AccessLog = stdout
	}
	if s.fastCGI != "" {
		s.SAPI, s.listen = "fpm-fcgi", s.fastCGI
	}
	return s.start(o)
}

// serveForDevelopment is -S.
func serveForDevelopment(o *options, stdout, stderr io.Writer) int {
	s := service{listen: o.subject, Config: server.Config{
		SAPI: "cli-server", Root: o.root, Development: true, Stdout: stdout, Log: stderr, AccessLog: stderr,
	}}
	if len(o.args) > 0 {
		s.Router = o.args[0]
	}
	o.webSettings = map[string]string{"display_errors": "1", "log_errors": "1", "max_execution_time": "30"}
	return s.start(o)
}

// engines reads the settings, and gives a maker of engines that have them.
func (s *service) engines(o *options) func() *vm.Engine {
	config := loadConfiguration(o, s.Log)
	return func() *vm.Engine {
		e := engine.New(engine.Options{
			Settings: config.settings, Log: s.Log, LongLived: true, Extra: []*vm.Extension{sapi.For(s.fastCGI != "", s.Worker != "")},
		})
		e.Files, e.WarnsOnce = config.files, !s.Development
		return e
	}
}

// reloadOnSignal serves SIGHUP until ctx ends.
func (s *service) reloadOnSignal(ctx context.Context, site *server.Server, o *options) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGHUP)
	go func() {
		defer signal.Stop(signals)
		for {
			select {
			case <-ctx.Done():
				return
			case <-signals:
			}
			err := s.tls.Reload()
			if err == nil {
				err = site.Reload(s.engines(o))
			}
			if err != nil {
				fmt.Fprintln(s.Log, "tusker: cannot reload:", err)
			} else {
				fmt.Fprintln(s.Log, "tusker: reloaded")
			}
		}
	}()
}

// serveBeside answers at another address, if one is given, until ctx ends.
func (s *service) serveBeside(ctx context.Context, address string, handler func() http.Handler) error {
	if address == "" {
		return nil
	}
	l, err := listen(address)
	if err == nil {
		go func(h http.Handler) { _ = server.Serve(ctx, l, h, s.Log) }(handler()) // it ends with the site
	}
	return err
}

func (s *service) start(o *options) int {
	s.NewEngine, s.Env = s.engines(o), os.Environ()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	if err := s.run(ctx, o); err != nil {
		fmt.Fprintln(s.Log, "tusker:", err)
		return 1
	}
	return 0
}

// removeStaleSocket clears away what a killed server left.
func removeStaleSocket(path string) {
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSocket == 0 {
		return
	}
	if conn, err := net.Dial("unix", path); err == nil {
		conn.Close()
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		_ = os.Remove(path) // Listen reports a failure
	}
}

func listen(address string) (net.Listener, error) {
	if path, ok := strings.CutPrefix(address, "unix:"); ok {
		removeStaleSocket(path)
		return net.Listen("unix", path)
	}
	return net.Listen("tcp", address)
}

// offerProfiles serves the paths of the profiler, which is attached to each engine before any script runs.
func (s *service) offerProfiles(ctx context.Context) func(*vm.Engine, *http.ServeMux) {
	return func(e *vm.Engine, mux *http.ServeMux) {
		if s.profiling {
			profiler.Attach(e).Handle(mux, s.Root, ctx.Done())
			return
		}
		mux.HandleFunc("/profile", func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "start the server with --profile", http.StatusNotFound)
		})
	}
}

func (s *service) run(ctx context.Context, o *options) error {
	if s.Attach = s.offerProfiles(ctx); s.profiling && s.status == "" {
		return errors.New("--profile needs --metrics")
	}
	l, err := listen(s.listen)
	if err != nil {
		return err
	}
	defer l.Close()
	scheme := "http"
	switch secure, err := s.tls.Open(); {
	case err != nil:
		return err
	case s.fastCGI != "" && secure != nil:
		return errors.New("FastCGI has no TLS")
	case s.redirect != "" && secure == nil:
		return errors.New("there is no HTTPS to redirect to")
	case s.fastCGI != "":
		scheme = "fcgi"
	case secure != nil:
		scheme, l = "https", tls.NewListener(l, secure)
	}
	site, err := server.New(s.Config)
	if err != nil {
		return err
	}
	if err := errors.Join(s.serveBeside(ctx, s.status, site.Status), s.serveBeside(ctx, s.redirect, s.tls.Redirect)); err != nil {
		return err
	}
	if s.Development { // tools wait for these words
		fmt.Fprintf(s.Log, "PHP %s Development Server (%s://%s) started\n", core.PHP_VERSION, scheme, l.Addr())
	} else {
		s.reloadOnSignal(ctx, site, o)
		fmt.Fprintf(s.Log, "tusker: serving %s at %s://%s\n", s.Root, scheme, l.Addr())
	}
	if s.fastCGI != "" {
		err = site.ServeFastCGI(ctx, l)
	} else {
		err = server.Serve(ctx, l, site, s.Log)
	}
	if err == nil { // or a worker may never return
		site.Close()
	}
	return err
}
