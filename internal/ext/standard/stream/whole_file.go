package stream

import (
	"syscall"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// ReadWhole is file_get_contents for an ordinary small file, with no stream. In any other
// case it gives nil, and the script has noticed nothing.
func ReadWhole(m *vm.VM, path string) *value.String {
	const largest = 1 << 20
	r := requests.Get(m)
	if Scheme(path) != "" || !r.readsFiles(m) || r.basedir != "" || Redirected(m, path, false) != path {
		return nil
	}
	var st system.Stat
	if path = Local(m, path); st.OfPath(path, false) != nil || !st.Is(system.KindRegular) || st.Size == 0 || st.Size > largest {
		return nil // opening a pipe would be noticed
	}
	text := m.AllocString(int(st.Size) + 1)
	n := -1
	if fd, err := system.Open(path, syscall.O_RDONLY|system.OpenNonblocking, 0); err == nil {
		n, _ = syscall.Read(fd, text.Bytes())
		_ = syscall.Close(fd)
	}
	if n != int(st.Size) {
		m.ReleaseString(text)
		return nil
	}
	text.Truncate(n)
	DefaultContext(m)
	m.SkipResourceID()
	r.clearStats()
	return text
}
