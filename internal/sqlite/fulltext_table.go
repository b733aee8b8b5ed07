package sqlite

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/tusker-php/tusker/internal/sqlite/fts3"
	"github.com/tusker-php/tusker/internal/value"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

var fullTextModule = sync.OnceValue(func() uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	return export(tls, lib.Tsqlite3_module{
		FiVersion: 1, FxCreate: funcPointer(onCreateTable), FxConnect: funcPointer(onConnectTable),
		FxDisconnect: funcPointer(onDisconnectTable), FxDestroy: funcPointer(onDropTable), FxRename: funcPointer(onRenameTable),
		FxUpdate: funcPointer(onUpdateTable), FxBestIndex: funcPointer(onPlan), FxOpen: funcPointer(onOpenCursor),
		FxClose: funcPointer(onCloseCursor), FxFilter: funcPointer(onFilter), FxNext: funcPointer(onNext),
		FxEof: funcPointer(onAtEnd), FxColumn: funcPointer(onColumn), FxRowid: funcPointer(onRowID),
	})
})

// addFullText offers the virtual table fts3.
func (c *Conn) addFullText() {
	name := c.cText("fts3")
	defer c.free(name)
	lib.Xsqlite3_create_module(c.tls, c.db, name, fullTextModule(), value.Address(c))
}

// A fullText is such a table. After its own columns come two hidden ones: that with the table's name, and docid.
type fullText struct {
	base *lib.Tsqlite3_vtab
	shadow
	columns []string
	cursors map[*cursor]struct{} // keeps them alive
}

// report gives the result code of an error, and puts its message where SQLite takes it.
func report(tls *libc.TLS, message *uintptr, err error) int32 {
	if err == nil {
		return OK
	}
	text := err.Error() + "\x00"
	lib.Xsqlite3_free(tls, *message)
	if *message = lib.Xsqlite3_malloc64(tls, uint64(len(text))); *message != 0 {
		copy(libc.GoBytes(*message, len(text)), text)
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return int32(failure.Code)
	} else if err == fts3.ErrCorrupt {
		return lib.SQLITE_CORRUPT_VTAB
	}
	return lib.SQLITE_ERROR
}

func (t *fullText) report(err error) int32 { return report(t.c.tls, &t.base.FzErrMsg, err) }

func argument(argv uintptr, i int) uintptr { return *value.At[uintptr](argv + uintptr(i)*8) }

// firstName reads the name, quoted or not, that starts a column's definition.
func firstName(definition string) string {
	if i := strings.IndexAny(definition, "\"'`["); i == 0 {
		closer := strings.Replace(definition[:1], "[", "]", 1)
		name, _, _ := strings.Cut(strings.ReplaceAll(definition[1:], closer+closer, "\x00"), closer)
		return strings.ReplaceAll(name, "\x00", closer)
	}
	return definition[:strings.IndexAny(definition+" ", " \t\r\n(=")]
}

func (t *fullText) declare(definitions []string) error {
	for _, definition := range definitions {
		name := firstName(definition)
		if tokenizer := strings.Trim(definition[len(name):], " \t\r\n='\""); strings.EqualFold(name, "tokenize") && tokenizer != "" {
			if tokenizer != "simple" {
				return fmt.Errorf("unknown tokenizer: %s", tokenizer)
			}
			continue
		}
		t.columns = append(t.columns, name)
	}
	if t.columns == nil {
		t.columns = []string{"content"}
	}
	c, list := t.c, ""
	for _, name := range t.columns {
		list += quoted(name) + ", "
	}
	sql, args := c.cText("CREATE TABLE x("+list+quoted(t.name)+" HIDDEN, docid HIDDEN)"), libc.NewVaList(int32(1))
	defer c.free(sql)
	defer c.free(args)
	lib.Xsqlite3_vtab_config(c.tls, c.db, lib.SQLITE_VTAB_CONSTRAINT_SUPPORT, args)
	if lib.Xsqlite3_declare_vtab(c.tls, c.db, sql) != OK {
		return c.LastError()
	}
	return nil
}

func (t *fullText) create() error {
	list := ""
	for i, name := range t.columns {
		list += ", " + quoted(fmt.Sprint("c", i, name))
	}
	return t.runAll("CREATE TABLE %content(docid INTEGER PRIMARY KEY"+list+")",
		"CREATE TABLE %segments(blockid INTEGER PRIMARY KEY, block BLOB)",
		"CREATE TABLE %segdir(level INTEGER, idx INTEGER, start_block INTEGER, leaves_end_block INTEGER, end_block INTEGER, root BLOB, PRIMARY KEY(level, idx))")
}

func (c *Conn) openTable(argc int32, argv, out, message uintptr, isNew bool) int32 {
	args := make([]string, argc)
	for i := range args {
		args[i] = libc.GoString(argument(argv, i))
	}
	t := &fullText{shadow: shadow{c, args[1], args[2], map[string]uintptr{}}, cursors: map[*cursor]struct{}{}}
	err := t.declare(args[3:])
	if err == nil && isNew {
		err = t.create()
	}
	if t.close(); err == nil {
		at := export(c.tls, tableHandle{owner: value.Address(t)})
		if at == 0 {
			return lib.SQLITE_NOMEM
		}
		if t.base = &value.At[tableHandle](at).header; c.tables == nil {
			c.tables = map[*fullText]struct{}{}
		}
		c.tables[t], *value.At[uintptr](out) = struct{}{}, at
	}
	return report(c.tls, value.At[uintptr](message), err)
}

