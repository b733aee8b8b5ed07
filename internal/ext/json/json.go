// Package json is PHP's JSON encoder and decoder.
//
//php:extension json
package json

import (
	"math"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class interface JsonSerializable
//php:member public function jsonSerialize(): ~mixed

//php:class class JsonException extends Exception

//php:const int
const (
	JSON_HEX_TAG                    = 1
	JSON_HEX_AMP                    = 2
	JSON_HEX_APOS                   = 4
	JSON_HEX_QUOT                   = 8
	JSON_FORCE_OBJECT               = 16
	JSON_NUMERIC_CHECK              = 32
	JSON_UNESCAPED_SLASHES          = 64
	JSON_PRETTY_PRINT               = 128
	JSON_UNESCAPED_UNICODE          = 256
	JSON_PARTIAL_OUTPUT_ON_ERROR    = 512
	JSON_PRESERVE_ZERO_FRACTION     = 1024
	JSON_UNESCAPED_LINE_TERMINATORS = 2048
	JSON_OBJECT_AS_ARRAY            = 1
	JSON_BIGINT_AS_STRING           = 2
	JSON_INVALID_UTF8_IGNORE        = 1 << 20
	JSON_INVALID_UTF8_SUBSTITUTE    = 1 << 21
	JSON_THROW_ON_ERROR             = 1 << 22

	JSON_ERROR_NONE                  = 0
	JSON_ERROR_DEPTH                 = 1
	JSON_ERROR_STATE_MISMATCH        = 2
	JSON_ERROR_CTRL_CHAR             = 3
	JSON_ERROR_SYNTAX                = 4
	JSON_ERROR_UTF8                  = 5
	JSON_ERROR_RECURSION             = 6
	JSON_ERROR_INF_OR_NAN            = 7
	JSON_ERROR_UNSUPPORTED_TYPE      = 8
	JSON_ERROR_INVALID_PROPERTY_NAME = 9
	JSON_ERROR_UTF16                 = 10
	JSON_ERROR_NON_BACKED_ENUM       = 11
)

var messages = [...]string{
	"No error", "Maximum stack depth exceeded", "State mismatch (invalid or malformed JSON)",
	"Control character error, possibly incorrectly encoded", "Syntax error",
	"Malformed UTF-8 characters, possibly incorrectly encoded", "Recursion detected", "Inf and NaN cannot be JSON encoded",
	"Type is not supported", "The decoded property name is invalid", "Single unpaired UTF-16 surrogate in unicode escape",
	"Non-backed enums have no default serialization",
}

// maxNesting bounds recursion whatever depth a script allows.
const maxNesting = 1 << 15

type state struct {
	serializable *vm.Class
	decoder      decoder
	spare        []byte // for the next encoder
	literals     *literals
	quoted       int // literals since that was last emptied
}

var stateKey vm.Key[state]

func (st *state) Close(*vm.VM) {
	if st.decoder.forgetKeys(); st.literals != nil {
		spareLiterals.Put(st.literals) // whoever takes it empties it
		st.literals = nil
	}
}

// report throws an error's exception, or else records the error or its absence.
func (st *state) report(m *vm.VM, code int, throw bool) error {
	switch {
	case !throw:
		m.JSONError = code
	case code != JSON_ERROR_NONE:
		return m.ThrowObject(m.NewThrowable("JsonException", messages[code], int64(code)))
	}
	return nil
}

//php:func json_encode(mixed $value, int $flags = 0, int $depth = 512): string|false
func encode(m *vm.VM, v value.Value, flags, depth int64) (*value.String, error) {
	st := stateKey.Get(m)
	e := encoder{output: output{heap: &m.Heap, pending: st.spare[:0]}, m: m, state: st, flags: flags, maxDepth: int(int32(depth))}
	st.spare = nil // jsonSerialize may encode too
	if e.value(v); cap(e.pending) <= 4*blockSize {
		st.spare = e.pending
	}
	partial := flags&JSON_PARTIAL_OUTPUT_ON_ERROR != 0
	if e.failure != JSON_ERROR_NONE && !partial || m.Err() != nil {
		e.blocks.Discard()
		return nil, st.report(m, e.failure, flags&JSON_THROW_ON_ERROR != 0)
	}
	return e.finish(), st.report(m, e.failure, flags&JSON_THROW_ON_ERROR != 0 && !partial)
}

func checkDepth(m *vm.VM, text string, arg int, depth int64) error {
	switch {
	case text == "": // a syntax error comes first
	case depth <= 0:
		return m.ValueError(arg, "must be greater than 0")
	case depth > math.MaxInt32:
		return m.ValueError(arg, "must be less than %d", math.MaxInt32)
	}
	return nil
}

//php:func json_decode(string $json, ?bool $associative = null, int $depth = 512, int $flags = 0): mixed
func decode(m *vm.VM, text string, associative vm.Opt[bool], depth, flags int64) (value.Value, error) {
	st, throw := stateKey.Get(m), flags&JSON_THROW_ON_ERROR != 0
	_ = st.report(m, JSON_ERROR_NONE, throw)
	if err := checkDepth(m, text, 3, depth); err != nil {
		return value.Null, err
	}
	if associative.Or(flags&JSON_OBJECT_AS_ARRAY != 0) {
		flags |= JSON_OBJECT_AS_ARRAY
	} else {
		flags &^= JSON_OBJECT_AS_ARRAY
	}
	v, code := st.decoder.run(m, text, int(depth), flags, true)
	return v, st.report(m, code, throw)
}

//php:func json_validate(string $json, int $depth = 512, int $flags = 0): bool
func validate(m *vm.VM, text string, depth, flags int64) (bool, error) {
	if flags != 0 && flags != JSON_INVALID_UTF8_IGNORE {
		return false, m.ValueError(3, "must be a valid flag (allowed flags: JSON_INVALID_UTF8_IGNORE)")
	}
	st := stateKey.Get(m)
	m.JSONError = JSON_ERROR_NONE
	if err := checkDepth(m, text, 2, depth); err != nil {
		return false, err
	}
	_, m.JSONError = st.decoder.run(m, text, int(depth), flags, false)
	return m.JSONError == JSON_ERROR_NONE, nil
}

//php:func json_last_error(): int
func lastError(m *vm.VM) int { return m.JSONError }

//php:func json_last_error_msg(): string
func lastErrorMessage(m *vm.VM) string { return messages[lastError(m)] }
