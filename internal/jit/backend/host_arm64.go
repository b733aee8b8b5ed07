package backend

import "github.com/tusker-php/tusker/internal/jit/arm64"

type (
	emitter  = arm64.Emitter
	features = arm64.Reach
)

var machine = &arm64.Machine

func host() (f features, ok bool) { return arm64.Near, true }
