package heap

import "golang.org/x/sys/unix"

func adviseHugePages(base uintptr, size int) {
	_ = unix.Madvise(Bytes(base, size), unix.MADV_HUGEPAGE) // only a hint
}

// populateAside has another thread take the page faults. It changes no byte, so it does no
// harm if the range has been unmapped by then.
func populateAside(base uintptr, size int) {
	go func() { _ = unix.Madvise(Bytes(base, size), unix.MADV_POPULATE_WRITE) }() // only a hint
}

func remap(base uintptr, oldSize, newSize int) uintptr {
	p, err := unix.MremapPtr(Pointer(base), uintptr(oldSize), nil, uintptr(newSize), unix.MREMAP_MAYMOVE)
	if err != nil {
		return 0
	}
	return uintptr(p)
}
