package part

import (
	"encoding/json"
	"strings"
)

const lineWidth = 110

// Indent lays JSON out for reading: whatever fits on a line, such as a layer, takes one line.
func Indent(text []byte) ([]byte, error) {
	tree, err := parse(text)
	if err != nil {
		return nil, err
	}
	return []byte(indented(tree, "", lineWidth) + "\n"), nil
}

// indented breaks the tree over lines unless taken, the width already used, leaves it room.
func indented(tree any, margin string, taken int) string {
	if line := oneLine(tree); taken+len(line) <= lineWidth {
		return line
	}
	inner := margin + "  "
	open, items, closing := pieces(tree, func(key string, value any) string {
		return indented(value, inner, len(inner)+len(key))
	})
	if len(items) == 0 {
		return open + closing
	}
	return open + "\n" + inner + strings.Join(items, ",\n"+inner) + "\n" + margin + closing
}

func oneLine(tree any) string {
	open, items, closing := pieces(tree, func(_ string, value any) string { return oneLine(value) })
	return open + strings.Join(items, ", ") + closing
}

// pieces returns a tree's brackets and the items between them. A plain value is all opening.
func pieces(tree any, show func(key string, value any) string) (open string, items []string, closing string) {
	switch tree := tree.(type) {
	case object:
		for _, m := range tree {
			key := oneLine(m.key) + ": "
			items = append(items, key+show(key, m.value))
		}
		return "{", items, "}"
	case []any:
		for _, item := range tree {
			items = append(items, show("", item))
		}
		return "[", items, "]"
	}
	text, _ := json.Marshal(tree) // a string, number, boolean or null cannot fail
	return string(text), nil, ""
}
