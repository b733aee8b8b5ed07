//go:build !unix

package socket

import (
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/vm"
)

// Extension is empty on this platform.
var Extension = vm.Extension{Name: "standard"}

// Protocols is empty on this platform.
var Protocols []stream.Protocol
