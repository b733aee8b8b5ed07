// Package cli is the command line, which follows php's.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/engine"
	"github.com/tusker-php/tusker/internal/ext/core"
	"github.com/tusker-php/tusker/internal/ext/phar"
	"github.com/tusker-php/tusker/internal/ext/standard/runtime"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/tokenizer/highlight"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const stdinName = "Standard input code"

// command is one run of the command line.
type command struct {
	*options
	engine         *vm.Engine
	stdin          io.Reader
	stdout, stderr io.Writer
	started        time.Time
	onStart        func(*vm.VM) // optional
}

// Main runs a command line, given without the program's name, and returns the
// exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	if len(args) > 0 {
		switch rest := args[1:]; args[0] {
		case "serve":
			return serve(rest, stdout, stderr)
		case "profile":
			return profile(rest, stdin, stdout, stderr)
		case "explain":
			if i := slices.Index(rest, "--run"); i >= 0 {
				return explainRun(slices.Concat(rest[:i], rest[i+1:]), stdin, stdout, stderr)
			}
			return explainFile(rest, stdin, stdout, stderr)
		}
	}
	o, err := parseOptions(args)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintln(stderr, err)
		fmt.Fprint(stdout, usage)
		return 1
	} else if err != nil {
		fmt.Fprintln(stdout, err)
		return 1
	}
	if o.action == "server" {
		return serveForDevelopment(o, stdout, stderr)
	}
	c := newCommand(o, stdin, stdout, stderr)
	c.engine.Loader.(*stream.Loader).MovesProcess = system.OwnsProcess()
	return c.dispatch()
}

func newCommand(o *options, stdin io.Reader, stdout, stderr io.Writer) *command {
	config := loadConfiguration(o, stderr)
	e := engine.New(engine.Options{Settings: config.settings, Log: stderr})
	e.Files = config.files
	return &command{options: o, engine: e, stdin: stdin, stdout: stdout, stderr: stderr, started: time.Now()}
}

func (c *command) dispatch() int {
	switch c.action {
	case "help", "usage":
		fmt.Fprint(c.stdout, usage)
		return 0
	case "version":
		fmt.Fprintf(c.stdout, "PHP %s (cli) (tusker) (NTS)\n", core.PHP_VERSION)
		if build, ok := debug.ReadBuildInfo(); ok {
			fmt.Fprintf(c.stdout, "tusker %s, built with %s\n", build.Main.Version, build.GoVersion)
		}
		return 0
	case "run":
		return c.request(func(m *vm.VM) { m.RunCode("Command line code", c.subject) })
	case "syntax-check":
		return c.lint()
	case "interactive":
		return c.request(protected(shell))
	case "process-code", "process-file":
		return c.processLines()
	case "syntax-highlight", "syntax-highlighting":
		return c.printSource(highlight.HTML)
	case "strip":
		return c.printSource(highlight.Strip)
	case "info":
		return c.request(protected(func(m *vm.VM) { runtime.Info(m, runtime.INFO_ALL) }))
	case "modules":
		return c.request(protected(listExtensions))
	case "ini":
		return c.request(protected(c.describeConfiguration))
	case "ri", "rextinfo":
		return c.request(protected(c.describeExtension))
	case "rf", "rfunction":
		return c.reflect("ReflectionFunction")
	case "rc", "rclass":
		return c.reflect("ReflectionClass")
	case "re", "rextension":
		return c.reflect("ReflectionExtension")
	}
	if c.begin != "" || c.end != "" {
		return c.processLines()
	}
	c.takeFile()
	return c.withScript(engine.RunScript)
}

// takeFile takes the first argument as the script, unless one is named already.
func (o *options) takeFile() {
	if o.file == "" && len(o.args) > 0 && !o.argsFollowDoubleDash {
		o.file, o.args = o.args[0], o.args[1:]
	}
}

func (o *options) cannotOpen(stderr io.Writer) {
	fmt.Fprintf(stderr, "Could not open input file: %s\n", o.file)
}

