package pdo

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

const (
	fetchDefault = iota
	fetchLazy
	fetchAssoc
	fetchNum
	fetchBoth
	fetchObject
	fetchBound
	fetchColumn
	fetchClass
	fetchInto
	fetchFunc
	fetchNamed
	fetchKeyPair

	fetchGroup     = 32
	fetchUnique    = 64
	fetchClassType = 128
	fetchPropsLate = 256
	fetchSerialize = 512
	fetchFlags     = fetchGroup | fetchUnique | fetchClassType | fetchPropsLate | fetchSerialize
)

// fetchSpec is a fetch mode with its arguments.
type fetchSpec struct {
	how     int64
	column  int64
	class   *vm.Class
	subject value.Value // the constructor's arguments, the object to fill, or the function
}

func (f *fetchSpec) base() int64 { return f.how &^ fetchFlags }

// checkMode vets the mode that is argument n.
func checkMode(m *vm.VM, how int64, n int, all bool) error {
	switch base := how &^ fetchFlags; {
	case base < 0 || base > fetchKeyPair:
		return m.ValueError(n, "must be a bitmask of PDO::FETCH_* constants")
	case base != fetchClass && how&(fetchClassType|fetchPropsLate|fetchSerialize) != 0:
		return m.ValueError(n, "cannot use PDO::FETCH_CLASSTYPE, PDO::FETCH_PROPS_LATE, or PDO::FETCH_SERIALIZE fetch flags with a fetch mode other than PDO::FETCH_CLASS")
	case base == fetchFunc && !all:
		return m.ValueError(n, "PDO::FETCH_FUNC can only be used with PDOStatement::fetchAll()")
	case base == fetchLazy && all:
		return m.ValueError(n, "PDO::FETCH_LAZY cannot be used with PDOStatement::fetchAll()")
	case base == fetchInto && all:
		return m.ValueError(n, "PDO::FETCH_INTO cannot be used with PDOStatement::fetchAll()")
	case how&fetchSerialize != 0:
		m.Deprecate("The PDO::FETCH_SERIALIZE mode is deprecated")
	}
	return nil
}

// parseMode reads the mode that is argument n and the arguments after it. The result borrows.
func parseMode(m *vm.VM, how int64, n int, args []value.Value, all bool) (f fetchSpec, err error) {
	if err := checkMode(m, how, n, all); err != nil {
		return f, err
	}
	f = fetchSpec{how: how, column: -1}
	least, most := 0, 0
	switch base := f.base(); {
	case base == fetchClass && (all || how&fetchClassType == 0):
		least, most = 1, 2
	case base == fetchColumn || base == fetchInto || base == fetchFunc:
		least, most = 1, 1
	}
	if all && f.base() != fetchFunc {
		least = 0
	}
	if len(args) < least || len(args) > most {
		bound, count := "at most", most
		if least == most {
			bound = "exactly"
		} else if len(args) < least {
			bound, count = "at least", least
		}
		noun := "arguments"
		if n+count == 1 {
			noun = "argument"
		}
		return f, m.Throw("ArgumentCountError", "%s() expects %s %d %s for the fetch mode provided, %d given", m.ActiveName(), bound, n+count, noun, n+len(args))
	}
	if len(args) > 0 {
		err = f.parseArguments(m, n+1, args)
	}
	return f, err
}

func (f *fetchSpec) parseArguments(m *vm.VM, n int, args []value.Value) error {
	switch first := args[0]; f.base() {
	case fetchColumn:
		if f.column = first.Int(); !first.IsInt() {
			return m.TypeError(n, "int", first)
		} else if f.column < 0 {
			return m.ValueError(n, "must be greater than or equal to 0")
		}
	case fetchInto:
		if f.subject = first; !first.IsObject() {
			return m.TypeError(n, "object", first)
		}
	case fetchFunc:
		f.subject = first
		if _, problem := m.Resolve(first); problem != "" {
			return m.Throw("TypeError", "%s", problem)
		}
	case fetchClass:
		if !first.IsString() {
			return m.TypeError(n, "string", first)
		} else if f.class = m.LoadClass(first.View()); f.class == nil {
			return m.ArgError("TypeError", n, "must be a valid class")
		} else if len(args) == 1 || args[1].IsNull() {
			return nil
		} else if !args[1].IsArray() {
			return m.TypeError(n+1, "?array", args[1])
		}
		return f.useArguments(m, args[1].Arr(), n+1)
	}
	return nil
}

func (f *fetchSpec) useArguments(m *vm.VM, args *value.Array, n int) error {
	if f.subject = args.Value(); args.Len() > 0 && f.class.Constructor == nil {
		return m.ValueError(n, "must be empty when class provided in argument #%d ($class) does not have a constructor", n-1)
	}
	return nil
}

func (s *statement) useMode(m *vm.VM, how int64, n int, args []value.Value) error {
	f, err := parseMode(m, how, n, args, false)
	if err != nil {
		return err
	}
	if f.base() == fetchDefault {
		f.how = s.handle.fetchMode
	}
	old := s.mode.subject
	s.mode = f
	f.subject.Retain()
	m.Release(old)
	return nil
}

//php:method PDOStatement public function setFetchMode(int $mode, mixed ...$args): ~true
func (s *statement) setFetchMode(m *vm.VM, how int64, args []value.Value) error {
	return s.useMode(m, how, 1, args)
}
