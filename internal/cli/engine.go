package cli

import (
	"io"

	"github.com/tusker-php/tusker/internal/ext"
	"github.com/tusker-php/tusker/internal/ext/date"
	"github.com/tusker-php/tusker/internal/jit"
	"github.com/tusker-php/tusker/internal/vm"
)

// newEngine is the one place where an engine gets its parts.
func newEngine(settings map[string]string, stderr io.Writer) *vm.Engine {
	e := &vm.Engine{Extensions: ext.All, Loader: ext.NewLoader(), Settings: settings, LogTime: date.LogTime}
	jit.Install(e, stderr)
	return e
}
