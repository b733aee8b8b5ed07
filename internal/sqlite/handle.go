package sqlite

import (
	"unsafe"

	"github.com/tusker-php/tusker/internal/value"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// A handle is a record that SQLite reads, and the address of the Go object that it stands for.
// It lies in SQLite's memory, as a build with -race ends where SQLite reads Go's.
type handle[Header any] struct {
	header Header
	owner  uintptr
}

type (
	tableHandle  = handle[lib.Tsqlite3_vtab]
	cursorHandle = handle[lib.Tsqlite3_vtab_cursor]
)

// export copies a record to memory that libc.Xfree frees. It gives 0 if there is none.
func export[T any](tls *libc.TLS, record T) uintptr {
	at := libc.Xmalloc(tls, libc.Tsize_t(unsafe.Sizeof(record)))
	if at != 0 {
		*value.At[T](at) = record
	}
	return at
}

func tableAt(at uintptr) *fullText { return value.At[fullText](value.At[tableHandle](at).owner) }

func cursorAt(at uintptr) *cursor { return value.At[cursor](value.At[cursorHandle](at).owner) }
