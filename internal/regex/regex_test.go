package regex

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/jit/backend"
)

func flagsOf(letters string) (flags Flags) {
	for _, c := range letters {
		flags |= [...]Flags{Caseless, Multiline, DotAll, Extended, UTF | UCP, Ungreedy, DollarEndOnly, Anchored}[strings.IndexRune("imsxuUDA", c)]
	}
	return flags
}

// describe gives the compile error, or the offsets of the groups and the mark, or "" for no match.
func describe(m *Matcher, pattern, letters, subject string) string {
	re, err := Compile(pattern, flagsOf(letters))
	if err != nil {
		return err.Error()
	}
	m.Portable = true
	text := describeMatch(m, re, subject)
	if re.compileToMachine(); re.entry.Load() == 0 && backend.Available() && !re.start.skipCRLF {
		_, err := assemble(re)
		return fmt.Sprint("no machine code: ", err)
	}
	if m.Portable = false; describeMatch(m, re, subject) != text {
		return "machine code differs: " + describeMatch(m, re, subject)
	}
	return text
}

func describeMatch(m *Matcher, re *Regexp, subject string) (text string) {
	switch result := m.Find(re, subject, 0, 0); result {
	case NoMatch:
		return ""
	case Matched:
	default:
		return fmt.Sprint("result ", result)
	}
	for i := range m.Count() {
		start, end := m.Group(i)
		text += fmt.Sprintf("%d,%d ", start, end)
	}
	if m.Mark() != "" {
		text += "mark=" + m.Mark()
	}
	return text
}

func mustCompile(t *testing.T, pattern string) *Regexp {
	t.Helper()
	re, err := Compile(pattern, 0)
	if err != nil {
		t.Fatal(err)
	}
	return re
}

func TestLimits(t *testing.T) {
	explosive := mustCompile(t, `^(\w+\s?)+$`)
	subject := strings.Repeat("word", 20) + "!"
	for _, c := range []struct {
		m       *Matcher
		re      *Regexp
		subject string
		want    Result
	}{
		{&Matcher{StepLimit: 1000}, explosive, subject, StepLimitReached},
		{&Matcher{Cancel: func() bool { return true }}, explosive, subject, Cancelled},
		{&Matcher{Cancel: func() bool { return true }}, mustCompile(t, `^(a{300})\1`), strings.Repeat("a", 600), Cancelled},
		{&Matcher{Cancel: func() bool { return true }}, mustCompile(t, `^(a`+strings.Repeat(`()`, 300)+`)(?1)\2`), "aa", Cancelled},
		{&Matcher{Cancel: func() bool { return true }}, mustCompile(t, `^(a(?1)?)\d`), strings.Repeat("a", 3000), Cancelled},
		{&Matcher{StackLimit: 1000}, mustCompile(t, `((?1)|a)`), "a", StackLimitReached},
		{&Matcher{StepLimit: 1000}, mustCompile(t, `^(a+)*z`), strings.Repeat("a", 50), NoMatch},
		{&Matcher{StackLimit: 10}, mustCompile(t, `^(?:a|b)*$`), strings.Repeat("ab", 1<<18), Matched},
	} {
		c.re.compileToMachine()
		for _, c.m.Portable = range []bool{true, false} {
			if got := c.m.Find(c.re, c.subject, 0, 0); got != c.want {
				t.Errorf("portable %v: got result %d, want %d", c.m.Portable, got, c.want)
			}
		}
	}
}

func TestHugePatternsAreRefused(t *testing.T) {
	for _, pattern := range []string{strings.Repeat("a", 1<<20), strings.Repeat(`\W`, 20000), `(?:(?:(?:ab){999}){999}){999}`, `(?:(?:(?:){9999}){9999}){9999}`} {
		if _, err := Compile(pattern, UTF|UCP); err == nil || !strings.HasPrefix(err.Error(), errTooLarge) {
			t.Errorf("%.30s: got %v", pattern, err)
		}
	}
}

func TestFindDoesNotAllocate(t *testing.T) {
	re := mustCompile(t, `(\w+)@((?:\w+\.)+)(?1)`)
	var m Matcher
	if n := testing.AllocsPerRun(10, func() { m.Find(re, "write to box@mail.example.org", 0, 0) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

type recordedCase struct{ pattern, flags, subject, want string }

func recordedCases(t *testing.T) (cases []recordedCase) {
	data, err := os.ReadFile("testdata/matches.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.SplitSeq(string(data), "\n") {
		if fields := strings.Split(line, "\t"); len(fields) == 4 {
			subject, _ := strconv.Unquote(fields[2])
			want, _ := strconv.Unquote(fields[3])
			cases = append(cases, recordedCase{fields[0], fields[1], subject, want})
		}
	}
	return cases
}

func TestRecordedAnswers(t *testing.T) {
	var m Matcher
	for _, c := range recordedCases(t) {
		if got := describe(&m, c.pattern, c.flags, c.subject); got != c.want {
			t.Errorf("/%s/%s on %q: got %q, want %q", c.pattern, c.flags, c.subject, got, c.want)
		}
	}
}
