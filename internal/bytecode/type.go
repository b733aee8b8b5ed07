package bytecode

import (
	"strings"

	"github.com/tusker-php/tusker/internal/value"
)

// Special is the set of a type's parts that no tag stands for.
type Special uint8

const (
	TypeCallable Special = 1 << iota
	TypeStatic
	TypeVoid
	TypeNever
	// TypeIterable only records that the whole type was written iterable or
	// ?iterable. Like iterable in a union, it is stored as Traversable|array.
	TypeIterable
)

// Type is a declared type: the union of Tags, Special and Classes.
type Type struct {
	Tags    value.Tag // value.TagAny is mixed
	Special Special
	Classes [][]string // each entry is an intersection; "self" and "parent" stay only where the class is not known
}

var tagNames = [...]struct {
	tags value.Tag
	name string
}{
	{value.TagObject, "object"}, {value.TagArray, "array"}, {value.TagString, "string"},
	{value.TagInt, "int"}, {value.TagFloat, "float"},
	{value.TagBool, "bool"}, {value.TagFalse, "false"}, {value.TagTrue, "true"},
}

// String prints the type as PHP's messages do.
func (t *Type) String() string { return t.Format(func(name string) string { return name }) }

// Format is String with each class name, and "static", passed through resolve.
func (t *Type) Format(resolve func(string) string) string {
	if t.Tags == value.TagAny {
		return "mixed"
	}
	for i := 0; t.Classes == nil && t.Special == 0 && i < len(tagNames); i++ {
		if t.Tags == tagNames[i].tags {
			return tagNames[i].name
		}
	}
	var parts []string
	alone := len(t.Classes) == 1 && t.Tags == 0 && t.Special == 0
	for _, names := range t.Classes {
		resolved := make([]string, len(names))
		for i, name := range names {
			resolved[i] = resolve(name)
		}
		part := strings.Join(resolved, "&")
		if len(names) > 1 && !alone {
			part = "(" + part + ")"
		}
		parts = append(parts, part)
	}
	special := func(s Special, name string) {
		if t.Special&s != 0 {
			parts = append(parts, name)
		}
	}
	if t.Special&TypeStatic != 0 {
		parts = append(parts, resolve("static"))
	}
	special(TypeCallable, "callable")
	rest := t.Tags
	for _, n := range tagNames {
		if rest&n.tags == n.tags {
			parts = append(parts, n.name)
			rest &^= n.tags
		}
	}
	special(TypeVoid, "void")
	special(TypeNever, "never")
	if t.Tags&value.TagNull != 0 {
		if len(parts) == 1 && !strings.Contains(parts[0], "&") {
			return "?" + parts[0]
		}
		parts = append(parts, "null")
	}
	return strings.Join(parts, "|")
}
