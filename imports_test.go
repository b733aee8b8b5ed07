package tusker_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const internalPrefix = "github.com/tusker-php/tusker/internal/"

// backEnd knows nothing of PHP.
var backEnd = []string{"jit/native", "jit/lir", "jit/regalloc", "jit/emit", "jit/amd64", "jit/arm64", "jit/backend"}

// layers lists, for a package and those under it, all that they may import from
// internal besides each other. The first match counts.
var layers = []struct{ packages, mayImport []string }{
	{[]string{"heap", "syntax", "libm", "charset", "ini", "packed"}, []string{"bytescan", "arena"}},
	{[]string{"value"}, []string{"heap", "libm", "bytescan"}},
	{[]string{"bytecode"}, []string{"value"}},
	{[]string{"compile"}, []string{"syntax", "bytecode", "value", "charset"}},
	{[]string{"vm"}, []string{"heap", "value", "bytecode", "compile", "libm", "bytescan", "jit/native"}},
	{backEnd, append([]string{"packed"}, backEnd...)},
	{[]string{"regex"}, append([]string{"bytescan"}, backEnd...)},
	{[]string{"jit"}, []string{"heap", "value", "bytecode", "vm", "libm", "bytescan", "arena", "packed"}},
}

func within(name string, roots []string) int {
	return slices.IndexFunc(roots, func(root string) bool { return name == root || strings.HasPrefix(name, root+"/") })
}

func mayImport(from, to string) bool {
	for _, layer := range layers {
		if i := within(from, layer.packages); i >= 0 {
			return within(to, layer.packages[i:i+1]) >= 0 || within(to, layer.mayImport) >= 0
		}
	}
	hosts := []string{"cli", "server", "sweep"}
	return within(to, hosts) < 0 || within(from, hosts) >= 0
}

func TestImportsPointOneWay(t *testing.T) {
	checked := 0
	err := fs.WalkDir(os.DirFS("internal"), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("internal", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if to, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), internalPrefix); ok {
				if checked++; !mayImport(path.Dir(name), to) {
					t.Errorf("internal/%s imports internal/%s", name, to)
				}
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("checked %d imports: %v", checked, err)
	}
}
