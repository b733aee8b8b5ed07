package jittest

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

const rounds = 72

// grammar maps a symbol to its productions, in which <X> stands for the symbol X.
type grammar map[string][]string

type generator struct {
	*rand.Rand
	rules    grammar // this program's share of the productions
	breadth  int     // variables of each type
	late     int     // percent of expressions and statements that change late
	nesting  int     // of expressions
	callable int     // functions declared so far
	unique   int
	loops    int // around the current statement
	inMethod bool
	yields   bool
	used     map[string]bool // variables of the current body
}

// Generate gives the program for a seed.
func Generate(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), rules: grammar{}, nesting: 2}
	g.breadth, g.late = 1+g.IntN(3), []int{0, 2, 5, 12}[g.IntN(4)]
	g.chooseRules()
	if g.IntN(2) == 0 {
		g.focus()
	}
	p := &Program{}
	for range 1 + g.IntN(4) {
		p.root.parts = append(p.root.parts, g.function())
		g.callable++
	}
	p.root.parts = append(p.root.parts, g.driver())
	return p
}

// chooseRules leaves out most productions, so that the rest meet often.
func (g *generator) chooseRules() {
	for line := range strings.Lines(expressions) {
		if symbol, list, ok := strings.Cut(strings.TrimSpace(line), " ::= "); ok {
			g.keep(symbol, strings.Split(list, " ¦ "), 2+g.IntN(3))
		}
	}
	for i, group := range strings.Split(statements, "\n\n") {
		if i == 0 || g.IntN(3) == 0 {
			g.keep("statement", strings.Split(strings.TrimSpace(group), "\n"), 1+g.IntN(4))
		}
	}
	g.keep("block", strings.Split(strings.TrimSpace(blocks), "\n"), 3)
	g.keep("change", strings.Split(strings.TrimSpace(changes), "\n"), 3)
}

// focus keeps a handful of statements and makes their expressions simple, so that
// the same few variables meet in every order.
func (g *generator) focus() {
	g.breadth, g.nesting = min(g.breadth, 2), 1
	for _, symbol := range [...]string{"statement", "block"} {
		list := g.rules[symbol]
		g.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		g.rules[symbol] = list[:min(2+g.IntN(8), len(list))]
	}
}

func (g *generator) keep(symbol string, productions []string, oneIn int) {
	for i, p := range productions {
		if i == 0 || g.IntN(oneIn) == 0 {
			g.rules[symbol] = append(g.rules[symbol], p)
		}
	}
}

func (g *generator) pick(list ...string) string { return list[g.IntN(len(list))] }

func (g *generator) expand(text string, depth int) string {
	var out strings.Builder
	for {
		at := symbolPattern().FindStringIndex(text)
		if at == nil {
			return out.String() + text
		}
		out.WriteString(text[:at[0]])
		out.WriteString(g.symbol(text[at[0]+1:at[1]-1], depth))
		text = text[at[1]:]
	}
}

// symbol expands one symbol. A small letter is a variable, and its capital an
// expression of the same type.
func (g *generator) symbol(name string, depth int) string {
	typed := len(name) == 1 && strings.Contains(types, strings.ToLower(name))
	switch {
	case name == "late":
		return fmt.Sprint("$t ", g.pick(">", ">", "=="), " ", rounds/2+g.IntN(rounds/2-2))
	case name == "fn" && g.callable == 0:
		return "base"
	case name == "fn":
		return fmt.Sprint("f", g.IntN(g.callable))
	case name == "O" && g.inMethod && g.IntN(3) == 0:
		return "$this"
	case typed && name[0] >= 'a':
		v := fmt.Sprint("$", name, g.IntN(g.breadth))
		g.used[v] = true
		return v
	case typed && g.IntN(200) < g.late:
		return g.expand("(<late> ? <odd> : <"+name+">)", depth)
	case typed && (depth <= 0 || g.IntN(3) == 0) && g.IntN(4) > 0:
		return g.symbol(strings.ToLower(name), 0)
	case typed && depth <= 0:
		name += "0"
	}
	return g.expand(g.pick(g.rules[name]...), depth-1)
}

func (g *generator) line(text string) *node { return &node{text: g.expand(text, 1+g.IntN(g.nesting))} }

