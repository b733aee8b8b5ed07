package cli

import (
	"github.com/tusker-php/tusker/internal/ext"
	"github.com/tusker-php/tusker/internal/vm"
)

// newEngine is the one place where an engine gets its parts.
func newEngine(settings map[string]string) *vm.Engine {
	return &vm.Engine{Extensions: ext.All, Loader: ext.NewLoader(), Settings: settings}
}
