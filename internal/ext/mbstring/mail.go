package mbstring

import (
	"strings"

	"github.com/tusker-php/tusker/internal/charset"
	"github.com/tusker-php/tusker/internal/ext/standard/host"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// headerField gives the value of the last header with that name, unfolded.
func headerField(headers, name string) (text string, found bool) {
	for line := range strings.Lines(strings.NewReplacer("\r\n ", " ", "\r\n\t", " ", "\n ", " ", "\n\t", " ").Replace(headers)) {
		if key, rest, ok := strings.Cut(line, ":"); ok && vm.EqualFold(key, name) {
			text, found = strings.Trim(rest, headerSpace), true
		}
	}
	return text, found
}

// declaredCharset gives the encoding that a Content-Type names, or else fallback.
func declaredCharset(m *vm.VM, contentType string, fallback encoding) encoding {
	_, parameter, _ := strings.Cut(contentType, ";")
	key, name, _ := strings.Cut(parameter, "=")
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '"' || r == ' ' })
	if !vm.EqualFold(strings.TrimSpace(key), "charset") || len(words) == 0 {
		return fallback
	}
	if e := charset.Lookup(words[0]); e != nil {
		return e
	}
	m.Warn(`Unsupported charset "%s" - will be regarded as ascii`, words[0])
	return charset.ASCII
}

//php:func mb_send_mail(string $to, string $subject, string $message, array|string $additional_headers = [], ?string $additional_params = null): bool
func sendMail(m *vm.VM, to, subject, message vm.Path, extra value.Value, parameters vm.Opt[string]) (bool, error) {
	if strings.Contains(parameters.Val, "\x00") {
		return false, m.ValueError(5, "must not contain any null bytes")
	}
	headers, err := host.MailHeaders(m, extra)
	if err != nil {
		return false, err
	}
	st, newline := stateOf(m), "\r\n"
	if m.INIBool("mail.mixed_lf_and_crlf") {
		newline = "\n"
	}
	lines := []string{headers}
	field := func(name, otherwise string) string {
		text, found := headerField(headers, name)
		if !found {
			text, lines = otherwise, append(lines, name+": "+otherwise)
		}
		return text
	}
	e := charset.Lookup(st.language.mailCharset)
	field("MIME-Version", "1.0")
	e = declaredCharset(m, field("Content-Type", "text/plain; charset="+e.MIME), e)
	transfer := field("Content-Transfer-Encoding", st.language.body)

	w := charset.Encoder{To: e, Substitution: questionMark}
	body := w.Convert(nil, message, st.internal, st.chunkBuffer())
	switch w := (charset.Encoder{To: charset.Lookup(transfer), Substitution: questionMark}); {
	case w.To == nil || w.To != charset.Base64 && !strings.HasSuffix(w.To.Name, "bit"):
		m.Warn(`Unsupported transfer encoding "%s" - will be regarded as 8bit`, transfer)
	default:
		body = w.Convert(nil, string(body), charset.Bytes, st.chunkBuffer())
	}
	const subjectIndent = 30 // PHP leaves this much of the first line to the field's name and a list's tags
	subject = st.encodeHeader(subject, e, st.language.header != "BASE64", newline, subjectIndent)
	return host.Send(m, to, subject, string(body), strings.TrimPrefix(strings.Join(lines, newline), newline), parameters.Val)
}
