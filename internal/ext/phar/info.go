package phar

import (
	"cmp"
	"fmt"
	"io"

	"github.com/tusker-php/tusker/internal/ext/phar/pharfile"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class PharFileInfo extends SplFileInfo

//php:method PharFileInfo public function __construct(string $filename)
func constructInfo(m *vm.VM, this *value.Object, url vm.Path) error {
	p, name, err := split(m, url, false)
	if err != nil {
		return m.Throw("RuntimeException", "'%s' is not a valid phar archive URL (must have at least phar://filename.phar)", url)
	} else if p.Find(name) == nil && !p.IsDir(name) {
		return m.Throw("RuntimeException", "Cannot access phar file entry '/%s' in archive '%s'", name, p.Path)
	}
	return m.Discard(callParent(m, this, "SplFileInfo", "__construct", m.Str(url)))
}

// askMember runs the body of a method. A directory that is only implied gets a member for the call.
func askMember[T any](m *vm.VM, this *value.Object, body func(*phar, *pharfile.Entry) (T, error)) (result T, err error) {
	p, name, err := split(m, parentText(m, this, "getPathname"), false)
	if err != nil {
		return result, m.Throw("BadMethodCallException", "Cannot call method on an uninitialized PharFileInfo object")
	}
	result, err = body(p, cmp.Or(p.Find(name), new(newDir(name))))
	return result, asException(m, "BadMethodCallException", err)
}

func changeMember(m *vm.VM, this *value.Object, body func(*phar, *pharfile.Entry) error) error {
	_, err := askMember(m, this, func(p *phar, e *pharfile.Entry) (bool, error) {
		return true, p.change(m, func(*phar) error { return body(p, e) })
	})
	return err
}

//php:method PharFileInfo public function chmod(int $perms): ~void
func chmod(m *vm.VM, this *value.Object, mode int64) error {
	return changeMember(m, this, func(_ *phar, e *pharfile.Entry) error {
		e.Mode = uint32(mode & 0o777)
		return nil
	})
}

//php:method PharFileInfo public function compress(int $compression): ~true
func compressMember(m *vm.VM, this *value.Object, compression int64) error {
	return changeMember(m, this, func(p *phar, e *pharfile.Entry) error { return p.recompress(compression, e) })
}

//php:method PharFileInfo public function decompress(): ~true
func decompressMember(m *vm.VM, this *value.Object) error { return compressMember(m, this, 0) }

//php:method PharFileInfo public function setMetadata(mixed $metadata): ~void
func setMemberMetadata(m *vm.VM, this *value.Object, v value.Value) error {
	return changeMember(m, this, func(_ *phar, e *pharfile.Entry) error { return encodeMetadata(m, v, &e.Metadata) })
}

//php:method PharFileInfo public function delMetadata(): ~true
func deleteMemberMetadata(m *vm.VM, this *value.Object) error {
	return changeMember(m, this, func(_ *phar, e *pharfile.Entry) error {
		e.Metadata = ""
		return nil
	})
}

//php:method PharFileInfo public function getMetadata(array $unserializeOptions = []): ~mixed
func memberMetadata(m *vm.VM, this *value.Object, options *value.Array) (value.Value, error) {
	return askMember(m, this, func(_ *phar, e *pharfile.Entry) (value.Value, error) {
		return decodeMetadata(m, e.Metadata, options), nil
	})
}

//php:method PharFileInfo public function hasMetadata(): ~bool
func memberHasMetadata(m *vm.VM, this *value.Object) (bool, error) {
	return askMember(m, this, func(_ *phar, e *pharfile.Entry) (bool, error) { return e.Metadata != "", nil })
}

//php:method PharFileInfo public function getCompressedSize(): ~int
func compressedSize(m *vm.VM, this *value.Object) (int64, error) {
	return askMember(m, this, func(_ *phar, e *pharfile.Entry) (int64, error) {
		if e.IsDir {
			return 0, nil
		}
		return e.StoredSize(), nil
	})
}

//php:method PharFileInfo public function getCRC32(): ~int
func checksum(m *vm.VM, this *value.Object) (int64, error) {
	return askMember(m, this, func(_ *phar, e *pharfile.Entry) (int64, error) {
		if e.IsDir {
			return 0, refusal("Phar entry is a directory, does not have a CRC")
		}
		return int64(e.CRC), nil
	})
}

//php:method PharFileInfo public function isCRCChecked(): ~bool
func isChecked(m *vm.VM, this *value.Object) (bool, error) {
	return askMember(m, this, func(_ *phar, e *pharfile.Entry) (bool, error) {
		if e.IsDir {
			return false, nil
		}
		_, err := io.Copy(io.Discard, e.Open())
		return err == nil, nil
	})
}

//php:method PharFileInfo public function getContent(): ~string
func memberContent(m *vm.VM, this *value.Object) (string, error) {
	return askMember(m, this, func(p *phar, e *pharfile.Entry) (string, error) {
		if e.IsDir {
			return "", fmt.Errorf(`phar error: Cannot retrieve contents, "%s" in phar "%s" is a directory`, e.Name, p.Path)
		}
		data, err := p.content(m, e)
		return value.ViewBytes(data), err
	})
}

//php:method PharFileInfo public function isCompressed(?int $compression = null): ~bool
func memberIsCompressed(m *vm.VM, this *value.Object, compression vm.Opt[int64]) (bool, error) {
	return askMember(m, this, func(_ *phar, e *pharfile.Entry) (bool, error) {
		return e.Compression != pharfile.None && compression.Or(int64(e.Compression)) == int64(e.Compression), nil
	})
}