func onCreateTable(_ *libc.TLS, _, conn uintptr, argc int32, argv, out, message uintptr) int32 {
	return value.At[Conn](conn).openTable(argc, argv, out, message, true)
}

func onConnectTable(_ *libc.TLS, _, conn uintptr, argc int32, argv, out, message uintptr) int32 {
	return value.At[Conn](conn).openTable(argc, argv, out, message, false)
}

func onDisconnectTable(tls *libc.TLS, table uintptr) int32 {
	t := tableAt(table)
	t.close()
	lib.Xsqlite3_free(tls, t.base.FzErrMsg)
	libc.Xfree(tls, table)
	delete(t.c.tables, t)
	return OK
}

func onDropTable(tls *libc.TLS, table uintptr) int32 {
	t := tableAt(table)
	for _, name := range shadowTables {
		if err := t.run("DROP TABLE IF EXISTS %"+name, nil); err != nil {
			return t.report(err)
		}
	}
	return onDisconnectTable(tls, table)
}

func onRenameTable(_ *libc.TLS, table, to uintptr) int32 {
	t := tableAt(table)
	for _, name := range shadowTables {
		if err := t.run("ALTER TABLE %"+name+" RENAME TO "+quoted(libc.GoString(to)+"_"+name), nil); err != nil {
			return t.report(err)
		}
	}
	return OK
}

func onUpdateTable(tls *libc.TLS, table uintptr, argc int32, argv, rowID uintptr) int32 {
	t := tableAt(table)
	defer lib.Xsqlite3_set_last_insert_rowid(tls, t.c.db, t.c.LastInsertID())
	args := make([]sqlValue, argc)
	for i := range args {
		args[i] = sqlValue(argument(argv, i))
	}
	if argc > 1 && t.isNull(args[0]) && !t.isNull(args[argc-2]) {
		return t.report(t.command(libc.GoString(lib.Xsqlite3_value_text(tls, uintptr(args[argc-2])))))
	}
	return t.report(t.update(args, value.At[int64](rowID)))
}

func (t *fullText) isNull(v sqlValue) bool {
	return lib.Xsqlite3_value_type(t.c.tls, uintptr(v)) == Null
}

const selectDocument = "SELECT * FROM %content WHERE docid = ?"

// each shows the documents that a query selects to a Change's Add or Remove.
func (t *fullText) each(note func(int64, []string), sql string, args ...any) error {
	return t.run(sql, func(row uintptr) error {
		note(lib.Xsqlite3_column_int64(t.c.tls, row, 0), t.textsAt(row))
		return nil
	}, args...)
}

// update takes the old rowid and, unless it deletes, the new one and all columns.
func (t *fullText) update(args []sqlValue, rowID *int64) error {
	var change fts3.Change
	err := t.each(change.Remove, selectDocument, args[0])
	switch {
	case err != nil:
	case len(args) == 1:
		err = t.run("DELETE FROM %content WHERE docid = ?", nil, args[0])
	default:
		err = t.store(&change, args, rowID)
	}
	if err != nil {
		return err
	}
	return change.Write(&t.shadow)
}

// store writes a row with one statement, so that a conflict changes nothing.
func (t *fullText) store(change *fts3.Change, args []sqlValue, rowID *int64) error {
	old, row := args[0], []any{args[len(args)-1]}
	if t.isNull(args[len(args)-1]) {
		row[0] = args[1]
	}
	names := "docid"
	for i, name := range t.columns {
		names, row = names+", "+quoted(fmt.Sprint("c", i, name)), append(row, args[2+i])
	}
	conflict, values := "ABORT", "(?"+strings.Repeat(", ?", len(t.columns))+")"
	if lib.Xsqlite3_vtab_on_conflict(t.c.tls, t.c.db) == lib.SQLITE_REPLACE {
		conflict = "REPLACE"
		if err := t.each(change.Remove, selectDocument, row[0]); err != nil {
			return err
		}
	}
	var err error
	if t.isNull(old) {
		err = t.run("INSERT OR "+conflict+" INTO %content VALUES "+values, nil, row...)
		*rowID = t.c.LastInsertID()
		row[0] = *rowID
	} else {
		err = t.run("UPDATE OR "+conflict+" %content SET ("+names+") = "+values+" WHERE docid = ?", nil, append(row, old)...)
	}
	if failure, ok := errors.AsType[*Error](err); ok && failure.Code&0xff == lib.SQLITE_CONSTRAINT {
		failure.Message = "constraint failed"
	}
	if err != nil {
		return err
	}
	return t.each(change.Add, selectDocument, row[0])
}

func (t *fullText) command(name string) error {
	switch strings.ToLower(name) {
	case "optimize":
		return fts3.Optimize(&t.shadow)
	case "rebuild":
		if err := t.runAll("DELETE FROM %segments", "DELETE FROM %segdir"); err != nil {
			return err
		}
		return t.run("SELECT * FROM %content", func(row uintptr) error {
			var change fts3.Change
			change.Add(lib.Xsqlite3_column_int64(t.c.tls, row, 0), t.textsAt(row))
			return change.Write(&t.shadow)
		})
	}
	return fmt.Errorf("unsupported fts3 command: %s", name)
}
