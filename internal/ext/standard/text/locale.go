package text

import (
	"slices"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	CHAR_MAX = 127

	LC_CTYPE    = 0
	LC_NUMERIC  = 1
	LC_TIME     = 2
	LC_COLLATE  = 3
	LC_MONETARY = 4
	LC_MESSAGES = 5
	LC_ALL      = 6
)

var categories = [...]string{
	"LC_CTYPE", "LC_NUMERIC", "LC_TIME", "LC_COLLATE", "LC_MONETARY", "LC_MESSAGES", "LC_ALL",
	"LC_PAPER", "LC_NAME", "LC_ADDRESS", "LC_TELEPHONE", "LC_MEASUREMENT", "LC_IDENTIFICATION",
}

// locale holds the name of each category's locale; "" is the one at start. The
// only locales are C and C.UTF-8, which differ in nothing but their code set.
type locale [len(categories)]string

var localeKey vm.Key[locale]

func (l *locale) name(category int) string {
	switch {
	case category == LC_ALL:
		var parts []string
		same := true
		for i, label := range categories {
			if i != LC_ALL {
				parts, same = append(parts, label+"="+l.name(i)), same && l.name(i) == l.name(0)
			}
		}
		if same {
			return l.name(0)
		}
		return strings.Join(parts, ";")
	case l[category] != "":
		return l[category]
	case category == LC_CTYPE:
		return "C.UTF-8"
	}
	return "C"
}

// set changes one category, or all or none of them.
func (l *locale) set(m *vm.VM, category int, name string) bool {
	next := *l
	for i, label := range categories {
		if i == LC_ALL || i != category && category != LC_ALL {
			continue
		}
		wanted := name
		if _, after, found := strings.Cut(name, label+"="); found && category == LC_ALL {
			wanted, _, _ = strings.Cut(after, ";")
		}
		for _, variable := range [...]string{"LC_ALL=", label + "=", "LANG="} {
			if k := slices.IndexFunc(m.Config.Env, func(e string) bool { return strings.HasPrefix(e, variable) }); k >= 0 && wanted == "" {
				wanted = m.Config.Env[k][len(variable):]
			}
		}
		switch codeSet, ok := strings.CutPrefix(wanted, "C."); {
		case wanted == "" || wanted == "C" || wanted == "POSIX":
			next[i] = "C"
		case ok && vm.EqualFold(strings.ReplaceAll(codeSet, "-", ""), "utf8"):
			next[i] = wanted
		default:
			return false
		}
	}
	*l = next
	return true
}

func trySetlocale(m *vm.VM, category int64, v value.Value) *value.String {
	l, name := localeKey.Get(m), m.GoString(v)
	switch {
	case m.Err() != nil:
	case len(name) >= 255:
		m.Warn("Specified locale name is too long")
	case category < 0 || category >= int64(len(categories)):
	case name == "0" || l.set(m, int(category), untilNUL(name)):
		return m.NewString(l.name(int(category)))
	}
	return nil
}

//php:func setlocale(int $category, $locales, ...$rest): string|false
func setlocale(m *vm.VM, category int64, first value.Value, rest []value.Value) (*value.String, error) {
	strict := m.Frame().Prev() != nil && m.Frame().Prev().Func().Is(bytecode.StrictTypes)
	args := append([]value.Value{first}, rest...)
	for i, v := range args {
		if v.Is(value.TagArray | value.TagNull | value.TagString) {
			continue
		}
		if v.Is(value.TagResource) || strict || v.IsObject() && vm.ClassOf(v.Obj()).ToString == nil {
			return nil, m.TypeError(i+2, "array|string|null", v)
		}
	}
	for _, arg := range args {
		choices := []value.Value{arg}
		if arg.IsArray() {
			choices = slices.Collect(arg.Arr().Values())
		}
		for _, v := range choices {
			if name := trySetlocale(m, category, v); name != nil || m.Err() != nil {
				return name, nil
			}
		}
	}
	return nil, nil
}

//php:func localeconv(): array
func localeconv(m *vm.VM) *value.Array {
	a := m.NewMap(18)
	m.SetStr(a, "decimal_point", m.Str("."))
	for key := range strings.FieldsSeq("thousands_sep int_curr_symbol currency_symbol mon_decimal_point mon_thousands_sep positive_sign negative_sign") {
		m.SetStr(a, key, m.Str(""))
	}
	for key := range strings.FieldsSeq("int_frac_digits frac_digits p_cs_precedes p_sep_by_space n_cs_precedes n_sep_by_space p_sign_posn n_sign_posn") {
		m.SetStr(a, key, value.Int(CHAR_MAX))
	}
	m.SetStr(a, "grouping", value.EmptyArray().Value())
	m.SetStr(a, "mon_grouping", value.EmptyArray().Value())
	return a
}

