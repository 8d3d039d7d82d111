package data

import (
	"slices"

	"example.com/nnctl/data/internal/value"
)

// MissingWords returns the texts that stand for a missing value, such as "" and "NA".
func MissingWords() []string { return slices.Clone(value.MissingWords) }

// Synonyms returns the levels, followed by other common texts that match one: "1.0" for "1", or "yes" for "true".
// It is for a consumer that can only look text up in a list.
func (c *CategoryCode) Synonyms() []string {
	texts := slices.Concat(c.Levels, c.Spellings)
	for _, level := range c.Levels {
		texts = append(texts, value.Label(level))
		if x, ok := labelNumber(level); ok {
			plain := string(value.AppendNumber(nil, x))
			texts = append(texts, plain, plain+".0")
		}
	}
	for _, pair := range value.TruthWords {
		texts = append(texts, pair[:]...)
	}
	return slices.DeleteFunc(append(texts, "0.0", "1.0"), func(text string) bool { return c.Level(text) == notFound })
}
