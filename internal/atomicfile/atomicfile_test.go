package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/nnctl/internal/atomicfile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func writeNew(w io.Writer) error {
	_, err := io.WriteString(w, "new")
	return err
}

// oldFile makes a folder with one file in it.
func oldFile(t *testing.T, mode os.FileMode) string {
	path := filepath.Join(t.TempDir(), "model")
	must(t, os.WriteFile(path, []byte("old"), mode))
	must(t, os.Chmod(path, mode))
	return path
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
}

func wantFiles(t *testing.T, folder string, count int) {
	t.Helper()
	if entries, err := os.ReadDir(folder); err != nil || len(entries) != count {
		t.Errorf("the folder holds %v (%v), want %d files", entries, err, count)
	}
}

func TestWriteMakesANewFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, atomicfile.Check("model"))
	wantFiles(t, ".", 0)
	must(t, atomicfile.Write("model", writeNew))
	wantContent(t, "model", "new")
	wantFiles(t, ".", 1)
}

func TestTheOldFileStaysUntilTheNewIsWhole(t *testing.T) {
	path := oldFile(t, 0o644)
	must(t, atomicfile.Check(path))
	must(t, atomicfile.Write(path, func(w io.Writer) error {
		defer wantContent(t, path, "old")
		return writeNew(w)
	}))
	wantContent(t, path, "new")
	wantFiles(t, filepath.Dir(path), 1)
}

func TestAFailureLeavesNoTrace(t *testing.T) {
	path, failure := oldFile(t, 0o644), errors.New("no more")
	if err := atomicfile.Write(path, func(w io.Writer) error { return errors.Join(writeNew(w), failure) }); !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
	wantContent(t, path, "old")
	wantFiles(t, filepath.Dir(path), 1)
}

func TestRefusalsNameTheUsersPath(t *testing.T) {
	folder := t.TempDir()
	for path, cause := range map[string]string{
		folder:                               "it is a folder",
		oldFile(t, 0o444):                    "it is read-only",
		filepath.Join(folder, "absent", "m"): "", // in the system's words
		"":                                   "",
	} {
		for _, err := range []error{atomicfile.Check(path), atomicfile.Write(path, writeNew)} {
			if err == nil || !strings.HasPrefix(err.Error(), "cannot write "+path+": "+cause) || strings.Contains(err.Error(), ".tmp") {
				t.Errorf("%q: got %v", path, err)
			}
		}
	}
}
