// Package sqlite3 is the SQLite3 class and its statements and results.
//
//php:extension sqlite3
package sqlite3

import (
	"fmt"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/sqlite"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	SQLITE3_ASSOC          = 1
	SQLITE3_NUM            = 2
	SQLITE3_BOTH           = 3
	SQLITE3_INTEGER        = sqlite.Integer
	SQLITE3_FLOAT          = sqlite.Float
	SQLITE3_TEXT           = sqlite.Text
	SQLITE3_BLOB           = sqlite.Blob
	SQLITE3_NULL           = sqlite.Null
	SQLITE3_OPEN_READONLY  = sqlite.OpenReadOnly
	SQLITE3_OPEN_READWRITE = sqlite.OpenReadWrite
	SQLITE3_OPEN_CREATE    = sqlite.OpenCreate
	SQLITE3_DETERMINISTIC  = sqlite.Deterministic
)

//php:ini
var settings = []vm.Setting{{Name: "sqlite3.defensive", Default: "1", Access: vm.AccessUser}}

//php:class class SQLite3Exception extends Exception

//php:class class SQLite3
//php:handlers handlers
//php:member public const int OK = 0
//php:member public const int DENY = 1
//php:member public const int IGNORE = 2
//php:member public const int CREATE_INDEX = 1
//php:member public const int CREATE_TABLE = 2
//php:member public const int CREATE_TEMP_INDEX = 3
//php:member public const int CREATE_TEMP_TABLE = 4
//php:member public const int CREATE_TEMP_TRIGGER = 5
//php:member public const int CREATE_TEMP_VIEW = 6
//php:member public const int CREATE_TRIGGER = 7
//php:member public const int CREATE_VIEW = 8
//php:member public const int DELETE = 9
//php:member public const int DROP_INDEX = 10
//php:member public const int DROP_TABLE = 11
//php:member public const int DROP_TEMP_INDEX = 12
//php:member public const int DROP_TEMP_TABLE = 13
//php:member public const int DROP_TEMP_TRIGGER = 14
//php:member public const int DROP_TEMP_VIEW = 15
//php:member public const int DROP_TRIGGER = 16
//php:member public const int DROP_VIEW = 17
//php:member public const int INSERT = 18
//php:member public const int PRAGMA = 19
//php:member public const int READ = 20
//php:member public const int SELECT = 21
//php:member public const int TRANSACTION = 22
//php:member public const int UPDATE = 23
//php:member public const int ATTACH = 24
//php:member public const int DETACH = 25
//php:member public const int ALTER_TABLE = 26
//php:member public const int REINDEX = 27
//php:member public const int ANALYZE = 28
//php:member public const int CREATE_VTABLE = 29
//php:member public const int DROP_VTABLE = 30
//php:member public const int FUNCTION = 31
//php:member public const int SAVEPOINT = 32
//php:member public const int COPY = 0
//php:member public const int RECURSIVE = 33
var handlers = vm.Handlers{NoClone: true, NotSerializable: true}

type database struct {
	conn   *sqlite.Conn
	throws bool
}

func (d *database) Free(*vm.VM)                   { d.close() }
func (d *database) Trace(visit func(value.Value)) { d.conn.Trace(visit) }

func (d *database) isOpen() bool { return d.conn != nil && !d.conn.Closed() }

func closedError(m *vm.VM, class string) error {
	return m.Throw("Error", "The %s object has not been correctly initialised or is already closed", class)
}

func (d *database) ready(m *vm.VM) bool { return d.isOpen() || closedError(m, "SQLite3") == nil }

// fail warns or throws about the last call; template has a place for its message.
func (d *database) fail(m *vm.VM, template string) bool {
	e := d.conn.LastError()
	return d.complain(m, e.Code, fmt.Sprintf(template, e.Message))
}

func (d *database) complain(m *vm.VM, code int, message string) bool {
	switch {
	case m.Err() != nil:
	case d.throws:
		_ = m.ThrowObject(m.NewThrowable("SQLite3Exception", message, int64(code)))
	default:
		m.Warn("%s", message)
	}
	return false
}

