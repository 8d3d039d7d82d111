package nnctl_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/nnctl/"

// floors lists the folders from the top down. A package may import only from its own folder or a lower floor.
var floors = [][]string{
	{"cmd", "examples", "bench", "docs"},
	{"cli"},
	{"internal/tune"},
	{"internal/export", "internal/report", "internal/trace", "data/tablefile"},
	{"internal/wording"},
	{"model"},
	{"loss", "optim"},
	{"layer"},
	{"data"},
	{"internal/kernel", "internal/parttest"},
	{"internal/part"},
	{"internal/atomicfile", "internal/numeric", "internal/plain", "internal/safetensors", "internal/suggest", "internal/team"},
}

// place finds the floor and the innermost listed folder of a package.
func place(path string) (floor int, folder string) {
	for i, folders := range floors {
		for _, f := range folders {
			if strings.HasPrefix(path+"/", module+f+"/") && len(f) > len(folder) {
				floor, folder = i, f
			}
		}
	}
	return floor, folder
}

func goList(t *testing.T, args ...string) []string {
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsPointDownward(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")[1:] {
		paths := strings.Fields(line)
		floor, folder := place(paths[0])
		if folder == "" {
			t.Errorf("%s is on no floor", paths[0])
		}
		for _, path := range paths[1:] {
			if lower, other := place(path); other != "" && other != folder && lower <= floor {
				t.Errorf("%s imports %s, which is not below it", paths[0], path)
			}
		}
	}
}

func TestPredictingLinksNoFileFormatPlotOrCommandLine(t *testing.T) {
	heavy := []string{"excelize", "mscfb", "parquet", "tablefile", "gonum.org/v1/plot", "urfave", "progressbar", "html/template"}
	for _, path := range goList(t, "-deps", "./model") {
		if slices.ContainsFunc(heavy, func(word string) bool { return strings.Contains(path, word) }) {
			t.Errorf("model links %s", path)
		}
	}
}
