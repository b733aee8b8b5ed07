package bytescan

// The assembly uses only SSE2, which every amd64 has, and needs 16 positions.

//go:noescape
func indexPairVector(s string, gap int, p probe) int

//go:noescape
func flipVector(dst *byte, s string, first Case)

// FlipAll copies s to dst, with Flip applied to each byte.
func (k Case) FlipAll(dst []byte, s string) {
	if len(s) < 16 {
		k.flipWords(dst, s)
	} else {
		flipVector(&dst[:len(s)][0], s, k)
	}
}
