// Package atomicfile writes files that are either whole or as they were.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what fill writes, or leaves it alone if anything fails.
// A link is followed, and a replaced file keeps its permissions. A device or pipe is written directly.
func Write(path string, fill func(io.Writer) error) error {
	d, err := open(path)
	if err != nil {
		return err
	}
	defer d.discard()
	if err := fill(d); err != nil {
		return err
	}
	return d.commit()
}

// Check reports whether Write could start, so that long work need not end in a failed save.
func Check(path string) error {
	if info, err := os.Stat(path); err == nil && isStream(info) {
		return nil // opening a pipe would end its reader's input
	}
	d, err := open(path)
	if err == nil {
		d.discard()
	}
	return err
}

// A draft is a file on its way to being path.
type draft struct {
	file   *os.File
	path   string // as the user gave it, for messages
	target string // with links followed; empty if file is the destination itself
}

func isStream(info fs.FileInfo) bool { return !info.Mode().IsRegular() && !info.IsDir() }

func open(path string) (*draft, error) {
	d := &draft{path: path}
	mode := fs.FileMode(0o666)
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && path != "":
		d.target = endOfLinks(path)
	case err != nil:
		return nil, d.failure(err)
	case old.IsDir():
		return nil, d.failure(errors.New("it is a folder; name a file"))
	case isStream(old):
		d.file, err = os.OpenFile(path, os.O_WRONLY, 0)
		return d, d.failure(err)
	case old.Mode().Perm()&0o200 == 0:
		return nil, d.failure(errors.New("it is read-only"))
	default:
		mode = old.Mode().Perm()
		if d.target, err = filepath.EvalSymlinks(path); err != nil {
			return nil, d.failure(err)
		}
	}
	name := filepath.Join(filepath.Dir(d.target), ".nnctl-"+rand.Text()[:10]+".tmp")
	if d.file, err = os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
		return nil, d.failure(err)
	}
	if old != nil {
		_ = d.file.Chmod(mode) // undoes the umask; some file systems have no permissions to set
	}
	return d, nil
}

// endOfLinks follows links to a file that is not there yet, which filepath.EvalSymlinks refuses to do.
func endOfLinks(path string) string {
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if folder, _ := filepath.Split(path); !filepath.IsAbs(target) {
		target = folder + target // Join would resolve ".." without regard to links
	}
	return endOfLinks(target)
}

func (d *draft) Write(p []byte) (int, error) {
	n, err := d.file.Write(p)
	return n, d.failure(err)
}

func (d *draft) commit() error {
	if d.target == "" {
		return d.failure(d.file.Close())
	}
	if err := d.file.Sync(); err != nil {
		return d.failure(err)
	}
	if err := d.file.Close(); err != nil {
		return d.failure(err)
	}
	return d.failure(os.Rename(d.file.Name(), d.target))
}

// discard does nothing after a commit.
func (d *draft) discard() {
	_ = d.file.Close()
	if d.target != "" {
		_ = os.Remove(d.file.Name())
	}
}

// failure names the user's path in place of the temporary one.
func (d *draft) failure(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", d.path, err)
}
