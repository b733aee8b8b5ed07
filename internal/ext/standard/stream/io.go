package stream

import (
	"io"

	"github.com/tusker-php/tusker/internal/value"
)

// IO lets Go's libraries read and write a stream.
type IO struct{ Stream *Stream }

func (s IO) Read(p []byte) (int, error) {
	if n := s.Stream.Read(p); n > 0 || len(p) == 0 {
		return max(n, 0), nil
	}
	return 0, io.EOF
}

func (s IO) Write(p []byte) (int, error) {
	if n := s.Stream.Write(value.ViewBytes(p)); n < len(p) {
		return max(n, 0), io.ErrShortWrite
	}
	return len(p), nil
}
