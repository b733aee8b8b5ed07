package digest

import (
	"bytes"
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"
)

func sample() []byte {
	data := make([]byte, 2500)
	for i := range data {
		data[i] = byte((i*i + 7*i) >> 2)
	}
	return data
}

// Each line of digests.txt holds what PHP 8.5 gives for one algorithm: the MD5 of its digests of
// many prefixes of the sample, and the CRC-32 of a serialized state.
func TestAlgorithmsMatchPHP(t *testing.T) {
	file, err := os.ReadFile("testdata/digests.txt")
	if err != nil {
		t.Fatal(err)
	}
	data, lengths := sample(), []int{}
	for n := range 261 {
		lengths = append(lengths, n)
	}
	for i, want := range strings.Split(strings.TrimSpace(string(file)), "\n") {
		a := &Algorithms[i]
		hashes := []Hash{a.New(Options{}), a.New(Options{Seed: 0x123456789})}
		state := "-"
		if a.Traits&Keyed != 0 {
			hashes = append(hashes, a.New(Options{Secret: data[:141]}))
		} else {
			state = stateChecksum(a, data[1:8])
		}
		var all []byte
		for _, n := range append(lengths, 1024, 1025, 2500) {
			for _, h := range hashes {
				h.Reset()
				h.Write(data[:n/3])
				h.Write(data[n/3 : n])
				all = h.Sum(all)
			}
		}
		if got := fmt.Sprintf("%s %x %s", a.Name, md5.Sum(all), state); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func stateChecksum(a *Algorithm, data []byte) string {
	h := a.New(Options{})
	h.Write(data)
	var text []byte
	for _, f := range Save(h) {
		if f.Kind == IntField {
			text = fmt.Append(text, f.Int)
		}
		text = append(append(text, f.Bytes...), ',')
	}
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text))
}

func TestSavedAndClonedStatesContinue(t *testing.T) {
	data := sample()[:400]
	for i := range Algorithms {
		a := &Algorithms[i]
		for cut := 0; cut < 300; cut += 13 {
			h := a.New(Options{Seed: 5})
			h.Write(data[:cut])
			resumed := h.Clone()
			if a.Traits&Keyed == 0 {
				resumed = a.New(Options{})
				if code := Restore(resumed, Save(h)); code != 0 {
					t.Fatalf("%s: code %d", a.Name, code)
				}
			}
			h.Write(data[cut:])
			resumed.Write(data[cut:])
			if !bytes.Equal(h.Sum(nil), resumed.Sum(nil)) {
				t.Fatalf("%s differs when resumed at %d", a.Name, cut)
			}
		}
	}
}

func TestHMAC(t *testing.T) {
	a := &Algorithms[Index("SHA256")]
	for _, size := range []int{0, 5, 64, 65, 300} {
		var m HMAC
		m.Start(a, a.New(Options{}), sample()[:size])
		m.Write([]byte("message"))
		want := hmac.New(sha256.New, sample()[:size])
		want.Write([]byte("message"))
		if !bytes.Equal(m.Finish(nil), want.Sum(nil)) {
			t.Errorf("wrong code for a key of %d bytes", size)
		}
	}
}
