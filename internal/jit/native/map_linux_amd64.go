package native

import (
	"fmt"

	"golang.org/x/sys/unix"
)

const (
	readWrite = unix.PROT_READ | unix.PROT_WRITE
	anonymous = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
)

// mapCode maps one memory file twice, so that no address is both writable and executable.
func mapCode() (writable []byte, executable uintptr, data []byte, err error) {
	var exec []byte
	defer func() {
		if err != nil {
			unmap(exec)
			unmap(writable)
			writable, err = nil, fmt.Errorf("native: mapping code memory: %w", err)
		}
	}()
	fd, err := unix.MemfdCreate("tusker-jit", unix.MFD_CLOEXEC)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	if err = unix.Ftruncate(fd, codeSpace); err != nil {
		return
	}
	if exec, err = unix.Mmap(fd, 0, codeSpace, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED|unix.MAP_32BIT); err != nil {
		return
	}
	if writable, err = unix.Mmap(fd, 0, codeSpace, readWrite, unix.MAP_SHARED); err != nil {
		return
	}
	data, err = unix.Mmap(-1, 0, dataSpace, readWrite, anonymous|unix.MAP_32BIT)
	return writable, address(exec), data, err
}

// mapStack maps size bytes, of which the lowest page faults.
func mapStack(size int) ([]byte, error) {
	mem, err := unix.Mmap(-1, 0, size, readWrite, anonymous|unix.MAP_STACK)
	if err == nil {
		if err = unix.Mprotect(mem[:pageSize], unix.PROT_NONE); err == nil {
			return mem, nil
		}
		unmap(mem)
	}
	return nil, fmt.Errorf("native: mapping a stack: %w", err)
}

func populate(mem []byte) {
	_ = unix.Madvise(mem, unix.MADV_POPULATE_WRITE) // only advice
}

func unmap(mem []byte) {
	_ = unix.Munmap(mem) // fails only for memory that is not mapped
}
