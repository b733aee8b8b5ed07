//go:build unix

package heap

import "golang.org/x/sys/unix"

// Map reserves zeroed memory that costs nothing until touched, or returns 0.
func Map(size int) uintptr {
	p, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON|unix.MAP_NORESERVE)
	if err != nil {
		return 0
	}
	return uintptr(p)
}

// Unmap returns mapped memory to the system.
func Unmap(base uintptr, size int) {
	if size > 0 {
		_ = unix.MunmapPtr(Pointer(base), uintptr(size)) // fails only for a bad range
	}
}

func mapAligned(size, align int, hugePages bool) uintptr {
	raw := Map(size + align)
	if raw == 0 {
		return 0
	}
	base := (raw + uintptr(align) - 1) &^ uintptr(align-1)
	Unmap(raw, int(base-raw))
	Unmap(base+uintptr(size), align-int(base-raw))
	if hugePages {
		adviseHugePages(base, size)
	}
	return base
}
