package vm

import (
	"slices"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
)

// A name that a script computes for a class gets no record, which would last as long as the engine.

// aliasFilter has a bit for the hash of each such name, so that a record made later starts as aliased.
// The lock of the class names guards it.
type aliasFilter []uint64

const aliasFilterWords = 1 << 12

func (f *aliasFilter) add(hash uint32) {
	if *f == nil {
		*f = make(aliasFilter, aliasFilterWords)
	}
	(*f)[hash/64%aliasFilterWords] |= 1 << (hash % 64)
}

func (f aliasFilter) mayHave(hash uint32) bool {
	return f != nil && f[hash/64%aliasFilterWords]>>(hash%64)&1 != 0
}

// isBuiltinAlias reports whether an extension has a folded name as an alias. The lock of the class names is held.
func (e *Engine) isBuiltinAlias(key string) bool {
	if e.builtinAliases == nil {
		e.builtinAliases = []string{}
		for _, x := range e.Extensions {
			for i := range x.Classes {
				if c := &x.Classes[i]; c.AliasOf != "" {
					e.builtinAliases = append(e.builtinAliases, c.Key)
				}
			}
		}
	}
	return slices.Contains(e.builtinAliases, key)
}

// aliasName gives the record of an alias, or else notes that it has none.
func (e *Engine) aliasName(text string, hash uint32) *Name {
	index := &e.names[classNames]
	index.mu.Lock()
	n := index.find(text, hash, true)
	if n == nil {
		e.aliased.add(hash)
	}
	index.mu.Unlock()
	return n
}

// AliasClass gives a class another name, and reports false if that is in use.
func (vm *VM) AliasClass(c *Class, alias *String) bool {
	text := trimRoot(alias.View())
	var n *Name
	if hash := hashName(text); alias.Frozen() {
		n = vm.Engine.ClassName(text)
	} else if n = vm.Engine.aliasName(text, hash); n == nil {
		return vm.builtinClass(text, hash) == nil && vm.addAlias(c, text)
	}
	if vm.owner(n) != nil {
		return false
	}
	n.Aliased.Store(1)
	vm.nameClass(n, n.Slot, c)
	return true
}

func (vm *VM) addAlias(c *Class, name string) bool {
	if vm.aliases.Len() == 0 {
		vm.aliases = vm.NewMap(0)
	}
	key := vm.AllocString(len(name))
	bytescan.Upper.FlipAll(key.Bytes(), name)
	key.Hash()
	slot := vm.Slot(vm.aliases, key.Value())
	if vm.ReleaseString(key); !slot.IsNull() {
		return false
	}
	*slot, vm.classes = value.Pointer(c), append(vm.classes, nil)
	return true
}

// computedAlias gives the class that has this name without a record, or nil.
func (vm *VM) computedAlias(name string) *Class {
	if vm.aliases.Len() == 0 {
		return nil
	}
	return vm.findAlias(name)
}

func (vm *VM) findAlias(name string) *Class {
	var buf [96]byte
	if slot := vm.aliases.FindName(value.ViewBytes(appendLower(buf[:0], name))); slot != nil {
		return value.Pointee[Class](*slot)
	}
	return nil
}