//php:method SQLite3 public function __construct(string $filename, int $flags = SQLITE3_OPEN_READWRITE | SQLITE3_OPEN_CREATE, string $encryptionKey = "")
//php:method SQLite3 public function open(string $filename, int $flags = SQLITE3_OPEN_READWRITE | SQLITE3_OPEN_CREATE, string $encryptionKey = ""): ~void
func (d *database) open(m *vm.VM, name vm.Path, flags int64, _ string) error {
	if d.isOpen() {
		return m.Throw("Exception", "Already initialised DB Object")
	} else if sqlite.IsFile(name) && !stream.Allowed(m, name) {
		return m.Throw("Exception", "open_basedir prohibits opening %s", stream.Expand(m, name))
	}
	conn, err := sqlite.Open(m, name, flags&^sqlite.OpenURI)
	if err != nil {
		return m.Throw("Exception", "Unable to open database: %s", err.Message)
	}
	conn.FinishWithoutCount = true
	if d.conn = conn; m.INIBool("sqlite3.defensive") {
		conn.Defend()
	}
	return nil
}

//php:method SQLite3 public function close(): ~bool
func (d *database) close() bool { return d.conn == nil || d.conn.Close() }

//php:method SQLite3 public static function version(): ~array
func version(m *vm.VM) *value.Array {
	info := m.NewMap(2)
	m.SetStr(info, "versionString", m.Str(sqlite.Version))
	m.SetStr(info, "versionNumber", value.Int(sqlite.VersionNumber))
	return info
}

//php:method SQLite3 public function lastInsertRowID(): ~int
func (d *database) lastInsertRowID(m *vm.VM) int64 {
	if !d.ready(m) {
		return 0
	}
	return d.conn.LastInsertID()
}

func (d *database) lastError(m *vm.VM) *sqlite.Error {
	if d.conn != nil && d.conn.Closed() || !d.ready(m) {
		return &sqlite.Error{}
	}
	return d.conn.LastError()
}

//php:method SQLite3 public function lastErrorCode(): ~int
func (d *database) lastErrorCode(m *vm.VM) int { return d.lastError(m).Code }

//php:method SQLite3 public function lastExtendedErrorCode(): ~int
func (d *database) lastExtendedErrorCode(m *vm.VM) int {
	if d.lastError(m).Code == sqlite.OK {
		return sqlite.OK
	}
	return d.conn.ExtendedCode()
}

//php:method SQLite3 public function lastErrorMsg(): ~string
func (d *database) lastErrorMessage(m *vm.VM) string { return d.lastError(m).Message }

//php:method SQLite3 public function changes(): ~int
func (d *database) changes(m *vm.VM) int64 {
	if !d.ready(m) {
		return 0
	}
	return d.conn.Changes()
}

//php:method SQLite3 public function busyTimeout(int $milliseconds): ~bool
func (d *database) busyTimeout(m *vm.VM, milliseconds int64) bool {
	if d.ready(m) {
		d.conn.SetBusyTimeout(milliseconds)
	}
	return true
}

//php:method SQLite3 public function backup(SQLite3 $destination, string $sourceDatabase = "main", string $destinationDatabase = "main"): ~bool
func (d *database) backup(m *vm.VM, destination *value.Object, from, to vm.Path) bool {
	other := vm.StateOf[database](m, destination)
	if !d.ready(m) || !other.ready(m) {
		return false
	}
	err := d.conn.CopyTo(other.conn, from, to)
	return err == nil || d.complain(m, err.Code, "Backup failed: "+err.Message)
}

//php:method SQLite3 public static function escapeString(string $string): ~string
func escapeString(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return strings.ReplaceAll(text, "'", "''")
}

