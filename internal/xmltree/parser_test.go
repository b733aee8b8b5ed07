package xmltree

import (
	"math/rand/v2"
	"testing"
)

const sample = "<?xml version='1.0' encoding='ISO-8859-1'?>\r\n" +
	`<!DOCTYPE a [<!ENTITY % p "<!ENTITY e 'x<b/>'>">%p;<!-- > --><!ATTLIST a i ID #IMPLIED d (u|v) "u"><!NOTATION n SYSTEM 'q'>]>` +
	"<a xmlns='urn:a' xmlns:p='urn:p' p:t='>&#65;&lt;'>\xe9\r\n&e;<p:c><![CDATA[<]]></p:c><?p q?><title>t</title><script>s</script></a><!--z-->"

// parseInPieces gives the document as written back, or "" if it is not well formed.
func parseInPieces(source string, size int, flags Flags) string {
	p := NewParser(Options{Flags: flags, Report: func(Problem) {}})
	b := NewBuilder(p, &p.Doc.Node)
	for done := false; !done; b.Finish() {
		n := min(size, len(source))
		done = n == len(source)
		p.Feed(source[:n], done)
		source = source[n:]
	}
	if p.Failed {
		return ""
	}
	return string(p.Doc.XML(Format{}))
}

func TestPiecesDoNotMatter(t *testing.T) {
	want := parseInPieces(sample, len(sample), Substitute)
	for size := 1; size < 40; size++ {
		if got := parseInPieces(sample, size, Substitute); got != want || got == "" {
			t.Fatalf("in pieces of %d: got %q, want %q", size, got, want)
		}
	}
}

func TestDamagedDocuments(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 4000 {
		damaged := []byte(sample)
		for range 1 + r.IntN(3) {
			damaged[r.IntN(len(damaged))] = sample[r.IntN(len(sample))]
		}
		source := string(damaged[:len(damaged)-r.IntN(2)*r.IntN(len(damaged))])
		parseInPieces(source, 1+r.IntN(50), Recover|Substitute|DefaultAttrs)
		ParseHTML(source, Options{}).HTML(true, func(string) string { return "" })
		if d := Parse(source, Options{Flags: Substitute}); d != nil {
			if written := d.Child(Element).XML(Format{}); Parse(string(written), Options{}) == nil && d.Child(Doctype) == nil {
				t.Fatalf("%q was written as %q, which does not parse", source, written)
			}
		}
	}
}
