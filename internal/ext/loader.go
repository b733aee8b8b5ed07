package ext

import (
	"slices"

	"github.com/tusker-php/tusker/internal/ext/iconv"
	"github.com/tusker-php/tusker/internal/ext/phar"
	"github.com/tusker-php/tusker/internal/ext/standard/socket"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/zip"
	"github.com/tusker-php/tusker/internal/ext/zlib"
)

// NewLoader makes an engine's stream layer, with every extension's wrappers and filters.
func NewLoader() *stream.Loader {
	return &stream.Loader{
		Protocols: slices.Concat(socket.Protocols, zlib.Protocols, phar.Protocols, zip.Protocols),
		Script:    phar.Script,
		Redirect:  phar.Redirect,
		Filters:   []stream.FilterFactory{zlib.Filter, iconv.Filter},
	}
}
