package vm

import "math"

// ownerIndex maps the hash of a builtin's name to the extension that declares it.
// Most names that a program looks up are its own, and those mostly find none.
type ownerIndex struct {
	owners [1 << 16]uint8 // the extension's position plus one, or severalOwners
}

const (
	severalOwners = math.MaxUint8
	// A short script is done sooner by searching every extension.
	searchesBeforeIndex = 64
)

func (x *ownerIndex) entry(name string) *uint8 {
	return &x.owners[uint16(hashName(name))]
}

// lacks reports whether the index shows that no builtin has the name with this hash.
func (e *Engine) lacks(hash uint32) bool {
	index := e.builtins.index.Load()
	return index != nil && index.owners[uint16(hash)] == 0
}

// declaring gives the extensions that may have a function, class or constant
// of that name, in any case.
func (e *Engine) declaring(key string) []*Extension {
	index := e.builtins.index.Load()
	if index == nil {
		if e.builtins.searches.Add(1) == searchesBeforeIndex {
			e.builtins.index.Store(newOwnerIndex(e.Extensions))
		}
		return e.Extensions
	}
	switch owner := *index.entry(key); owner {
	case 0:
		return nil
	case severalOwners:
		return e.Extensions
	default:
		return e.Extensions[owner-1 : owner]
	}
}

func newOwnerIndex(extensions []*Extension) *ownerIndex {
	index := new(ownerIndex)
	for i, x := range extensions {
		owner := uint8(min(i+1, severalOwners))
		add := func(key string) {
			if entry := index.entry(key); *entry == 0 || *entry == owner {
				*entry = owner
			} else {
				*entry = severalOwners
			}
		}
		for i := range x.Funcs {
			add(x.Funcs[i].Name)
		}
		for i := range x.Classes {
			add(x.Classes[i].Key)
		}
		for i := range x.Consts {
			add(x.Consts[i].Name)
		}
	}
	return index
}
