package native

import "golang.org/x/sys/unix"

const (
	codeSpace = 512 << 20

	lowFlag            = unix.MAP_32BIT
	codeHint, dataHint = 0, 0
)

// The instruction caches of x86-64 are coherent.
func publish(Block) error { return nil }
