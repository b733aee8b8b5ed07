package sqlite

import (
	"fmt"
	"unsafe"

	"github.com/tusker-php/tusker/internal/sqlite/fts3"
	"github.com/tusker-php/tusker/internal/value"
	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"
)

// The plans for reading a full-text table. That for a MATCH is planMatch plus its column.
const (
	planScan = iota
	planRowID
	planMatch
)

func onPlan(_ *libc.TLS, table, request uintptr) int32 {
	t, info := tableAt(table), value.At[lib.Tsqlite3_index_info](request)
	docid, chosen := int32(len(t.columns)+1), -1
	info.FidxNum, info.FestimatedCost = planScan, 5e6
	for i, c := range unsafe.Slice(value.At[lib.Tsqlite3_index_constraint](info.FaConstraint), info.FnConstraint) {
		switch isID := c.FiColumn < 0 || c.FiColumn == docid; {
		case c.Fop == lib.SQLITE_INDEX_CONSTRAINT_MATCH && c.Fusable == 0:
			return lib.SQLITE_CONSTRAINT // only the index can answer it
		case c.Fop == lib.SQLITE_INDEX_CONSTRAINT_MATCH && !isID:
			chosen, info.FidxNum, info.FestimatedCost = i, planMatch+c.FiColumn, 2
		case c.Fop == lib.SQLITE_INDEX_CONSTRAINT_EQ && c.Fusable != 0 && isID && chosen < 0:
			chosen, info.FidxNum, info.FestimatedCost = i, planRowID, 1
		}
	}
	if info.FidxNum == planRowID {
		info.FestimatedRows = 1
	}
	if chosen >= 0 {
		usage := &unsafe.Slice(value.At[lib.Tsqlite3_index_constraint_usage](info.FaConstraintUsage), info.FnConstraint)[chosen]
		usage.FargvIndex, usage.Fomit = 1, 1
	}
	return OK
}

// A cursor is on a row of its statement, or on the first of its matches, whose row it reads on demand.
type cursor struct {
	t         *fullText
	statement uintptr
	matching  bool
	matches   []int64
	hasRow    bool
}

func onOpenCursor(tls *libc.TLS, table, out uintptr) int32 {
	c := &cursor{t: tableAt(table)}
	at := export(tls, cursorHandle{owner: value.Address(c)})
	if at == 0 {
		return lib.SQLITE_NOMEM
	}
	c.t.cursors[c], *value.At[uintptr](out) = struct{}{}, at
	return OK
}

func onCloseCursor(tls *libc.TLS, at uintptr) int32 {
	c := cursorAt(at)
	lib.Xsqlite3_finalize(tls, c.statement)
	libc.Xfree(tls, at)
	delete(c.t.cursors, c)
	return OK
}

func onFilter(tls *libc.TLS, at uintptr, plan int32, _ uintptr, _ int32, argv uintptr) int32 {
	c := cursorAt(at)
	t, sql := c.t, selectDocument
	if plan == planScan {
		sql = "SELECT * FROM %content ORDER BY docid"
	}
	var err error
	lib.Xsqlite3_finalize(tls, c.statement)
	c.matching, c.hasRow = plan >= planMatch, false
	switch c.statement, err = t.prepare(sql); {
	case err != nil:
	case c.matching:
		query := libc.GoString(lib.Xsqlite3_value_text(tls, argument(argv, 0)))
		if c.matches, err = fts3.Search(&t.shadow, query, t.columns, int(plan-planMatch)); err == fts3.ErrSyntax {
			err = fmt.Errorf("%w: [%s]", err, query)
		}
	case plan == planRowID:
		lib.Xsqlite3_bind_value(tls, c.statement, 1, argument(argv, 0))
		fallthrough
	default:
		err = c.step()
	}
	return t.report(err)
}

func (c *cursor) step() error {
	code := lib.Xsqlite3_step(c.t.c.tls, c.statement)
	if c.hasRow = code == Row; !c.hasRow && code != Done {
		return c.t.c.LastError()
	}
	return nil
}

func onNext(_ *libc.TLS, at uintptr) int32 {
	c := cursorAt(at)
	if !c.matching {
		return c.t.report(c.step())
	}
	c.matches, c.hasRow = c.matches[1:], false
	return OK
}

func onAtEnd(_ *libc.TLS, at uintptr) int32 {
	c := cursorAt(at)
	if c.matching {
		return libc.Bool32(len(c.matches) == 0)
	}
	return libc.Bool32(!c.hasRow)
}

func (c *cursor) docid() int64 {
	if c.matching {
		return c.matches[0]
	}
	return lib.Xsqlite3_column_int64(c.t.c.tls, c.statement, 0)
}

func onRowID(_ *libc.TLS, at, out uintptr) int32 {
	*value.At[int64](out) = cursorAt(at).docid()
	return OK
}

func onColumn(tls *libc.TLS, at, context uintptr, column int32) int32 {
	c := cursorAt(at)
	if own := int32(len(c.t.columns)); column >= own {
		if column > own {
			lib.Xsqlite3_result_int64(tls, context, c.docid())
		}
		return OK
	}
	if !c.hasRow {
		lib.Xsqlite3_reset(tls, c.statement)
		lib.Xsqlite3_bind_int64(tls, c.statement, 1, c.docid())
		if err := c.step(); !c.hasRow {
			return c.t.report(err) // no error if the row was deleted meanwhile
		}
	}
	lib.Xsqlite3_result_value(tls, context, lib.Xsqlite3_column_value(tls, c.statement, column+1))
	return OK
}
