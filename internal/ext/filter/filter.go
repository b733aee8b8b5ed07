// Package filter is PHP's functions for validating and sanitizing input.
//
//php:extension filter
package filter

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class Filter\FilterException extends \Exception

//php:class class Filter\FilterFailedException extends \Filter\FilterException

//php:const int
const (
	INPUT_POST   = 0
	INPUT_GET    = 1
	INPUT_COOKIE = 2
	INPUT_ENV    = 4
	INPUT_SERVER = 5

	FILTER_FLAG_NONE                   = 0
	FILTER_REQUIRE_SCALAR              = 1 << 25
	FILTER_REQUIRE_ARRAY               = 1 << 24
	FILTER_FORCE_ARRAY                 = 1 << 26
	FILTER_NULL_ON_FAILURE             = 1 << 27
	FILTER_THROW_ON_FAILURE            = 1 << 28
	FILTER_VALIDATE_INT                = 257
	FILTER_VALIDATE_BOOLEAN            = 258
	FILTER_VALIDATE_BOOL               = 258
	FILTER_VALIDATE_FLOAT              = 259
	FILTER_VALIDATE_REGEXP             = 272
	FILTER_VALIDATE_DOMAIN             = 277
	FILTER_VALIDATE_URL                = 273
	FILTER_VALIDATE_EMAIL              = 274
	FILTER_VALIDATE_IP                 = 275
	FILTER_VALIDATE_MAC                = 276
	FILTER_DEFAULT                     = 516
	FILTER_UNSAFE_RAW                  = 516
	FILTER_SANITIZE_ENCODED            = 514
	FILTER_SANITIZE_SPECIAL_CHARS      = 515
	FILTER_SANITIZE_FULL_SPECIAL_CHARS = 522
	FILTER_SANITIZE_EMAIL              = 517
	FILTER_SANITIZE_URL                = 518
	FILTER_SANITIZE_NUMBER_INT         = 519
	FILTER_SANITIZE_NUMBER_FLOAT       = 520
	FILTER_SANITIZE_ADD_SLASHES        = 523
	FILTER_CALLBACK                    = 1024
	FILTER_FLAG_ALLOW_OCTAL            = 1
	FILTER_FLAG_ALLOW_HEX              = 2
	FILTER_FLAG_STRIP_LOW              = 4
	FILTER_FLAG_STRIP_HIGH             = 8
	FILTER_FLAG_STRIP_BACKTICK         = 512
	FILTER_FLAG_ENCODE_LOW             = 16
	FILTER_FLAG_ENCODE_HIGH            = 32
	FILTER_FLAG_ENCODE_AMP             = 64
	FILTER_FLAG_NO_ENCODE_QUOTES       = 128
	FILTER_FLAG_EMPTY_STRING_NULL      = 256
	FILTER_FLAG_ALLOW_FRACTION         = 1 << 12
	FILTER_FLAG_ALLOW_THOUSAND         = 1 << 13
	FILTER_FLAG_ALLOW_SCIENTIFIC       = 1 << 14
	FILTER_FLAG_PATH_REQUIRED          = 1 << 18
	FILTER_FLAG_QUERY_REQUIRED         = 1 << 19
	FILTER_FLAG_IPV4                   = 1 << 20
	FILTER_FLAG_IPV6                   = 1 << 21
	FILTER_FLAG_NO_RES_RANGE           = 1 << 22
	FILTER_FLAG_NO_PRIV_RANGE          = 1 << 23
	FILTER_FLAG_GLOBAL_RANGE           = 1 << 29
	FILTER_FLAG_HOSTNAME               = 1 << 20
	FILTER_FLAG_EMAIL_UNICODE          = 1 << 20
)

//php:const int
//php:deprecated since 8.1, use htmlspecialchars() instead
const (
	FILTER_SANITIZE_STRING   = 513
	FILTER_SANITIZE_STRIPPED = 513
)

//php:ini
var settings = []vm.Setting{
	{Name: "filter.default", Default: "unsafe_raw", Access: vm.AccessPerDir | vm.AccessSystem, Apply: applyDefault},
	{Name: "filter.default_flags", Unset: true, Access: vm.AccessPerDir | vm.AccessSystem},
}

func applyDefault(m *vm.VM, name string) bool {
	if id := filterID(name); id.IsInt() && id.Int() != FILTER_DEFAULT {
		m.Raise(vm.EDeprecated, "The filter.default ini setting is deprecated")
	}
	return true
}

// kind is one filter. It gives an owned result, or Undef if the text is not valid.
type kind struct {
	name  string
	id    int64
	apply func(c *call, text *value.String) value.Value
}

var kinds = [...]kind{
	{"int", FILTER_VALIDATE_INT, validateInt},
	{"boolean", FILTER_VALIDATE_BOOL, validateBool},
	{"float", FILTER_VALIDATE_FLOAT, validateFloat},
	{"validate_regexp", FILTER_VALIDATE_REGEXP, validateRegexp},
	{"validate_domain", FILTER_VALIDATE_DOMAIN, validateDomain},
	{"validate_url", FILTER_VALIDATE_URL, validateURL},
	{"validate_email", FILTER_VALIDATE_EMAIL, validateEmail},
	{"validate_ip", FILTER_VALIDATE_IP, validateIP},
	{"validate_mac", FILTER_VALIDATE_MAC, validateMAC},
	{"string", FILTER_SANITIZE_STRING, sanitizeString},
	{"stripped", FILTER_SANITIZE_STRIPPED, sanitizeString},
	{"encoded", FILTER_SANITIZE_ENCODED, sanitizeEncoded},
	{"special_chars", FILTER_SANITIZE_SPECIAL_CHARS, sanitizeSpecialChars},
	{"full_special_chars", FILTER_SANITIZE_FULL_SPECIAL_CHARS, sanitizeFullSpecialChars},
	{"unsafe_raw", FILTER_UNSAFE_RAW, sanitizeRaw},
	{"email", FILTER_SANITIZE_EMAIL, sanitizeEmail},
	{"url", FILTER_SANITIZE_URL, sanitizeURL},
	{"number_int", FILTER_SANITIZE_NUMBER_INT, sanitizeInt},
	{"number_float", FILTER_SANITIZE_NUMBER_FLOAT, sanitizeFloat},
	{"add_slashes", FILTER_SANITIZE_ADD_SLASHES, sanitizeSlashes},
	{"callback", FILTER_CALLBACK, applyCallback},
}

func kindOf(id int64) *kind {
	for i := range kinds {
		if kinds[i].id == id {
			return &kinds[i]
		}
	}
	return kindOf(FILTER_DEFAULT)
}

// known warns about an id outside the ranges that filters have.
func known(m *vm.VM, id int64) bool {
	ok := id >= 0x100 && id <= FILTER_VALIDATE_DOMAIN || id >= 0x200 && id <= FILTER_SANITIZE_ADD_SLASHES || id == FILTER_CALLBACK
	if !ok {
		m.Warn("Unknown filter with ID %d", id)
	}
	return ok
}

//php:func filter_list(): array
func list(m *vm.VM) *value.Array {
	names := m.NewArray(len(kinds))
	for _, k := range kinds {
		m.Append(names, m.Str(k.name))
	}
	return names
}

//php:func filter_id(string $name): int|false
func filterID(name string) value.Value {
	for _, k := range kinds {
		if k.name == name {
			return value.Int(k.id)
		}
	}
	return value.False
}
