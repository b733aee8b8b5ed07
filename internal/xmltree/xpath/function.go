package xpath

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/xmltree"
)

// signature gives how many arguments a function takes, and whether it may give a number.
func signature(name string) (least, most int, numeric, known bool) {
	switch name {
	case "last", "position":
		return 0, 0, true, true
	case "true", "false":
		return 0, 0, false, true
	case "string-length", "number":
		return 0, 1, true, true
	case "string", "normalize-space", "name", "local-name", "namespace-uri":
		return 0, 1, false, true
	case "count", "sum", "floor", "ceiling", "round":
		return 1, 1, true, true
	case "id", "boolean", "not", "lang":
		return 1, 1, false, true
	case "starts-with", "contains", "substring-before", "substring-after":
		return 2, 2, false, true
	case "substring":
		return 2, 3, false, true
	case "translate":
		return 3, 3, false, true
	case "concat":
		return 2, math.MaxInt, false, true
	}
	return 0, 0, true, false
}

func (c *compiler) call(name string, args []expr) expr {
	least, most, numeric, known := signature(name)
	c.numeric, c.positional = numeric, c.positional || name == "last" || name == "position"
	switch {
	case !known:
		return c.extension(name, args)
	case len(args) < least || len(args) > most:
		c.fail(12, "Invalid number of arguments")
	case len(args) == 0 && most == 1:
		args = append(args, func(x context) Value { return Value{Nodes: []*node{x.node}} })
	}
	return func(x context) Value {
		values := make([]Value, 0, 3)
		for _, e := range args {
			values = append(values, e(x))
		}
		if len(values) > 1 {
			return onStrings(name, values)
		}
		return c.onOne(name, x, append(values, Value{})[0])
	}
}

func (c *compiler) extension(name string, args []expr) expr {
	var f func([]Value) (Value, error)
	if prefix, local := xmltree.SplitName(name); prefix != "" && c.Function != nil {
		f = c.Function(c.resolve(prefix), local)
	}
	if f == nil {
		c.fail(9, "Unregistered function: "+name)
	}
	return func(x context) (v Value) {
		values := make([]Value, len(args))
		for i, e := range args {
			values[i] = e(x)
		}
		if c.err == nil {
			v, c.err = f(values)
		}
		return v
	}
}

func round(f float64) float64 {
	whole := math.Floor(f)
	if f-whole >= 0.5 {
		whole++
	}
	return math.Copysign(whole, f)
}

func (c *compiler) onOne(name string, x context, v Value) Value {
	switch name {
	case "last":
		return OfNumber(float64(x.size))
	case "position":
		return OfNumber(float64(x.position))
	case "true", "false":
		return OfBool(name == "true")
	case "boolean", "not":
		return OfBool(v.Bool() != (name == "not"))
	case "string":
		return OfString(v.String())
	case "normalize-space":
		return OfString(xmltree.Collapse(v.String()))
	case "string-length":
		return OfNumber(float64(utf8.RuneCountInString(v.String())))
	case "number":
		return OfNumber(v.Number())
	case "floor":
		return OfNumber(math.Floor(v.Number()))
	case "ceiling":
		return OfNumber(math.Ceil(v.Number()))
	case "round":
		return OfNumber(round(v.Number()))
	case "lang":
		return OfBool(x.Lang() != "" && strings.HasPrefix(strings.ToLower(x.Lang())+"-", strings.ToLower(v.String())+"-"))
	case "id":
		return byIDs(x.Doc, v)
	}
	return onNodes(name, c.nodes(v))
}

func byIDs(d *xmltree.Document, v Value) Value {
	ids := xmltree.Fields(v.String())
	for _, n := range v.Nodes {
		ids = append(ids, xmltree.Fields(n.Content())...)
	}
	var found []*node
	for _, id := range ids {
		if e := d.ByID(id); e != nil {
			found = append(found, e)
		}
	}
	return Value{Nodes: ordered(found)}
}

func onNodes(name string, nodes []*node) Value {
	switch {
	case name == "count":
		return OfNumber(float64(len(nodes)))
	case name == "sum":
		total := 0.0
		for _, n := range nodes {
			total += OfString(n.Content()).Number()
		}
		return OfNumber(total)
	case len(nodes) == 0:
		return OfString("")
	case name == "name":
		return OfString(nodes[0].QName())
	case name == "local-name":
		return OfString(nodes[0].Name)
	}
	return OfString(nodes[0].URI)
}

func onStrings(name string, args []Value) Value {
	s, other := args[0].String(), args[1].String()
	switch name {
	case "starts-with":
		return OfBool(strings.HasPrefix(s, other))
	case "contains":
		return OfBool(strings.Contains(s, other))
	case "substring-before":
		return OfString(s[:max(strings.Index(s, other), 0)])
	case "substring-after":
		_, after, _ := strings.Cut(s, other)
		return OfString(after)
	case "substring":
		return OfString(substring(s, args[1:]))
	case "translate":
		from, to := []rune(other), []rune(args[2].String())
		return OfString(strings.Map(func(r rune) rune {
			if i := slices.Index(from, r); i >= len(to) {
				return -1
			} else if i >= 0 {
				return to[i]
			}
			return r
		}, s))
	}
	parts := append(make([]string, 0, 4), s, other)
	for _, v := range args[2:] {
		parts = append(parts, v.String())
	}
	return OfString(strings.Join(parts, ""))
}

func substring(s string, bounds []Value) string {
	first, end, position := round(bounds[0].Number()), math.Inf(1), 0.0
	if len(bounds) > 1 {
		end = first + round(bounds[1].Number())
	}
	return strings.Map(func(r rune) rune {
		if position++; position >= first && position < end {
			return r
		}
		return -1
	}, s)
}
