// Package phar is PHP's Phar extension: the phar:// wrapper and the classes
// Phar, PharData and PharFileInfo.
//
//php:extension Phar
package phar

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tusker-php/tusker/internal/archive"
	"github.com/tusker-php/tusker/internal/ext/phar/pharfile"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class PharException extends Exception

const scheme = "phar://"

//php:ini
var settings = []vm.Setting{
	{Name: "phar.readonly", Default: "1", Apply: onlyStricter("phar.readonly")},
	{Name: "phar.require_hash", Default: "1", Apply: onlyStricter("phar.require_hash")},
}

// onlyStricter keeps a script from turning off what php.ini has on.
func onlyStricter(name string) func(*vm.VM, string) bool {
	return func(m *vm.VM, text string) bool {
		return m.Starting() || vm.ParseBool(text) || !vm.ParseBool(m.Engine.Configured(m.Engine.FindSetting(name)))
	}
}

// phar is an archive that a request has open.
type phar struct {
	*pharfile.Archive
	mappedAs            string // an alias that is not in the file
	buffering, modified bool
}

// registry is a request's archives.
type registry struct {
	byPath, byAlias map[string]*phar
	all             []*phar
	intercepting    bool
}

var registryKey vm.Key[registry]

func (r *registry) Close(*vm.VM) {
	for _, p := range r.all {
		p.Close()
	}
}

func (r *registry) add(a *pharfile.Archive) *phar {
	if r.byPath == nil {
		r.byPath, r.byAlias = map[string]*phar{}, map[string]*phar{}
	}
	p := &phar{Archive: a}
	r.all, r.byPath[a.Path] = append(r.all, p), p
	return p
}

func (r *registry) forget(p *phar) {
	delete(r.byPath, p.Path)
	for _, alias := range [...]string{p.Alias, p.mappedAs} {
		if r.byAlias[alias] == p {
			delete(r.byAlias, alias)
		}
	}
}

func (r *registry) name(p *phar, alias string) error {
	if alias == "" {
		return nil
	} else if strings.ContainsAny(alias, "/\\:;\r\n") {
		return fmt.Errorf(`Invalid alias "%s" specified for phar "%s"`, alias, p.Path) //lint:ignore ST1005 PHP's words
	} else if other := r.byAlias[alias]; other != nil && other != p {
		return fmt.Errorf(`alias "%s" is already used for archive "%s" cannot be overloaded with "%s"`, alias, other.Path, p.Path)
	}
	p.mappedAs = strings.Clone(alias)
	r.byAlias[p.mappedAs] = p
	return nil
}

func (p *phar) isData() bool { return p.Stub == "" }

func (p *phar) url(name string) string { return strings.TrimSuffix(scheme+p.Path+"/"+name, "/") }

// stale reports whether something else has changed the file.
func (p *phar) stale() bool {
	if p.Info == nil {
		return false
	}
	now, err := os.Stat(p.Path)
	return err != nil || !os.SameFile(now, p.Info) || now.Size() != p.Info.Size() || !now.ModTime().Equal(p.Info.ModTime())
}

// load opens the archive at a path, unless it is open and up to date.
func load(m *vm.VM, path string) (*phar, error) {
	r := registryKey.Get(m)
	path = strings.Clone(stream.Expand(m, path))
	if p := r.byPath[path]; p != nil && !p.stale() {
		return p, nil
	} else if p != nil {
		r.forget(p)
	}
	if !stream.Allowed(m, path) {
		return nil, fmt.Errorf(`unable to open phar for reading "%s"`, path)
	}
	a, err := pharfile.Open(path)
	if err != nil {
		return nil, err
	}
	if a.Stub != "" && a.Signature.Kind == 0 && m.INIBool("phar.require_hash") {
		a.Close()
		return nil, fmt.Errorf(`phar "%s" does not have a signature`, path)
	}
	p := r.add(a)
	_ = r.name(p, a.Alias) // a copy of an open archive stays reachable by its path
	return p, nil
}

func isExecutableName(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, ".phar") || strings.Contains(name, ".phar.")
}

