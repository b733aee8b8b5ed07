package phar

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tusker-php/tusker/internal/archive"
	"github.com/tusker-php/tusker/internal/ext/pcre"
	"github.com/tusker-php/tusker/internal/ext/phar/pharfile"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// refusal is the message of an exception.
func refusal(format string, args ...any) error { return stream.Reason(fmt.Sprintf(format, args...)) }

func (p *phar) add(name string, content io.Reader) error {
	if name = archive.Clean(name); isMagic(name) {
		return refusal(`Cannot create any files in magic ".phar" directory`)
	} else if name == "" {
		return refusal("Entry  does not exist and cannot be created: phar error: file \"\" in phar \"%s\" must not be empty", p.Path)
	}
	return p.write(name, content)
}

func (p *phar) addPath(m *vm.VM, name, path string) error {
	s := (&stream.Opening{Path: path, Mode: "rb"}).Open(m)
	if s == nil {
		return m.Throw("RuntimeException", `phar error: unable to open file "%s" to add to phar archive`, path)
	}
	defer s.Release()
	err := p.add(name, stream.IO{Stream: s})
	if st := new(system.Stat); err == nil && s.Stat(st) {
		p.Find(archive.Clean(name)).Mode = uint32(st.Mode & 0o777)
	}
	return err
}

// readerOf reads a string or a stream.
func readerOf(m *vm.VM, v value.Value) (io.Reader, error) {
	if !v.Is(value.TagResource) {
		return strings.NewReader(m.GoString(v)), m.Err()
	}
	s, err := stream.From(m, v.Res())
	return stream.IO{Stream: s}, err
}

//php:method Phar public function addFromString(string $localName, string $contents): ~void
//php:method PharData public function addFromString(string $localName, string $contents): ~void
//php:method Phar public function offsetSet($localName, $value): ~void
//php:method PharData public function offsetSet($localName, $value): ~void
func offsetSet(m *vm.VM, this *value.Object, name, content value.Value) error {
	r, err := readerOf(m, content)
	if err != nil {
		return err
	}
	return change(m, this, func(p *phar) error { return p.add(m.GoString(name), r) })
}

//php:method Phar public function addFile(string $filename, ?string $localName = null): ~void
//php:method PharData public function addFile(string $filename, ?string $localName = null): ~void
func addFile(m *vm.VM, this *value.Object, path vm.Path, name vm.Opt[vm.Path]) error {
	return change(m, this, func(p *phar) error { return p.addPath(m, name.Or(path), path) })
}

//php:method Phar public function addEmptyDir(string $directory): ~void
//php:method PharData public function addEmptyDir(string $directory): ~void
func addEmptyDir(m *vm.VM, this *value.Object, name vm.Path) error {
	return change(m, this, func(p *phar) error {
		if isMagic(archive.Clean(name)) {
			return refusal(`Cannot create a directory in magic ".phar" directory`)
		}
		p.Put(newDir(name))
		return nil
	})
}

// addItem adds what an iterator yields, and notes it in added.
func (p *phar) addItem(m *vm.VM, iterator string, key, item value.Value, base string, added *value.Array) error {
	refuse := func(format string, args ...any) error {
		return m.Throw("UnexpectedValueException", "Iterator %s returned %s", iterator, fmt.Sprintf(format, args...))
	}
	var path string
	switch {
	case item.IsString():
		path = m.GoString(item)
	case m.InstanceOf(item, "SplFileInfo") && base == "":
		return m.Throw("BadMethodCallException", "Iterator %s returns an SplFileInfo object, so base directory must be specified", iterator)
	case m.InstanceOf(item, "SplFileInfo"):
		path = parentText(m, item.Obj(), "getPathname")
		if st := stream.CachedStat(m, path, stream.StatQuiet); st != nil && st.Is(system.KindDir) {
			return nil
		}
	case !item.Is(value.TagResource):
		return refuse("an invalid value (must return a string, a stream, or an SplFileInfo object)")
	}
	if path != "" && base != "" {
		path = filepath.Join(stream.Expand(m, filepath.Dir(path)), filepath.Base(path))
		name, inside := strings.CutPrefix(path, strings.TrimSuffix(base, "/")+"/")
		if !inside {
			return refuse(`a path "%s" that is not in the base directory "%s"`, path, base)
		} else if isMagic(name) {
			return nil
		}
		m.SetStr(added, name, m.Str(path))
		return p.addPath(m, name, path)
	} else if !key.IsString() {
		return refuse("an invalid key (must return a string)")
	}
	if m.SetStr(added, key.View(), m.Str(cmp.Or(path, "[stream]"))); path != "" {
		return p.addPath(m, key.View(), path)
	}
	r, err := readerOf(m, item)
	if err != nil {
		return err
	}
	return p.add(key.View(), r)
}

