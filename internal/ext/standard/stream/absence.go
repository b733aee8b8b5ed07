package stream

import (
	"path/filepath"
	"syscall"
	"time"

	"github.com/tusker-php/tusker/internal/system"
	"github.com/tusker-php/tusker/internal/vm"
)

// absences are the paths at which include has looked in vain, as it does on its way along
// include_path and for optional files. They are kept only where the system reports new
// files. A busy folder ends them often, so they have their own watch.
type absences struct {
	paths vm.Index[absence]
	watch
}

type absence struct {
	sight
	scripts uint64 // the script cache's epoch, which the realpath cache moves too
}

// findSource is Realpath for include. It gives "" if there is no such file.
func findSource(m *vm.VM, path string) string {
	l, r := loaderOf(m), requests.Get(m)
	if path = absolute(m, path); !l.LongLived || Restricted(m) {
		real, _ := Realpath(m, path)
		return real
	}
	o := &r.outlook
	if l.refresh(m, o); l.stillAbsent(o, l.absences.paths.Find(path)) {
		return ""
	}
	if s := l.scripts.shortcuts.Find(path); o.follows(s) {
		return s.script.Path()
	}
	return l.findAfresh(m, o, path)
}

func (l *Loader) findAfresh(m *vm.VM, o *outlook, path string) string {
	var missing string
	real, err := realpath(m, path, &missing)
	if err == syscall.ENOENT && missing != "" && o.trusts(true, 0) && l.absences.watcher.AddFolder(filepath.Dir(missing)) == nil {
		if now := l.absences.look(); new(system.Stat).OfPath(missing, true) == syscall.ENOENT {
			l.absences.paths.Set(path, absence{now, o.epoch}, maxCachedPaths)
		}
	}
	return real
}

// sameMoment is too short for a request to hear from elsewhere that a file has been made.
const sameMoment = 50 * time.Microsecond

func (l *Loader) stillAbsent(o *outlook, a *absence) bool {
	if a == nil {
		return false
	}
	if o.absences.at.IsZero() || time.Since(o.absences.at) > sameMoment {
		o.absences = l.absences.look()
	}
	now := o.absences
	age := now.at.Sub(a.at)
	return a.epoch == now.epoch && a.scripts == o.epoch && age < defaultInterval && o.trusts(true, age)
}
