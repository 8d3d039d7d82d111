package grid

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// ErrLongCell refuses a cell of more than MaxCellBytes.
var ErrLongCell = fmt.Errorf("a cell holds more than the limit of %d bytes; shorten or remove it", MaxCellBytes)

// ErrDamaged is the cause of every error about a file that does not follow its format.
var ErrDamaged = errors.New("truncated or damaged")

// Damaged says that a file, such as a "workbook", is truncated or damaged, and how that showed.
// The sign is cleaned, as it may hold bytes of the file, and not wrapped, as it may be io.EOF.
func Damaged(file string, sign error) error {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsPrint(r) {
			return r
		}
		return unicode.ReplacementChar
	}, sign.Error())
	return fmt.Errorf("the %s is %w (%.200s); copy, download or save it again", file, ErrDamaged, printable)
}
