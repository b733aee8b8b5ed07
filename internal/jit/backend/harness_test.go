//go:build linux && amd64

package backend

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/tusker-php/tusker/internal/jit/amd64"
	"github.com/tusker-php/tusker/internal/jit/lir"
	"github.com/tusker-php/tusker/internal/jit/native"
)

var modes = map[string]Mode{"quick": Quick, "full": Full}

// featureSets are what this CPU has, and what every CPU has.
func featureSets() []amd64.Features {
	host, _ := amd64.Host()
	return []amd64.Features{host, {}}
}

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

// disassemble lists code up to its data, which follows a ud2.
func disassemble(code *Code) (lines []string, err error) {
	for text, pc := code.Bytes(), 0; pc < len(text); {
		in, err := x86asm.Decode(text[pc:], 64)
		if err != nil {
			return lines, fmt.Errorf("at %#x, % x: %w", pc, text[pc:min(pc+12, len(text))], err)
		}
		if in.Op == x86asm.UD2 {
			break
		}
		lines = append(lines, x86asm.IntelSyntax(in, uint64(pc), nil))
		pc += in.Len
	}
	return lines, nil
}

func describe(f *lir.Func, mode Mode, code *Code) string {
	listing, _ := Listing(f, mode)
	lines, err := disassemble(code)
	return fmt.Sprintf("%v\n%s\n%s\n%v", f, listing, strings.Join(lines, "\n"), err)
}
