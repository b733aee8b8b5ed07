package jittest

import (
	_ "embed"
	"regexp"
	"sync"
)

// types are the letters of variables: int, float, string, bool, list of ints, hash,
// nested list, object, closure and mixed.
const types = "ifsbahnocm"

var symbolPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[A-Za-z]+0?>`) })

// Every program has the first production of each list, and a random part of the rest.
var (
	// expressions has a symbol on each line. X0 is an X that uses no variable but $t.
	//go:embed grammar/expressions.txt
	expressions string
	// statements are in groups, of which a program has the first and some others.
	//go:embed grammar/statements.txt
	statements string
	//go:embed grammar/blocks.txt
	blocks string
	// changes are statements for the late rounds.
	//go:embed grammar/changes.txt
	changes string
	// functions are the ways to declare f§ around a body.
	//go:embed grammar/functions.txt
	functions string
)
