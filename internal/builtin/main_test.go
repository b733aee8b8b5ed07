package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	for _, dir := range packageDirs("../ext") {
		want, err := generate(dir)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(filepath.Join(dir, outputName)); !bytes.Equal(got, want) {
			t.Errorf("%s is out of date: go run ./internal/builtin", dir)
		}
	}
}
