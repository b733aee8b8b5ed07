// Package ext lists the extensions that are built in.
package ext

import (
	"github.com/tusker-php/tusker/internal/ext/bcmath"
	"github.com/tusker-php/tusker/internal/ext/calendar"
	"github.com/tusker-php/tusker/internal/ext/core"
	"github.com/tusker-php/tusker/internal/ext/ctype"
	"github.com/tusker-php/tusker/internal/ext/date"
	"github.com/tusker-php/tusker/internal/ext/filter"
	"github.com/tusker-php/tusker/internal/ext/gmp"
	"github.com/tusker-php/tusker/internal/ext/hash"
	"github.com/tusker-php/tusker/internal/ext/iconv"
	"github.com/tusker-php/tusker/internal/ext/iterator"
	"github.com/tusker-php/tusker/internal/ext/json"
	"github.com/tusker-php/tusker/internal/ext/mbstring"
	"github.com/tusker-php/tusker/internal/ext/openssl"
	"github.com/tusker-php/tusker/internal/ext/pcre"
	"github.com/tusker-php/tusker/internal/ext/random"
	"github.com/tusker-php/tusker/internal/ext/reflection"
	"github.com/tusker-php/tusker/internal/ext/spl"
	"github.com/tusker-php/tusker/internal/ext/spl/autoload"
	"github.com/tusker-php/tusker/internal/ext/spl/containers"
	splfile "github.com/tusker-php/tusker/internal/ext/spl/file"
	"github.com/tusker-php/tusker/internal/ext/spl/iterators"
	"github.com/tusker-php/tusker/internal/ext/standard/array"
	"github.com/tusker-php/tusker/internal/ext/standard/file"
	"github.com/tusker-php/tusker/internal/ext/standard/format"
	"github.com/tusker-php/tusker/internal/ext/standard/html"
	"github.com/tusker-php/tusker/internal/ext/standard/math"
	"github.com/tusker-php/tusker/internal/ext/standard/output"
	"github.com/tusker-php/tusker/internal/ext/standard/password"
	"github.com/tusker-php/tusker/internal/ext/standard/runtime"
	"github.com/tusker-php/tusker/internal/ext/standard/serialize"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/text"
	"github.com/tusker-php/tusker/internal/ext/standard/url"
	"github.com/tusker-php/tusker/internal/ext/standard/variable"
	"github.com/tusker-php/tusker/internal/ext/tokenizer"
	"github.com/tusker-php/tusker/internal/ext/tokenizer/highlight"
	"github.com/tusker-php/tusker/internal/vm"
)

// All is every extension's table.
var All = []*vm.Extension{
	&core.Extension,
	&containers.Extension,
	&output.Extension,
	&runtime.Extension,
	&autoload.Extension,
	&iterators.Extension,
	&serialize.Extension,
	&array.Extension,
	&variable.Extension,
	&spl.Extension,
	&reflection.Extension,
	&tokenizer.Extension,
	&highlight.Extension,
	&random.Extension,
	&hash.Extension,
	&password.Extension,
	&stream.Extension,
	&file.Extension,
	&splfile.Extension,
	&url.Extension,
	&html.Extension,
	&text.Extension,
	&math.Extension,
	&format.Extension,
	&pcre.Extension,
	&json.Extension,
	&ctype.Extension,
	&bcmath.Extension,
	&gmp.Extension,
	&calendar.Extension,
	&iterator.Extension,
	&date.Extension,
	&mbstring.Extension,
	&iconv.Extension,
	&filter.Extension,
	&openssl.Extension,
}
