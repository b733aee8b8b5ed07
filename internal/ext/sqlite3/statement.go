package sqlite3

import (
	"maps"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/sqlite"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class class SQLite3Stmt
//php:handlers handlers
//php:member public const int EXPLAIN_MODE_PREPARED = 0
//php:member public const int EXPLAIN_MODE_EXPLAIN = 1
//php:member public const int EXPLAIN_MODE_EXPLAIN_QUERY_PLAN = 2
type statement struct {
	stmt     *sqlite.Stmt
	db       *database
	owner    value.Value // the SQLite3 object
	params   map[int]*parameter
	internal bool // it belongs to one result
	failed   bool // at its last step
	// ahead is set while the outcome of the first step waits to be fetched.
	ahead bool
}

type parameter struct {
	value value.Value // may be a reference
	kind  int
}

func (s *statement) Free(m *vm.VM) {
	if s.stmt != nil {
		s.stmt.Close()
	}
	s.forget(m)
	m.Store(&s.owner, value.Undef)
}

func (s *statement) Trace(visit func(value.Value)) {
	visit(s.owner)
	for _, p := range s.params {
		visit(p.value)
	}
}

func (s *statement) forget(m *vm.VM) {
	params := s.params
	s.params = nil
	for _, p := range params {
		m.Release(p.value)
	}
}

//php:guard
func (s *statement) check(m *vm.VM) error {
	if !s.stmt.Usable() {
		return closedError(m, "SQLite3")
	}
	return nil
}

//php:method SQLite3Stmt private function __construct(SQLite3 $sqlite3, string $query)
func constructStatement(m *vm.VM, _ *value.Object, _ string) error {
	return m.Throw("Exception", "SQLite3Stmt cannot be directly instantiated")
}

//php:method SQLite3Stmt public function bindParam(string|int $param, mixed &$var, int $type = SQLITE3_TEXT): ~bool
func (s *statement) bindParam(m *vm.VM, which value.Value, r *value.Ref, kind int64) bool {
	return s.bindValue(m, which, r.Value(), kind)
}

//php:method SQLite3Stmt public function bindValue(string|int $param, mixed $value, int $type = SQLITE3_TEXT): ~bool
func (s *statement) bindValue(m *vm.VM, which, v value.Value, kind int64) bool {
	i := int(which.Int())
	if which.IsString() {
		name := which.View()
		if !strings.HasPrefix(name, ":") && !strings.HasPrefix(name, "@") {
			name = ":" + name
		}
		i = s.stmt.ParamIndex(name)
	}
	if i < 1 {
		return false
	}
	switch plain := v.Deref(); {
	case m.NumArgs() > 2:
	case plain.Is(value.TagInt | value.TagBool):
		kind = sqlite.Integer
	case plain.IsFloat():
		kind = sqlite.Float
	}
	if s.params == nil {
		s.params = map[int]*parameter{}
	}
	if s.params[i] == nil {
		s.params[i] = &parameter{}
	}
	s.params[i].kind = int(kind)
	m.Store(&s.params[i].value, v.Retain())
	return true
}

func (s *statement) bindAll(m *vm.VM) bool {
	for _, i := range slices.Sorted(maps.Keys(s.params)) {
		if p := s.params[i]; p != nil {
			v := p.value.Deref().Retain()
			s.stmt.Bind(i, v, p.kind)
			m.Release(v)
		}
	}
	return m.Err() == nil && s.check(m) == nil
}

// step reports whether it reached a row.
func (s *statement) step(m *vm.VM) bool {
	code := s.stmt.Step()
	if s.failed = code != sqlite.Row && code != sqlite.Done; s.failed {
		s.db.fail(m, "Unable to execute statement: %s")
	}
	return code == sqlite.Row
}

// start runs the statement to its first row, and gives its result or nil.
func (s *statement) start(m *vm.VM, this *value.Object) *value.Object {
	if !s.step(m) {
		s.stmt.Reset()
	}
	if s.ahead = !s.failed; s.failed {
		return nil
	}
	o := m.NewObject("SQLite3Result")
	m.SetState(o, &result{s, this.Retain().Value()})
	return o
}

//php:method SQLite3Stmt public function execute(): ~SQLite3Result|false
func (s *statement) execute(m *vm.VM, this *value.Object) *value.Object {
	if s.stmt.Reset(); !s.bindAll(m) {
		return nil
	}
	return s.start(m, this)
}

//php:method SQLite3Stmt public function clear(): ~bool
func (s *statement) clear(m *vm.VM) bool {
	s.stmt.ClearBindings()
	s.forget(m)
	return true
}

//php:method SQLite3Stmt public function close(): ~true
func (s *statement) close() { s.stmt.Close() }

//php:method SQLite3Stmt public function getSQL(bool $expand = false): ~string|false
func (s *statement) sql(m *vm.VM, expand bool) string {
	s.bindAll(m)
	return s.stmt.SQL(expand)
}

//php:method SQLite3Stmt public function paramCount(): ~int
func (s *statement) paramCount() int { return s.stmt.NumParams() }

//php:method SQLite3Stmt public function readOnly(): ~bool
func (s *statement) readOnly() bool { return s.stmt.ReadOnly() }

//php:method SQLite3Stmt public function reset(): ~bool
func (s *statement) reset(m *vm.VM) bool {
	s.ahead = false
	return s.stmt.Reset() || s.db.fail(m, "Unable to reset prepared statement: %s")
}

//php:method SQLite3Stmt public function busy(): bool
func (s *statement) busy() bool { return s.stmt.Busy() && !s.ahead }

//php:method SQLite3Stmt public function explain(): int
func (s *statement) explain() int { return s.stmt.ExplainMode() }

//php:method SQLite3Stmt public function setExplain(int $mode): bool
func (s *statement) setExplain(m *vm.VM, mode int64) (bool, error) {
	if mode < 0 || mode > 2 {
		return false, m.ValueError(1, "must be one of the SQLite3Stmt::EXPLAIN_MODE_* constants")
	}
	return s.stmt.SetExplainMode(mode), nil
}

func (s *statement) row(m *vm.VM, mode int64) *value.Array {
	row := m.NewArray(0)
	for i := range s.stmt.NumColumns() {
		v := s.stmt.Column(i)
		if mode&SQLITE3_NUM != 0 {
			m.SetInt(row, int64(i), v.Retain())
		}
		if mode&SQLITE3_ASSOC != 0 {
			m.SetStr(row, s.stmt.ColumnName(i), v.Retain())
		}
		m.Release(v)
	}
	return row
}

//php:class class SQLite3Result
//php:handlers handlers
type result struct {
	s     *statement
	owner value.Value // the SQLite3Stmt object
}

func (r *result) Free(m *vm.VM) {
	if r.s != nil && r.s.stmt.Usable() {
		r.s.ahead = false
		r.s.stmt.Reset()
	}
	m.Store(&r.owner, value.Undef)
}

func (r *result) Trace(visit func(value.Value)) { visit(r.owner) }

//php:guard
func (r *result) check(m *vm.VM) error {
	if r.s == nil || !r.s.stmt.Usable() {
		return closedError(m, "SQLite3Result")
	}
	return nil
}

//php:method SQLite3Result private function __construct()
func constructResult(m *vm.VM) error {
	return m.Throw("Exception", "SQLite3Result cannot be directly instantiated")
}

//php:method SQLite3Result public function numColumns(): ~int
func (r *result) numColumns() int { return r.s.stmt.NumColumns() }

//php:method SQLite3Result public function columnName(int $column): ~string|false
func (r *result) columnName(m *vm.VM, i int64) *value.String {
	if i < 0 || i >= int64(r.numColumns()) {
		return nil
	}
	return m.NewString(r.s.stmt.ColumnName(int(i)))
}

//php:method SQLite3Result public function columnType(int $column): ~int|false
func (r *result) columnType(i int64) value.Value {
	if r.s.ahead || !r.s.stmt.HasRow() {
		return value.False
	}
	return value.Int(r.s.stmt.ColumnKind(int(i)))
}

//php:method SQLite3Result public function fetchArray(int $mode = SQLITE3_BOTH): ~array|false
func (r *result) fetchArray(m *vm.VM, mode int64) *value.Array {
	s := r.s
	if ahead := s.ahead; ahead && s.stmt.HasRow() || !ahead && s.step(m) {
		s.ahead = false
		return s.row(m, mode)
	}
	s.ahead = false
	return nil
}

//php:method SQLite3Result public function fetchAll(int $mode = SQLITE3_BOTH): array|false
func (r *result) fetchAll(m *vm.VM, mode int64) *value.Array {
	rows := m.NewArray(0)
	for row := r.fetchArray(m, mode); row != nil; row = r.fetchArray(m, mode) {
		m.Append(rows, row.Value())
	}
	if r.s.failed {
		m.ReleaseArray(rows)
		return nil
	}
	return rows
}

//php:method SQLite3Result public function reset(): ~bool
func (r *result) reset() bool {
	r.s.ahead = false
	return r.s.stmt.Reset()
}

//php:method SQLite3Result public function finalize(): ~true
func (r *result) finalize() {
	if r.reset(); r.s.internal {
		r.s.stmt.Close()
	}
}
