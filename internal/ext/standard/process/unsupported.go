//go:build !unix

package process

import "github.com/tusker-php/tusker/internal/vm"

// Extension is empty on this platform.
var Extension = vm.Extension{Name: "standard"}
