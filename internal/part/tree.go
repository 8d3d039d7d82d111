package part

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// The limits are far above any real spec. Entries are the parts and names in lists; weights do not count.
const maxDepth, maxEntries = 64, 100_000

type parser struct {
	*json.Decoder
	entries int
}

// An object is a JSON object that keeps its keys in order. With []any, string, json.Number, bool
// and nil it makes up the trees that this package works on.
type object []member

type member struct {
	key   string
	value any
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.key == key })
}

func (o object) get(key string) any {
	if i := o.index(key); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o object) without(key string) object {
	return slices.DeleteFunc(slices.Clone(o), func(m member) bool { return m.key == key })
}

// MarshalJSON implements json.Marshaler.
func (o object) MarshalJSON() ([]byte, error) { return []byte(oneLine(o)), nil }

func parse(text []byte) (any, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, errors.New("it is empty; a spec is a JSON object")
	}
	if !json.Valid(text) {
		return nil, locate(text, json.Unmarshal(text, new(json.RawMessage)))
	}
	d := &parser{Decoder: json.NewDecoder(bytes.NewReader(text))}
	d.UseNumber()
	return parseValue(d, "", 0)
}

// parseLoosely takes text that is not JSON as a string, so that tags and flags need no quotes.
func parseLoosely(text string) any {
	tree, err := parse([]byte(text))
	if err != nil {
		return text
	}
	return tree
}

func locate(text []byte, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := min(max(int(syntax.Offset)-1, 0), len(text)-1)
	before := text[:at]
	line := bytes.Count(before, []byte("\n")) + 1
	column := len(bytes.Runes(before[bytes.LastIndexByte(before, '\n')+1:])) + 1
	hint := ""
	switch {
	case (text[at] == '}' || text[at] == ']') && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		hint = "; remove the comma before it"
	case text[at] == '/' || text[at] == '#':
		hint = "; JSON has no comments"
	case text[at] == '\'' || bytes.HasPrefix(text[at:], []byte("“")):
		hint = `; JSON needs straight double quotes (")`
	}
	return fmt.Errorf("line %d, column %d is not valid JSON: %w%s", line, column, err, hint)
}

func parseValue(d *parser, path string, depth int) (any, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("it is nested more than %d levels deep, which is the limit", maxDepth)
	}
	token, err := d.Token()
	if err != nil {
		return nil, err
	}
	var tree any
	switch token {
	case json.Delim('{'):
		tree, err = parseMembers(d, path, depth)
	case json.Delim('['):
		tree, err = parseItems(d, path, depth)
	default:
		return token, nil
	}
	if err == nil {
		_, err = d.Token()
	}
	return tree, err
}

func parseMembers(d *parser, path string, depth int) (object, error) {
	members, seen := object{}, map[string]bool{}
	for d.More() {
		token, err := d.Token()
		key, ok := token.(string)
		if !ok {
			return nil, errors.Join(io.ErrUnexpectedEOF, err)
		}
		if seen[key] {
			return nil, at(join(path, key), errors.New("the key is given twice; keep one"))
		}
		seen[key] = true
		value, err := parseValue(d, join(path, key), depth+1)
		if err != nil {
			return nil, err
		}
		members = append(members, member{key, value})
	}
	return members, nil
}

func parseItems(d *parser, path string, depth int) ([]any, error) {
	items := []any{}
	for d.More() {
		item, err := parseValue(d, join(path, strconv.Itoa(len(items))), depth+1)
		if err != nil {
			return nil, err
		}
		if _, isNumber := item.(json.Number); !isNumber {
			if d.entries++; d.entries > maxEntries {
				return nil, at(path, fmt.Errorf("the lists have more than %d entries, which is the limit", maxEntries))
			}
		}
		items = append(items, item)
	}
	return items, nil
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

// at puts a spec path before an error.
func at(path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}