// validName reports whether a new archive may have the name.
func validName(path string, executable bool) bool {
	return filepath.Ext(filepath.Base(path)) != "" && !strings.HasSuffix(path, ".") && isExecutableName(path) == executable
}

// create starts an archive, in the format that its name suggests unless one is given.
func create(m *vm.VM, path string, executable bool, format pharfile.Format) (*phar, error) {
	path = strings.Clone(stream.Expand(m, path))
	if dir, err := os.Stat(filepath.Dir(path)); err != nil || !dir.IsDir() || !validName(path, executable) || !stream.Allowed(m, path) {
		//lint:ignore ST1005 PHP's words
		return nil, fmt.Errorf("Cannot create phar '%s', file extension (or combination) not recognised or the directory does not exist", path)
	} else if executable && m.INIBool("phar.readonly") {
		return nil, fmt.Errorf(`creating archive "%s" disabled by the php.ini setting phar.readonly`, path)
	}
	switch name := filepath.Base(path); {
	case format != 0:
	case strings.Contains(name, ".zip"):
		format = pharfile.Zip
	case strings.Contains(name, ".tar") || !executable:
		format = pharfile.Tar
	default:
		format = pharfile.Phar
	}
	a := pharfile.New(path, format)
	if executable {
		a.Stub, a.Signature.Kind = defaultStub("index.php"), pharfile.SHA256
	}
	return registryKey.Get(m).add(a), nil
}

// loadOrCreate treats an empty file as none.
func loadOrCreate(m *vm.VM, path string, executable bool, format pharfile.Format) (*phar, error) {
	r, real := registryKey.Get(m), stream.Expand(m, path)
	p := r.byPath[real]
	if info, err := os.Stat(real); err == nil && info.Size() > 0 && stream.AllowedQuietly(m, real) || p != nil && p.Info == nil {
		return load(m, path)
	} else if p != nil {
		r.forget(p)
	}
	return create(m, path, executable, format)
}

// errNoArchive says that no part of a URL is an archive.
const errNoArchive = stream.Reason("invalid url or non-existent phar")

// split finds the archive in a phar:// URL, and the clean name within it.
func split(m *vm.VM, url string, creating bool) (*phar, string, error) {
	if !vm.EqualFold(stream.Scheme(url), "phar") {
		return nil, "", errNoArchive
	}
	r, rest := registryKey.Get(m), url[len(scheme):]
	if alias, name, _ := strings.Cut(rest, "/"); r.byAlias[alias] != nil {
		return r.byAlias[alias], archive.Clean(name), nil
	}
	prefixes := func(yield func(path, name string) bool) {
		for end := 1; end <= len(rest); end++ {
			if (end == len(rest) || rest[end] == '/') && !yield(rest[:end], rest[end:]) {
				return
			}
		}
	}
	for path, name := range prefixes {
		if p := r.byPath[path]; p != nil {
			return p, archive.Clean(name), nil
		}
	}
	for path, name := range prefixes {
		if info, err := os.Stat(stream.Local(m, path)); err == nil && info.Mode().IsRegular() && stream.AllowedQuietly(m, path) {
			p, err := load(m, path)
			return p, archive.Clean(name), err
		} else if err != nil && creating {
			p, err := loadOrCreate(m, path, true, 0)
			return p, archive.Clean(name), err
		} else if err != nil {
			break
		}
	}
	return nil, "", errNoArchive
}

func (p *phar) writable(m *vm.VM) bool { return p.isData() || !m.INIBool("phar.readonly") }

// save writes the archive, unless that is being put off.
func (p *phar) save(m *vm.VM) error {
	if p.modified = true; p.buffering {
		return nil
	}
	stream.ClearStatCache(m)
	err := p.Save()
	p.modified = err != nil
	return err
}

// Script gives the code to run for a file: its source, or the stub of an archive
// that is compressed or in the tar or zip format.
func Script(m *vm.VM, path, source string) string {
	if strings.Contains(path, ".phar") && stream.Scheme(path) == "" && pharfile.IsPacked(source) {
		if p, err := load(m, path); err == nil && !p.isData() {
			return p.Stub
		}
	}
	return source
}
