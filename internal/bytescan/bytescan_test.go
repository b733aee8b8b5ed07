package bytescan

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"
)

func mapBytes(s string, f func(byte) byte) string {
	b := []byte(s)
	for i, c := range b {
		b[i] = f(c)
	}
	return string(b)
}

func TestAgreesWithPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(n int, alphabet string) string {
		return mapBytes(strings.Repeat(" ", n), func(byte) byte { return alphabet[r.IntN(len(alphabet))] })
	}
	for range 30000 {
		alphabet := "aAb\x00\x01zZ@[`{\xc1\xe1\xff"[:2+r.IntN(13)]
		s, needle := random(r.IntN(90), alphabet), random(r.IntN(6), alphabet)
		lower, lowerNeedle := mapBytes(s, Upper.Flip), mapBytes(needle, Upper.Flip)
		got := [...]int{Index(s, needle), LastIndex(s, needle), IndexFold(s, needle), LastIndexFold(s, needle), CompareFold(s, lower)}
		want := [...]int{strings.Index(s, needle), strings.LastIndex(s, needle), strings.Index(lower, lowerNeedle), strings.LastIndex(lower, lowerNeedle), 0}
		if got != want {
			t.Fatalf("%q in %q: got %v, want %v", needle, s, got, want)
		}
		for _, k := range [...]Case{Upper, Lower} {
			want, fast, portable := mapBytes(s, k.Flip), make([]byte, len(s)), make([]byte, len(s))
			k.FlipAll(fast, s)
			k.flipWords(portable, s)
			if string(fast) != want || string(portable) != want || k.In(s) != (want != s) {
				t.Fatalf("case %c of %q: got %q and %q", k, s, fast, portable)
			}
		}
	}
}

func TestCodersAgreeWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	few := Few{NoNUL, '&' & 15: '&', '<' & 15: '<'}
	for range 20000 {
		s := mapBytes(strings.Repeat(" ", r.IntN(150)), func(byte) byte { return byte(r.Uint32()) })
		text, digits := make([]byte, base64.StdEncoding.EncodedLen(len(s))), make([]byte, 2*len(s))
		EncodeBase64(text, s)
		EncodeHex(digits, s)
		if string(text) != base64.StdEncoding.EncodeToString([]byte(s)) || string(digits) != hex.EncodeToString([]byte(s)) {
			t.Fatalf("%q gives %s and %s", s, text, digits)
		}
		if len(text) > 0 && r.IntN(2) == 0 {
			text[r.IntN(len(text))] = byte(r.Uint32())
		}
		want, wantErr := base64.StdEncoding.DecodeString(string(text))
		got := make([]byte, len(text)/4*3)
		if n, err := DecodeBase64(got, string(text)); (err == nil) != (wantErr == nil) || err == nil && string(got[:n]) != string(want) {
			t.Fatalf("%q decodes to %q, %v", text, got[:n], err)
		}
		for _, s := range [...]string{s, string(text)} {
			if few.Until(s, false) != few.untilBytes(s, false) || few.Until(s, true) != few.untilBytes(s, true) {
				t.Fatalf("scans of %q differ", s)
			}
		}
	}
}
