package jittest_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/jit/hir"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var (
	// A claim in a case's source still has to hold after -update.
	claimLine = regexp.MustCompile(`(?m)^// (\w+) (removes|lacks): (.+)$`)
	dumpOfF   = regexp.MustCompile(`(?m)^after (\w+): region (?:\w+::)?f\n((?:(?:b\d|  ).*\n)+)`)
	unstable  = regexp.MustCompile(`\bv\d+\b|\b\d{6,}\b`)
	loadLine  = regexp.MustCompile(`(v\d+) = load\d ([+-]\d+) \[(\w+)\]`)
)

// stable numbers values and addresses in order, and hides the layout of the VM.
func stable(ir string) string {
	inVM := map[string]bool{"vm": true}
	ir = loadLine.ReplaceAllStringFunc(ir, func(load string) string {
		m := loadLine.FindStringSubmatch(load)
		if !inVM[m[3]] {
			return load
		}
		inVM[m[1]] = m[3] == "vm"
		return strings.Replace(load, m[2], "+field", 1)
	})
	seen := map[string][]string{}
	return unstable.ReplaceAllStringFunc(ir, func(name string) string {
		kind := "address"
		if name[0] == 'v' {
			kind = "v"
		}
		if !slices.Contains(seen[kind], name) {
			seen[kind] = append(seen[kind], name)
		}
		return fmt.Sprint(kind, slices.Index(seen[kind], name))
	})
}

// TestGolden compares the HIR of each case's function f with its .hir file.
func TestGolden(t *testing.T) {
	needJIT(t)
	for _, pass := range hir.Passes {
		if _, err := os.Stat(filepath.Join("testdata", pass.Name+".php")); err != nil {
			t.Error("each pass needs a case:", err)
		}
	}
	paths, _ := filepath.Glob("testdata/*.php")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { checkGolden(t, path) })
	}
}

func checkGolden(t *testing.T, path string) {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	out, _ := run(string(source), "tusker.jit_eager=1", "tusker.jit_debug=passes")
	before, after, last := map[string]string{}, map[string]string{}, ""
	for _, dump := range dumpOfF.FindAllStringSubmatch(out, -1) { // the last compilation counts
		before[dump[1]], after[dump[1]], last = last, dump[2], dump[2]
	}
	got := ""
	for _, claim := range claimLine.FindAllStringSubmatch(string(source), -1) {
		pass, text := claim[1], claim[3]
		limit := 1
		if got = after[pass]; claim[2] == "removes" {
			limit = strings.Count(before[pass], text)
			got = "before:\n" + before[pass] + "after:\n" + got
		}
		if after[pass] == "" || strings.Count(after[pass], text) >= limit {
			t.Errorf("%q does not hold:\n%s", claim[0], got)
		}
	}
	got, path = stable(got), strings.TrimSuffix(path, ".php")+".hir"
	if *update {
		err = os.WriteFile(path, []byte(got), 0o600)
	} else if want, _ := os.ReadFile(path); got == "" || got != string(want) {
		err = fmt.Errorf("the IR is not that of %s, which -update rewrites:\n%s", path, got)
	}
	if err != nil {
		t.Error(err)
	}
}
