package regex

const (
	maxLookbehind         = 65535
	maxVariableLookbehind = 255
)

// width is the least and the most that a node can match.
type width struct{ min, max int }

func (w width) plus(v width) width {
	return width{min(w.min+v.min, unbounded), min(w.max+v.max, unbounded)}
}

func (w width) or(v width) width { return width{min(w.min, v.min), max(w.max, v.max)} }

func (w width) times(lo, hi int) width {
	return width{min(w.min*lo, unbounded), min(w.max*hi, unbounded)}
}

// resolve makes the checks that need the whole pattern: look-behind lengths and references to groups.
func (t *tree) resolve() {
	for _, look := range t.lookbehinds {
		t.measureLookbehind(look)
	}
	if t.keepInLook {
		fail(`\K is not allowed in lookarounds (but see PCRE2_EXTRA_ALLOW_LOOKAROUND_BSK)`, len(t.source))
	}
	for _, n := range t.referrers {
		if number, ok := recursionNumber(n.name); ok && t.numbers[n.name] == nil {
			n.condition, n.refs[0].name, n.refs[0].number = ifRecursing, "", number
		}
		for i := range n.refs {
			n.refs[i].groups = t.groupsOf(n.refs[i])
		}
		if n.kind == nodeCondition && n.min > n.max {
			if n.max == 1 {
				fail("DEFINE subpattern contains more than one branch", n.offset)
			}
			fail("conditional subpattern contains more than two branches", n.offset)
		}
	}
	for t.names != nil && len(t.names) < len(t.captures) {
		t.names = append(t.names, "")
	}
}

func (t *tree) groupsOf(ref groupRef) []int {
	groups := t.numbers[ref.name]
	if ref.name == "" && ref.number < len(t.captures) {
		groups = []int{ref.number}
	}
	if groups == nil {
		fail(errNoSuchGroup, ref.offset)
	}
	return groups
}

const errUnlimited = "length of lookbehind assertion is not limited"

func (t *tree) measureLookbehind(look *node) {
	variable, longest := false, 0
	for _, branch := range look.subs {
		w, _ := t.charWidth(branch, look.offset)
		if w.max > maxLookbehind {
			fail("lookbehind assertion is too long", look.offset)
		}
		variable, longest = variable || w.min != w.max, max(longest, w.max)
		look.widths = append(look.widths, w)
	}
	if variable && longest > maxVariableLookbehind {
		fail("branch too long in variable-length lookbehind assertion", look.offset)
	}
}

// charWidth measures part of the look-behind at offset, in characters. Nothing counts after a verb
// that ends the branch.
func (t *tree) charWidth(n *node, offset int) (w width, ends bool) {
	switch n.kind {
	case nodeByte:
		if t.utf() {
			fail(`\C is not allowed in a lookbehind assertion in UTF-8 mode`, offset)
		}
		return width{1, 1}, false
	case nodeChar, nodeSet:
		return width{1, 1}, false
	case nodeGrapheme:
		fail(errUnlimited, offset)
	case nodeFail, nodeVerb:
		return w, n.kind == nodeFail || n.verb == verbAccept
	case nodeSequence, nodeCapture, nodeAtomic, nodeScriptRun:
		for _, sub := range n.subs {
			part, ends := t.charWidth(sub, offset)
			if w = w.plus(part); ends {
				break
			}
		}
	case nodeAlternate, nodeCondition:
		branches := n.subs
		if n.kind == nodeCondition {
			if n.max == 1 {
				break
			}
			branches = branches[:n.min]
		}
		w = width{unbounded, 0}
		for _, sub := range branches {
			part, _ := t.charWidth(sub, offset)
			w = w.or(part)
		}
	case nodeRepeat:
		if sub := n.subs[0]; sub.kind == nodeLook && !sub.behind {
			break
		}
		if w, _ = t.charWidth(n.subs[0], offset); n.max == unbounded {
			fail(errUnlimited, offset)
		}
		w = w.times(n.min, n.max)
	case nodeBackref, nodeCall:
		w = t.referenceWidth(n, offset)
	}
	return w, false
}

func (t *tree) referenceWidth(n *node, offset int) width {
	groups := t.groupsOf(n.refs[0])
	group := groups[0]
	if group == 0 || n.kind == nodeBackref && (len(groups) > 1 || t.branchReset) {
		fail(errUnlimited, offset)
	}
	w, known := t.widths[group]
	if !known {
		if t.widths == nil {
			t.widths = map[int]width{}
		}
		if len(t.widths) > 2000 {
			fail("lookbehind is too complicated", offset)
		}
		t.widths[group] = width{-1, -1}
		w, _ = t.charWidth(t.captures[group], offset)
		t.widths[group] = w
	}
	if w.min < 0 { // the group refers to itself
		fail(errUnlimited, offset)
	}
	return w
}