func build(m *vm.VM, this *value.Object, fill func(p *phar, added *value.Array) error) (*value.Array, error) {
	added := m.NewMap(0)
	if err := change(m, this, func(p *phar) error { return fill(p, added) }); err != nil {
		m.ReleaseArray(added)
		return nil, err
	}
	return added, nil
}

//php:method Phar public function buildFromIterator(Traversable $iterator, ?string $baseDirectory = null): ~array
//php:method PharData public function buildFromIterator(Traversable $iterator, ?string $baseDirectory = null): ~array
func buildFromIterator(m *vm.VM, this, iterator *value.Object, base vm.Opt[string]) (*value.Array, error) {
	if base.Val != "" {
		base.Val = stream.Expand(m, base.Val)
	}
	return build(m, this, func(p *phar, added *value.Array) error {
		return m.Each(iterator.Value(), true, func(key, item value.Value) error {
			return p.addItem(m, vm.ClassOf(iterator).DisplayName(), key, item.Deref(), base.Val, added)
		})
	})
}

//php:method Phar public function buildFromDirectory(string $directory, string $pattern = ""): ~array
//php:method PharData public function buildFromDirectory(string $directory, string $pattern = ""): ~array
func buildFromDirectory(m *vm.VM, this *value.Object, dir vm.Path, pattern *value.String) (*value.Array, error) {
	base := stream.Expand(m, dir)
	return build(m, this, func(p *phar, added *value.Array) error {
		if !stream.Allowed(m, base) {
			return refusal(`Unable to open directory "%s"`, dir)
		}
		return fs.WalkDir(os.DirFS(base), ".", func(name string, _ fs.DirEntry, err error) error {
			if err != nil {
				return m.Throw("UnexpectedValueException", "RecursiveDirectoryIterator::__construct(%s): Failed to open directory: %s", dir, system.Message(err))
			}
			path, shown := m.Str(base+"/"+name), m.NewString(strings.TrimSuffix(dir, "/")+"/"+name)
			defer m.ReleaseAll([]value.Value{path, shown.Value()})
			if info, err := os.Stat(path.View()); err == nil && info.IsDir() {
				return nil
			}
			if pattern.Len() > 0 {
				if found, err := pcre.Match(m, pattern, shown, nil, 0, 0); !m.ToBool(found) {
					return err
				}
			}
			return p.addItem(m, "RecursiveIteratorIterator", path, path, base, added)
		})
	})
}

//php:method Phar public function copy(string $from, string $to): ~true
//php:method PharData public function copy(string $from, string $to): ~true
func copyMember(m *vm.VM, this *value.Object, from, to vm.Path) error {
	return change(m, this, func(p *phar) error {
		e, problem := p.Find(archive.Clean(from)), "file does not exist in"
		if name := archive.Clean(to); e != nil && (p.Find(name) != nil || isMagic(name)) {
			problem = "file must not already exist in phar"
		} else if e != nil {
			twin := *e
			twin.Name = name
			p.Put(twin)
			return nil
		}
		return m.Throw("UnexpectedValueException", `file "%s" could not be copied to file "%s", %s %s`, from, to, problem, p.Path)
	})
}

//php:method Phar public function delete(string $localName): ~true
//php:method PharData public function delete(string $localName): ~true
func deleteMember(m *vm.VM, this *value.Object, name vm.Path) error {
	return change(m, this, func(p *phar) error {
		if p.Find(archive.Clean(name)) == nil {
			return refusal("Entry %s does not exist and cannot be deleted", name)
		}
		p.Remove(archive.Clean(name))
		return nil
	})
}

