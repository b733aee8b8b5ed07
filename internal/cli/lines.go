package cli

import (
	"strings"

	"github.com/tusker-php/tusker/internal/syntax"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The options that read standard input a line at a time.

// readLine reads through the script's STDIN, so that the two share a position.
func readLine(m *vm.VM) (line string, ok bool) {
	m.Protect(func() {
		text, _ := m.CallValue(value.Literal("fgets"), m.FindConstant("STDIN").Value)
		if ok = text.IsString(); ok {
			line = text.Str().String()
		}
		m.Release(text)
	})
	return line, ok
}

// processLines is -B, -R, -F and -E.
func (c *command) processLines() int {
	if c.action != "process-file" {
		return c.request(func(m *vm.VM) {
			c.forEachLine(m, func() { m.RunCode("Command line run code", c.subject) })
		})
	}
	c.file = c.subject
	return c.withScript(func(m *vm.VM, path, source string) { c.forEachLine(m, func() { m.RunFile(path, source) }) })
}

func (c *command) forEachLine(m *vm.VM, run func()) {
	m.RunCode("Command line begin code", c.begin)
	for n := 1; m.ExitStatus() == 0 && !m.Exited(); n++ {
		line, ok := readLine(m)
		if !ok {
			break
		}
		m.Protect(func() {
			m.SetGlobal("argn", m.Str(strings.TrimRight(line, "\r\n")))
			m.SetGlobal("argi", value.Int(n))
		})
		run()
	}
	if !m.Exited() {
		m.RunCode("Command line end code", c.end)
	}
}

// shell is -a. It runs each statement once it is complete.
func shell(m *vm.VM) {
	m.Echo("Interactive shell\n\n")
	for code := ""; !m.Exited(); {
		m.SetExitStatus(0)
		if code == "" {
			m.Echo("php > ")
		} else {
			m.Echo("... > ")
		}
		line, ok := readLine(m)
		if word := strings.TrimSpace(line); !ok || code == "" && (word == "exit" || word == "quit") {
			return
		}
		if code += line; !unfinished(code) {
			m.RunCode("php shell code", code)
			code = ""
		}
	}
}

func unfinished(code string) bool {
	_, err := syntax.Parse(code, syntax.Options{InCode: true})
	return err != nil && !strings.Contains(err.Message, "does not match") &&
		(strings.Contains(err.Message, "unexpected end of file") || strings.HasPrefix(err.Message, "Unclosed") ||
			strings.HasPrefix(err.Message, "Unterminated") || strings.Contains(err.Message, "unexpected string content"))
}
