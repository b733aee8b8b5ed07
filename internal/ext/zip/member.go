package zip

import (
	"path"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Most methods come in two forms, by name and by index. One body serves both: its
// first argument is a string or an int.

// locate gives the index of a member, or -1.
func (a opened) locate(key value.Value, flags int64) int {
	if key.IsInt() {
		switch i := key.Int(); {
		case i < 0 || i >= int64(len(a.entries)):
			a.err = errInvalid
		case a.entries[i].deleted && (flags&unchanged == 0 || a.entries[i].stored == nil):
			a.err = errDeleted
		default:
			return int(i)
		}
		return -1
	}
	wanted := key.View()
	i, found := a.byName[wanted]
	if flags&(ignoreCase|ignoreDir|unchanged) != 0 {
		i = slices.IndexFunc(a.entries, func(e entry) bool {
			if flags&unchanged != 0 {
				e.restore()
			}
			if flags&ignoreDir != 0 {
				_, e.name = path.Split(e.name)
			}
			return !e.deleted && (e.name == wanted || flags&ignoreCase != 0 && vm.EqualFold(e.name, wanted))
		})
		found = i >= 0
	}
	if !found {
		a.err = errNoEntry
		return -1
	}
	return i
}

func (e *entry) restore() {
	if e.deleted = true; e.stored != nil {
		*e = storedEntry(e.stored)
	}
}

// inspect gives what read makes of a copy of a member, or false if there is none.
func (z *object) inspect(m *vm.VM, key value.Value, flags int64, read func(a opened, e entry, i int) value.Value) (value.Value, error) {
	if key.IsString() && key.View() == "" {
		return value.Undef, m.ValueError(1, "must not be empty")
	}
	return with(m, z, func(a opened) value.Value {
		i := a.locate(key, flags)
		if i < 0 {
			return value.False
		}
		e := a.entries[i]
		if flags&unchanged != 0 && e.stored != nil {
			e.restore()
		}
		if flags&rawName != 0 && e.stored != nil && e.name == storedEntry(e.stored).name {
			e.name = e.stored.Name
		}
		return read(a, e, i)
	})
}

func (z *object) change(m *vm.VM, key value.Value, edit func(a opened, e *entry, i int) error) (value.Value, error) {
	return z.inspect(m, key, 0, func(a opened, _ entry, i int) value.Value {
		return value.Bool(a.writable() && a.succeeded(edit(a, &a.entries[i], i)))
	})
}

//php:method ZipArchive public function locateName(string $name, int $flags = 0): ~int|false
func (z *object) locateName(m *vm.VM, name value.Value, flags int64) (value.Value, error) {
	return with(m, z, func(a opened) value.Value {
		if i := a.locate(name, flags); i >= 0 {
			return value.Int(i)
		}
		return value.False
	})
}

//php:method ZipArchive public function getNameIndex(int $index, int $flags = 0): ~string|false
func (z *object) nameAt(m *vm.VM, key value.Value, flags int64) (value.Value, error) {
	return z.inspect(m, key, flags, func(_ opened, e entry, _ int) value.Value { return m.Str(e.name) })
}

//php:method ZipArchive public function statName(string $name, int $flags = 0): ~array|false
//php:method ZipArchive public function statIndex(int $index, int $flags = 0): ~array|false
func (z *object) stat(m *vm.VM, key value.Value, flags int64) (value.Value, error) {
	return z.inspect(m, key, flags, func(_ opened, e entry, i int) value.Value {
		crc, packed, method := uint32(0), e.size(), int64(0)
		if e.source == nil {
			crc, packed, method = e.stored.CRC32, int64(e.stored.CompressedSize64), storedEntry(e.stored).method
		}
		info, numbers := m.NewMap(8), [...]int64{int64(i), int64(crc), e.size(), e.mtime, packed, method, e.encryption}
		m.SetStr(info, "name", m.Str(e.name))
		for n, field := range [...]string{"index", "crc", "size", "mtime", "comp_size", "comp_method", "encryption_method"} {
			m.SetStr(info, field, value.Int(numbers[n]))
		}
		return info.Value()
	})
}

//php:method ZipArchive public function getCommentName(string $name, int $flags = 0): ~string|false
//php:method ZipArchive public function getCommentIndex(int $index, int $flags = 0): ~string|false
func (z *object) memberComment(m *vm.VM, key value.Value, flags int64) (value.Value, error) {
	return z.inspect(m, key, flags, func(_ opened, e entry, _ int) value.Value { return m.Str(e.comment) })
}

//php:method ZipArchive public function getExternalAttributesName(string $name, &$opsys, &$attr, int $flags = 0): ~bool
//php:method ZipArchive public function getExternalAttributesIndex(int $index, &$opsys, &$attr, int $flags = 0): ~bool
func (z *object) attributes(m *vm.VM, key value.Value, system, attributes *value.Ref, flags int64) (value.Value, error) {
	return z.inspect(m, key, flags, func(_ opened, e entry, _ int) value.Value {
		return value.Bool(m.SetRef(system, value.Int(e.system)) == nil && m.SetRef(attributes, value.Int(e.attributes)) == nil)
	})
}

//php:method ZipArchive public function setExternalAttributesName(string $name, int $opsys, int $attr, int $flags = 0): ~bool
//php:method ZipArchive public function setExternalAttributesIndex(int $index, int $opsys, int $attr, int $flags = 0): ~bool
func (z *object) setAttributes(m *vm.VM, key value.Value, system, attributes, _ int64) (value.Value, error) {
	return z.change(m, key, func(_ opened, e *entry, _ int) error {
		e.system, e.attributes = uint8(system), uint32(attributes)
		return nil
	})
}

//php:method ZipArchive public function setCommentName(string $name, string $comment): ~bool
//php:method ZipArchive public function setCommentIndex(int $index, string $comment): ~bool
func (z *object) setComment(m *vm.VM, key value.Value, comment string) (value.Value, error) {
	if len(comment) > longestComment {
		return value.Undef, m.ValueError(2, "must be less than %d bytes", longestComment)
	}
	return z.change(m, key, func(_ opened, e *entry, _ int) error {
		e.comment = strings.Clone(comment)
		return nil
	})
}

//php:method ZipArchive public function setMtimeName(string $name, int $timestamp, int $flags = 0): ~bool
//php:method ZipArchive public function setMtimeIndex(int $index, int $timestamp, int $flags = 0): ~bool
func (z *object) setMtime(m *vm.VM, key value.Value, mtime, _ int64) (value.Value, error) {
	return z.change(m, key, func(_ opened, e *entry, _ int) error {
		e.mtime = mtime
		return nil
	})
}

//php:method ZipArchive public function setCompressionName(string $name, int $method, int $compflags = 0): ~bool
//php:method ZipArchive public function setCompressionIndex(int $index, int $method, int $compflags = 0): ~bool
func (z *object) setCompression(m *vm.VM, key value.Value, method, _ int64) (value.Value, error) {
	return z.change(m, key, func(_ opened, e *entry, _ int) error {
		if !canCompress(method, true) {
			return errMethod
		}
		e.method = method
		return nil
	})
}

//php:method ZipArchive public function setEncryptionName(string $name, int $method, #[SensitiveParameter] ?string $password = null): ~bool
//php:method ZipArchive public function setEncryptionIndex(int $index, int $method, #[SensitiveParameter] ?string $password = null): ~bool
func (z *object) setEncryption(m *vm.VM, key value.Value, method int64, password vm.Opt[string]) (value.Value, error) {
	return z.change(m, key, func(_ opened, e *entry, _ int) error {
		if !knownEncryption(method) {
			return errEncryption
		}
		e.encryption, e.password, e.rekeyed = method, strings.Clone(password.Val), true
		return nil
	})
}

//php:method ZipArchive public function renameName(string $name, string $new_name): ~bool
//php:method ZipArchive public function renameIndex(int $index, string $new_name): ~bool
func (z *object) rename(m *vm.VM, key value.Value, name string) (value.Value, error) {
	if name == "" {
		return value.Undef, m.ValueError(2, "must not be empty")
	}
	return z.change(m, key, func(a opened, e *entry, i int) error {
		if other, taken := a.byName[name]; taken && other != i {
			return errExists
		} else if e.isDir() != strings.HasSuffix(name, "/") {
			return errInvalid
		}
		delete(a.byName, e.name)
		e.name = strings.Clone(name)
		a.byName[e.name] = i
		return nil
	})
}

//php:method ZipArchive public function deleteName(string $name): ~bool
//php:method ZipArchive public function deleteIndex(int $index): ~bool
func (z *object) remove(m *vm.VM, key value.Value) (value.Value, error) {
	return z.change(m, key, func(a opened, e *entry, _ int) error {
		delete(a.byName, e.name)
		e.deleted = true
		return nil
	})
}

//php:method ZipArchive public function unchangeName(string $name): ~bool
//php:method ZipArchive public function unchangeIndex(int $index): ~bool
func (z *object) unchange(m *vm.VM, key value.Value) (bool, error) {
	return with(m, z, func(a opened) bool {
		var flags int64
		if key.IsInt() {
			flags = unchanged
		}
		i := a.locate(key, flags)
		if i >= 0 {
			a.entries[i].restore()
			a.index()
		}
		return i >= 0
	})
}
