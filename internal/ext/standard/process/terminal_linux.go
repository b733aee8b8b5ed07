package process

import (
	"fmt"

	"github.com/tusker-php/tusker/internal/system"
	"golang.org/x/sys/unix"
)

// openTerminal makes a pseudo-terminal and gives its controlling side and the child's.
func openTerminal() ([]int, error) {
	ours, err := system.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	number, err := unix.IoctlGetUint32(ours, unix.TIOCGPTN)
	if err == nil {
		err = unix.IoctlSetPointerInt(ours, unix.TIOCSPTLCK, 0)
	}
	if err == nil {
		var theirs int
		if theirs, err = system.Open(fmt.Sprint("/dev/pts/", number), unix.O_RDWR|unix.O_NOCTTY, 0); err == nil {
			return []int{ours, theirs}, nil
		}
	}
	_ = unix.Close(ours)
	return nil, err
}
