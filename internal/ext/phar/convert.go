package phar

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/phar/pharfile"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

func formatName(f pharfile.Format) string {
	return [...]string{pharfile.Phar: "phar", pharfile.Tar: "tar", pharfile.Zip: "zip"}[f]
}

func compressionOf(n int64) (pharfile.Compression, error) {
	c := pharfile.Compression(n)
	if c != pharfile.None && c != pharfile.Gzip && c != pharfile.Bzip2 {
		return 0, refusal("Unknown compression specified, please pass one of Phar::GZ or Phar::BZ2")
	}
	return c, nil
}

func (p *phar) recompress(compression int64, members ...*pharfile.Entry) error {
	c, err := compressionOf(compression)
	if c != pharfile.None && p.Format == pharfile.Tar {
		return refusal("Cannot compress with Gzip compression, tar archives cannot compress individual files, use compress() to compress the whole archive")
	}
	for _, e := range members {
		if changed := *e; err == nil && !e.IsDir && e.Compression != c {
			changed.Compression = c
			err = p.Store(changed, e.Open())
		}
	}
	return err
}

//php:method Phar public function compressFiles(int $compression): ~void
//php:method PharData public function compressFiles(int $compression): ~void
func compressFiles(m *vm.VM, this *value.Object, compression int64) error {
	return change(m, this, func(p *phar) error { return p.recompress(compression, slices.Collect(p.All())...) })
}

//php:method Phar public function decompressFiles(): ~true
//php:method PharData public function decompressFiles(): ~true
func decompressFiles(m *vm.VM, this *value.Object) error { return compressFiles(m, this, 0) }

// conversion describes the copy of an archive. What is not set stays as it is.
type conversion struct {
	executable          vm.Opt[bool]
	format, compression vm.Opt[int64]
	extension           vm.Opt[string]
}

func (c conversion) pathFor(p *phar, a *pharfile.Archive) string {
	extension := formatName(a.Format) + map[pharfile.Compression]string{pharfile.Gzip: ".gz", pharfile.Bzip2: ".bz2"}[a.Compression]
	if a.Stub != "" && a.Format != pharfile.Phar {
		extension = "phar." + extension
	}
	stem := p.Path
	for _, known := range [...]string{".gz", ".bz2", ".tar", ".zip", ".phar"} {
		stem = strings.TrimSuffix(stem, known)
	}
	if stem == p.Path {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	return stem + "." + strings.TrimPrefix(c.extension.Or(extension), ".")
}

// plan gives the new archive, without its members.
func (c conversion) plan(m *vm.VM, p *phar) (a *pharfile.Archive, err error) {
	a = pharfile.New("", pharfile.Format(cmp.Or(c.format.Val, int64(p.Format))))
	if a.Format == pharfile.Zip && !c.compression.Set {
		c.compression.Set = true
	}
	executable := c.executable.Or(!p.isData())
	switch a.Compression, err = compressionOf(c.compression.Or(int64(p.Compression))); {
	case err != nil:
		return nil, err
	case a.Format < pharfile.Phar || a.Format > pharfile.Zip:
		return nil, refusal("Unknown file format specified, please pass one of Phar::PHAR, Phar::TAR or Phar::ZIP")
	case a.Format == pharfile.Zip && a.Compression != pharfile.None:
		return nil, refusal("Cannot compress zip-based archives with whole archive compression")
	case a.Format == pharfile.Phar && !executable:
		return nil, refusal("Cannot write out data phar archive, use Phar::TAR or Phar::ZIP")
	case executable && m.INIBool("phar.readonly"):
		return nil, m.Throw("UnexpectedValueException", "Cannot write out executable phar archive, phar is read-only")
	case executable:
		a.Stub, a.Signature = cmp.Or(p.Stub, defaultStub("index.php")), p.Signature
		a.Signature.Kind = cmp.Or(a.Signature.Kind, pharfile.SHA256)
	}
	a.Path, a.Metadata = c.pathFor(p, a), p.Metadata
	if !validName(a.Path, executable) || filepath.Dir(a.Path) != filepath.Dir(p.Path) || !stream.Allowed(m, a.Path) {
		return nil, refusal(`phar "%s" has invalid extension %s`, a.Path, c.extension.Val)
	} else if _, err := os.Lstat(a.Path); err == nil {
		return nil, refusal(`phar "%s" exists and must be unlinked prior to conversion`, a.Path)
	}
	return a, nil
}

func (c conversion) run(m *vm.VM, this *value.Object) (*value.Object, error) {
	p, err := archiveOf(m, this)
	if err != nil {
		return nil, err
	}
	a, err := c.plan(m, p)
	if err != nil {
		return nil, asException(m, "BadMethodCallException", err)
	}
	defer a.Close()
	for e := range p.All() {
		twin := *e
		if a.Format == pharfile.Tar {
			twin.Compression = pharfile.None
		}
		err = cmp.Or(err, a.Store(twin, e.Open()))
	}
	if err == nil {
		err = a.Save()
	}
	if err != nil {
		return nil, asException(m, "PharException", err)
	}
	class, path := "Phar", m.Str(a.Path)
	defer m.Release(path)
	if a.Stub == "" {
		class = "PharData"
	}
	return m.Construct(m.BuiltinClass(class), nil, path)
}

//php:method Phar public function compress(int $compression, ?string $extension = null): ~?Phar
//php:method PharData public function compress(int $compression, ?string $extension = null): ~?PharData
func compress(m *vm.VM, this *value.Object, compression int64, extension vm.Opt[string]) (*value.Object, error) {
	return conversion{compression: vm.Opt[int64]{Val: compression, Set: true}, extension: extension}.run(m, this)
}

//php:method Phar public function decompress(?string $extension = null): ~?Phar
//php:method PharData public function decompress(?string $extension = null): ~?PharData
func decompress(m *vm.VM, this *value.Object, extension vm.Opt[string]) (*value.Object, error) {
	return compress(m, this, 0, extension)
}

//php:method Phar public function convertToExecutable(?int $format = null, ?int $compression = null, ?string $extension = null): ~?Phar
//php:method PharData public function convertToExecutable(?int $format = null, ?int $compression = null, ?string $extension = null): ~?Phar
func convertToExecutable(m *vm.VM, this *value.Object, format, compression vm.Opt[int64], extension vm.Opt[string]) (*value.Object, error) {
	return conversion{vm.Opt[bool]{Val: true, Set: true}, format, compression, extension}.run(m, this)
}

//php:method Phar public function convertToData(?int $format = null, ?int $compression = null, ?string $extension = null): ~?PharData
//php:method PharData public function convertToData(?int $format = null, ?int $compression = null, ?string $extension = null): ~?PharData
func convertToData(m *vm.VM, this *value.Object, format, compression vm.Opt[int64], extension vm.Opt[string]) (*value.Object, error) {
	return conversion{vm.Opt[bool]{Set: true}, format, compression, extension}.run(m, this)
}
