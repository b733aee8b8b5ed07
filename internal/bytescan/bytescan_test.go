package bytescan

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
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
		if len(digits) > 0 && r.IntN(2) == 0 {
			digits[r.IntN(len(digits))] = byte(r.Uint32())
		}
		want, wantErr = hex.DecodeString(string(digits))
		if got = make([]byte, len(s)); DecodeHex(got, string(digits)) != (wantErr == nil) || wantErr == nil && string(got) != string(want) {
			t.Fatalf("%q decodes to %q", digits, got)
		}
		for _, s := range [...]string{s, string(text)} {
			if few.Mask(s) != few.maskBytes(s) || few.Until(s, false) != few.untilBytes(s, false) || few.Until(s, true) != few.untilBytes(s, true) {
				t.Fatalf("scans of %q differ", s)
			}
		}
	}
}

func TestSkipUTF8PassesOnlyValidText(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	edges := []rune{'a', 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x10ffff}
	const faults = "a\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xe0\xed\xef\xf0\xf4\xf5\xff"
	for range 30000 {
		var b []byte
		for range r.IntN(80) {
			b = utf8.AppendRune(b, edges[r.IntN(len(edges))])
		}
		for i := r.IntN(3); i > 0 && len(b) > 0; i-- {
			b[r.IntN(len(b))] = faults[r.IntN(len(faults))]
		}
		most := r.IntN(200)
		if count, size := SkipUTF8(string(b), most); !utf8.Valid(b[:size]) || count != utf8.RuneCount(b[:size]) || count > most {
			t.Fatalf("%d characters in %d bytes of %q", count, size, b)
		}
	}
}

func TestCountAgreesWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := func(n int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = "ab\x00\xe1"[r.IntN(1+r.IntN(4))]
		}
		return string(b)
	}
	for range 20000 {
		s, needle := text(r.IntN(100)), text(1+r.IntN(5))
		if got, want := Count(s, needle), strings.Count(s, needle); got != want {
			t.Fatalf("%q in %q: %d, want %d", needle, s, got, want)
		}
	}
}
