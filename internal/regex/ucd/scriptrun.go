package ucd

import (
	"slices"
	"strings"
	"sync"
)

var scripts struct {
	once sync.Once
	sets []Set
}

// writingSystems returns the characters of each script, and of the mixtures that are written with Han.
func writingSystems() []Set {
	scripts.once.Do(func() {
		index, _, _ := strings.Cut(propertyText, "\n\n")
		for line := range strings.Lines(index) {
			if _, rest, ok := strings.Cut(line, ",scx:"); ok && !strings.Contains(line, ",scx:unknown,") {
				name, _, _ := strings.Cut(rest, ",")
				scripts.sets = append(scripts.sets, Named("scx:"+name))
			}
		}
		han := Named("scx:han")
		scripts.sets = append(scripts.sets, han.Union(Named("scx:hangul")), han.Union(Named("scx:bopomofo")),
			han.Union(Named("scx:hiragana")).Union(Named("scx:katakana")))
	})
	return scripts.sets
}

// IsScriptRun reports whether the characters belong to one writing system and their digits to one set of ten.
func IsScriptRun(text []rune) bool {
	if len(text) < 2 {
		return true
	}
	common, inherited, digits := Named("scx:common"), Named("scx:inherited"), Named("nd")
	candidates := slices.Clone(writingSystems())
	zero := rune(-1)
	for _, r := range text {
		if i := slices.IndexFunc(digits, func(d Range) bool { return d.Lo <= r && r <= d.Hi }); i >= 0 {
			own := r - (r-digits[i].Lo)%10
			if zero >= 0 && zero != own {
				return false
			}
			zero = own
		}
		if !common.Has(r) && !inherited.Has(r) {
			candidates = slices.DeleteFunc(candidates, func(s Set) bool { return !s.Has(r) })
		}
	}
	return len(candidates) > 0
}
