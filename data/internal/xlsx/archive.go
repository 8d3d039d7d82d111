package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"example.com/nnctl/data/internal/grid"
)

// Limits on the unzipped size of the parts that are held in memory.
const (
	maxOutlineBytes = 64 << 20
	maxStringsBytes = 1 << 30
)

// An archive holds the parts of a workbook by name.
type archive map[string]*zip.File

// openArchive can trust the sizes that the archive states: package zip fails a part that outgrows its own.
func openArchive(r io.ReaderAt, size int64) (archive, error) {
	zipped, err := zip.NewReader(r, size)
	if err != nil {
		return nil, damaged(errors.New("its zip directory cannot be read"))
	}
	zipped.RegisterDecompressor(zip.Deflate, flate.NewReader) // quicker than the standard one
	parts := archive{}
	room := uint64(grid.MaxUnzippedBytes)
	for _, part := range zipped.File {
		if part.UncompressedSize64 > room {
			return nil, tooLarge("the workbook", grid.MaxUnzippedBytes)
		}
		room -= part.UncompressedSize64
		parts[normal(part.Name)] = part
	}
	return parts, nil
}

func tooLarge(what string, limit int64) error {
	return fmt.Errorf("%s unzips to more than the limit of %d MiB; save the table as .csv or .parquet", what, limit>>20)
}

func normal(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// find returns nil for a part that is not there.
func (a archive) find(name string) *zip.File { return a[normal(name)] }

// A link leads from one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// is looks only at the end of the type, which strict and transitional workbooks share.
func (l link) is(kind string) bool { return path.Base(l.Type) == kind }

// links are the links from one part, by ID.
type links map[string]link

// links reads the links from a part, or from the archive itself if the name is empty.
func (a archive) links(from string) (links, error) {
	folder, name := path.Split(from)
	content, err := readPart(a.find(folder + "_rels/" + name + ".rels"))
	if err != nil || content == nil {
		return nil, err
	}
	var list struct{ Relationship []link }
	if err := xml.Unmarshal(content, &list); err != nil {
		return nil, damaged(err)
	}
	found := links{}
	for _, l := range list.Relationship {
		if !path.IsAbs(l.Target) {
			l.Target = path.Join(folder, l.Target)
		}
		l.Target = normal(l.Target)
		found[l.ID] = l
	}
	return found, nil
}

// target names the part of a kind that a workbook has one of at most.
func (ls links) target(kind string) string {
	for _, l := range ls {
		if l.is(kind) {
			return l.Target
		}
	}
	return ""
}

// readPart returns the whole of a small part, or nothing if there is no part.
func readPart(part *zip.File) ([]byte, error) {
	if part == nil {
		return nil, nil
	}
	if part.UncompressedSize64 > maxOutlineBytes {
		return nil, tooLarge(fmt.Sprintf("the workbook's part %q", part.Name), maxOutlineBytes)
	}
	r, err := part.Open()
	if err != nil {
		return nil, damaged(err)
	}
	content, err := io.ReadAll(r)
	if err = errors.Join(err, r.Close()); err != nil {
		return nil, damaged(err)
	}
	return content, nil
}

// store makes a zip archive without compressing it.
func store(parts map[string][]byte) ([]byte, error) {
	var zipped bytes.Buffer
	w := zip.NewWriter(&zipped)
	for name, content := range parts {
		part, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err != nil {
			return nil, err
		}
		if _, err := part.Write(content); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return zipped.Bytes(), err
}