//php:method SQLite3 public function prepare(string $query): ~SQLite3Stmt|false
func (d *database) prepare(m *vm.VM, this *value.Object, sql string) *value.Object {
	if !d.ready(m) || sql == "" {
		return nil
	}
	stmt := d.conn.Prepare(sql)
	if stmt == nil {
		d.fail(m, "Unable to prepare statement: %s")
		return nil
	}
	o := m.NewObject("SQLite3Stmt")
	m.SetState(o, &statement{stmt: stmt, db: d, owner: this.Retain().Value()})
	return o
}

//php:method SQLite3 public function exec(string $query): ~bool
func (d *database) execute(m *vm.VM, sql string) bool {
	return d.ready(m) && (d.conn.Exec(sql) || d.fail(m, "%s"))
}

//php:method SQLite3 public function query(string $query): ~SQLite3Result|false
func (d *database) query(m *vm.VM, this *value.Object, sql string) *value.Object {
	o := d.prepare(m, this, sql)
	if o == nil {
		return nil
	}
	defer m.Release(o.Value())
	s := vm.StateOf[statement](m, o)
	s.internal = true
	return s.start(m, o)
}

//php:method SQLite3 public function querySingle(string $query, bool $entireRow = false): ~mixed
func (d *database) querySingle(m *vm.VM, this *value.Object, sql string, wholeRow bool) value.Value {
	o := d.prepare(m, this, sql)
	if o == nil {
		return value.False
	}
	defer m.Release(o.Value())
	switch s := vm.StateOf[statement](m, o); {
	case s.step(m) && wholeRow:
		return s.row(m, SQLITE3_ASSOC).Value()
	case s.stmt.HasRow():
		return s.stmt.Column(0)
	case s.failed:
		return value.False
	case wholeRow:
		return value.EmptyArray().Value()
	}
	return value.Null
}

//php:method SQLite3 public function createFunction(string $name, callable $callback, int $argCount = -1, int $flags = 0): ~bool
func (d *database) createFunction(m *vm.VM, name string, call *vm.Callable, args, flags int64) bool {
	return name != "" && d.ready(m) && d.conn.CreateFunction(name, args, flags, call, nil)
}

//php:method SQLite3 public function createAggregate(string $name, callable $stepCallback, callable $finalCallback, int $argCount = -1): ~bool
func (d *database) createAggregate(m *vm.VM, name string, step, finish *vm.Callable, args int64) bool {
	return name != "" && d.ready(m) && d.conn.CreateFunction(name, args, 0, step, finish)
}

//php:method SQLite3 public function createCollation(string $name, callable $callback): ~bool
func (d *database) createCollation(m *vm.VM, name string, compare *vm.Callable) bool {
	return name != "" && d.ready(m) && d.conn.CreateCollation(name, compare)
}

//php:method SQLite3 public function openBlob(string $table, string $column, int $rowid, string $database = "main", int $flags = SQLITE3_OPEN_READONLY)
func (d *database) openBlob(m *vm.VM, table, column vm.Path, row int64, name vm.Path, flags int64) value.Value {
	if !d.ready(m) {
		return value.False
	}
	s := d.conn.OpenBlob("SQLite3", name, table, column, row, flags)
	if s == nil {
		d.fail(m, "Unable to open blob: %s")
	}
	return s.Handle()
}

//php:method SQLite3 public function enableExceptions(bool $enable = false): ~bool
func (d *database) enableExceptions(m *vm.VM, enable bool) (before bool) {
	if !enable {
		m.Deprecate("Use of warnings for SQLite3 is deprecated")
	}
	before, d.throws = d.throws, enable
	return before
}

//php:method SQLite3 public function enableExtendedResultCodes(bool $enable = true): ~bool
func (d *database) enableExtendedCodes(m *vm.VM, enable bool) bool {
	if d.ready(m) {
		d.conn.UseExtendedCodes(enable)
	}
	return true
}

//php:method SQLite3 public function setAuthorizer(?callable $callback): ~bool
func (d *database) setAuthorizer(m *vm.VM, callback *vm.Callable) bool {
	if d.ready(m) {
		d.conn.SetAuthorizer(callback)
	}
	return true
}
