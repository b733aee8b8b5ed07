// Package driver is what a database implements to serve PDO.
package driver

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Driver opens the connections of one DSN prefix.
type Driver struct {
	Name  string
	Class string // the subclass of PDO that PDO::connect makes
	// MethodPrefix starts the deprecated names under which PDO has the methods of Class.
	MethodPrefix string
	// Open gets the DSN without its prefix; options is never nil. It may throw instead
	// of giving an *Error.
	Open func(m *vm.VM, source, user, password string, options *value.Array) (Conn, error)
}

// Error is a failure that the database reports.
type Error struct {
	State   string // SQLSTATE
	Code    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// Holder is the state of a PDO object.
type Holder interface {
	// Connection gives the connection, or throws.
	Connection(m *vm.VM) (Conn, error)
}

// Attributes are the settings that PDO leaves to a driver. Get gives Undef, and Set
// false, for one that it does not have.
type Attributes interface {
	Attribute(m *vm.VM, attribute int64) value.Value
	SetAttribute(m *vm.VM, attribute int64, v value.Value) bool
}

// Conn is a connection.
type Conn interface {
	Attributes
	vm.Tracer
	Prepare(sql string, options *value.Array) (Stmt, *Error)
	Exec(sql string) (changed int64, err *Error)
	Begin() *Error
	Commit() *Error
	Rollback() *Error
	InTransaction() bool
	LastInsertID(sequence string) string
	Quote(text string, kind int64) (string, *Error)
	Close()
}

// Param is a value for a placeholder.
type Param struct {
	Name     string // with its colon, or "" for one by position
	Position int64  // from 0; -1 while that of a name is unknown
	Value    value.Value
	Kind     int64 // a PDO::PARAM_ constant, with its flags
}

// The kinds of Param.
const (
	ParamNull = 0
	ParamInt  = 1
	ParamStr  = 2
	ParamLOB  = 3
	ParamBool = 5

	// ParamMask removes the flags from a kind.
	ParamMask = 0xffff
)

// Stmt is a prepared statement.
type Stmt interface {
	Attributes
	// Execute runs the statement; a Param's Value may be a reference.
	Execute(params []Param) (changed int64, err *Error)
	// Next moves to the next row, and reports whether there is one.
	Next() (bool, *Error)
	NumColumns() int
	// ColumnName lends its result until the next call.
	ColumnName(i int) string
	Column(i int) value.Value
	// DescribeColumn adds the driver's entries of getColumnMeta.
	DescribeColumn(m *vm.VM, i int, meta *value.Array)
	CloseCursor()
	Close()
}

// IntAttribute reads the value of an attribute that is a number, or throws.
func IntAttribute(m *vm.VM, v value.Value) (int64, error) {
	if v.IsString() {
		if n, kind := value.ParseNumber(v.View()); kind == value.WhollyNumeric && n.IsInt() {
			return n.Int(), nil
		}
	} else if v.Is(value.TagInt | value.TagBool) {
		return m.ToInt(v), nil
	}
	return 0, m.Throw("TypeError", "Attribute value must be of type int for selected attribute, %s given", vm.ValueName(v))
}
