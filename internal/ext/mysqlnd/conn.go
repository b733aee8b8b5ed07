// Package mysqlnd is the client of MySQL and MariaDB that mysqli and pdo_mysql share.
// It never reconnects and never sends a command twice.
//
//php:extension mysqlnd
package mysqlnd

import (
	"encoding/binary"
	"strings"

	"github.com/tusker-php/tusker/internal/database"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:ini
var settings = []vm.Setting{
	{Name: "mysqlnd.net_read_timeout", Default: "86400"},
	{Name: "mysqlnd.sha256_server_public_key", Unset: true, Access: vm.AccessPerDir},
}

// ClientInfo names this client as PHP names its own.
func ClientInfo(m *vm.VM) string { return "mysqlnd " + m.FindConstant("PHP_VERSION").Value.View() }

// Error is a failure of the server's or the client's.
type Error struct {
	Code    int
	State   string
	Message string
}

// The codes of the client's own errors.
const (
	CodeUnknown      = 2000
	CodeConnection   = 2002
	CodeGone         = 2006
	CodeOutOfSync    = 2014
	CodeCharset      = 2019
	codeMalformed    = 2027
	CodeNotBound     = 2031
	CodeBadParameter = 2034
	CodeNotLongData  = 2035
	codeAuthPlugin   = 2054
	codeInfile       = 2068
)

// ClientError makes an error that did not come from the server.
func ClientError(code int, message string) *Error { return &Error{code, "HY000", message} }

// OutOfSync is the error of a call that the connection's state does not allow.
func OutOfSync() *Error {
	return ClientError(CodeOutOfSync, "Commands out of sync; you can't run this command now")
}

// Command is the first byte of a request.
type Command byte

// The commands.
const (
	SelectDatabase Command = 2
	comQuery       Command = 3
	Refresh        Command = 7
	comStatistics  Command = 9
	Kill           Command = 12
	DumpDebugInfo  Command = 13
	Ping           Command = 14
	comChangeUser  Command = 17
	comPrepare     Command = 22
	comExecute     Command = 23
	comLongData    Command = 24
	comCloseStmt   Command = 25
	comResetStmt   Command = 26
	comSetOption   Command = 27
	comFetch       Command = 28
)

// The server's status flags.
const (
	InTransaction      = 1
	moreResults        = 8
	NoGoodIndex        = 16
	NoIndex            = 32
	cursorExists       = 64
	lastRowSent        = 128
	noBackslashEscapes = 512
	sessionChanged     = 1 << 14
)

// Outcome is what the server said of the last statement.
type Outcome struct {
	Affected   int64 // -1 after an error, and while rows are unread
	InsertID   uint64
	Warnings   int
	FieldCount int
	Info       string
}

// phase is what the connection waits for.
type phase uint8

const (
	idle        phase = iota
	awaitAnswer       // to a query that has been sent
	inExchange        // some other command is under way
	awaitRows
	awaitNext // of several results
)

// Conn is a connection, which belongs to one VM.
type Conn struct {
	described []byte // see describe
	Outcome
	Status        uint16
	ServerVersion string
	ThreadID      uint32
	HostInfo      string
	Charset       *Charset // as the script chose it through this package
	Stats         Stats

	m             *vm.VM
	total         *Stats
	link          *database.Link
	options       Options
	capabilities  uint32
	encoding      database.Encoding // follows the server, which reports SET NAMES
	private       bool              // nobody else can listen
	serverCharset *Charset
	plugin        string
	scramble      []byte
	phase         phase
	sequence      byte
	out           []byte
	unclaimed     *Result
	source        *Stmt    // of the results on their way; nil for a query
	unclosed      []uint32 // statements that were dropped while results were on their way
}

// Close ends the connection.
func (c *Conn) Close() { c.link.Close() }

// Broken reports whether the connection is closed or lost.
func (c *Conn) Broken() bool { return c.link.Broken() }

func (c *Conn) lose() *Error {
	c.link.Abort()
	c.Status &^= moreResults
	c.Affected = -1
	return ClientError(CodeGone, "MySQL server has gone away")
}

func (c *Conn) malformed() *Error {
	c.lose()
	return ClientError(codeMalformed, "Malformed packet")
}

// begin starts a command, whose arguments the caller appends to c.out.
func (c *Conn) begin(command Command) *Error {
	if c.Broken() {
		return c.lose()
	} else if c.phase != idle {
		return OutOfSync()
	}
	c.closeStatements()
	c.sequence, c.source = 0, nil
	c.startPacket(byte(command))
	return nil
}

func (c *Conn) closeStatements() {
	for _, id := range c.unclosed {
		c.sequence = 0
		c.startPacket(byte(comCloseStmt))
		c.out = binary.LittleEndian.AppendUint32(c.out, id)
		_ = c.send() // the next command notices a lost connection
	}
	c.unclosed = c.unclosed[:0]
}

func (c *Conn) request(command Command, argument string, next phase) *Error {
	if err := c.begin(command); err != nil {
		return err
	}
	c.add(argument)
	c.phase = next
	return c.send()
}

// exchange sends a command and lends the first packet of an answer that is no error.
func (c *Conn) exchange(command Command, argument string) ([]byte, *Error) {
	if err := c.request(command, argument, inExchange); err != nil {
		return nil, err
	}
	packet, err := c.answer()
	c.phase = idle
	return packet, err
}

// Do runs a command that the server only acknowledges.
func (c *Conn) Do(command Command, argument string) *Error {
	packet, err := c.exchange(command, argument)
	if err == nil && packet[0] == markOK {
		err = c.readOK(packet)
	}
	c.Affected = -1
	return err
}

// Statistics gives the server's line about its load.
func (c *Conn) Statistics() (string, *Error) {
	packet, err := c.exchange(comStatistics, "")
	return string(packet), err
}

// AllowMultiple says whether a query may hold several statements.
func (c *Conn) AllowMultiple(allow bool) *Error {
	if allow == (c.capabilities&MultiStatements != 0) {
		return nil
	}
	option := "\x01\x00"
	if allow {
		option = "\x00\x00"
	}
	_, err := c.exchange(comSetOption, option)
	if err == nil {
		c.capabilities ^= MultiStatements
	}
	return err
}

// Send starts a query, whose answer Receive reads.
func (c *Conn) Send(sql string) *Error {
	err := c.request(comQuery, sql, awaitAnswer)
	c.Affected = -1
	return err
}

// Sent reports whether a query waits for Receive.
func (c *Conn) Sent() bool { return c.phase == awaitAnswer && !c.Broken() }

// Answered waits a moment, and reports whether Receive can start without waiting.
func (c *Conn) Answered() bool { return c.link.Readable(0) }

// Query runs a statement. If it has rows, Result gives them.
func (c *Conn) Query(sql string) *Error {
	if err := c.Send(sql); err != nil {
		return err
	}
	return c.Receive()
}

// Run is Query for a statement whose rows nobody wants.
func (c *Conn) Run(sql string) *Error {
	if err := c.Query(sql); err != nil {
		return err
	}
	return c.Drain()
}

// Receive reads an answer, up to its rows.
func (c *Conn) Receive() *Error {
	if c.phase != awaitAnswer {
		return OutOfSync()
	}
	c.phase, c.Outcome = inExchange, Outcome{Affected: -1, InsertID: c.InsertID}
	packet, err := c.answer()
	switch {
	case err != nil:
		return err
	case packet[0] == markOK:
		c.count(nonResultSetQueries, 1)
		return c.readOK(packet)
	case packet[0] == markNull:
		return c.sendLocalFile(string(packet[1:]))
	}
	c.count(resultSetQueries, 1)
	r := reader{rest: packet}
	fields, err := c.readFields(r.number())
	if err == nil {
		c.phase, c.FieldCount, c.InsertID = awaitRows, len(fields), 0
		c.unclaimed = &Result{Fields: fields, conn: c, binary: c.source != nil, arriving: true}
		if c.source != nil && c.Status&cursorExists != 0 {
			c.phase, c.unclaimed.cursor, c.unclaimed.arriving = idle, c.source, false
		}
	}
	return err
}

// Result hands over the rows of the last answer, or gives nil. End with Free.
func (c *Conn) Result() *Result {
	r := c.unclaimed
	c.unclaimed = nil
	return r
}

// MoreResults reports whether another answer follows the present one.
func (c *Conn) MoreResults() bool { return c.Status&moreResults != 0 }

// AtNextResult reports whether NextResult can read an answer now.
func (c *Conn) AtNextResult() bool { return c.phase == awaitNext }

// NextResult reads the next of several answers.
func (c *Conn) NextResult() *Error {
	if c.phase != awaitNext {
		return OutOfSync()
	}
	c.phase = awaitAnswer
	return c.Receive()
}

// Drain drops unclaimed rows and all further answers, and gives the first error among them.
func (c *Conn) Drain() *Error {
	for {
		if r := c.Result(); r != nil {
			if err := r.Free(); err != nil {
				return err
			}
		}
		if c.phase != awaitNext {
			return nil
		} else if err := c.NextResult(); err != nil {
			return err
		}
	}
}

// finish notes the status that ends an answer.
func (c *Conn) finish(status uint16) {
	if c.Status, c.phase = status, idle; status&moreResults != 0 {
		c.phase = awaitNext
	}
}

func (c *Conn) readOK(packet []byte) *Error {
	r := reader{rest: packet[1:]}
	c.Outcome = Outcome{Affected: int64(r.number()), InsertID: r.number()}
	status := uint16(r.fixed(2))
	if c.Warnings = int(r.fixed(2)); r.short {
		return c.malformed()
	}
	if c.finish(status); len(r.rest) > 0 {
		c.Info = string(r.text())
	}
	if status&sessionChanged != 0 {
		c.followSession(reader{rest: r.text()})
	}
	return nil
}

// followSession keeps quoting right when a query changes the character set.
func (c *Conn) followSession(changes reader) {
	const systemVariable = 0
	for len(changes.rest) > 0 {
		kind, change := changes.fixed(1), reader{rest: changes.text()}
		if kind == systemVariable && string(change.text()) == "character_set_client" {
			c.encoding = encodingOf(string(change.text()))
		}
	}
}

// Version gives the server's version without the prefix that MariaDB adds for old replicas.
func (c *Conn) Version() string {
	if strings.Contains(c.ServerVersion, "MariaDB") {
		return strings.TrimPrefix(c.ServerVersion, "5.5.5-")
	}
	return c.ServerVersion
}

// SetAutocommit says whether each statement is a transaction of its own.
func (c *Conn) SetAutocommit(on bool) *Error {
	if on {
		return c.Query("SET AUTOCOMMIT=1")
	}
	return c.Query("SET AUTOCOMMIT=0")
}
