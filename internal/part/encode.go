package part

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Encode writes v as JSON, with each part's type first and without zero fields.
func Encode(v any) ([]byte, error) {
	tree, err := encode("", reflect.ValueOf(v), 0)
	if err != nil {
		return nil, err
	}
	return []byte(oneLine(tree)), nil
}

func encode(path string, v reflect.Value, depth int) (any, error) {
	if depth > maxDepth {
		return nil, errors.New("the spec is nested too deeply, or contains itself")
	}
	if k := v.Kind(); (k == reflect.Pointer || k == reflect.Interface) && v.IsNil() {
		return nil, at(path, errors.New("must not be nil"))
	}
	if !isCustom(v.Type()) {
		switch v.Kind() {
		case reflect.Pointer:
			return encode(path, v.Elem(), depth)
		case reflect.Interface:
			return encodePart(path, v, depth)
		case reflect.Struct:
			return encodeStruct(path, v, depth)
		case reflect.Slice, reflect.Array:
			return encodeList(path, v, depth)
		case reflect.Map:
			return encodeMap(path, v, depth)
		}
	}
	text, err := json.Marshal(v.Interface())
	if err != nil {
		return nil, at(path, err)
	}
	if !isCustom(v.Type()) && (v.CanFloat() || v.CanInt()) {
		return json.Number(text), nil
	}
	return parse(text)
}

func encodePart(path string, v reflect.Value, depth int) (any, error) {
	name := Name(v.Interface())
	if name == "" {
		return nil, at(path, fmt.Errorf("%T is not registered; call its package's Register first", v.Interface()))
	}
	tree, err := encode(path, v.Elem(), depth)
	options, _ := tree.(object)
	return append(object{{"type", name}}, options...), err
}

func encodeStruct(path string, v reflect.Value, depth int) (object, error) {
	members := object{}
	for _, o := range Options(v.Type()) {
		field := v.FieldByIndex(o.Index)
		if field.IsZero() {
			continue
		}
		value, err := encode(join(path, o.Key), field, depth+1)
		if err != nil {
			return nil, err
		}
		members = append(members, member{o.Key, value})
	}
	return members, nil
}

func encodeList(path string, v reflect.Value, depth int) (items []any, err error) {
	items = make([]any, v.Len())
	for i := range items {
		if items[i], err = encode(join(path, strconv.Itoa(i)), v.Index(i), depth+1); err != nil {
			return nil, err
		}
	}
	return items, nil
}

func encodeMap(path string, v reflect.Value, depth int) (object, error) {
	members := object{}
	for key, item := range v.Seq2() {
		value, err := encode(join(path, key.String()), item, depth+1)
		if err != nil {
			return nil, err
		}
		members = append(members, member{key.String(), value})
	}
	slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
	return members, nil
}
