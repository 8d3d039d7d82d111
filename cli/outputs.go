package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/internal/atomicfile"
)

// inputFlags name the files that a command reads.
var inputFlags = []string{"data", "validation-data", "test-data", "spec", "model", "from"}

// A content is what an output holds.
type content struct {
	name    string
	endings []string
}

var (
	aModel      = content{"a model", []string{".safetensors"}}
	aCheckpoint = content{"a checkpoint", []string{".safetensors"}}
	aTable      = content{"a table", []string{".csv", ".tsv", ".txt", ".xlsx"}}
	aPage       = content{"an HTML page", []string{".html"}}
	anExport    = content{"an export", []string{".onnx", ".xlsx"}}
)

// knownEndings promise a format. A file that has one and holds another is a slip, which could cost a user's table.
var knownEndings = []string{".safetensors", ".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".parquet", ".gz", ".html", ".pdf", ".onnx"}

// outputs says what goes into the file of each flag.
type outputs map[string]content

// checkOutputs makes sure, before any work, that each output can be written under its name, and that
// none would replace an input or another output.
func (c call) checkOutputs(all outputs) error {
	taken := slices.Clone(inputFlags)
	for _, flag := range slices.Sorted(maps.Keys(all)) {
		path := c.String(flag)
		if path == "-" && flag != "out" {
			return usagef("--%s must name a file", flag)
		} else if path == "" || path == "-" {
			continue
		}
		for _, other := range taken {
			if sameFile(path, c.String(other)) && (flag != "out" || other != "from") { // a model may replace its earlier self
				return usagef("--%s %s would replace the file of --%s; choose another name", flag, path, other)
			}
		}
		if err := atomicfile.Check(path); err != nil {
			return err
		}
		if all[flag].name == aTable.name {
			if err := c.destination(flag).Check(); err != nil {
				return usageError{err}
			}
		}
		if err := all[flag].checkName(path); err != nil {
			return usagef("--%s: %w", flag, err)
		}
		taken = append(taken, flag)
	}
	return nil
}

func (c content) checkName(path string) error {
	ending := strings.ToLower(filepath.Ext(path))
	switch {
	case slices.Contains(c.endings, ending):
		return nil
	case ending == ".onnx":
		return fmt.Errorf("%s would hold %s; nnctl export writes ONNX, from a saved model", path, c.name)
	case slices.Contains(knownEndings, ending):
		return fmt.Errorf("%s would hold %s; end the name in %s, not %s", path, c.name, strings.Join(c.endings, " or "), ending)
	}
	return nil
}

func sameFile(a, b string) bool {
	if b == "" {
		return false
	}
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if b == "-" {
		second, errB = os.Stdin.Stat()
	}
	if errA == nil && errB == nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

// modelPath returns where a new model goes: to --out, or else to a free name that follows the data's.
func (c call) modelPath() (string, error) {
	switch out := c.String("out"); out {
	case "-":
		return "", usagef("--out must name a file for the model")
	case "":
		stem, _, _ := strings.Cut(filepath.Base(c.String("data")), ".")
		if stem == "" || stem == "-" {
			stem = "model"
		}
		path := freeName(stem + ".safetensors")
		return path, atomicfile.Check(path)
	default:
		return out, nil
	}
}

// freeName returns path, with a number in it if that is needed to replace no file.
func freeName(path string) string {
	free := path
	for n := 2; exists(free); n++ {
		free = tagged(path, fmt.Sprint("-", n))
	}
	return free
}

// tagged puts a tag before a path's extension.
func tagged(path, tag string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + tag + extension
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// destination returns where the table of a flag goes: to its file, or to standard output.
func (c call) destination(flag string) tablefile.Destination {
	return tablefile.Destination{Path: c.String(flag), Writer: c.out}
}
