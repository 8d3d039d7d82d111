package part

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/nnctl/internal/suggest"
)

// An Option is one key of a JSON object, and the struct field that holds it.
type Option struct {
	Key string
	reflect.StructField
}

var optionsByType sync.Map

// Options lists the keys of a struct type, those of embedded structs included.
func Options(t reflect.Type) []Option {
	if known, ok := optionsByType.Load(t); ok {
		return known.([]Option)
	}
	var options []Option
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case key == "-":
		case f.Anonymous && key == "" && f.Type.Kind() == reflect.Struct:
			for _, inner := range Options(f.Type) {
				inner.Index = slices.Concat(f.Index, inner.Index)
				options = append(options, inner)
			}
		case f.IsExported():
			options = append(options, Option{cmp.Or(key, strings.ToLower(f.Name)), f})
		}
	}
	optionsByType.Store(t, options)
	return options
}

// Required reports whether the key must be given.
func (o Option) Required() bool { return o.Tag.Get("required") == "true" }

// Default returns the option's default as parsed JSON, or nil.
func (o Option) Default() any {
	text, ok := o.Tag.Lookup("default")
	if !ok {
		return nil
	}
	return parseLoosely(text)
}

// Enum lists the strings that the option allows, or nothing if it allows any.
func (o Option) Enum() []string {
	return strings.FieldsFunc(o.Tag.Get("enum"), func(r rune) bool { return r == ',' })
}

// A bound is a limit on a number, named by its tag and by its JSON Schema keyword.
type bound struct {
	tag, keyword, phrase string
	holds                func(x, limit float64) bool
}

var bounds = []bound{
	{"min", "minimum", "at least", func(x, limit float64) bool { return x >= limit }},
	{"above", "exclusiveMinimum", "above", func(x, limit float64) bool { return x > limit }},
	{"max", "maximum", "at most", func(x, limit float64) bool { return x <= limit }},
	{"below", "exclusiveMaximum", "below", func(x, limit float64) bool { return x < limit }},
}

func (o Option) checkNumber(x float64) error {
	for _, b := range bounds {
		text := o.Tag.Get(b.tag)
		if text == "" {
			continue
		}
		if limit, err := strconv.ParseFloat(text, 64); err != nil || !b.holds(x, limit) {
			return fmt.Errorf("must be %s %s, not %s", b.phrase, text, strconv.FormatFloat(x, 'g', 15, 64))
		}
	}
	return nil
}

func (o Option) checkString(s string) error {
	if allowed := o.Enum(); len(allowed) > 0 && !slices.Contains(allowed, s) {
		return fmt.Errorf("unknown value %q; %s", s, suggest.Among(s, allowed))
	}
	return nil
}
