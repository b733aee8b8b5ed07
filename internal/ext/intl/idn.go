package intl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
	"golang.org/x/net/idna"
)

//php:const int
const (
	IDNA_DEFAULT                    = 0
	IDNA_ALLOW_UNASSIGNED           = 1
	IDNA_USE_STD3_RULES             = 2
	IDNA_CHECK_BIDI                 = 4
	IDNA_CHECK_CONTEXTJ             = 8
	IDNA_NONTRANSITIONAL_TO_ASCII   = 16
	IDNA_NONTRANSITIONAL_TO_UNICODE = 32
	INTL_IDNA_VARIANT_UTS46         = 1
)

//php:const int
const (
	IDNA_ERROR_EMPTY_LABEL = 1 << iota
	IDNA_ERROR_LABEL_TOO_LONG
	IDNA_ERROR_DOMAIN_NAME_TOO_LONG
	IDNA_ERROR_LEADING_HYPHEN
	IDNA_ERROR_TRAILING_HYPHEN
	IDNA_ERROR_HYPHEN_3_4
	IDNA_ERROR_LEADING_COMBINING_MARK
	IDNA_ERROR_DISALLOWED
	IDNA_ERROR_PUNYCODE
	IDNA_ERROR_LABEL_HAS_DOT
	IDNA_ERROR_INVALID_ACE_LABEL
	IDNA_ERROR_BIDI
	IDNA_ERROR_CONTEXTJ
)

const (
	deviations    = "ßς\u200c\u200d" // what transitional processing replaces
	longestLabel  = 63
	longestDomain = 253
	longestResult = 1008
)

// mapDomain applies UTS #46, and gives the name in Unicode with its errors.
func mapDomain(domain string, flags int64, transitional bool) (string, int) {
	if transitional {
		domain = strings.NewReplacer("ß", "ss", "ς", "σ", "\u200c", "", "\u200d", "").Replace(domain)
	}
	convert := func(extra idna.Option) (string, error) {
		return idna.New(idna.MapForLookup(), idna.StrictDomainName(flags&IDNA_USE_STD3_RULES != 0),
			idna.CheckHyphens(false), idna.CheckJoiners(false), extra).ToUnicode(domain)
	}
	fails := func(extra idna.Option) bool { _, err := convert(extra); return err != nil }
	mapped, err := convert(idna.Transitional(false))
	problems := labelErrors(mapped)
	switch {
	case err != nil && strings.Contains(mapped, "xn--"):
		problems = problems&^IDNA_ERROR_HYPHEN_3_4 | IDNA_ERROR_PUNYCODE
	case err != nil || !utf8.ValidString(domain):
		problems |= IDNA_ERROR_DISALLOWED
	case flags&IDNA_CHECK_BIDI != 0 && fails(idna.BidiRule()):
		problems |= IDNA_ERROR_BIDI
	case flags&IDNA_CHECK_CONTEXTJ != 0 && problems&IDNA_ERROR_LEADING_COMBINING_MARK == 0 && fails(idna.CheckJoiners(true)):
		problems |= IDNA_ERROR_CONTEXTJ
	}
	return mapped, problems
}

func labelErrors(domain string) (problems int) {
	for label := range strings.SplitSeq(strings.TrimSuffix(domain, "."), ".") {
		runes := []rune(label)
		if len(runes) == 0 {
			problems |= IDNA_ERROR_EMPTY_LABEL
			continue
		}
		if runes[0] == '-' {
			problems |= IDNA_ERROR_LEADING_HYPHEN
		}
		if runes[len(runes)-1] == '-' {
			problems |= IDNA_ERROR_TRAILING_HYPHEN
		}
		if len(runes) >= 4 && runes[2] == '-' && runes[3] == '-' {
			problems |= IDNA_ERROR_HYPHEN_3_4
		}
		if unicode.IsMark(runes[0]) {
			problems |= IDNA_ERROR_LEADING_COMBINING_MARK
		}
	}
	return problems
}

func encodeDomain(domain string) (encoded string, problems int) {
	encoded, err := idna.Punycode.ToASCII(domain)
	if err != nil {
		problems |= IDNA_ERROR_PUNYCODE
	}
	if len(strings.TrimSuffix(encoded, ".")) > longestDomain {
		problems |= IDNA_ERROR_DOMAIN_NAME_TOO_LONG
	}
	for label := range strings.SplitSeq(encoded, ".") {
		if len(label) > longestLabel {
			problems |= IDNA_ERROR_LABEL_TOO_LONG
		}
	}
	return encoded, problems
}

func convertDomain(m *vm.VM, domain string, flags, variant int64, info *value.Ref, toASCII bool) (*value.String, error) {
	if variant != INTL_IDNA_VARIANT_UTS46 {
		return nil, m.ValueError(3, "must be INTL_IDNA_VARIANT_UTS46")
	} else if domain == "" {
		return nil, m.ValueError(1, "must not be empty")
	} else if len(domain) > 4*longestResult {
		return nil, m.SetRef(info, m.NewArray(0).Value())
	}
	transitional := flags&IDNA_NONTRANSITIONAL_TO_UNICODE == 0
	if toASCII {
		transitional = flags&IDNA_NONTRANSITIONAL_TO_ASCII == 0
	}
	result, problems := mapDomain(domain, flags, transitional)
	if toASCII {
		var more int
		result, more = encodeDomain(result)
		problems |= more
	}
	if len(result) >= longestResult || toASCII && len(result) > longestDomain+1 {
		return nil, m.SetRef(info, m.NewArray(0).Value())
	}
	details := m.NewMap(3)
	m.SetStr(details, "result", m.Str(result))
	m.SetStr(details, "isTransitionalDifferent", value.Bool(strings.ContainsAny(domain, deviations)))
	m.SetStr(details, "errors", value.Int(problems))
	if err := m.SetRef(info, details.Value()); err != nil || problems != 0 {
		return nil, err
	}
	return m.NewString(result), nil
}

//php:func idn_to_ascii(string $domain, int $flags = IDNA_DEFAULT, int $variant = INTL_IDNA_VARIANT_UTS46, &$idna_info = null): string|false
func idnToASCII(m *vm.VM, domain string, flags, variant int64, info *value.Ref) (*value.String, error) {
	return convertDomain(m, domain, flags, variant, info, true)
}

//php:func idn_to_utf8(string $domain, int $flags = IDNA_DEFAULT, int $variant = INTL_IDNA_VARIANT_UTS46, &$idna_info = null): string|false
func idnToUTF8(m *vm.VM, domain string, flags, variant int64, info *value.Ref) (*value.String, error) {
	return convertDomain(m, domain, flags, variant, info, false)
}
