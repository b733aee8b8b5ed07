package host

import (
	"os"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ini"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// browser is a section of the browscap file.
type browser struct {
	pattern, folded, parent string
	properties              [][2]string
}

// browsers is the browscap file, read once for a request.
type browsers struct {
	list   []*browser
	byName map[string]*browser
}

var browsersKey vm.Key[browsers]

func (b *browsers) add(e ini.Entry) {
	if e.IsSection {
		section := &browser{pattern: e.Name, folded: vm.Lower(e.Name)}
		b.list, b.byName[section.folded] = append(b.list, section), section
		return
	} else if len(b.list) == 0 {
		return
	}
	section, name, text := b.list[len(b.list)-1], vm.Lower(e.Name), e.Value.Text
	switch vm.Lower(text) {
	case "on", "yes", "true":
		text = "1"
	case "off", "no", "none", "false":
		text = ""
	}
	if name == "parent" {
		section.parent = text
	} else {
		section.properties = append(section.properties, [2]string{name, text})
	}
}

// matches applies a pattern in which only * and ? are special.
func matches(pattern, text string) bool {
	star, resume, p := -1, 0, 0
	for t := 0; t < len(text); {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume, p = p, t, p+1
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star < 0:
			return false
		default:
			resume++
			p, t = star+1, resume
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

// find gives the matching section that spells out the most of the agent, or nil.
func (b *browsers) find(agent string) *browser {
	if exact := b.byName[agent]; exact != nil {
		return exact
	}
	best, most := b.byName["default browser capability settings"], -1
	for _, section := range b.list {
		if p := section.folded; matches(p, agent) {
			if n := len(p) - strings.Count(p, "*") - strings.Count(p, "?"); n > most {
				best, most = section, n
			}
		}
	}
	return best
}

func (b *browsers) describe(m *vm.VM, section *browser) *value.Array {
	escape := strings.NewReplacer("?", ".", "*", ".*", ".", `\.`, `\`, `\\`, "(", `\(`, ")", `\)`, "~", `\~`, "+", `\+`)
	result := m.NewMap(32)
	m.SetStr(result, "browser_name_regex", m.Str("~^"+escape.Replace(section.folded)+"$~"))
	m.SetStr(result, "browser_name_pattern", m.Str(section.pattern))
	if section.parent != "" {
		m.SetStr(result, "parent", m.Str(section.parent))
	}
	for seen := []*browser{nil}; !slices.Contains(seen, section); section = b.byName[vm.Lower(section.parent)] {
		seen = append(seen, section)
		for _, p := range section.properties {
			if result.GetStr(p[0]).IsUndef() {
				m.SetStr(result, p[0], m.Str(p[1]))
			}
		}
	}
	return result
}

//php:func get_browser(?string $user_agent = null, bool $return_array = false): object|array|false
func getBrowser(m *vm.VM, agent vm.Opt[string], asArray bool) value.Value {
	b := browsersKey.Get(m)
	if b.byName == nil {
		source, err := os.ReadFile(m.INI("browscap"))
		if err != nil {
			m.Warn("browscap ini directive not set")
			return value.False
		}
		b.byName = map[string]*browser{}
		ini.Parse(value.ViewBytes(source), ini.Options{Raw: true}, b.add)
	}
	if server := m.Superglobal("_SERVER").Deref(); !agent.Set {
		if !server.IsArray() || server.Arr().GetStr("HTTP_USER_AGENT").IsUndef() {
			m.Warn("HTTP_USER_AGENT variable is not set, cannot determine user agent name")
			return value.False
		}
		agent.Val = m.GoString(server.Arr().GetStr("HTTP_USER_AGENT"))
	}
	section := b.find(vm.Lower(agent.Val))
	if section == nil {
		return value.False
	}
	result := b.describe(m, section)
	if asArray {
		return result.Value()
	}
	defer m.ReleaseArray(result)
	return m.ToObject(result.Value()).Value()
}
