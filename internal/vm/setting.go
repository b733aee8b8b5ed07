package vm

import (
	"iter"
	"strconv"
	"strings"
	"sync"

	"github.com/tusker-php/tusker/internal/value"
)

// Setting is an ini setting of an extension.
type Setting struct {
	Name    string
	Default string
	Unset   bool   // the default is null rather than a string
	Access  Access // who may change it; zero means all
	// Apply, which is optional, vets a new value and acts on it. It runs for
	// ini_set and, at start, for a value from php.ini or -d; not for the default.
	Apply func(vm *VM, value string) bool
}

// Access holds PHP's INI_USER, INI_PERDIR and INI_SYSTEM bits.
type Access uint8

const (
	AccessUser Access = 1 << iota
	AccessPerDir
	AccessSystem
	AccessAll = AccessUser | AccessPerDir | AccessSystem
)

// settingIndex is what an engine works out about its settings once, for all VMs.
type settingIndex struct {
	once    sync.Once
	byName  table[indexedSetting]
	applied []*Setting // those with Apply that php.ini or -d sets
}

type indexedSetting struct {
	*Setting
	text string // its value in a VM that has not changed or applied it
}

func (e *Engine) indexSettings() *settingIndex {
	x := &e.settings
	x.once.Do(func() {
		x.byName.reserve(256)
		for s := range e.AllSettings("") {
			if x.byName.has(s.Name) {
				continue
			}
			text, given := e.Settings[s.Name]
			if given && s.Apply != nil {
				x.applied = append(x.applied, s)
			}
			if !given || s.Apply != nil {
				text = s.Default
			}
			x.byName.set(s.Name, indexedSetting{s, text})
		}
	})
	return x
}

// FindSetting gives the setting of that name, or nil.
func (e *Engine) FindSetting(name string) *Setting { return e.indexSettings().byName.get(name).Setting }

func (vm *VM) applySettings() {
	vm.Precision, vm.SerializePrecision, vm.ErrorReporting, vm.assertions = 14, -1, EAll, 1
	vm.Limit = 128 << 20
	for _, s := range vm.Engine.indexSettings().applied {
		vm.StartUp(func() { vm.SetINI(s.Name, vm.Engine.Settings[s.Name]) })
	}
}

// AllSettings yields the settings of an extension, or of all for the name "".
func (e *Engine) AllSettings(extension string) iter.Seq[*Setting] {
	return func(yield func(*Setting) bool) {
		for _, x := range e.Extensions {
			for _, group := range x.Settings {
				for i := range group {
					if (extension == "" || EqualFold(x.Name, extension)) && !yield(&group[i]) {
						return
					}
				}
			}
		}
	}
}

// Starting reports whether the settings of php.ini are being applied.
func (vm *VM) Starting() bool { return vm.errors.starting }

// INI gives a setting's value, or "" if there is no such setting.
func (vm *VM) INI(name string) string {
	hash := hashName(name)
	if e := vm.settings.find(name, hash, false); e != nil {
		return e.item
	}
	if e := vm.Engine.settings.byName.find(name, hash, false); e != nil {
		return e.item.text
	}
	return ""
}

// GivenINI gives a setting's value, unless that is still its default.
func (vm *VM) GivenINI(name string) (text string, given bool) {
	if e := vm.settings.find(name, hashName(name), false); e != nil {
		return e.item, true
	}
	return vm.Engine.GivenINI(name)
}

// GivenINI gives the value that php.ini or -d has for a setting.
func (e *Engine) GivenINI(name string) (text string, given bool) {
	text, given = e.Settings[name]
	return text, given
}

// SetINI changes a setting, whatever its Access, and reports whether it took the value.
func (vm *VM) SetINI(name, text string) bool {
	s := vm.Engine.FindSetting(name)
	return s != nil && vm.Change(s, strings.Clone(text))
}

// Setting gives the setting of that name, or nil, and its value.
func (vm *VM) Setting(name string) (*Setting, string) {
	hash := hashName(name)
	e := vm.Engine.settings.byName.find(name, hash, false)
	if e == nil {
		return nil, ""
	} else if changed := vm.settings.find(e.key, hash, false); changed != nil {
		return e.item.Setting, changed.item
	}
	return e.item.Setting, e.item.text
}

// Change is SetINI for a text that lasts as long as the request.
func (vm *VM) Change(s *Setting, text string) bool {
	if s.Apply != nil && !s.Apply(vm, text) {
		return false
	}
	vm.settings.set(s.Name, text)
	vm.settingChanges++
	vm.forgetAnswers()
	return true
}

// SettingChanges counts the changes to settings, so that an extension can keep what it derives from them.
func (vm *VM) SettingChanges() int { return vm.settingChanges }

// Configured gives the value that a setting has when a request starts.
func (e *Engine) Configured(s *Setting) string {
	if text, ok := e.Settings[s.Name]; ok {
		return text
	}
	return s.Default
}

// RestoreINI undoes SetINI.
func (vm *VM) RestoreINI(s *Setting) {
	if text := vm.Engine.Configured(s); text != vm.INI(s.Name) && vm.SetINI(s.Name, text) && s.Name == "error_reporting" {
		vm.ErrorReporting = vm.configuredErrorReporting()
	}
}

// INIBool and INIInt read a setting as ParseBool and ParseInt do.
func (vm *VM) INIBool(name string) bool { return ParseBool(vm.INI(name)) }
func (vm *VM) INIInt(name string) int64 { return ParseInt(vm.INI(name)) }

// ParseBool reads a setting that is on or off.
func ParseBool(text string) bool {
	if len(text) < 2 {
		return text != "" && text[0]-'1' < 9
	}
	return EqualFold(text, "on") || EqualFold(text, "yes") || EqualFold(text, "true") || ParseInt(text) != 0
}

// ParseInt reads the integer at the start of a setting, or gives 0.
func ParseInt(text string) int64 {
	if n, ok := value.IntKey(text); ok {
		return n
	}
	text = strings.TrimSpace(text)
	end := len(text) - len(strings.TrimLeft(strings.TrimLeft(text, "+-"), "0123456789"))
	n, _ := strconv.ParseInt(text[:end], 10, 64)
	return n
}

// ConfigFiles says where an engine's settings came from.
type ConfigFiles struct {
	Loaded     string // php.ini, or empty
	ScanPath   string
	Scanned    []string
	Extensions []string // those that extension= lines ask for
}
