//go:build unix

package atomicfile_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"example.com/nnctl/internal/atomicfile"
)

func TestAReplacedFileKeepsItsPermissions(t *testing.T) {
	for _, mode := range []os.FileMode{0o600, 0o666} {
		path := oldFile(t, mode)
		must(t, atomicfile.Write(path, writeNew))
		if info, err := os.Stat(path); err != nil || info.Mode() != mode {
			t.Errorf("%v became %v (%v)", mode, info, err)
		}
	}
}

func TestALinkIsFollowed(t *testing.T) {
	folder := t.TempDir()
	for name, target := range map[string]string{"to a file": oldFile(t, 0o644), "to no file yet": "run-2"} {
		link := filepath.Join(folder, name)
		must(t, os.Symlink(target, link))
		must(t, atomicfile.Write(link, writeNew))
		wantContent(t, link, "new")
		if got, err := os.Readlink(link); got != target {
			t.Errorf("the link %s is gone: %v", name, err)
		}
	}
}

func TestAPipeIsWrittenAndNotReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "pipe")
	must(t, unix.Mkfifo(path, 0o600))
	must(t, atomicfile.Check(path)) // with no reader yet, opening it would block
	reader, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	must(t, err)
	must(t, atomicfile.Write(path, writeNew))
	if got, err := io.ReadAll(reader); string(got) != "new" {
		t.Errorf("read %q, %v", got, err)
	}
	must(t, reader.Close())
}
