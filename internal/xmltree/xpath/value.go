package xpath

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/xmltree"
)

type node = xmltree.Node

// Type is the type of a Value.
type Type uint8

const (
	NodeSet Type = iota
	Boolean
	Number
	String
)

// Value is the result of an expression. The zero Value is the empty node-set.
type Value struct {
	Type   Type
	Nodes  []*xmltree.Node // in document order
	number float64         // 0 or 1 for a Boolean
	text   string
}

// OfString, OfNumber and OfBool make Values.
func OfString(s string) Value  { return Value{Type: String, text: s} }
func OfNumber(f float64) Value { return Value{Type: Number, number: f} }
func OfBool(b bool) Value {
	if b {
		return Value{Type: Boolean, number: 1}
	}
	return Value{Type: Boolean}
}

// Bool is boolean().
func (v Value) Bool() bool {
	return len(v.Nodes) > 0 || v.text != "" || v.number != 0 && !math.IsNaN(v.number)
}

// Number is number().
func (v Value) Number() float64 {
	if v.Type == Number || v.Type == Boolean {
		return v.number
	}
	text := strings.Trim(v.String(), xmltree.Blanks)
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(f, 0) || text[0] == '+' || strings.Trim(text, "0123456789.eE+-") != "" {
		return math.NaN()
	}
	return f
}

// String is string().
func (v Value) String() string {
	switch {
	case v.Type == Boolean:
		return strconv.FormatBool(v.Bool())
	case v.Type == Number:
		return formatNumber(v.number)
	case len(v.Nodes) > 0:
		return v.Nodes[0].Content()
	}
	return v.text
}

func formatNumber(f float64) string {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size < math.MaxInt32 && f == math.Trunc(f):
		return strconv.Itoa(int(f))
	case size > 1e9 || size < 1e-5:
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', 14, 64), "e")
		return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".") + "e" + exponent
	}
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', 14, 64), 64)
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// compare applies a comparison, which for a node-set holds if it does for any node.
func compare(op string, a, b Value) bool {
	switch {
	case a.Type == NodeSet && b.Type == Boolean:
		a = OfBool(a.Bool())
	case a.Type == Boolean && b.Type == NodeSet:
		b = OfBool(b.Bool())
	case a.Type == NodeSet:
		return slices.ContainsFunc(a.Nodes, func(n *node) bool { return compare(op, OfString(n.Content()), b) })
	case b.Type == NodeSet:
		return slices.ContainsFunc(b.Nodes, func(n *node) bool { return compare(op, a, OfString(n.Content())) })
	}
	switch op {
	case "<":
		return a.Number() < b.Number()
	case "<=":
		return a.Number() <= b.Number()
	case ">":
		return a.Number() > b.Number()
	case ">=":
		return a.Number() >= b.Number()
	}
	equal := a.text == b.text
	if a.Type == Boolean || b.Type == Boolean {
		equal = a.Bool() == b.Bool()
	} else if a.Type == Number || b.Type == Number {
		equal = a.Number() == b.Number()
	}
	return equal == (op == "=")
}

func calculate(op string, a, b float64) float64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "div":
		return a / b
	}
	return math.Mod(a, b)
}

// ordered sorts nodes and drops repeats.
func ordered(nodes []*node) []*node {
	if len(nodes) > 1 {
		nodes[0].Number()
		if order := func(a, b *node) int { return a.Order() - b.Order() }; !slices.IsSortedFunc(nodes, order) {
			slices.SortStableFunc(nodes, order)
		}
	}
	return slices.Compact(nodes)
}
