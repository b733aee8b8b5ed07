//go:build amd64 || arm64

package heap

// Prefetch starts to bring memory into the cache. The addresses need not be valid.
//
//go:noescape
func Prefetch(addresses *[8]uintptr)