// withScript reads the script, from its file or else from standard input, and
// runs a request on it.
func (c *command) withScript(run func(m *vm.VM, path, source string)) int {
	var source []byte
	var err error
	if c.file == "" {
		source, err = io.ReadAll(c.stdin)
	} else {
		source, err = os.ReadFile(c.file)
	}
	if err != nil {
		c.cannotOpen(c.stderr)
		return 1
	}
	return c.request(func(m *vm.VM) {
		path := stdinName
		if c.file != "" {
			real, _ := stream.Realpath(m, c.file)
			path = cmp.Or(real, c.file) // a pipe has no real path
		}
		run(m, path, phar.Script(m, path, value.ViewBytes(source)))
	})
}

func (c *command) lint() (status int) {
	for first := true; first || len(c.args) > 0; first = false {
		c.takeFile()
		name := cmp.Or(c.file, stdinName)
		status = max(status, c.withScript(func(m *vm.VM, _, source string) {
			if m.Lint(name, source) {
				m.Echo("No syntax errors detected in " + name + "\n")
			} else {
				m.Echo("Errors parsing " + name + "\n")
			}
		}))
		if c.file = ""; c.argsFollowDoubleDash {
			break
		}
	}
	return status
}

// terminate is PHP's last resort against a builtin that ignores the time limit.
func (c *command) terminate(limit, grace int64) {
	fmt.Fprintf(c.stderr, "\nFatal error: Maximum execution time of %d+%d seconds exceeded (terminated) in Unknown on line 0\n", limit, grace)
	os.Exit(124)
}

// request runs one request, and gives its exit status.
func (c *command) request(run func(m *vm.VM)) int {
	m := c.engine.New(vm.Config{
		Stdin: c.stdin, Stdout: c.stdout, Stderr: c.stderr, SAPI: "cli", Env: os.Environ(),
		Args: append([]string{cmp.Or(c.file, stdinName)}, c.args...), Superglobal: c.superglobal, OnOverrun: c.terminate,
	})
	defer m.Close()
	if c.onStart != nil {
		c.onStart(m)
	}
	m.SetGlobal("argv", argumentList(m))
	stream.OpenStandard(m)
	m.SetGlobal("argc", value.Int(len(m.Config.Args)))
	m.ProvideRequestVariables()
	m.Superglobal("_SERVER")
	engine.StartUp(m)
	if !m.Protect(func() { refuseRemovedSettings(m) }) {
		return 1
	}
	run(m)
	return m.Shutdown()
}

// refuseRemovedSettings keeps a script from running without the protection or syntax that its php.ini asks for.
func refuseRemovedSettings(m *vm.VM) {
	for _, name := range [...]string{"allow_call_time_pass_reference", "asp_tags", "magic_quotes_gpc", "magic_quotes_runtime",
		"magic_quotes_sybase", "register_globals", "register_long_arrays", "safe_mode", "track_errors"} {
		if vm.ParseInt(m.Engine.Settings[name]) != 0 {
			m.Report(vm.Diagnostic{Level: vm.ECoreError, Message: "Directive '" + name + "' is no longer available in PHP", Position: vm.Position{File: "Unknown"}})
		}
	}
}

func argumentList(m *vm.VM) value.Value {
	list := m.NewArray(len(m.Config.Args))
	for _, arg := range m.Config.Args {
		m.Append(list, m.Str(arg))
	}
	return list.Value()
}

func (c *command) superglobal(m *vm.VM, name string) value.Value {
	if name != "_SERVER" && name != "_ENV" || !strings.Contains(strings.ToUpper(m.INI("variables_order")), name[1:2]) {
		return value.EmptyArray().Value()
	}
	a := m.NewMap(len(m.Config.Env) + 9)
	for _, entry := range os.Environ() {
		key, text, _ := strings.Cut(entry, "=")
		m.SetStr(a, key, m.Str(text))
	}
	if name == "_ENV" {
		return a.Value()
	}
	self := m.Config.Args[0]
	for _, pair := range [...][2]string{
		{"PHP_SELF", self}, {"SCRIPT_NAME", self}, {"SCRIPT_FILENAME", c.file}, {"PATH_TRANSLATED", c.file}, {"DOCUMENT_ROOT", ""},
	} {
		m.SetStr(a, pair[0], m.Str(pair[1]))
	}
	m.SetStr(a, "REQUEST_TIME", value.Int(c.started.Unix()))
	m.SetStr(a, "REQUEST_TIME_FLOAT", value.Float(float64(c.started.UnixMicro())/1e6))
	m.SetStr(a, "argv", argumentList(m))
	m.SetStr(a, "argc", value.Int(len(m.Config.Args)))
	return a.Value()
}
