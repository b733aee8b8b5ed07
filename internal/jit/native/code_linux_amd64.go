package native

import "golang.org/x/sys/unix"

const (
	codeSpace = 512 << 20

	lowFlag            = unix.MAP_32BIT
	codeHint, dataHint = 0, 0
)

// The instruction caches of x86-64 are coherent.
func publish(Block) error { return nil }

// adoptCodeFile closes the file that was mapped, which the mappings outlive.
func adoptCodeFile(fd int) { unix.Close(fd) }
