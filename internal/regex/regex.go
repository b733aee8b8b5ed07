// Package regex matches Perl-compatible regular expressions with the syntax, results and compile
// errors of PCRE2 10.47.
//
// A pattern is parsed to a tree (parse*.go), checked (resolve.go), flattened to instructions
// (compile.go) and given look-ahead guards (optimize.go) and a plan for finding starts (search.go).
// A Matcher runs the instructions with a backtrack stack of its own (exec.go). Those of a
// hot pattern become machine code (machine.go, assemble*.go).
package regex

import (
	"strconv"
	"sync/atomic"
)

// Flags are the options of a pattern.
type Flags uint32

const (
	Caseless Flags = 1 << iota
	Multiline
	DotAll
	Extended
	Anchored
	DollarEndOnly
	Ungreedy
	UTF // pattern and subject are UTF-8
	UCP // \d, \s, \w, \b and POSIX classes follow Unicode properties
	DupNames
	NoAutoCapture
	CaselessRestrict // ASCII and other characters never match each other caselessly

	extendedMore
	asciiDigit
	asciiSpace
	asciiWord
	asciiPosix
	asciiPosixDigit
	turkishCasing
)

// Regexp is a compiled pattern. Goroutines may share it.
type Regexp struct {
	prog      []inst
	flags     Flags
	newline   newlineKind
	groups    int // with group 0
	registers int
	names     []string // by group; nil if none has a name
	marks     []string
	options   MatchOptions // those that the pattern sets itself
	stepLimit int          // from (*LIMIT_MATCH=n), or -1
	hasMarks  bool
	start     startPlan

	work  atomic.Int64   // of searches, until the pattern is hot
	entry atomic.Uintptr // of its machine code, from then on
}

// SyntaxError is a fault in a pattern.
type SyntaxError struct {
	Message string
	Offset  int
}

func (e *SyntaxError) Error() string { return e.Message + " at offset " + strconv.Itoa(e.Offset) }

// Compile parses and optimizes a pattern. The error is a *SyntaxError. The result may refer to pattern's bytes.
func Compile(pattern string, flags Flags) (re *Regexp, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *SyntaxError:
			re, err = nil, fault
		default:
			panic(fault)
		}
	}()
	t := parse(pattern, flags)
	t.resolve()
	re = generate(t)
	addGuards(re, t)
	re.start = planStart(re, t)
	return re, nil
}

func fail(message string, offset int) { panic(&SyntaxError{message, offset}) }

// Groups returns the number of capture groups, counting the whole match as group 0.
func (re *Regexp) Groups() int { return re.groups }

// Names returns the name of each group, "" where it has none, or nil if no group is named.
func (re *Regexp) Names() []string { return re.names }

// IsUTF reports whether subjects must be valid UTF-8.
func (re *Regexp) IsUTF() bool { return re.flags&UTF != 0 }

// HasMarks reports whether a match can end with a mark.
func (re *Regexp) HasMarks() bool { return re.hasMarks }

// Size estimates the bytes of memory that re holds.
func (re *Regexp) Size() int { return 1024 + 160*len(re.prog) }
