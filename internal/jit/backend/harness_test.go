//go:build linux && (amd64 || arm64)

package backend

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

var modes = map[string]Mode{"quick": Quick, "full": Full}

func newContext(t testing.TB) *native.Context {
	t.Helper()
	stack, err := native.NewStack(1 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Free)
	ctx := new(native.Context)
	ctx.Restore(stack.Top())
	return ctx
}

func newData(t testing.TB, words int) uintptr {
	t.Helper()
	addr, err := native.AllocData(words)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { native.FreeData(addr, words) })
	return addr
}

func build(c lir.Convention, body func(*lir.Builder)) *lir.Func {
	b := lir.NewBuilder("test", c)
	body(b)
	return b.Func()
}

func mustCompile(t testing.TB, f *lir.Func, mode Mode, handler ExitHandler) *Code {
	t.Helper()
	if err := Verify(f, mode); err != nil {
		t.Fatalf("%v\n%v", err, f)
	}
	code, err := CompileWithExits(f, mode, handler)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(code.Free)
	return code
}

func compileBody(t testing.TB, mode Mode, body func(*lir.Builder)) *Code {
	t.Helper()
	return mustCompile(t, build(lir.Normal, body), mode, nil)
}

func describe(f *lir.Func, mode Mode, code *Code) string {
	listing, _ := Listing(f, mode)
	lines, err := disassemble(code)
	return fmt.Sprintf("%v\n%s\n%s\n%v", f, listing, strings.Join(lines, "\n"), err)
}
