package vm

import (
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
)

// Name is the name of a class, a function, a constant or a file, the same for all its
// spellings. Its Slot holds what the name means in each VM.
type Name struct {
	Key     string // with the case folded where PHP ignores it
	Slot    Slot
	Aliased atomic.Uint32 // nonzero if any VM may have given it to class_alias

	spelling  string      // the first, which is a literal
	noBuiltin atomic.Bool // a search has found no builtin of this name
	loadable  bool        // an autoloader may be asked for it as it is
	global    *Name       // of a namespaced function: the name without the namespace
	fallbacks atomic.Pointer[fallbacks]
}

type nameKind uint8

const (
	classNames nameKind = iota
	funcNames
	constNames
	fileNames
	nameKinds
)

func (kind nameKind) folds() bool { return kind <= funcNames }

// declared is where a VM keeps the function that it has declared under the name. Calls
// use the word before, which stays empty for a function that they cannot start themselves.
func (n *Name) declared() Slot { return n.Slot + 8 }

// name gives the record of a name, making it if need be.
func (e *Engine) name(kind nameKind, text string) *Name {
	if kind == constNames {
		text = constantKey(text)
	}
	index, hash := &e.names[kind], hashName(text)
	if n := index.find(text, hash, kind.folds()); n != nil {
		return n
	}
	var global *Name
	if i := strings.LastIndexByte(text, '\\'); i >= 0 && kind == funcNames {
		global = e.name(kind, text[i+1:])
	}
	index.mu.Lock()
	defer index.mu.Unlock()
	if n := index.find(text, hash, kind.folds()); n != nil {
		return n
	}
	entry, size := &indexEntry[Name]{key: e.Literals.Intern(text).View()}, 8 // a literal then compares by its address
	switch kind {
	case funcNames:
		size = value.Size
	case constNames:
		size = 2 * value.Size // see DefinedAnswer
	}
	n := &entry.item
	n.spelling = entry.key
	if n.Key, n.Slot, n.global = entry.key, e.newSlot(size), global; kind.folds() {
		n.Key, n.loadable = Lower(text), isLoadable(text) && text[0] != '\\'
	}
	if kind == classNames && (e.aliased.mayHave(hash) || e.isBuiltinAlias(n.Key)) {
		n.Aliased.Store(1)
	}
	index.put(entry)
	return n
}

// spellingCache finds a name by the address of its first spelling. The names that scripts
// ask about are mostly that very literal, and then need no hash.
type spellingCache [1024]atomic.Pointer[Name]

// findName gives the record of a class or function name, or else nil and the name's hash.
func (e *Engine) findName(kind nameKind, text string) (n *Name, hash uint32) {
	at := unsafe.StringData(text)
	cached := &e.spellings[kind][value.Address(at)/8%uintptr(len(spellingCache{}))]
	if n = cached.Load(); n != nil && unsafe.StringData(n.spelling) == at && len(n.spelling) == len(text) {
		return n, 0
	}
	hash = hashName(text)
	if n = e.names[kind].find(text, hash, true); n != nil && unsafe.StringData(n.spelling) == at {
		cached.Store(n)
	}
	return n, hash
}

// ToLower is strtolower. Autoloaders lower the same name one after the other and look it
// up, so a name from the source gets a frozen result, which is neither copied nor hashed again.
func (vm *VM) ToLower(s *String) *String {
	const maxName = 256
	if !s.Frozen() || s.Len() > maxName {
		return vm.FlipCase(s, bytescan.Upper)
	}
	return vm.Engine.Literals.Lower(s)
}

// ClassName gives the record of a class name.
func (e *Engine) ClassName(text string) *Name { return e.name(classNames, text) }
