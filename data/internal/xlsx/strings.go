package xlsx

import (
	"archive/zip"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// readSharedStrings reads the table of texts that cells refer to by index, if there is one.
func readSharedStrings(part *zip.File) ([]string, error) {
	if part == nil {
		return nil, nil
	}
	if part.UncompressedSize64 > maxStringsBytes {
		return nil, tooLarge("the workbook's text", maxStringsBytes)
	}
	s, err := scan(part)
	if err != nil {
		return nil, err
	}
	var table []string
	var text []byte
	for s.childNamed("si") {
		text = appendRichText(text[:0], s)
		table = append(table, unescape(string(text)))
	}
	return table, errors.Join(s.finish(), s.Close())
}

// appendRichText joins a string's runs, and leaves out its phonetic guides.
func appendRichText(dst []byte, s *scanner) []byte {
	for s.child() {
		switch string(s.name) {
		case "t":
			dst = s.appendText(dst)
		case "r":
			for s.childNamed("t") {
				dst = s.appendText(dst)
			}
		default:
			s.skip()
		}
	}
	return dst
}

var escapes = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)

// unescape decodes Excel's own escapes of UTF-16 units, such as _x000D_ for a carriage return.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16) // The pattern admits only hexadecimal digits.
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
