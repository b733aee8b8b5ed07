// Package intl has parts of PHP's intl: Unicode normalization, grapheme clusters,
// international domain names and number formats.
//
//php:extension intl partial
package intl

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class Normalizer
//php:member public const int FORM_D = 4
//php:member public const int NFD = 4
//php:member public const int FORM_KD = 8
//php:member public const int NFKD = 8
//php:member public const int FORM_C = 16
//php:member public const int NFC = 16
//php:member public const int FORM_KC = 32
//php:member public const int NFKC = 32
//php:member public const int FORM_KC_CF = 48
//php:member public const int NFKC_CF = 48
const (
	formD      = 4
	formKD     = 8
	formC      = 16
	formKC     = 32
	formFolded = 48
)

// normalizerOf gives the function for a form, or nil.
func normalizerOf(form int64) func(string) string {
	switch form {
	case formD:
		return norm.NFD.String
	case formKD:
		return norm.NFKD.String
	case formC:
		return norm.NFC.String
	case formKC:
		return norm.NFKC.String
	case formFolded:
		return foldCompatibly
	}
	return nil
}

// foldCompatibly is Unicode's NFKC_Casefold.
func foldCompatibly(s string) string {
	s = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) ||
			unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r) {
			return -1
		}
		return r
	}, s)
	return norm.NFKC.String(cases.Fold().String(norm.NFKC.String(s)))
}

func normalized(m *vm.VM, s string, form int64) (result string, ok bool, err error) {
	convert := normalizerOf(form)
	if convert == nil {
		return "", false, m.ValueError(2, "must be a a valid normalization form")
	}
	if !utf8.ValidString(s) {
		return "", false, nil
	}
	const longestExpansion = 11 // of U+FDFA, in bytes
	if len(s) > vm.LongText && !vm.ComputeOn(m, s, norm.NFKD.IsNormalString) {
		m.Reserve(len(s) * longestExpansion)
	}
	return vm.ComputeOn(m, s, convert), true, nil
}

//php:func normalizer_normalize(string $string, int $form = Normalizer::FORM_C): string|false
//php:method Normalizer public static function normalize(string $string, int $form = Normalizer::FORM_C): ~string|false
func normalize(m *vm.VM, s string, form int64) (*value.String, error) {
	result, ok, err := normalized(m, s, form)
	if !ok {
		return nil, err
	}
	return m.NewString(result), nil
}

//php:func normalizer_is_normalized(string $string, int $form = Normalizer::FORM_C): bool
//php:method Normalizer public static function isNormalized(string $string, int $form = Normalizer::FORM_C): ~bool
func isNormalized(m *vm.VM, s string, form int64) (bool, error) {
	result, ok, err := normalized(m, s, form)
	return ok && result == s, err
}
