package crypt

import (
	"bytes"
	"crypto/md5"
	"hash"
	"strconv"
	"strings"
)

func sumOf(h hash.Hash, parts ...[]byte) []byte {
	h.Reset()
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

// cycle repeats b up to a length.
func cycle(b []byte, length int) []byte { return bytes.Repeat(b, length/len(b)+1)[:length] }

func saltOf(text string, limit int) []byte {
	text, _, _ = strings.Cut(text, "$")
	return []byte(text[:min(len(text), limit)])
}

// stretch is the loop of rounds that the MD5 and SHA schemes share.
func stretch(h hash.Hash, sum, password, salt []byte, rounds int, poll func()) []byte {
	for i := range rounds {
		first, last := sum, password
		if i%2 != 0 {
			first, last = password, sum
		}
		h.Reset()
		h.Write(first)
		if i%3 != 0 {
			h.Write(salt)
		}
		if i%7 != 0 {
			h.Write(password)
		}
		h.Write(last)
		sum = h.Sum(sum[:0])
		poll()
	}
	return sum
}

// appendGroup writes up to three bytes, taken as a big-endian number, from the low end.
func appendGroup(b []byte, group ...byte) []byte {
	n := 0
	for _, x := range group {
		n = n<<8 | int(x)
	}
	for range len(group) + 1 {
		b, n = append(b, alphabet[n&63]), n>>6
	}
	return b
}

func cryptMD5(password []byte, setting string) string {
	h, prefix, salt := md5.New(), []byte(setting[:3]), saltOf(setting[3:], 8)
	parts := [][]byte{password, prefix, salt, cycle(sumOf(h, password, salt, password), len(password))}
	for n := len(password); n > 0; n >>= 1 {
		parts = append(parts, []byte{password[0] * byte(1-n&1)})
	}
	sum := stretch(h, sumOf(h, parts...), password, salt, 1000, func() {})
	out := append(append(prefix, salt...), '$')
	for i := range 4 {
		out = appendGroup(out, sum[i], sum[i+6], sum[i+12])
	}
	return string(appendGroup(appendGroup(out, sum[4], sum[10], sum[5]), sum[11]))
}

func cryptSHA(h hash.Hash, password []byte, setting string, poll func()) (string, bool) {
	out, rest, rounds := []byte(setting[:3]), setting[3:], 5000
	if text, ok := strings.CutPrefix(rest, "rounds="); ok {
		if number, after, ok := strings.Cut(text, "$"); ok && strings.Trim(number, "+-0123456789") == "" {
			if rounds, _ = strconv.Atoi(number); rounds < 1000 || rounds > 999999999 {
				return "", false
			}
			out, rest = append(out, "rounds="+strconv.Itoa(rounds)+"$"...), after
		}
	}
	salt := saltOf(rest, 16)
	alternate := sumOf(h, password, salt, password)
	parts := [][]byte{password, salt, cycle(alternate, len(password))}
	for n := len(password); n > 0; n >>= 1 {
		parts = append(parts, [2][]byte{password, alternate}[n&1])
	}
	sum := sumOf(h, parts...)
	disguise := func(b []byte, times int) []byte {
		h.Reset()
		for range times {
			h.Write(b)
			poll()
		}
		return cycle(h.Sum(nil), len(b))
	}
	sum = stretch(h, sum, disguise(password, len(password)), disguise(salt, 16+int(sum[0])), rounds, poll)

	out = append(append(out, salt...), '$')
	third, turn := len(sum)/3, 1
	if len(sum) == 32 {
		turn = 2
	}
	for i := range third {
		at := func(k int) byte { return sum[i+(i*turn+k)%3*third] }
		out = appendGroup(out, at(0), at(1), at(2))
	}
	if len(sum) == 32 {
		return string(appendGroup(out, sum[31], sum[30])), true
	}
	return string(appendGroup(out, sum[63])), true
}