//php:method Phar public function offsetUnset($localName): ~void
//php:method PharData public function offsetUnset($localName): ~void
func offsetUnset(m *vm.VM, this *value.Object, name value.Value) error {
	return change(m, this, func(p *phar) error {
		p.Remove(archive.Clean(m.GoString(name)))
		return nil
	})
}

//php:method Phar public function setMetadata(mixed $metadata): ~void
//php:method PharData public function setMetadata(mixed $metadata): ~void
func setMetadata(m *vm.VM, this *value.Object, v value.Value) error {
	return change(m, this, func(p *phar) error { return encodeMetadata(m, v, &p.Metadata) })
}

//php:method Phar public function delMetadata(): ~true
//php:method PharData public function delMetadata(): ~true
func deleteMetadata(m *vm.VM, this *value.Object) error {
	return change(m, this, func(p *phar) error {
		p.Metadata = ""
		return nil
	})
}

// changeExecutable is change for what a data archive does not have.
func changeExecutable(m *vm.VM, this *value.Object, what string, body func(*phar) error) (bool, error) {
	return true, change(m, this, func(p *phar) error {
		if p.isData() {
			return m.Throw("UnexpectedValueException", "A Phar %s cannot be set in a plain %s archive", what, formatName(p.Format))
		}
		return body(p)
	})
}

//php:method Phar public function setAlias(string $alias): ~true
//php:method PharData public function setAlias(string $alias): ~bool
func setAlias(m *vm.VM, this *value.Object, alias string) (bool, error) {
	return changeExecutable(m, this, "alias", func(p *phar) error {
		err := registryKey.Get(m).name(p, alias)
		p.Alias = p.mappedAs
		return asException(m, "UnexpectedValueException", err)
	})
}

//php:method Phar public function setStub($stub, int $length = UNKNOWN): ~true
//php:method PharData public function setStub($stub, int $length = UNKNOWN): true
func setStub(m *vm.VM, this *value.Object, stub, length value.Value) (bool, error) {
	r, err := readerOf(m, stub)
	if err != nil {
		return false, err
	} else if length.IsInt() && length.Int() > 0 {
		r = io.LimitReader(r, length.Int())
	}
	return changeExecutable(m, this, "stub", func(p *phar) error {
		code := m.NewBuilder(0)
		defer code.Discard()
		_, _ = io.Copy(&code, r)
		halt := strings.Index(vm.Lower(code.View()), vm.Lower(pharfile.HaltToken))
		if halt < 0 {
			return m.Throw("PharException", `illegal stub for phar "%s" (%s is missing)`, p.Path, pharfile.HaltToken)
		}
		p.Stub = code.View()[:halt] + stubEnding
		return nil
	})
}

//php:method Phar public function setDefaultStub(?string $index = null, ?string $webIndex = null): ~true
//php:method PharData public function setDefaultStub(?string $index = null, ?string $webIndex = null): ~bool
func setDefaultStub(m *vm.VM, this *value.Object, index, _ vm.Opt[vm.Path]) (bool, error) {
	return changeExecutable(m, this, "stub", func(p *phar) error {
		p.Stub = defaultStub(index.Or("index.php"))
		return nil
	})
}

//php:method Phar public function setSignatureAlgorithm(int $algo, ?string $privateKey = null): ~void
//php:method PharData public function setSignatureAlgorithm(int $algo, ?string $privateKey = null): ~void
func setSignatureAlgorithm(m *vm.VM, this *value.Object, kind int64, key vm.Opt[string]) error {
	signature := pharfile.Signature{Kind: kind, PrivateKey: strings.Clone(key.Val)}
	if signature.Name() == "" {
		return m.Throw("UnexpectedValueException", "Unknown signature algorithm specified")
	}
	return change(m, this, func(p *phar) error {
		p.Signature = signature
		return nil
	})
}

//php:method Phar public function startBuffering(): ~void
//php:method PharData public function startBuffering(): ~void
func startBuffering(m *vm.VM, this *value.Object) error {
	p, err := archiveOf(m, this)
	if err == nil {
		p.buffering = true
	}
	return err
}

//php:method Phar public function stopBuffering(): ~void
//php:method PharData public function stopBuffering(): ~void
func stopBuffering(m *vm.VM, this *value.Object) error {
	return change(m, this, func(p *phar) error {
		p.buffering = false
		return nil
	})
}
