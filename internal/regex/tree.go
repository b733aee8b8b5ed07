package regex

import "github.com/tusker-php/tusker/internal/regex/ucd"

type nodeKind uint8

const (
	nodeSequence  nodeKind = iota
	nodeChar               // char
	nodeSet                // set
	nodeByte               // \C
	nodeGrapheme           // \X
	nodeAlternate          // subs
	nodeCapture            // group, subs[0]
	nodeAtomic             // subs[0]
	nodeRepeat             // min, max, mode, subs[0]
	nodeLook               // behind, negated, nonAtomic; subs are the branches
	nodeScriptRun          // subs[0]
	nodeScan               // (*scs:...): refs, subs[0]
	nodeAssert             // assertion
	nodeKeep               // \K
	nodeBackref            // refs[0], flags
	nodeCall               // refs[0], then the groups whose captures it hands back
	nodeCondition          // condition, refs or test; subs are the two branches
	nodeVerb               // verb, name
	nodeFail
)

type repeatMode uint8

const (
	greedy repeatMode = iota
	lazy
	possessive
)

const unbounded = 1<<31 - 1

type assertion uint8

const (
	atSubjectStart assertion = iota
	atSubjectEnd
	atFinalNewline // the end, or before a newline that ends the subject
	atLineStart
	atLineEnd
	atSearchStart
	atWordBoundary
	atNoWordBoundary
	atUnicodeWordBoundary
	atNoUnicodeWordBoundary
)

type verb uint8

const (
	verbMark verb = iota
	verbAccept
	verbCommit
	verbPrune
	verbSkip
	verbSkipToMark
	verbThen
)

type conditionKind uint8

const (
	ifGroupSet conditionKind = iota
	ifRecursing
	ifAssertion
	ifTrue
	ifFalse
)

type newlineKind uint8

const (
	newlineLF newlineKind = iota
	newlineCR
	newlineNUL
	newlineCRLF
	newlineAnyCRLF
	newlineAny
)

// groupRef names groups by number or by name; resolve fills in groups.
type groupRef struct {
	number int
	name   string
	offset int
	groups []int
}

type node struct {
	kind      nodeKind
	mode      repeatMode
	assertion assertion
	verb      verb
	condition conditionKind
	behind    bool
	negated   bool
	nonAtomic bool
	char      rune
	flags     Flags
	group     int
	min, max  int
	offset    int
	name      string
	set       ucd.Set
	subs      []*node
	refs      []groupRef
	test      *node
	widths    []width // of each branch of a look-behind
}

// tree is a parsed pattern and what later passes need to know about it as a whole.
type tree struct {
	root         *node
	source       string
	flags        Flags
	newline      newlineKind
	options      MatchOptions
	stepLimit    int
	captures     []*node // the first group with each number; captures[0] is the root
	names        []string
	numbers      map[string][]int
	referrers    []*node
	lookbehinds  []*node
	widths       map[int]width // of groups, for look-behinds
	noStartPlan  bool
	explicitCRLF bool // the pattern itself mentions \r or \n
	branchReset  bool
	hasVerbs     bool // other than marks
	hasThen      bool
	hasSkipTo    bool
	hasCalls     bool
	readsGroups  bool
	keepInLook   bool
}

func (t *tree) utf() bool { return t.flags&UTF != 0 }

// contains reports whether n or anything below it satisfies test.
func (n *node) contains(test func(*node) bool) bool {
	if test(n) || n.test != nil && n.test.contains(test) {
		return true
	}
	for _, sub := range n.subs {
		if sub.contains(test) {
			return true
		}
	}
	return false
}

func sequence(subs ...*node) *node {
	if len(subs) == 1 {
		return subs[0]
	}
	return &node{kind: nodeSequence, subs: subs}
}

func alternate(branches ...*node) *node {
	if len(branches) == 1 {
		return branches[0]
	}
	return &node{kind: nodeAlternate, subs: branches}
}

func wrap(kind nodeKind, sub *node) *node { return &node{kind: kind, subs: []*node{sub}} }

func charNode(r rune) *node { return &node{kind: nodeChar, char: r} }

func assertNode(a assertion) *node { return &node{kind: nodeAssert, assertion: a} }
