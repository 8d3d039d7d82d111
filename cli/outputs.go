package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/internal/atomicfile"
)

// inputFlags name the files that a command reads.
var inputFlags = []string{"data", "validation-data", "test-data", "spec", "model", "from"}

// tableFlags name the tables that are written after long work.
var tableFlags = []string{"history", "results"}

// checkOutputs makes sure, before any work, that the files named by the given flags can be written,
// and that none would replace an input or another output.
func (c call) checkOutputs(names ...string) error {
	taken := inputFlags
	for _, name := range names {
		path := c.String(name)
		if path == "-" && name == "report" {
			return usagef("--report must name a file; nnctl report --out - writes the page to standard output")
		} else if path == "" || path == "-" {
			continue
		}
		for _, other := range taken {
			if sameFile(path, c.String(other)) && (name != "out" || other != "from") { // a model may replace its earlier self
				return usagef("--%s %s would replace the file of --%s; choose another name", name, path, other)
			}
		}
		err := atomicfile.Check(path)
		if slices.Contains(tableFlags, name) {
			err = c.destination(name).Check()
		}
		if err != nil {
			return err
		}
		taken = append([]string{name}, taken...)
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
