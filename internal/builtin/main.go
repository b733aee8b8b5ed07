// Command builtin generates each extension's static tables and call glue from
// the //php: directives in its source. docs/extensions.md describes them.
//
//	go run ./internal/builtin internal/ext/json ...
//
// With no arguments it does every package under internal/ext.
package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const outputName = "builtins_gen.go"

func main() {
	dirs := os.Args[1:]
	if len(dirs) == 0 {
		dirs = packageDirs("internal/ext")
	}
	for _, dir := range dirs {
		code, err := generate(dir)
		if err == nil && code != nil {
			err = os.WriteFile(filepath.Join(dir, outputName), code, 0o644)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

func packageDirs(root string) (dirs []string) {
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			dirs = append(dirs, path)
		}
		return err
	})
	return dirs
}

// generate gives the package's generated file, or nil if it is no extension.
func generate(dir string) ([]byte, error) {
	x, err := scan(dir)
	if err != nil || x.name == "" {
		return nil, err
	}
	return x.emit()
}
