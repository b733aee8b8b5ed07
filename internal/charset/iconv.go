package charset

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

var codePages sync.Map // *charmap.Charmap to *Encoding

// codePage gives the encodings of one byte that mbstring lacks, or fills in where iconv does not.
func codePage(name string) *charmap.Charmap {
	for _, prefix := range [...]string{"WINDOWS", "CP", "IBM"} {
		name = strings.TrimPrefix(name, prefix)
	}
	switch name {
	case "MAC", "MACINTOSH", "MACROMAN":
		return charmap.Macintosh
	case "MACCYRILLIC":
		return charmap.MacintoshCyrillic
	case "874", "TIS620", "ISO885911":
		return charmap.Windows874
	}
	if i := slices.Index(strings.Fields("1250 1251 1252 1253 1254 1255 1256 1257 1258 437 852 855 858 860 862 863 865 037 1047"), name); i >= 0 {
		return [...]*charmap.Charmap{charmap.Windows1250, charmap.Windows1251, charmap.Windows1252, charmap.Windows1253, charmap.Windows1254,
			charmap.Windows1255, charmap.Windows1256, charmap.Windows1257, charmap.Windows1258, charmap.CodePage437, charmap.CodePage852,
			charmap.CodePage855, charmap.CodePage858, charmap.CodePage860, charmap.CodePage862, charmap.CodePage863, charmap.CodePage865,
			charmap.CodePage037, charmap.CodePage1047}[i]
	}
	return nil
}

// LookupIconv is Lookup with the names and code pages that iconv knows. It ignores what
// follows "//".
func LookupIconv(name string) *Encoding {
	if name == "" {
		return UTF8
	}
	recent := &recentIconv[(len(name)*5+int(name[len(name)-1]))%len(recentIconv)]
	known := recent.Load()
	if known == nil || known.name != name {
		known = &namedEncoding{strings.Clone(name), searchIconv(name)}
		recent.Store(known)
	}
	return known.encoding
}

type namedEncoding struct {
	name     string
	encoding *Encoding
}

var recentIconv [32]atomic.Pointer[namedEncoding]

func searchIconv(name string) *Encoding {
	name, _, _ = strings.Cut(name, "//")
	if name == "" || strings.EqualFold(name, "UTF-8") {
		return UTF8
	}
	if e := Lookup(name); e != nil && strings.HasPrefix(e.Name, "UTF-") && !e.IsTransfer() {
		return e
	}
	bare := strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToUpper(r)
	}, name)
	if page := codePage(bare); page != nil {
		e, known := codePages.Load(page)
		if !known {
			e, _ = codePages.LoadOrStore(page, singleByte(page.String(), func(b byte) rune {
				if r := page.DecodeByte(b); r != utf8.RuneError {
					return r
				}
				return Bad
			}))
		}
		return e.(*Encoding)
	}
	switch part, isISO := strings.CutPrefix(bare, "ISO8859"); {
	case isISO:
		name = "ISO-8859-" + part
	case bare == "LATIN9":
		name = "ISO-8859-15"
	case bare == "SHIFTJIS":
		name = "SJIS"
	case bare == "WINDOWS936", bare == "MS936":
		name = "GBK"
	case bare == "KSC56011987":
		name = "UHC"
	case Lookup(name) == nil:
		name = bare
	}
	if e := Lookup(name); e != nil && !e.IsTransfer() && !strings.HasSuffix(e.Name, "bit") {
		return e
	}
	return nil
}
