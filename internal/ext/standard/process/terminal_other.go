//go:build unix && !linux

package process

import "golang.org/x/sys/unix"

func openTerminal() ([]int, error) { return nil, unix.ENOSYS }
