// Package jittest generates PHP programs from a seed, for tests that compare the
// tiers, and shrinks those that show a difference.
//
// A program calls random functions for many rounds. Each variable's name gives its
// usual type, so the code gets hot on a narrow profile; from a late round on, some
// expressions and statements break those types.
package jittest

import (
	_ "embed"
	"slices"
	"strings"
)

// Prelude declares the classes and functions that every program uses.
//
//go:embed prelude.php
var Prelude string

// Program is a tree of lines.
type Program struct{ root node }

// node is a line, or a block of them.
type node struct {
	text  string
	parts []*node
	fixed bool // the program does not parse without it
}

func (n *node) write(out *strings.Builder) {
	if n.text != "" {
		out.WriteString(n.text)
		out.WriteByte('\n')
	}
	for _, part := range n.parts {
		part.write(out)
	}
}

// Body is the source that follows the Prelude.
func (p *Program) Body() string {
	var out strings.Builder
	p.root.write(&out)
	return out.String()
}

// Source is the whole script.
func (p *Program) Source() string { return Prelude + p.Body() }

// Shrink removes every statement that it can while fails still holds.
func (p *Program) Shrink(fails func() bool) {
	for p.root.shrink(fails) {
	}
}

func (n *node) shrink(fails func() bool) (smaller bool) {
	for i := len(n.parts) - 1; i >= 0; i-- {
		all, part := n.parts, n.parts[i]
		if !part.fixed {
			if n.parts = slices.Concat(all[:i], all[i+1:]); fails() {
				smaller = true
				continue
			}
			n.parts = all
		}
		smaller = part.shrink(fails) || smaller
	}
	return smaller
}
