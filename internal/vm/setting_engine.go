package vm

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// EngineSettings are the settings that the VM keeps in fields of its own.
var EngineSettings = []Setting{
	{Name: "error_reporting", Unset: true, Apply: func(vm *VM, text string) bool {
		vm.ErrorReporting = int64(int32(ParseInt(text)))
		return true
	}},
	{Name: "precision", Default: "14", Apply: func(vm *VM, text string) bool { return setPrecision(&vm.Precision, text) }},
	{Name: "serialize_precision", Default: "-1", Apply: func(vm *VM, text string) bool { return setPrecision(&vm.SerializePrecision, text) }},
	{Name: "memory_limit", Default: "128M", Apply: setMemoryLimit},
	{Name: "max_memory_limit", Default: "-1", Access: AccessSystem},
	{Name: "max_execution_time", Default: "0", Apply: setTimeLimit},
	{Name: "zend.enable_gc", Default: "1", Apply: func(vm *VM, text string) bool {
		vm.gc.disabled = !ParseBool(text)
		return true
	}},
	{Name: "zend.assertions", Default: "1", Apply: setAssertions},
	{Name: "zend.exception_ignore_args", Default: "0", Apply: func(vm *VM, text string) bool {
		vm.traceWithoutArgs = ParseBool(text)
		return true
	}},
	{Name: "zend.exception_string_param_max_len", Default: "15", Apply: func(_ *VM, text string) bool {
		return uint64(ParseInt(text)) <= 1_000_000
	}},
}

// configuredErrorReporting is the level without the effect of any @.
func (vm *VM) configuredErrorReporting() int64 {
	if text := vm.INI("error_reporting"); text != "" {
		return ParseInt(text)
	}
	return EAll
}

func setPrecision(field *int, text string) bool {
	n := ParseInt(text)
	if n >= -1 {
		*field = int(n)
	}
	return n >= -1
}

func setAssertions(vm *VM, text string) bool {
	n := vm.Quantity("zend.assertions", text)
	if !vm.Starting() && n != vm.assertions && (n < 0 || vm.assertions < 0) {
		vm.Raise(EWarning, "zend.assertions may be completely enabled or disabled only in php.ini")
		return false
	}
	vm.assertions = n
	return true
}

func setMemoryLimit(vm *VM, text string) bool {
	limit, ceilingText := vm.Quantity("memory_limit", text), vm.INI("max_memory_limit")
	if ceiling, _ := ParseQuantity(ceilingText); ceiling > 0 && uint64(limit) > uint64(ceiling) {
		if limit != -1 {
			vm.Raise(EWarning, "Failed to set memory_limit to %d bytes. Setting to max_memory_limit instead (currently: %d bytes)", limit, ceiling)
		}
		vm.SetINI("memory_limit", ceilingText)
		return false
	}
	if limit >= 0 && int(limit) < vm.Mapped() {
		if vm.Compact(); int(limit) < vm.Mapped() {
			vm.Raise(EWarning, "Failed to set memory limit to %d bytes (Current memory usage is %d bytes)", limit, vm.Mapped())
			return false
		}
	}
	if vm.Limit = int(max(limit, 0)); limit > 0 {
		vm.gc.nextUsed = min(vm.gc.nextUsed, (vm.Used+vm.Limit)/2)
	}
	return true
}

// Quantity is ParseQuantity for a setting's new value, with PHP's warning.
func (vm *VM) Quantity(name, text string) int64 {
	n, problem := ParseQuantity(text)
	if problem != "" {
		vm.Raise(EWarning, `Invalid "%s" setting. %s`, name, problem)
	}
	return n
}

const quantitySpace = " \t\n\r\v\f"

// ParseQuantity reads a size such as 128M, and says what is wrong with it, if anything.
func ParseQuantity(text string) (n int64, problem string) {
	body := strings.Trim(text, quantitySpace)
	if body == "" {
		return 0, ""
	}
	invalid := func(format string, args ...any) string {
		return `Invalid quantity "` + Escape(text) + `"` + fmt.Sprintf(format, args...) + " for backwards compatibility"
	}
	negative := body[0] == '-'
	if negative || body[0] == '+' {
		body = body[1:]
	}
	if body == "" || body[0]-'0' > 9 {
		return 0, invalid(`: no valid leading digits, interpreting as "0"`)
	}
	base, body := quantityBase(body)
	if base == 0 {
		return 0, fmt.Sprintf(`Invalid prefix "%s", interpreting as "0" for backwards compatibility`, body[:2])
	}
	rest := strings.TrimLeftFunc(body, func(r rune) bool {
		digit := strings.IndexRune("0123456789abcdef", r|0x20)
		return r >= '0' && digit >= 0 && digit < base
	})
	if body == "" || strings.IndexByte("+-"+quantitySpace, body[0]) >= 0 {
		return 0, invalid(`: no digits after base prefix, interpreting as "0"`)
	} else if rest == body {
		return 0, invalid(`: no valid leading digits, interpreting as "0"`)
	}
	size, err := strconv.ParseUint(body[:len(body)-len(rest)], base, 64)
	number := text[:len(strings.TrimRight(text, quantitySpace))-len(strings.TrimLeft(rest, quantitySpace))]
	shift := 0
	if rest = strings.TrimLeft(rest, quantitySpace); rest != "" {
		suffix := rest[len(rest)-1:]
		if shift = 10 * (1 + strings.Index("kmg", Lower(suffix))); shift == 0 {
			problem = invalid(`: unknown multiplier "%s", interpreting as "%s"`, Escape(suffix), Escape(number))
		} else if len(rest) > 1 {
			problem = invalid(`, interpreting as "%s%s"`, Escape(number), suffix)
		}
	}
	overflows := err != nil || bits.Len64(size)+shift > 63 && !(negative && size<<shift == -math.MinInt64 && bits.Len64(size)+shift == 64)
	if overflows && problem == "" {
		problem = invalid(": value is out of range, using overflow result")
	}
	if n = int64(size << shift); negative && err == nil {
		n = -n
	}
	return n, problem
}

// quantityBase strips the prefix of a number. The base is 0 if that is unknown.
func quantityBase(number string) (base int, digits string) {
	if number[0] != '0' || len(number) == 1 {
		return 10, number
	}
	switch c := number[1] | 0x20; {
	case number[1]-'0' <= 9:
		return 8, number
	case c == 'x':
		return 16, number[2:]
	case c == 'o':
		return 8, number[2:]
	case c == 'b':
		return 2, number[2:]
	case c == 'k' || c == 'm' || c == 'g':
		return 10, number
	}
	return 0, number
}
