// Package suggest words the end of an error about a name that does not exist.
package suggest

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	mostListed  = 24
	longestName = 200 // comparing takes the product of two lengths
)

// Among offers the valid name nearest to name if it could be a slip of it, or else lists the names.
func Among(name string, valid []string) string {
	if len(valid) == 0 {
		return "there are none to choose from"
	}
	length := utf8.RuneCountInString(name)
	nearest, least := "", length/3+2
	for _, v := range valid {
		if len(name) > longestName || len(v) > longestName {
			continue
		}
		a, b := strings.ToLower(name), strings.ToLower(v)
		distance := levenshtein.ComputeDistance(a, b)
		if min(len(a), len(b)) > 3 && (strings.Contains(a, b) || strings.Contains(b, a)) {
			distance = min(distance, 2)
		}
		if distance < least && distance < length {
			nearest, least = v, distance
		}
	}
	if nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	var quoted []string
	for _, v := range valid[:min(len(valid), mostListed)] {
		quoted = append(quoted, strconv.Quote(v))
	}
	if more := len(valid) - mostListed; more > 0 {
		quoted = append(quoted, fmt.Sprintf("and %d more", more))
	}
	return "choose from " + strings.Join(quoted, ", ")
}
