package ext

import (
	"github.com/tusker-php/tusker/internal/ext/iconv"
	"github.com/tusker-php/tusker/internal/ext/standard/socket"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
)

// NewLoader makes an engine's stream layer, with every extension's wrappers and filters.
func NewLoader() *stream.Loader {
	return &stream.Loader{Protocols: socket.Protocols, Filters: []stream.FilterFactory{iconv.Filter}}
}
