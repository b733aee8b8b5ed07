package archive

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestExtractionStaysInside(t *testing.T) {
	outside := t.TempDir()
	folder, err := OpenFolder(filepath.Join(outside, "in"))
	if err != nil {
		t.Fatal(err)
	}
	defer folder.Close()
	if err := os.Symlink(outside, filepath.Join(outside, "in", "link")); err != nil {
		t.Skip(err)
	}
	for name, allowed := range map[string]bool{"../a": true, "/b": true, "x/../../c": true, "link/d": false, "link": false} {
		if err := folder.AddFile(name, strings.NewReader("x")); (err == nil) != allowed {
			t.Errorf("%s: %v", name, err)
		}
	}
	if list, _ := os.ReadDir(outside); len(list) != 1 {
		t.Errorf("the parent has %v", list)
	}
}

func TestMembersAreChecked(t *testing.T) {
	text := strings.Repeat("member ", 1000)
	for _, method := range []Method{Store, Deflate, Bzip2} {
		var packed bytes.Buffer
		size, crc, _ := method.Compress(&packed, strings.NewReader(text))
		read := func(size int64, crc uint32) ([]byte, error) {
			return io.ReadAll(Checked(method.Expand(bytes.NewReader(packed.Bytes())), size, crc))
		}
		if got, err := read(size, crc); err != nil || string(got) != text {
			t.Errorf("method %d: %v", method, err)
		}
		for _, wrong := range [][2]int64{{-1, 0}, {1, 0}, {0, 1}} {
			if _, err := read(size+wrong[0], crc+uint32(wrong[1])); err != ErrDamaged {
				t.Errorf("method %d, off by %v: %v", method, wrong, err)
			}
		}
	}
}
