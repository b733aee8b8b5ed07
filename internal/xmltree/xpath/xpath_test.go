package xpath

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/xmltree"
)

func TestAnyNodeSetIsInDocumentOrder(t *testing.T) {
	d := xmltree.Parse(`<a n="1"><b n="2">t<a/></b><!--c--><b><b>3</b></b></a>`, xmltree.Options{})
	tokens := strings.Fields(`a b * / / // // . .. @n @* | ( ) [ ] [1] [last()] [b] 2 . = - , ' text() node() count( not( ` +
		`ancestor:: preceding:: following:: descendant:: preceding-sibling:: namespace:: p:`)
	r, sets := rand.New(rand.NewPCG(7, 8)), 0
	for range 100000 {
		var source string
		for range 1 + r.IntN(6) {
			source += tokens[r.IntN(len(tokens))]
		}
		v, err := Evaluate(source, d.First.First, Env{Namespace: func(string) string { return "" }})
		if err != nil || len(v.Nodes) < 2 {
			continue
		}
		sets++
		if d.Number(); !slices.IsSortedFunc(v.Nodes, func(a, b *node) int { return a.Order() - b.Order() }) {
			t.Fatalf("%s is out of order", source)
		}
	}
	if sets < 100 {
		t.Fatalf("only %d expressions gave several nodes", sets)
	}
}
