package file

import (
	"cmp"
	"strings"

	files "github.com/tusker-php/tusker/internal/ext/standard/file"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/ext/standard/text"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class SplFileObject extends SplFileInfo implements RecursiveIterator, SeekableIterator
//php:handlers unclonable
//php:member public const int DROP_NEW_LINE = 1
//php:member public const int READ_AHEAD = 2
//php:member public const int SKIP_EMPTY = 4
//php:member public const int READ_CSV = 8
const (
	dropNewLine = 1 << iota
	readAhead
	skipEmpty
	readCSV
)

// lineReader is the position in a file.
type lineReader struct {
	mode      string
	line      *value.String // the current line, or nil
	record    value.Value   // what was made of it, or Undef
	number    int64
	maxLength int64
	csv       text.CSV
	escapeSet bool // setCsvControl was given an escape character
}

func (r *lineReader) has() bool { return r.line != nil || !r.record.IsUndef() }

func (r *lineReader) forget(m *vm.VM) {
	if r.line != nil {
		m.ReleaseString(r.line)
		r.line = nil
	}
	m.Store(&r.record, value.Undef)
}

func (e *entry) reader(m *vm.VM) (*lineReader, error) {
	if e.lines == nil || e.stream == nil {
		return &lineReader{}, badState(m)
	}
	return e.lines, nil
}

func (e *entry) cannotRead(m *vm.VM) error {
	return m.Throw("RuntimeException", "Cannot read from file %s", e.name)
}

// readRaw makes the next line the current one, and reports false at the end.
func (e *entry) readRaw(m *vm.VM, keepEnding bool) bool {
	r := e.lines
	had := r.line != nil
	if r.forget(m); e.stream.EOF() {
		return false
	}
	line := e.stream.Line(cmp.Or(int(r.maxLength), stream.All))
	if body, ok := strings.CutSuffix(line, "\n"); ok && !keepEnding && e.flags&dropNewLine != 0 {
		line = strings.TrimSuffix(body, "\r")
	}
	r.forget(m)
	if r.line = m.NewString(line); had {
		r.number++
	}
	return true
}

func (e *entry) readRecord(m *vm.VM, dialect text.CSV) bool {
	for e.readRaw(m, true) && m.Err() == nil {
		line := e.lines.line.Retain()
		blank := line.Len() == 0 || e.flags&(readCSV|dropNewLine) == readCSV|dropNewLine && (line.View() == "\n" || line.View() == "\r\n")
		wanted := !blank || e.flags&skipEmpty == 0
		if wanted {
			m.Store(&e.lines.record, files.ParseCSV(e.stream, dialect, line.View()).Value())
		}
		if m.ReleaseString(line); wanted {
			return true
		}
	}
	return false
}

func (e *entry) readOnce(m *vm.VM, this *value.Object) bool {
	r := e.lines
	if e.flags&readCSV != 0 {
		return e.readRecord(m, r.csv)
	}
	custom := vm.ClassOf(this).Method("getcurrentline")
	if custom.Builtin != nil {
		return e.readRaw(m, false)
	}
	if r.forget(m); e.stream.EOF() {
		return false
	}
	result, err := m.CallMethod(this, custom)
	if err != nil {
		return false
	}
	if !result.IsString() {
		_ = m.Throw("TypeError", "%s::getCurrentLine(): Return value must be of type string, %s returned", vm.ClassOf(this).DisplayName(), vm.ValueName(result))
		m.Release(result)
		return false
	}
	if r.has() {
		r.number++
	}
	r.forget(m)
	r.line = result.Str()
	return true
}

// readLine reads the next line or record that the flags do not skip.
func (e *entry) readLine(m *vm.VM, this *value.Object) bool {
	for r := e.lines; e.readOnce(m, this) && m.Poll() == nil; r.forget(m) {
		if e.flags&skipEmpty == 0 || r.line == nil || r.line.Len() > 0 {
			return true
		}
	}
	return false
}

//php:method SplFileObject public function rewind(): ~void
func (e *entry) rewindFile(m *vm.VM, this *value.Object) error {
	r, err := e.reader(m)
	if err != nil {
		return err
	} else if !e.stream.Rewind() {
		return m.Throw("RuntimeException", "Cannot rewind file %s", e.name)
	}
	r.forget(m)
	if r.number = 0; e.flags&readAhead != 0 {
		e.readLine(m, this)
	}
	return nil
}

//php:method SplFileObject public function valid(): ~bool
func (e *entry) hasLine(m *vm.VM) (bool, error) {
	r, err := e.reader(m)
	if err != nil || e.flags&readAhead != 0 {
		return r.has(), err
	}
	return !e.stream.EOF(), nil
}

//php:method SplFileObject public function fgets(): ~string
//php:method SplFileObject public function getCurrentLine(): ~string
func (e *entry) fgets(m *vm.VM) (*value.String, error) {
	r, err := e.reader(m)
	if err != nil {
		return nil, err
	}
	if r.forget(m); !e.readRaw(m, false) {
		return nil, e.cannotRead(m)
	}
	r.number++
	return r.line.Retain(), nil
}

//php:method SplFileObject public function current(): ~array|string|false
func (e *entry) currentLine(m *vm.VM, this *value.Object) (value.Value, error) {
	r, err := e.reader(m)
	if err == nil && !r.has() {
		e.readLine(m, this)
	}
	if !r.record.IsUndef() && e.flags&readCSV != 0 {
		return r.record.Retain(), nil
	}
	return vm.OrElse(r.line, value.TagString, value.False).Retain(), err
}

//php:method SplFileObject public function key(): ~int
func (e *entry) lineNumber(m *vm.VM) (int64, error) {
	r, err := e.reader(m)
	return r.number, err
}

//php:method SplFileObject public function next(): ~void
func (e *entry) nextLine(m *vm.VM, this *value.Object) error {
	r, err := e.reader(m)
	if r.forget(m); err == nil && e.flags&readAhead != 0 {
		e.readLine(m, this)
	}
	r.number++
	return err
}

//php:method SplFileObject public function seek(int $line): ~void
func (e *entry) seekLine(m *vm.VM, this *value.Object, line int64) error {
	if line < 0 {
		return m.ValueError(1, "must be greater than or equal to 0")
	}
	if err := e.rewindFile(m, this); err != nil {
		return err
	}
	for range line {
		if !e.readLine(m, this) {
			return nil
		}
	}
	if line > 0 && e.flags&readAhead == 0 {
		e.lines.number++
		e.lines.forget(m)
	}
	return nil
}

//php:method SplFileObject public function __toString(): string
func (e *entry) lineText(m *vm.VM) (*value.String, error) {
	r, err := e.reader(m)
	if err != nil {
		return nil, err
	} else if r.line == nil && !e.readRaw(m, false) {
		return nil, e.cannotRead(m)
	}
	return r.line.Retain(), nil
}

//php:method SplFileObject public function setFlags(int $flags): ~void
func (e *entry) setFileFlags(flags int64) { e.flags = flags }

//php:method SplFileObject public function getFlags(): ~int
func (e *entry) fileFlags() int64 { return e.flags & (dropNewLine | readAhead | skipEmpty | readCSV) }

//php:method SplFileObject public function setMaxLineLen(int $maxLength): ~void
func (e *entry) setMaxLineLength(m *vm.VM, length int64) error {
	if length < 0 {
		return m.ValueError(1, "must be greater than or equal to 0")
	}
	r, err := e.reader(m)
	r.maxLength = length
	return err
}

//php:method SplFileObject public function getMaxLineLen(): ~int
func (e *entry) maxLineLength(m *vm.VM) (int64, error) {
	r, err := e.reader(m)
	return r.maxLength, err
}

//php:method SplFileObject public function hasChildren(): ~false
func fileHasChildren() bool { return false }

//php:method SplFileObject public function getChildren(): ~null
func fileChildren() {}

// dialect reads the CSV arguments that start at number n. Those that were left out
// are the ones of setCsvControl.
func (e *entry) dialect(m *vm.VM, n int, given ...string) (text.CSV, error) {
	r, err := e.reader(m)
	if err != nil {
		return r.csv, err
	}
	copy(given[min(m.NumArgs()-n+1, 3):], r.control()[min(m.NumArgs()-n+1, 3):])
	if r.escapeSet && m.NumArgs() < n+2 {
		dialect, err := text.CSVArgs(m, n, given[0], given[1], "")
		dialect.Escape = r.csv.Escape
		return dialect, err
	}
	return text.CSVArgs(m, n, given[0], given[1], given[2])
}

func (r *lineReader) control() []string {
	control := []string{value.Char(r.csv.Separator).View(), value.Char(r.csv.Enclosure).View(), ""}
	if r.csv.Escape != text.NoEscape {
		control[2] = value.Char(byte(r.csv.Escape)).View()
	}
	return control
}

//php:method SplFileObject public function fgetcsv(string $separator = ",", string $enclosure = "\"", string $escape = "\\"): ~array|false
func (e *entry) fgetcsv(m *vm.VM, separator, enclosure, escape string) (*value.Array, error) {
	dialect, err := e.dialect(m, 1, separator, enclosure, escape)
	if err != nil || !e.readRecord(m, dialect) {
		return nil, err
	}
	return e.lines.record.Arr().Retain(), nil
}

//php:method SplFileObject public function fputcsv(array $fields, string $separator = ",", string $enclosure = "\"", string $escape = "\\", string $eol = "\n"): ~int|false
func (e *entry) fputcsv(m *vm.VM, fields *value.Array, separator, enclosure, escape, eol string) (value.Value, error) {
	dialect, err := e.dialect(m, 2, separator, enclosure, escape)
	if err != nil {
		return value.Undef, err
	}
	return files.WriteCSV(e.stream, dialect, fields, eol), nil
}

//php:method SplFileObject public function setCsvControl(string $separator = ",", string $enclosure = "\"", string $escape = "\\"): ~void
func (e *entry) setCSVControl(m *vm.VM, separator, enclosure, escape string) error {
	dialect, err := e.dialect(m, 1, separator, enclosure, escape)
	if err == nil {
		dialect.Separator, dialect.Enclosure = separator[0], enclosure[0]
		e.lines.csv, e.lines.escapeSet = dialect, e.lines.escapeSet || m.NumArgs() == 3
	}
	return err
}

//php:method SplFileObject public function getCsvControl(): ~array
func (e *entry) csvControl(m *vm.VM) (*value.Array, error) {
	r, err := e.reader(m)
	if err != nil {
		return nil, err
	}
	control := r.control()
	return m.NewList(m.Str(control[0]), m.Str(control[1]), m.Str(control[2])), nil
}
