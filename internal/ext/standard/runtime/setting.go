package runtime

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tusker-php/tusker/internal/bytescan"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	INI_USER   = vm.AccessUser
	INI_PERDIR = vm.AccessPerDir
	INI_SYSTEM = vm.AccessSystem
	INI_ALL    = vm.AccessAll
)

func accessOf(s *vm.Setting) vm.Access {
	if s.Access == 0 {
		return vm.AccessAll
	}
	return s.Access
}

//php:func ini_get(string $option): string|false
//php:remembers
func iniGet(m *vm.VM, name string) *value.String {
	setting, text := m.Engine.FindSetting(name), m.INI(name)
	switch {
	case setting == nil && text == "":
		m.Settled(false)
		return nil
	case setting == nil || text != m.Engine.Configured(setting):
		return m.NewString(text)
	}
	configured := m.Intern(text)
	m.Remember(configured.Value())
	return configured
}

//php:func ini_set(string $option, string|int|float|bool|null $value): string|false
//php:alias ini_alter
func iniSet(m *vm.VM, name string, v value.Value) *value.String {
	s, old := m.Setting(name)
	if s == nil || accessOf(s.Setting)&vm.AccessUser == 0 {
		return nil
	}
	var text string
	if v.IsString() {
		text = v.Str().ForRequest()
	} else {
		text = m.GoString(v)
	}
	if !m.Change(s, text) {
		return nil
	}
	return m.NewString(old)
}

//php:func ini_restore(string $option): void
func iniRestore(m *vm.VM, name string) {
	if s := m.Engine.FindSetting(name); s != nil && accessOf(s)&vm.AccessUser != 0 {
		m.RestoreINI(s)
	}
}

// SettingsOf lists an extension's settings by name, or all for the name "".
func SettingsOf(e *vm.Engine, extension string) []*vm.Setting {
	return slices.SortedFunc(e.AllSettings(extension), func(a, b *vm.Setting) int { return bytescan.CompareFold(a.Name, b.Name) })
}

//php:func ini_get_all(?string $extension = null, bool $details = true): array|false
func iniGetAll(m *vm.VM, extension vm.Opt[string], details bool) *value.Array {
	if extension.Set && (!m.Engine.HasExtension(extension.Val) || extension.Val != vm.Lower(extension.Val)) {
		m.Warn(`Extension "%s" cannot be found`, extension.Val)
		return nil
	}
	all := m.NewMap(0)
	for _, s := range SettingsOf(m.Engine, extension.Val) {
		_, configured := m.Engine.Settings[s.Name]
		shown := func(text string) value.Value {
			if text == "" && s.Unset && !configured {
				return value.Null
			}
			return m.Str(text)
		}
		v := shown(m.INI(s.Name))
		if details {
			entry := m.NewMap(3)
			m.SetStr(entry, "global_value", shown(m.Engine.Configured(s)))
			m.SetStr(entry, "local_value", v)
			m.SetStr(entry, "access", value.Int(accessOf(s)))
			v = entry.Value()
		}
		m.SetStr(all, s.Name, v)
	}
	return all
}

//php:func ini_parse_quantity(string $shorthand): int
func iniParseQuantity(m *vm.VM, text string) int64 {
	n, problem := vm.ParseQuantity(text)
	if problem != "" {
		m.Raise(vm.EWarning, "%s", problem)
	}
	return n
}

//php:func get_cfg_var(string $option): array|string|false
func getConfigured(m *vm.VM, name string) *value.String {
	if name == "cfg_file_path" {
		return loadedFile(m)
	}
	if text, ok := m.Engine.Settings[name]; ok {
		return m.NewString(text)
	}
	return nil
}

//php:func php_ini_loaded_file(): string|false
func loadedFile(m *vm.VM) *value.String {
	if path := m.Engine.Files.Loaded; path != "" {
		return m.NewString(path)
	}
	return nil
}

//php:func php_ini_scanned_files(): string|false
func scannedFiles(m *vm.VM) *value.String {
	if paths := m.Engine.Files.Scanned; len(paths) > 0 {
		return m.NewString(strings.Join(paths, ",\n") + "\n")
	}
	return nil
}

//php:func set_include_path(string $include_path): string|false
func setIncludePath(m *vm.VM, _ vm.Path) *value.String {
	return iniSet(m, "include_path", *m.Frame().Slot(0))
}

//php:func get_include_path(): string|false
func getIncludePath(m *vm.VM) string { return m.INI("include_path") }

//php:func set_time_limit(int $seconds): bool
func setTimeLimit(m *vm.VM, seconds int64) bool {
	return m.SetINI("max_execution_time", strconv.FormatInt(seconds, 10))
}
