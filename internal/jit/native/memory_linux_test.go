//go:build amd64 || arm64

package native

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestNoMappingIsWritableAndExecutable(t *testing.T) {
	if err := Init(); err != nil {
		t.Fatal(err)
	}
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil || strings.Contains(string(maps), " rwx") || !strings.Contains(string(maps), " r-xs") {
		t.Errorf("%v\n%s", err, maps)
	}
}

func TestFreedCodeIsReusedAndRunsItsNewBytes(t *testing.T) {
	stack, err := NewStack(0)
	if err != nil {
		t.Fatal(err)
	}
	defer stack.Free()
	ctx, addrs := new(Context), map[uintptr]bool{}
	ctx.Restore(stack.Top())
	for i := range byte(5) {
		block, err := AllocCode(100_000)
		if err != nil {
			t.Fatal(err)
		}
		copy(block.Bytes(), map[string][]byte{
			"amd64": {0xb8, i, 0, 0, 0, 0x48, 0x89, 0xeb, 0xc3},                        // mov eax, i; mov rbx, rbp; ret
			"arm64": {i << 5, 0, 0x80, 0xd2, 0xe1, 3, 0x0f, 0xaa, 0xc0, 3, 0x5f, 0xd6}, // mov x0, i; mov x1, x15; ret
		}[runtime.GOARCH])
		if err := block.Publish(); err != nil {
			t.Fatal(err)
		}
		if r0, r1 := Enter(ctx, block.Addr, 9); r0 != uint64(i) || r1 != 9 {
			t.Errorf("got %d and %d", r0, r1)
		}
		addrs[block.Addr] = true
		block.Free()
	}
	if len(addrs) != 1 {
		t.Errorf("the blocks were at %v", addrs)
	}
	if _, err := AllocCode(codeSpace); !errors.Is(err, ErrFull) {
		t.Errorf("got %v", err)
	}
}

func TestDataIsLowAndZeroed(t *testing.T) {
	for range 2 {
		addr, err := AllocData(3)
		if err != nil || addr >= 1<<31 || !slices.Equal(Words(addr, 3), []uint64{0, 0, 0}) {
			t.Fatalf("%#x, %v", addr, err)
		}
		Words(addr, 3)[2] = 1
		FreeData(addr, 3)
	}
}

func TestPerfMapHasOneLineForEachBlock(t *testing.T) {
	if err := EnablePerfMap(); err != nil {
		t.Fatal(err)
	}
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	defer os.Remove(path)
	defer func() { perfMap.Swap(nil).Close() }()
	Block{Addr: 0x1000, Size: 32}.Announce("two\nlines")
	if got, err := os.ReadFile(path); string(got) != "1000 20 two lines\n" {
		t.Errorf("%q, %v", got, err)
	}
}
