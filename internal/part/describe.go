package part

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"
)

// A Description tells a person who writes specs about one part.
type Description struct {
	Name string `json:"name"`
	Doc  string `json:"doc"`
	// Example is the shortest way to write the part, given an example tag on each required option.
	Example json.RawMessage     `json:"example"`
	Options []OptionDescription `json:"options"`
}

// An OptionDescription tells about one key.
type OptionDescription struct {
	Key string `json:"key"`
	// Type is in words, as in "list of numbers".
	Type string `json:"type"`
	// Allowed puts the bounds or the choice of strings in words, as in "at least 0 and below 1".
	Allowed  string          `json:"allowed,omitempty"`
	Required bool            `json:"required,omitempty"`
	Default  json.RawMessage `json:"default,omitempty"`
	Doc      string          `json:"doc"`
}

// Describe lists the family's parts in alphabetical order.
func (f *Family) Describe() []Description {
	var parts []Description
	for _, k := range f.members() {
		parts = append(parts, Description{k.Name, k.Doc, json.RawMessage(oneLine(k.example())), DescribeOptions(k.Type)})
	}
	return parts
}

// DescribeOptions lists the keys of a struct type. Those of a struct inside it follow that struct's
// own, with dotted names; N stands for a place in a list.
func DescribeOptions(t reflect.Type) []OptionDescription {
	return describeOptions("", t, map[reflect.Type]bool{})
}

func describeOptions(path string, t reflect.Type, open map[reflect.Type]bool) []OptionDescription {
	open[t] = true
	defer delete(open, t)
	described := []OptionDescription{}
	for _, o := range Options(t) {
		d := OptionDescription{
			Key: join(path, o.Key), Type: typeInWords(o.Type), Allowed: o.allowedInWords(),
			Required: o.Required(), Doc: o.Tag.Get("doc"),
		}
		if value := o.effectiveDefault(); value != nil {
			d.Default = json.RawMessage(oneLine(value))
		}
		described = append(described, d)
		inner, prefix := pointee(o.Type), d.Key
		if inner.Kind() == reflect.Slice && !isCustom(inner) {
			inner, prefix = pointee(inner.Elem()), join(prefix, "N")
		}
		if inner.Kind() == reflect.Struct && !isCustom(inner) && !open[inner] {
			described = append(described, describeOptions(prefix, inner, open)...)
		}
	}
	return described
}

func (k Kind) example() object {
	example := object{{"type", k.Name}}
	for _, o := range Options(k.Type) {
		if text, ok := o.Tag.Lookup("example"); ok && o.Required() {
			example = append(example, member{o.Key, parseLoosely(text)})
		}
	}
	return example
}

// effectiveDefault is the default tag, or else the false or 0 that an absent key comes to. A zero
// is no default if the bounds forbid it, or if the doc says what happens "if absent".
func (o Option) effectiveDefault() any {
	if value := o.Default(); value != nil {
		return value
	}
	if o.Required() || isCustom(o.Type) || strings.Contains(o.Tag.Get("doc"), "if absent") {
		return nil
	}
	switch jsonType(o.Type) {
	case "boolean":
		return false
	case "integer", "number":
		if o.checkNumber(0) == nil {
			return json.Number("0")
		}
	}
	return nil
}

func (o Option) allowedInWords() string {
	if allowed := o.Enum(); len(allowed) > 0 {
		return "one of " + strings.Join(allowed, ", ")
	}
	var phrases []string
	for _, b := range bounds {
		if limit := o.Tag.Get(b.tag); limit != "" {
			phrases = append(phrases, b.phrase+" "+limit)
		}
	}
	return strings.Join(phrases, " and ")
}

var (
	nouns   = map[string]string{"boolean": "true or false", "integer": "whole number", "number": "number", "string": "text", "object": "object"}
	plurals = map[string]string{"true or false": "true or false", "text": "texts", "loss": "losses"}
)

func typeInWords(t reflect.Type) string {
	t = pointee(t)
	switch {
	case isCustom(t):
		title, _ := ownSchema(t).get("title").(string)
		return cmp.Or(title, "JSON value")
	case FamilyOf(t) != nil:
		return FamilyOf(t).Name
	case t.Kind() == reflect.Map:
		return "object of " + plural(typeInWords(t.Elem()))
	case jsonType(t) == "array":
		return "list of " + plural(typeInWords(t.Elem()))
	}
	return nouns[jsonType(t)]
}

func plural(words string) string {
	if container, items, ok := strings.Cut(words, " of "); ok {
		return container + "s of " + items
	}
	return cmp.Or(plurals[words], words+"s")
}

func pointee(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}

// jsonType names a Go type's kind as JSON Schema does, or returns "" for a pointer or an interface.
func jsonType(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt(), zero.CanUint():
		return "integer"
	case zero.CanFloat():
		return "number"
	}
	return map[reflect.Kind]string{
		reflect.Bool: "boolean", reflect.String: "string", reflect.Slice: "array", reflect.Array: "array",
		reflect.Map: "object", reflect.Struct: "object",
	}[t.Kind()]
}
