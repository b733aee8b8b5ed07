package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tusker-php/tusker/internal/ext"
	"github.com/tusker-php/tusker/internal/vm"
)

// newEngine is the one place where an engine gets its parts.
func newEngine(settings map[string]string) *vm.Engine {
	return &vm.Engine{Extensions: ext.All, Loader: fileLoader{}, Settings: settings}
}

// fileLoader includes plain files.
type fileLoader struct{}

func (fileLoader) Resolve(m *vm.VM, name string) string {
	folders := []string{""}
	if !filepath.IsAbs(name) && !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "../") {
		folders = append(filepath.SplitList(m.INI("include_path")), filepath.Dir(m.Position().File))
	}
	for _, folder := range folders {
		if path, err := realPath(filepath.Join(folder, name)); err == nil {
			return path
		}
	}
	return ""
}

func (l fileLoader) Load(m *vm.VM, name string) (path, source string, ok bool) {
	path = l.Resolve(m, name)
	content, err := os.ReadFile(path)
	if err != nil {
		m.WarnAbout(name, "Failed to open stream: No such file or directory")
	}
	return path, string(content), err == nil
}
