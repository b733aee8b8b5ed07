package mysqlnd

import (
	"encoding/binary"

	"github.com/tusker-php/tusker/internal/database"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// Field describes a column.
type Field struct {
	Catalog, Database, Table, OriginalTable, Name, OriginalName string

	Length           uint32
	Collation, Flags uint16
	Type, Decimals   uint8
}

// readFields reads n descriptions and the packet that ends them.
func (c *Conn) readFields(n uint64) ([]Field, *Error) {
	const most = 1<<16 - 1
	if n == 0 || n > most {
		return nil, c.malformed()
	}
	c.described = c.described[:0]
	for range n {
		packet, err := c.answer()
		if err != nil {
			return nil, err
		} else if len(packet) > most {
			return nil, c.malformed()
		}
		c.m.Reserve(2 * len(c.described))
		c.described = append(binary.LittleEndian.AppendUint16(c.described, uint16(len(packet))), packet...)
	}
	fields := describe(value.ViewBytes(c.described))
	if fields == nil {
		return nil, c.malformed()
	}
	packet, err := c.answer()
	if err != nil {
		return nil, err
	} else if !isEOF(packet) {
		return nil, c.malformed()
	}
	c.Status = c.readEOF(packet)
	return fields, nil
}

// descriptions has the columns of recent queries, which every request makes again. No one changes a Field.
var descriptions vm.Index[[]Field]

// describe decodes packets that each follow their length. It gives nil if one is malformed.
func describe(packets string) (fields []Field) {
	if known := descriptions.Find(packets); known != nil {
		return *known
	}
	for all := (reader{rest: []byte(packets)}); len(all.rest) > 0; {
		f, r := Field{}, reader{rest: all.take(all.fixed(2))}
		for _, name := range [...]*string{&f.Catalog, &f.Database, &f.Table, &f.OriginalTable, &f.Name, &f.OriginalName} {
			*name = value.ViewBytes(r.text())
		}
		r.take(1)
		f.Collation, f.Length, f.Type = uint16(r.fixed(2)), uint32(r.fixed(4)), uint8(r.fixed(1))
		if f.Flags, f.Decimals = uint16(r.fixed(2)), uint8(r.fixed(1)); r.short {
			return nil
		}
		if f.Type <= typeInt24 && f.Type != typeTimestamp || f.Type == typeYear {
			f.Flags |= flagNumber
		}
		fields = append(fields, f)
	}
	if len(packets) <= 8<<10 {
		descriptions.Set(packets, fields, 256)
	}
	return fields
}

// Result is a set of rows. They come from the server one at a time, unless Store is called first.
type Result struct {
	Fields []Field
	Native bool // numbers in a text row become PHP's numbers; those in a binary row always do

	conn     *Conn
	binary   bool
	arriving bool  // the connection is busy with these rows
	cursor   *Stmt // the server holds further rows until it is asked
	stored   bool
	rows     database.Rows
	read     int
	row      []byte   // the present one, if not stored
	cells    [][]byte // of the present row; nil for NULL
}

// Stored reports whether all rows are in memory.
func (r *Result) Stored() bool { return r.stored }

// Pending reports whether the server may have more rows.
func (r *Result) Pending() bool { return r.arriving || r.cursor != nil }

// Len is the number of rows that the server has sent.
func (r *Result) Len() int { return r.read }

// receive lends the server's next row, or gives nil at the end. A cursor is asked for batch rows.
func (r *Result) receive(batch uint32) ([]byte, *Error) {
	for c := r.conn; r.Pending(); {
		if !r.arriving {
			if err := r.cursor.fetch(batch); err != nil {
				return nil, err
			}
			r.arriving = true
		}
		packet, err := c.answer()
		if err != nil {
			r.arriving, r.cursor = false, nil
			return nil, err
		} else if !isEOF(packet) {
			r.read++
			return packet, nil
		}
		c.finish(c.readEOF(packet))
		if r.arriving = false; c.Status&(cursorExists|lastRowSent) != cursorExists {
			r.cursor = nil
		} else if batch == 0 {
			break
		}
	}
	return nil, nil
}

// Store reads all remaining rows into memory.
func (r *Result) Store() *Error {
	r.read = 0
	for {
		row, err := r.receive(1 << 30)
		if row == nil {
			if r.stored = true; err == nil {
				r.conn.Affected = int64(r.read)
			}
			return err
		}
		r.rows.Add(r.conn.m, row)
	}
}

// Seek makes a stored row the next.
func (r *Result) Seek(i int) { r.rows.Seek(i) }

// Next moves to the next row, and reports whether there is one.
func (r *Result) Next() (bool, *Error) {
	r.cells = r.cells[:0]
	if r.stored {
		return r.split(r.rows.Next())
	}
	row, err := r.receive(1)
	if row == nil {
		return false, err
	}
	r.row = append(r.row[:0], row...)
	if r.cursor != nil { // leave the connection free
		if _, err := r.receive(0); err != nil {
			return false, err
		}
	}
	return r.split(r.row)
}

func (r *Result) split(row []byte) (bool, *Error) {
	if row == nil {
		return false, nil
	}
	const firstBit = 2
	in := reader{rest: row}
	var nulls []byte
	if r.binary {
		in.take(1)
		nulls = in.take(uint64(len(r.Fields)+firstBit+7) / 8)
	}
	if r.cells == nil {
		r.cells = make([][]byte, 0, len(r.Fields))
	}
	for i := 0; i < len(r.Fields) && !in.short; i++ {
		var cell []byte
		switch bit := i + firstBit; {
		case !r.binary && len(in.rest) > 0 && in.rest[0] == markNull:
			in.take(1)
		case !r.binary:
			cell = in.text()
		case nulls[bit/8]&(1<<(bit%8)) != 0:
		case binarySize(r.Fields[i].Type) > 0:
			cell = in.take(binarySize(r.Fields[i].Type))
		default:
			cell = in.text()
		}
		r.cells = append(r.cells, cell)
	}
	if in.short {
		r.cells = r.cells[:0]
		return false, r.conn.malformed()
	}
	return true, nil
}

// Lengths gives the sizes of the present row's values, or nil.
func (r *Result) Lengths() *value.Array {
	if len(r.cells) == 0 || r.binary {
		return nil
	}
	m := r.conn.m
	lengths := m.NewArray(len(r.cells))
	for _, cell := range r.cells {
		m.Append(lengths, value.Int(len(cell)))
	}
	return lengths
}

// Free drops the rows, and reads past those that are on their way.
func (r *Result) Free() (err *Error) {
	r.cells, r.cursor = nil, nil
	if r.conn != nil {
		r.rows.Free(r.conn.m)
	}
	for r.arriving {
		_, err = r.receive(0)
	}
	return err
}
