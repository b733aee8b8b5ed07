package host

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"

	"github.com/tusker-php/tusker/internal/vm"
)

//php:const int
const (
	LOG_EMERG = iota
	LOG_ALERT
	LOG_CRIT
	LOG_ERR
	LOG_WARNING
	LOG_NOTICE
	LOG_INFO
	LOG_DEBUG
)

//php:const int
const (
	LOG_KERN = iota << 3
	LOG_USER
	LOG_MAIL
	LOG_DAEMON
	LOG_AUTH
	LOG_SYSLOG
	LOG_LPR
	LOG_NEWS
	LOG_UUCP
	LOG_CRON
	LOG_AUTHPRIV
)

//php:const int
const (
	LOG_LOCAL0 = (16 + iota) << 3
	LOG_LOCAL1
	LOG_LOCAL2
	LOG_LOCAL3
	LOG_LOCAL4
	LOG_LOCAL5
	LOG_LOCAL6
	LOG_LOCAL7
)

//php:const int
const (
	LOG_PID = 1 << iota
	LOG_CONS
	LOG_ODELAY
	LOG_NDELAY
	LOG_NOWAIT
	LOG_PERROR
)

// logOptions is what openlog has set.
type logOptions struct {
	prefix          string
	flags, facility int64
}

var logKey vm.Key[logOptions]

//php:func openlog(string $prefix, int $flags, int $facility): true
func openLog(m *vm.VM, prefix string, flags, facility int64) {
	*logKey.Get(m) = logOptions{strings.Clone(prefix), flags, facility}
}

//php:func closelog(): true
func closeLog(m *vm.VM) { *logKey.Get(m) = logOptions{} }

// records gives what goes to the log for each line of a message, with control characters escaped.
func (o *logOptions) records(message string) (list []string) {
	tag := cmp.Or(o.prefix, "php")
	if o.flags&LOG_PID != 0 {
		tag += fmt.Sprintf("[%d]", os.Getpid())
	}
	for line := range strings.SplitSeq(message, "\n") {
		record := []byte(tag + ": ")
		for _, c := range []byte(line) {
			if c < ' ' || c == 0x7f {
				record = fmt.Appendf(record, `\x%02x`, c)
			} else {
				record = append(record, c)
			}
		}
		list = append(list, string(record))
	}
	return list
}

// writeLog drops the message if no log is listening, as C's syslog does.
//
//php:func syslog(int $priority, string $message): true
func writeLog(m *vm.VM, priority int64, message string) {
	const facilityMask = 0x3f8
	o := logKey.Get(m)
	priority = priority&7 | cmp.Or(priority&facilityMask, o.facility&facilityMask, LOG_USER)
	records := o.records(message)
	if o.flags&LOG_PERROR != 0 {
		m.FlushOutput()
		_, _ = io.WriteString(m.Config.Stderr, strings.Join(records, "\n")+"\n")
	}
	if log, err := net.Dial("unixgram", "/dev/log"); err == nil {
		defer log.Close()
		for _, record := range records {
			fmt.Fprintf(log, "<%d>%s %s", priority, time.Now().Format(time.Stamp), record)
		}
	}
}
