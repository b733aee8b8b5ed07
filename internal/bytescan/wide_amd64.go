package bytescan

import "golang.org/x/sys/cpu"

// These need AVX2. The coders do whole blocks, and give how much of s they took.

//go:noescape
func untilVector(f *Few, s string, wide int) int

//go:noescape
func encodeBase64Vector(dst *byte, s string) int

//go:noescape
func decodeBase64Vector(dst *byte, s string) int

//go:noescape
func encodeHexVector(dst *byte, s string) int

// Until counts the bytes before the first member, or with orWide the first byte that is not ASCII.
func (f *Few) Until(s string, orWide bool) int {
	switch {
	case len(s) < 16 || !cpu.X86.HasAVX2:
		return f.untilBytes(s, orWide)
	case orWide:
		return untilVector(f, s, -1)
	}
	return untilVector(f, s, 0)
}

func encodeBase64Blocks(dst []byte, s string) int {
	if len(s) < 28 || !cpu.X86.HasAVX2 {
		return 0
	}
	return encodeBase64Vector(&dst[:len(s)/3*4][0], s)
}

func decodeBase64Blocks(dst []byte, s string) int {
	if len(s) < 44 || !cpu.X86.HasAVX2 {
		return 0
	}
	return decodeBase64Vector(&dst[:len(s)/4*3][0], s)
}

func encodeHexBlocks(dst []byte, s string) int {
	if len(s) < 16 || !cpu.X86.HasAVX2 {
		return 0
	}
	return encodeHexVector(&dst[:2*len(s)][0], s)
}