func (g *generator) statement(depth int) *node {
	switch n := g.IntN(100); {
	case n < g.late:
		return g.line("if (<late>) { " + g.pick(g.rules["change"]...) + " }")
	case n > 75 && depth > 0:
		return g.block(g.pick(g.rules["block"]...), depth-1)
	case n > 70 && g.loops > 0:
		return g.line("if (<B>) " + g.pick("break ", "continue ") + strconv.Itoa(1+g.IntN(g.loops)) + ";")
	case n > 50 && n < 66 && g.yields:
		return g.line(g.pick(g.rules["yield"]...) + ";")
	}
	return g.line(g.numbered(g.pick(g.rules["statement"]...)))
}

// numbered gives each § of a production one number that the program has not used.
func (g *generator) numbered(text string) string {
	g.unique++
	return strings.ReplaceAll(text, "§", strconv.Itoa(g.unique))
}

// block expands a production in which … stands for statements, and ↻ for a loop's.
func (g *generator) block(text string, depth int) *node {
	defer func(outer int) { g.loops = outer }(g.loops)
	if strings.Contains(text, "finally") {
		g.loops = 0
	} else if strings.Contains(text, "↻") {
		g.loops++
	}
	n := &node{}
	pieces := strings.Split(strings.ReplaceAll(g.numbered(text), "↻", "…"), "…")
	for i, piece := range pieces {
		part := g.line(strings.TrimSpace(piece))
		if part.fixed = true; i < len(pieces)-1 {
			part.parts = g.statements(1+g.IntN(3), depth)
		}
		n.parts = append(n.parts, part)
	}
	return n
}

func (g *generator) statements(count, depth int) (list []*node) {
	for range count {
		list = append(list, g.statement(depth))
	}
	return list
}

// body gives statements, between code that sets their variables and code that
// shows some. The variables in given have values already.
func (g *generator) body(given string) (setUp, rest []*node) {
	g.used = map[string]bool{}
	rest = g.statements(1+g.IntN(1+g.IntN(20)), 2)
	quiet := g.IntN(3) == 0
	for _, t := range types {
		for i := range g.breadth {
			v := fmt.Sprintf("$%c%d", t, i)
			if !g.used[v] {
				continue
			}
			if !strings.Contains(given, v) {
				setUp = append(setUp, g.line(v+" = <"+strings.ToUpper(string(t))+"0>;"))
			}
			if !quiet && t != 'c' && g.IntN(4) > 0 {
				rest = append(rest, g.line("Log::$seen[] = "+v+";"))
			}
		}
	}
	return setUp, rest
}

func fixed(text string, parts ...*node) *node { return &node{text: text, parts: parts, fixed: true} }

// function declares the next function in one of the forms.
func (g *generator) function() *node {
	form := g.pick(strings.Split(strings.TrimSpace(functions), "\n")...)
	g.inMethod, g.yields = strings.Contains(form, "extends"), strings.Contains(form, "yield")
	params := g.expand("$t, <paramA>, <paramO>, <paramS>, <paramI>", 0)
	form = strings.NewReplacer("§", strconv.Itoa(g.callable), "PARAMS", params).Replace(form)
	before, after, _ := strings.Cut(form, "…")
	setUp, rest := g.body(params)
	g.used = map[string]bool{}
	rest = append(rest, g.line("return "+g.pick("$i0", "$i0", "$i0 + $t", "count($a0)", "$o0->i", "strlen($s0)")+";"))
	g.inMethod, g.yields = false, false
	return fixed("", fixed(g.expand(before, 1), append(setUp, rest...)...), fixed(g.expand(after, 1)))
}

// driver runs the rounds, in top-level code or in a function.
func (g *generator) driver() *node {
	setUp, rest := g.body("")
	if g.IntN(2) == 0 {
		rest = rest[len(rest)/2:]
	}
	call := fmt.Sprintf("show(f%d($t, $x, $y, $z, $t %% 5), $x, $y, $z);", g.callable-1)
	setUp = append(setUp, g.line("$x = <A0>; $y = <O0>; $z = <S0>;"))
	loop := []*node{
		fixed(fmt.Sprintf("for ($t = 0; $t < %d; $t++) { try { round_starts($t);", rounds)),
		fixed("if ($t % "+g.pick("1", "1", "3")+" == 0) {", setUp...),
		fixed("}", append([]*node{{text: call}}, rest...)...),
		fixed("} catch (Throwable $e) { caught($e); $e = null; } } round_starts(0);"),
	}
	if g.IntN(2) == 0 {
		return fixed("", loop...)
	}
	return fixed("", fixed("function main() {", loop...), fixed("} main();"))
}
