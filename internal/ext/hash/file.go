package hash

import (
	"github.com/tusker-php/tusker/internal/ext/hash/digest"
	"github.com/tusker-php/tusker/internal/ext/standard/file"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func (c *context) digestFile(m *vm.VM, path string, raw bool) *value.String {
	if !file.Digest(m, path, stream.DefaultContext(m), c.hash.Write) {
		return nil
	}
	return c.finish(m, raw)
}

//php:func hash_file(string $algo, string $filename, bool $binary = false, array $options = []): string|false
func hashFile(m *vm.VM, name string, path vm.Path, raw bool, options *value.Array) (*value.String, error) {
	index, err := findAlgorithm(m, name)
	if err != nil {
		return nil, err
	}
	c := context{algorithm: &digest.Algorithms[index]}
	if c.hash, err = start(m, c.algorithm, options); err != nil {
		return nil, err
	}
	return c.digestFile(m, path, raw), nil
}

//php:func hash_hmac_file(string $algo, string $filename, #[\SensitiveParameter] string $key, bool $binary = false): string|false
func hashHMACFile(m *vm.VM, name string, path vm.Path, key string, raw bool) (*value.String, error) {
	index, err := findCryptographic(m, name)
	if err != nil {
		return nil, err
	}
	c := context{algorithm: &digest.Algorithms[index]}
	c.hash = c.algorithm.New(digest.Options{})
	c.key(key)
	return c.digestFile(m, path, raw), nil
}

//php:func hash_update_file(HashContext $context, string $filename, $stream_context = null): bool
func hashUpdateFile(m *vm.VM, o *value.Object, path vm.Path, streamContext *value.Resource) (bool, error) {
	c, err := openContext(m, o)
	if err != nil {
		return false, err
	}
	options, err := stream.ContextArg(m, streamContext)
	return err == nil && file.Digest(m, path, options, c.hash.Write), err
}

//php:func hash_update_stream(HashContext $context, $stream, int $length = -1): int
func hashUpdateStream(m *vm.VM, o *value.Object, r *value.Resource, length int64) (total int, err error) {
	c, err := openContext(m, o)
	if err != nil {
		return 0, err
	}
	s, err := stream.From(m, r)
	if err != nil {
		return 0, err
	}
	if length < 0 {
		length = stream.All
	}
	h := c.hash
	s.Pump(int(length), func(piece string) bool {
		h.Write(value.BytesOf(piece))
		total += len(piece)
		return true
	})
	return total, nil
}
