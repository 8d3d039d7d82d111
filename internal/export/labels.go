package export

import (
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"

	"example.com/nnctl/data"
)

// The numbers that stand for a category's labels. The levels follow one another from firstLevel.
const (
	unknownLabel = iota
	missingLabel
	firstLevel
)

var missingWords = data.MissingWords()

func labelNumber(c *data.CategoryCode, text string) int {
	if slices.Contains(missingWords, strings.TrimSpace(text)) {
		return missingLabel
	}
	if level := c.Level(text); level >= 0 {
		return firstLevel + level
	}
	return unknownLabel
}

// knownTexts lists the texts that a format looks a label up among: the levels first, then other
// spellings. Each of the variations multiplies them, since neither format reads text as nnctl does.
func knownTexts(c *data.CategoryCode, variations ...func(string) []string) []string {
	texts := distinct(slices.Concat(c.Synonyms(), missingWords))
	for _, vary := range variations {
		for _, text := range texts {
			texts = append(texts, vary(text)...)
		}
		texts = distinct(texts)
	}
	return slices.DeleteFunc(texts, func(text string) bool { return labelNumber(c, text) == unknownLabel })
}

func distinct(texts []string) []string {
	seen := make(map[string]bool, len(texts))
	return slices.DeleteFunc(texts, func(text string) bool {
		again := seen[text]
		seen[text] = true
		return again
	})
}

func usualCases(text string) []string {
	first, rest, _ := strings.Cut(strings.ToLower(text), " ")
	title := cases.Title(language.Und)
	return []string{strings.ToLower(text), strings.ToUpper(text), title.String(text), strings.TrimSpace(title.String(first) + " " + rest)}
}

func decomposed(text string) []string { return []string{norm.NFD.String(text)} }

func padded(text string) []string { return []string{" " + text, text + " ", " " + text + " "} }
