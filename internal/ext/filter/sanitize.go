package filter

import (
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/ext/standard/html"
	strs "github.com/tusker-php/tusker/internal/ext/standard/text"
	"github.com/tusker-php/tusker/internal/value"
)

const urlSymbols = "$-_.+!*'(),{}|\\^~[]`<>#%\";/?:@&="

// rewrite drops the bytes that the flags strip, and writes those that encode selects in the given format.
func (c *call) rewrite(s, format string, encode func(byte) bool) value.Value {
	b := c.m.NewBuilder(len(s))
	for _, char := range []byte(s) {
		switch {
		case char < ' ' && c.has(FILTER_FLAG_STRIP_LOW), char >= 0x7F && c.has(FILTER_FLAG_STRIP_HIGH), char == '`' && c.has(FILTER_FLAG_STRIP_BACKTICK):
		case encode(char):
			b.Add(fmt.Sprintf(format, char))
		default:
			b.AddByte(char)
		}
	}
	return b.Finish().Value()
}

const entityFormat = "&#%d;"

func (c *call) flagsEncode(char byte) bool {
	return char == '&' && c.has(FILTER_FLAG_ENCODE_AMP) || char < ' ' && c.has(FILTER_FLAG_ENCODE_LOW) || char >= 0x7F && c.has(FILTER_FLAG_ENCODE_HIGH)
}

func sanitizeRaw(c *call, text *value.String) value.Value {
	if text.Len() == 0 && c.has(FILTER_FLAG_EMPTY_STRING_NULL) {
		return value.Null
	}
	return c.rewrite(text.View(), entityFormat, c.flagsEncode)
}

func sanitizeString(c *call, text *value.String) value.Value {
	encoded := c.rewrite(text.View(), entityFormat, func(char byte) bool {
		return c.flagsEncode(char) || (char == '\'' || char == '"') && !c.has(FILTER_FLAG_NO_ENCODE_QUOTES)
	})
	defer c.m.Release(encoded)
	result := strs.StripTags(c.m, encoded.View(), "", true).Value()
	if result.View() == "" && c.has(FILTER_FLAG_EMPTY_STRING_NULL) {
		c.m.Release(result)
		return value.Null
	}
	return result
}

func sanitizeEncoded(c *call, text *value.String) value.Value {
	return c.rewrite(text.View(), "%%%02X", func(char byte) bool { return !bytescan.IsAlnum(char) && strings.IndexByte("-._", char) < 0 })
}

func sanitizeSpecialChars(c *call, text *value.String) value.Value {
	return c.rewrite(text.View(), entityFormat, func(char byte) bool {
		return char < ' ' || strings.IndexByte(`'"<>&`, char) >= 0 || char >= 0x7F && c.has(FILTER_FLAG_ENCODE_HIGH)
	})
}

func sanitizeFullSpecialChars(c *call, text *value.String) value.Value {
	quotes := int64(html.ENT_QUOTES)
	if c.has(FILTER_FLAG_NO_ENCODE_QUOTES) {
		quotes = html.ENT_NOQUOTES
	}
	return html.Escape(c.m, text, quotes, true, false).Value()
}

func sanitizeSlashes(c *call, text *value.String) value.Value {
	return strs.AddSlashes(c.m, text).Value()
}

// only keeps the digits, the symbols and, if asked, the letters.
func (c *call) only(text *value.String, letters bool, symbols string) value.Value {
	b := c.m.NewBuilder(text.Len())
	for _, char := range text.Bytes() {
		if bytescan.IsAlnum(char) && (letters || char <= '9') || strings.IndexByte(symbols, char) >= 0 {
			b.AddByte(char)
		}
	}
	return b.Finish().Value()
}

func sanitizeEmail(c *call, text *value.String) value.Value {
	return c.only(text, true, "!#$%&'*+-=?^_`{|}~@.[]")
}

func sanitizeURL(c *call, text *value.String) value.Value { return c.only(text, true, urlSymbols) }

func sanitizeInt(c *call, text *value.String) value.Value { return c.only(text, false, "+-") }

func sanitizeFloat(c *call, text *value.String) value.Value {
	symbols := "+-"
	if c.has(FILTER_FLAG_ALLOW_FRACTION) {
		symbols += "."
	}
	if c.has(FILTER_FLAG_ALLOW_THOUSAND) {
		symbols += ","
	}
	if c.has(FILTER_FLAG_ALLOW_SCIENTIFIC) {
		symbols += "eE"
	}
	return c.only(text, false, symbols)
}
