// Package sapi holds the functions that exist only under a web server.
//
//php:extension standard
package sapi

import (
	"net/textproto"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/output"
	"github.com/tusker-php/tusker/internal/ext/standard/web"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Hooks are the server's side of the functions.
type Hooks struct {
	// Finish completes the response, and reports false if it was complete.
	Finish func(*vm.VM) bool
	// Handle waits for a request and answers it, or reports false to stop the worker.
	Handle func(*vm.VM, *vm.Callable) bool
}

var hooks vm.Key[Hooks]

// HooksOf gives the VM's hooks, for the server to set.
func HooksOf(m *vm.VM) *Hooks { return hooks.Get(m) }

// For gives the functions that a kind of server has. Programs test which exist.
func For(fastCGI, worker bool) *vm.Extension {
	x := Extension
	x.Funcs = slices.DeleteFunc(slices.Clone(x.Funcs), func(f vm.Builtin) bool {
		return f.Name == "fastcgi_finish_request" && !fastCGI || f.Name == "frankenphp_handle_request" && !worker
	})
	return &x
}

//php:func apache_request_headers(): array
//php:alias getallheaders
func requestHeaders(m *vm.VM) *value.Array {
	headers, variables := m.NewArray(0), web.RequestOf(m).Variables
	if variables == nil {
		return headers
	}
	for name, text := range variables {
		if name, ok := strings.CutPrefix(name, "HTTP_"); ok || text != "" && (name == "CONTENT_TYPE" || name == "CONTENT_LENGTH") {
			m.SetStr(headers, textproto.CanonicalMIMEHeaderKey(strings.ReplaceAll(name, "_", "-")), m.Str(text))
		}
	}
	return headers
}

//php:func apache_response_headers(): array
func responseHeaders(m *vm.VM) *value.Array {
	headers := m.NewArray(0)
	for _, line := range output.ResponseOf(m).Headers {
		if name, text, ok := strings.Cut(line, ":"); ok {
			m.SetStr(headers, name, m.Str(strings.TrimLeft(text, " \t")))
		}
	}
	return headers
}

//php:func fastcgi_finish_request(): bool
func finishRequest(m *vm.VM) bool { return HooksOf(m).Finish(m) }

//php:func frankenphp_handle_request(callable $callback): bool
func handleRequest(m *vm.VM, c *vm.Callable) (bool, error) {
	handle := HooksOf(m).Handle
	if handle == nil {
		return false, m.Throw("RuntimeException", "frankenphp_handle_request() called while not in worker mode")
	}
	return handle(m, c), nil
}
