package hash

import (
	"github.com/tusker-php/tusker/internal/ext/hash/digest"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// absorb hashes up to limit bytes, or all if it is negative. A stream written in PHP may finalize
// the context meanwhile, which ends the reading.
func (c *context) absorb(m *vm.VM, s *stream.Stream, limit int64) (total int64, ok bool) {
	buffer := make([]byte, 32<<10)
	for total != limit && m.Poll() == nil {
		n := s.Read(buffer[:min(uint64(len(buffer)), uint64(limit-total))])
		if n <= 0 || c.hash == nil {
			return total, n >= 0
		}
		c.hash.Write(buffer[:n])
		total += int64(n)
	}
	return total, true
}

func (c *context) absorbFile(m *vm.VM, path string, options *value.Resource) (bool, error) {
	streamContext, err := stream.ContextArg(m, options)
	if err != nil {
		return false, err
	}
	s := stream.Open(m, path, "rb", stream.ReportErrors, streamContext)
	if s == nil {
		return false, m.Err()
	}
	defer s.Release()
	_, ok := c.absorb(m, s, -1)
	return ok, nil
}

func (c *context) digestFile(m *vm.VM, path string, raw bool) (*value.String, error) {
	if ok, err := c.absorbFile(m, path, nil); !ok {
		return nil, err
	}
	return c.finish(m, raw), nil
}

//php:func hash_file(string $algo, string $filename, bool $binary = false, array $options = []): string|false
func hashFile(m *vm.VM, name string, path vm.Path, raw bool, options *value.Array) (*value.String, error) {
	var c context
	index, err := findAlgorithm(m, name)
	if err == nil {
		c.hash, err = start(m, &digest.Algorithms[index], options)
	}
	if err != nil {
		return nil, err
	}
	return c.digestFile(m, path, raw)
}

//php:func hash_hmac_file(string $algo, string $filename, #[\SensitiveParameter] string $key, bool $binary = false): string|false
func hashHMACFile(m *vm.VM, name string, path vm.Path, key string, raw bool) (*value.String, error) {
	index, err := findCryptographic(m, name)
	if err != nil {
		return nil, err
	}
	a := &digest.Algorithms[index]
	c := context{algorithm: a, hash: a.New(digest.Options{})}
	c.key(key)
	return c.digestFile(m, path, raw)
}

//php:func hash_update_stream(HashContext $context, $stream, int $length = -1): int
func hashUpdateStream(m *vm.VM, o *value.Object, r *value.Resource, length int64) (int64, error) {
	c, err := openContext(m, o)
	if err != nil {
		return 0, err
	}
	s, err := stream.From(m, r)
	if err != nil {
		return 0, err
	}
	total, _ := c.absorb(m, s, length)
	return total, nil
}

//php:func hash_update_file(HashContext $context, string $filename, $stream_context = null): bool
func hashUpdateFile(m *vm.VM, o *value.Object, path vm.Path, options *value.Resource) (bool, error) {
	c, err := openContext(m, o)
	if err != nil {
		return false, err
	}
	return c.absorbFile(m, path, options)
}
