// Package host has the functions that use the machine's services: mail, the system
// log, DNS, network interfaces and the browser database.
//
//php:extension standard
package host

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/standard/process"
	"github.com/tusker-php/tusker/internal/ext/standard/stream"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:ini
var settings = []vm.Setting{
	{Name: "SMTP", Default: "localhost"},
	{Name: "smtp_port", Default: "25"},
	{Name: "sendmail_from", Unset: true},
	{Name: "sendmail_path", Default: "/usr/sbin/sendmail -t -i", Access: vm.AccessSystem},
	{Name: "mail.add_x_header", Default: "0", Access: vm.AccessSystem | vm.AccessPerDir},
	{Name: "mail.force_extra_parameters", Unset: true, Access: vm.AccessSystem | vm.AccessPerDir},
	{Name: "mail.log", Unset: true, Access: vm.AccessSystem | vm.AccessPerDir},
	{Name: "mail.mixed_lf_and_crlf", Default: "0", Access: vm.AccessSystem | vm.AccessPerDir},
	{Name: "browscap", Unset: true, Access: vm.AccessSystem},
}

func isFold(text string) bool {
	return strings.HasPrefix(text, "\r\n ") || strings.HasPrefix(text, "\r\n\t")
}

// oneLine turns control characters into spaces, other than those that fold a header.
func oneLine(text string) string {
	line := []byte(strings.TrimRight(text, " \t\r\n\v\f"))
	for i := 0; i < len(line); i++ {
		if isFold(text[i:]) {
			i += 2
		} else if line[i] < ' ' || line[i] == 0x7f {
			line[i] = ' '
		}
	}
	return string(line)
}

func headerProblem(text string) string {
	for i := 0; i < len(text); i++ {
		switch {
		case isFold(text[i:]):
			i += 2
		case strings.HasPrefix(text[i:], "\r\n"):
			return "contains CRLF characters that are used as a line separator and are not allowed in the header"
		case text[i] == '\r':
			return "contains CR character that is not allowed in the header"
		case text[i] == '\n':
			return "contains LF character that is not allowed in the header"
		case text[i] == 0:
			return "contains NULL character that is not allowed in the header"
		}
	}
	return ""
}

// headerValues checks one entry of an array of headers.
func headerValues(m *vm.VM, name string, v value.Value) ([]value.Value, error) {
	single := [...]string{"orig-date", "from", "sender", "reply-to", "cc", "bcc", "message-id", "references", "in-reply-to"}
	switch lower := vm.Lower(name); {
	case lower == "to" || lower == "subject":
		return nil, m.Throw("ValueError", `The additional headers cannot contain the "%s" header`, strings.ToUpper(lower[:1])+lower[1:])
	case v.IsArray() && slices.Contains(single[:], lower):
		return nil, m.Throw("TypeError", `Header "%s" must be of type string, array given`, lower)
	case v.IsString():
		return []value.Value{v}, nil
	case !v.IsArray():
		return nil, m.Throw("TypeError", `Header "%s" must be of type array|string, %s given`, name, vm.ValueName(v))
	}
	var values []value.Value
	for key, item := range v.Arr().All() {
		if item = item.Deref(); key.IsString() {
			return nil, m.Throw("TypeError", `Header "%s" must only contain numeric keys, "%s" found`, name, key.View())
		} else if !item.IsString() {
			return nil, m.Throw("TypeError", `Header "%s" must only contain values of type string, %s found`, name, vm.ValueName(item))
		}
		values = append(values, item)
	}
	return values, nil
}

func joinHeaders(m *vm.VM, headers *value.Array) (string, error) {
	var lines []string
	for key, v := range headers.All() {
		if key.IsInt() {
			return "", m.Throw("TypeError", "Header name cannot be numeric, %d given", key.Int())
		}
		name := key.View()
		values, err := headerValues(m, name, v.Deref())
		if err != nil {
			return "", err
		} else if strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || r == ':' }) {
			return "", m.Throw("ValueError", `Header name "%s" contains invalid characters`, name)
		}
		for _, text := range values {
			if problem := headerProblem(text.View()); problem != "" {
				return "", m.Throw("ValueError", `Header "%s" %s`, name, problem)
			}
			lines = append(lines, name+": "+text.View())
		}
	}
	return strings.Join(lines, "\r\n"), nil
}

// endsHeader reports whether headers have an empty line, after which they would be the message.
func endsHeader(headers string) bool {
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(headers)
	return headers != "" && (headers[0] <= ' ' || headers[0] > '~' || headers[0] == ':' || strings.Contains(lines, "\n\n"))
}

//php:func mail(string $to, string $subject, string $message, array|string $additional_headers = [], string $additional_params = ""): bool
func mail(m *vm.VM, to, subject, message vm.Path, extra value.Value, parameters vm.Path) (sent bool, err error) {
	headers, err := MailHeaders(m, extra)
	if err != nil {
		return false, err
	}
	return Send(m, to, subject, message, headers, parameters)
}

// MailHeaders checks the additional headers, which are argument 4, and gives them as text.
func MailHeaders(m *vm.VM, extra value.Value) (string, error) {
	if extra.IsArray() {
		return joinHeaders(m, extra.Arr())
	}
	if strings.Contains(extra.View(), "\x00") {
		return "", m.ValueError(4, "must not contain any null bytes")
	}
	return strings.TrimRight(extra.View(), " \t\r\n\v"), nil
}

// Send hands a message to the program that sendmail_path names.
func Send(m *vm.VM, to, subject, message, headers, parameters string) (bool, error) {
	at, eol := m.Position(), "\r\n"
	to, subject = oneLine(to), oneLine(subject)
	if path := m.INI("mail.log"); path != "" {
		logMail(m, path, fmt.Sprintf("mail() on [%s:%d]: To: %s -- Headers: %s -- Subject: %s", at.File, at.Line, to, headers, subject))
	}
	if endsHeader(headers) {
		m.Warn("Multiple or malformed newlines found in additional_header")
		return false, nil
	}
	if m.INIBool("mail.mixed_lf_and_crlf") {
		eol = "\n"
	}
	lines := []string{"To: " + to, "Subject: " + subject}
	if st := stream.CachedStat(m, at.File, stream.StatQuiet); st != nil && m.INIBool("mail.add_x_header") {
		lines = append(lines, fmt.Sprintf("X-PHP-Originating-Script: %d:%s", st.UID, oneLine(filepath.Base(at.File))))
	}
	if headers != "" {
		lines = append(lines, headers)
	}
	const temporaryFailure = 75 // the message is queued
	text := strings.Join(append(lines, "", message, ""), eol)
	status, err := process.Feed(m, m.INI("sendmail_path"), cmp.Or(m.INI("mail.force_extra_parameters"), parameters), text)
	if err != nil {
		m.Warn("Could not execute mail delivery program '%s'", m.INI("sendmail_path"))
	} else if status != 0 && status != temporaryFailure {
		m.Warn("Sendmail exited with non-zero exit code %d", status)
	}
	return err == nil && (status == 0 || status == temporaryFailure), m.Err()
}

func logMail(m *vm.VM, path, line string) {
	line = strings.NewReplacer("\r", " ", "\n", " ").Replace(line)
	if path == "syslog" {
		writeLog(m, LOG_NOTICE, line)
	} else if s := stream.Open(m, path, "a", stream.ReportErrors, nil); s != nil {
		s.Write("[" + m.LogTime() + "] " + line + "\n")
		s.Release()
	}
}
