package heap

import "golang.org/x/sys/windows"

func mapAt(base uintptr, size int) uintptr {
	p, _ := windows.VirtualAlloc(base, uintptr(size), windows.MEM_RESERVE|windows.MEM_COMMIT, windows.PAGE_READWRITE)
	return p
}

// Map reserves zeroed memory, or returns 0.
func Map(size int) uintptr { return mapAt(0, size) }

// Unmap returns a whole mapping to the system.
func Unmap(base uintptr, _ int) { _ = windows.VirtualFree(base, 0, windows.MEM_RELEASE) }

// Windows cannot trim a mapping, so this finds a hole and maps inside it.
func mapAligned(size, align int, _ bool) uintptr {
	for {
		raw := Map(size + align)
		if raw == 0 {
			return 0
		}
		Unmap(raw, size+align)
		if base := mapAt((raw+uintptr(align)-1)&^uintptr(align-1), size); base != 0 {
			return base
		}
	}
}

func remap(uintptr, int, int) uintptr { return 0 }

func populateAside(uintptr, int) {}
