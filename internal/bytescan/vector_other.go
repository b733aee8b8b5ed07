//go:build !amd64

package bytescan

func indexPair(s string, gap int, p probe) int { return indexPairWords(s, gap, p) }

// FlipAll copies s to dst, with Flip applied to each byte.
func (k Case) FlipAll(dst []byte, s string) { k.flipWords(dst, s) }
