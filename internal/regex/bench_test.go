package regex

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkFindAll(b *testing.B) {
	var log strings.Builder
	notes := []string{"ok", "mail sent to box%d@example.org", "retry retry after %d ms", "Slow  query, see ticketNumber %d", "café naïve %d"}
	for i := range 200 {
		fmt.Fprintf(&log, "192.0.2.%d [2022-03-%02d 10:15] \"GET /users/%d/profile\" %d 512 "+notes[i%4+1]+"\n", i, i%28, i*37, 200+i%2*204, i)
	}
	subject := log.String()
	for _, c := range []struct{ name, pattern, flags string }{
		{"line", `^(\S+) \[([^\]]+)\] "([A-Z]+) ([^"]*)" (\d{3}) (\d+) (.*)$`, "m"},
		{"mail", `[\w.+-]+@[\w-]+(?:\.\w+)+`, ""},
		{"doubled", `\b([a-z]+) \1\b`, ""},
		{"accented", `\p{L}*[éï]\p{L}*`, "u"},
		{"lazy", `^.*?" 404 (\d+)`, "m"},
		{"date", `(\d{4})-(\d\d)-(\d\d)`, ""},
		{"spaces", `[\s,]+`, ""},
		{"tokens", `\d+|"[^"]*"|\w+|\s+|[\[\]]|.`, ""},
	} {
		re, err := Compile(c.pattern, flagsOf(c.flags))
		if err != nil {
			b.Fatal(err)
		}
		b.Run(c.name, func(b *testing.B) {
			var m Matcher
			b.SetBytes(int64(len(subject)))
			for b.Loop() {
				for pos := 0; m.Find(re, subject, pos, 0) == Matched; {
					_, pos = m.Group(0)
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	for b.Loop() {
		if _, err := Compile(`^/(?:users/(\d+)/profile|blog/\d{4}/([\w-]+)\.html|api/v\d/orders/(\d+))(?:\?.*)?$`, 0); err != nil {
			b.Fatal(err)
		}
	}
}
