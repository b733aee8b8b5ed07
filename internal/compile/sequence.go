package compile

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
)

// maxJoin bounds the parts of one Join, and with them the size of the frame.
const maxJoin = 256

// maxTemplate is the largest array literal that MakeArray serves.
const maxTemplate = 32

// isInert reports whether evaluating e emits no instruction.
func isInert(e *syntax.Expr) bool { return isLiteral(e) || isPlainVar(e) }

func isConcat(e *syntax.Expr) bool { return e.Kind == syntax.Binary && e.Op == '.' }

func isString(e *syntax.Expr) bool {
	return isConcat(e) || e.Kind == syntax.Interpolated || e.Kind == syntax.ClassName || e.Op == syntax.TStringCast
}

// concatChain compiles a . b . c as one Join.
func (c *compiler) concatChain(e *syntax.Expr) operand {
	from := len(c.parts)
	for ; isConcat(e); e = e.X {
		c.parts = append(c.parts, e.Y)
	}
	c.parts = append(c.parts, e)
	parts := c.parts[from:]
	slices.Reverse(parts)
	for _, part := range parts {
		if part.Kind == syntax.Const || part.Kind == syntax.MagicConst {
			c.fold(part, substituteConstants)
		}
	}
	result := c.join(parts, false)
	clear(c.parts[from:])
	c.parts = c.parts[:from]
	return result
}

// join concatenates parts. An interpolation converts each as soon as it is
// evaluated; the dot operator converts its first operand only after evaluating the second.
func (c *compiler) join(parts []*syntax.Expr, interpolated bool) operand {
	mark, from := c.top, len(c.operands)
	lastCode := len(parts) - 1
	for lastCode >= 0 && isInert(parts[lastCode]) {
		lastCode--
	}
	for i, part := range parts {
		if interpolated {
			c.checkInterpolation(part)
		}
		o := c.expr(part)
		if i == 1 && !interpolated && lastCode > 1 {
			c.operands[from] = c.fixText(c.operands[from], parts[0])
		}
		if i < lastCode && (i > 0 || interpolated) {
			o = c.fixText(o, part)
		}
		c.addPart(from, o)
		if len(c.operands)-from == maxJoin {
			o = c.joinOperands(mark, from)
			c.operands = append(c.operands, o)
		}
	}
	return c.joinOperands(mark, from)
}

func (c *compiler) checkInterpolation(part *syntax.Expr) {
	if part.Has(syntax.DollarCurly) {
		c.report(Deprecated, "Using ${var} in strings is deprecated, use {$var} instead")
	} else if part.Has(syntax.DollarCurlyExpr) {
		c.report(Deprecated, "Using ${expr} (variable variables) in strings is deprecated, use {${expr}} instead")
	}
}

// fixText converts a part now, because code runs before the Join.
func (c *compiler) fixText(o operand, part *syntax.Expr) operand {
	switch {
	case isConst(o) && !c.valueOf(o).IsArray() || isString(part):
		return o
	case isTemp(o):
		c.emit(instr{Op: bytecode.Text, Dst: o, A: o})
		return o
	}
	return c.define(c.top, instr{Op: bytecode.Text, A: o})
}

// maxMerged bounds the literals that addPart joins, so that a long chain of them is not interned prefix by prefix.
const maxMerged = 512

// addPart adds an operand to the Join that starts at from, merging neighbouring string constants.
func (c *compiler) addPart(from int, o operand) {
	if last := len(c.operands) - 1; last >= from && c.isStringConst(o) && c.isStringConst(c.operands[last]) {
		if a, b := c.valueOf(c.operands[last]).View(), c.valueOf(o).View(); len(a)+len(b) <= maxMerged {
			c.operands[last] = c.stringConst(a + b)
			return
		}
	}
	c.operands = append(c.operands, o)
}

func (c *compiler) isStringConst(o operand) bool { return isConst(o) && c.valueOf(o).IsString() }

func (c *compiler) joinOperands(mark, from int) operand {
	parts := c.operands[from:]
	if len(parts) > 2 {
		return c.define(mark, instr{Op: bytecode.Join, Ext: c.list(from)})
	}
	c.operands = c.operands[:from]
	switch {
	case len(parts) == 2:
		return c.operate(mark, bytecode.Concat, parts[0], parts[1])
	case c.isStringConst(parts[0]):
		return parts[0]
	}
	return c.toString(parts[0])
}

func (c *compiler) array(e *syntax.Expr) operand {
	if v, ok := c.folded(e, substituteConstants); ok {
		return c.constant(v)
	}
	if keys, ok := c.template(e.List); ok {
		return c.arrayFromTemplate(keys, e.List)
	}
	mark := c.top
	array := c.define(mark, instr{Op: bytecode.NewArray, Ext: int32(len(e.List))})
	for _, item := range e.List {
		in := instr{Op: bytecode.ArrayAdd, A: peek(array)}
		if item.Kind == syntax.Unpack {
			in.Op = bytecode.ArraySpread
		} else if item.Y != nil {
			in.B = c.expr(item.Y)
		}
		if item.Has(syntax.ByRef) {
			c.checkWritable(item.X)
			in.Mode, in.C = bytecode.ByRef, c.reference(item.X)
		} else {
			in.C = c.expr(item.X)
		}
		if in.Op == bytecode.ArraySpread {
			c.restrict(in.C, in.Op)
		}
		c.finish(mark+1, in)
	}
	return array
}

// template returns a constant array with the keys of a literal that MakeArray can serve.
func (c *compiler) template(items []*syntax.Expr) (value.Value, bool) {
	if len(items) > maxTemplate {
		return value.Undef, false
	}
	keyed := false
	for _, item := range items {
		if item.Kind == syntax.Unpack || item.Has(syntax.ByRef) {
			return value.Undef, false
		}
		if item.Y != nil {
			if key, _ := c.literalValue(item.Y); !key.Is(value.TagInt | value.TagString) {
				return value.Undef, false
			}
			keyed = true
		}
	}
	if list := c.listTemplates[len(items)]; !keyed && list.Exists() {
		return list, true
	}
	keys, ok := c.buildArray(items, func(*syntax.Expr) value.Value { return value.Null })
	if !keyed {
		c.listTemplates[len(items)] = keys
	}
	return keys, ok && keys.Arr().Len() == len(items)
}

func (c *compiler) arrayFromTemplate(keys value.Value, items []*syntax.Expr) operand {
	mark, from := c.top, len(c.operands)
	lastCode := len(items) - 1
	for lastCode >= 0 && isInert(items[lastCode].X) {
		lastCode--
	}
	for i, item := range items {
		o := c.expr(item.X)
		if i < lastCode && isLocal(o) {
			o = c.toTemp(o)
		}
		c.operands = append(c.operands, o)
	}
	return c.define(mark, instr{Op: bytecode.MakeArray, A: c.constant(keys), Ext: c.list(from)})
}
