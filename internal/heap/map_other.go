//go:build unix && !linux

package heap

func adviseHugePages(uintptr, int) {}

func populateAside(uintptr, int) {}

func remap(uintptr, int, int) uintptr { return 0 }
