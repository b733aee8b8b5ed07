//go:build !unix

package process

import (
	"errors"

	"github.com/tusker-php/tusker/internal/vm"
)

// Extension is empty on this platform.
var Extension = vm.Extension{Name: "standard"}

// Feed fails, as no command can be run on this platform.
func Feed(*vm.VM, string, string, string) (int, error) { return 0, errors.ErrUnsupported }
