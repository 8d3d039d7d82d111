package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"regexp"
	"strconv"

	"example.com/nnctl/data/internal/grid"
)

var (
	mergeTag  = []byte("mergeCell ")
	mergeArea = regexp.MustCompile(`mergeCell ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)["']\s*/?>`)
)

// readMerges returns a sheet's merged cells. They are listed after all its rows, so it searches the XML rather than
// parse it twice. Any damage is left for the reading of the rows to report.
func readMerges(sheet *zip.File) (merges []grid.Merge) {
	r, err := sheet.Open()
	if err != nil {
		return nil
	}
	defer func() { _ = r.Close() }()
	chunks := bufio.NewScanner(r)
	chunks.Buffer(make([]byte, bufferBytes), maxTokenBytes)
	chunks.Split(func(text []byte, _ bool) (int, []byte, error) {
		if end := bytes.LastIndexByte(text, '>') + 1; end > 0 {
			return end, text[:end], nil
		}
		return 0, nil, nil
	})
	for chunks.Scan() {
		if !bytes.Contains(chunks.Bytes(), mergeTag) {
			continue
		}
		for _, area := range mergeArea.FindAllSubmatch(chunks.Bytes(), -1) {
			top, _ := strconv.Atoi(string(area[2])) // The pattern admits only digits.
			bottom, _ := strconv.Atoi(string(area[3]))
			merges = append(merges, grid.Merge{Top: top, Bottom: bottom, Column: columnNumber(area[1]) - 1})
		}
	}
	return merges
}