//php:func nl_langinfo(int $item): string|false
func nlLanginfo(m *vm.VM, item int64) *value.String {
	var text string
	switch {
	case item >= ABDAY_1 && item <= ABDAY_7:
		text = time.Weekday(item - ABDAY_1).String()[:3]
	case item >= DAY_1 && item <= DAY_7:
		text = time.Weekday(item - DAY_1).String()
	case item >= ABMON_1 && item <= ABMON_12:
		text = time.Month(item - ABMON_1 + 1).String()[:3]
	case item >= MON_1 && item <= MON_12:
		text = time.Month(item - MON_1 + 1).String()
	case item >= AM_STR && item <= ERA_T_FMT:
		text = [12]string{"AM", "PM", "%a %b %e %H:%M:%S %Y", "%m/%d/%y", "%H:%M:%S", "%I:%M:%S %p"}[item-AM_STR]
	case item >= INT_FRAC_DIGITS && item <= N_SIGN_POSN:
		text = "\xff"
	case item >= INT_CURR_SYMBOL && item <= NEGATIVE_SIGN, item == THOUSANDS_SEP, item == GROUPING:
	case item >= YESEXPR && item <= NOSTR:
		text = [4]string{"^[yY]", "^[nN]"}[item-YESEXPR]
	case item == CRNCYSTR:
		text = "-"
	case item == DECIMAL_POINT:
		text = "."
	case item == CODESET && localeKey.Get(m).name(LC_CTYPE) == "C":
		text = "ANSI_X3.4-1968"
	case item == CODESET:
		text = "UTF-8"
	default:
		m.Warn("Item '%d' is not valid", item)
		return nil
	}
	return m.NewString(text)
}

// The items of nl_langinfo.
//
//php:const int
const (
	ABDAY_1           = 0x20000
	ABDAY_2           = 0x20001
	ABDAY_3           = 0x20002
	ABDAY_4           = 0x20003
	ABDAY_5           = 0x20004
	ABDAY_6           = 0x20005
	ABDAY_7           = 0x20006
	DAY_1             = 0x20007
	DAY_2             = 0x20008
	DAY_3             = 0x20009
	DAY_4             = 0x2000a
	DAY_5             = 0x2000b
	DAY_6             = 0x2000c
	DAY_7             = 0x2000d
	ABMON_1           = 0x2000e
	ABMON_2           = 0x2000f
	ABMON_3           = 0x20010
	ABMON_4           = 0x20011
	ABMON_5           = 0x20012
	ABMON_6           = 0x20013
	ABMON_7           = 0x20014
	ABMON_8           = 0x20015
	ABMON_9           = 0x20016
	ABMON_10          = 0x20017
	ABMON_11          = 0x20018
	ABMON_12          = 0x20019
	MON_1             = 0x2001a
	MON_2             = 0x2001b
	MON_3             = 0x2001c
	MON_4             = 0x2001d
	MON_5             = 0x2001e
	MON_6             = 0x2001f
	MON_7             = 0x20020
	MON_8             = 0x20021
	MON_9             = 0x20022
	MON_10            = 0x20023
	MON_11            = 0x20024
	MON_12            = 0x20025
	AM_STR            = 0x20026
	PM_STR            = 0x20027
	D_T_FMT           = 0x20028
	D_FMT             = 0x20029
	T_FMT             = 0x2002a
	T_FMT_AMPM        = 0x2002b
	ERA               = 0x2002c
	ERA_YEAR          = 0x2002d
	ERA_D_T_FMT       = 0x20030
	ERA_D_FMT         = 0x2002e
	ERA_T_FMT         = 0x20031
	ALT_DIGITS        = 0x2002f
	INT_CURR_SYMBOL   = 0x40000
	CURRENCY_SYMBOL   = 0x40001
	CRNCYSTR          = 0x4000f
	MON_DECIMAL_POINT = 0x40002
	MON_THOUSANDS_SEP = 0x40003
	MON_GROUPING      = 0x40004
	POSITIVE_SIGN     = 0x40005
	NEGATIVE_SIGN     = 0x40006
	INT_FRAC_DIGITS   = 0x40007
	FRAC_DIGITS       = 0x40008
	P_CS_PRECEDES     = 0x40009
	P_SEP_BY_SPACE    = 0x4000a
	N_CS_PRECEDES     = 0x4000b
	N_SEP_BY_SPACE    = 0x4000c
	P_SIGN_POSN       = 0x4000d
	N_SIGN_POSN       = 0x4000e
	DECIMAL_POINT     = 0x10000
	RADIXCHAR         = 0x10000
	THOUSANDS_SEP     = 0x10001
	THOUSEP           = 0x10001
	GROUPING          = 0x10002
	YESEXPR           = 0x50000
	NOEXPR            = 0x50001
	YESSTR            = 0x50002
	NOSTR             = 0x50003
	CODESET           = 0xe
)
