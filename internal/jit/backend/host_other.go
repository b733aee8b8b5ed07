//go:build !arm64

package backend

import "github.com/tusker-php/tusker/internal/jit/amd64"

type (
	emitter  = amd64.Emitter
	features = amd64.Features
)

var machine = &amd64.Machine

func host() (f features, ok bool) { return amd64.Host() }
