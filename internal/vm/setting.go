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
	byName  table[*IndexedSetting]
	applied []*Setting // those with Apply that php.ini or -d sets
}

// IndexedSetting is a setting of an engine.
type IndexedSetting struct {
	*Setting
	number int
	text   string // its value in a VM that has not changed or applied it
}

// changedSettings has the values that a VM has given to settings.
type changedSettings struct {
	places []uint16 // by a setting's number: its position in texts plus one
	texts  []string
	last   *IndexedSetting // that was asked for
}

func (c *changedSettings) of(s *IndexedSetting) *string {
	if s.number < len(c.places) && c.places[s.number] != 0 {
		return &c.texts[c.places[s.number]-1]
	}
	return nil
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
			x.byName.set(s.Name, &IndexedSetting{s, len(x.byName.entries), text})
		}
	})
	return x
}

// FindSetting gives the setting of that name, or nil.
func (e *Engine) FindSetting(name string) *Setting {
	if s := e.indexSettings().byName.get(name); s != nil {
		return s.Setting
	}
	return nil
}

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
	_, text := vm.Setting(name)
	return text
}

// GivenINI gives a setting's value, unless that is still its default.
func (vm *VM) GivenINI(name string) (text string, given bool) {
	if s, text := vm.Setting(name); s != nil && vm.settings.of(s) != nil {
		return text, true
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
	s, _ := vm.Setting(name)
	return s != nil && vm.Change(s, strings.Clone(text))
}

// Setting gives the setting of that name, or nil, and its value.
func (vm *VM) Setting(name string) (*IndexedSetting, string) {
	// Scripts tend to read a setting, change it and put it back, so the last one is tried first.
	s := vm.settings.last
	if s == nil || s.Name != name {
		if s = vm.Engine.settings.byName.get(name); s == nil {
			return nil, ""
		}
		vm.settings.last = s
	}
	if changed := vm.settings.of(s); changed != nil {
		return s, *changed
	}
	return s, s.text
}

// Change is SetINI for a text that lasts as long as the request.
func (vm *VM) Change(s *IndexedSetting, text string) bool {
	if s.Apply != nil && !s.Apply(vm, text) {
		return false
	}
	c := &vm.settings
	if changed := c.of(s); changed != nil {
		*changed = text
	} else {
		if c.places == nil {
			c.places = make([]uint16, len(vm.Engine.settings.byName.entries))
		}
		c.texts = append(c.texts, text)
		c.places[s.number] = uint16(len(c.texts))
	}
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
