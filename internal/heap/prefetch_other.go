//go:build !amd64 && !arm64

package heap

func Prefetch(*[8]uintptr) {}
