//go:build !amd64

package bytescan

func indexPairVector(s string, gap int, p probe) int { return indexPairWords(s, gap, p) }

// FlipAll copies s to dst, with Flip applied to each byte.
func (k Case) FlipAll(dst []byte, s string) { k.flipWords(dst, s) }

// Until counts the bytes before the first member, or with orWide the first byte that is not ASCII.
func (f *Few) Until(s string, orWide bool) int { return f.untilBytes(s, orWide) }

// Mask has bit i set if byte i is a member, for up to 64 bytes.
func (f *Few) Mask(s string) uint64 { return f.maskBytes(s) }

// SkipUTF8 passes valid characters in blocks where the CPU can, so none here.
func SkipUTF8(string, int) (count, size int) { return 0, 0 }

func encodeBase64Blocks([]byte, string) int { return 0 }
func decodeBase64Blocks([]byte, string) int { return 0 }
func encodeHexBlocks([]byte, string) int    { return 0 }
