package part

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"example.com/nnctl/internal/suggest"
)

// Decode fills the value that into points to from JSON. It refuses unknown keys and types, and
// gives absent keys their defaults.
func Decode(text []byte, into any) error {
	tree, err := parse(text)
	if err != nil {
		return err
	}
	if members, ok := tree.(object); ok {
		tree = members.without(schemaKey)
	}
	return decode("", tree, reflect.ValueOf(into).Elem(), Option{})
}

// Clone returns a checked copy of v's options with defaults filled in, and none of its private state.
// Path is where v stands in a spec.
func Clone[T any](path string, v T) (T, error) {
	var clone T
	tree, err := encode(path, reflect.ValueOf(&v).Elem(), 0)
	if err == nil {
		err = decode(path, tree, reflect.ValueOf(&clone).Elem(), Option{})
	}
	return clone, err
}

func decode(path string, tree any, v reflect.Value, o Option) error {
	if custom, ok := v.Addr().Interface().(json.Unmarshaler); ok {
		return at(path, custom.UnmarshalJSON([]byte(oneLine(tree))))
	}
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return decode(path, tree, v.Elem(), o)
	case reflect.Interface:
		return decodePart(path, tree, v)
	case reflect.Struct:
		return decodeStruct(path, tree, v)
	case reflect.Slice, reflect.Array:
		return decodeList(path, tree, v, o)
	case reflect.Map:
		return decodeMap(path, tree, v, o)
	}
	return at(path, decodePlain(tree, v, o))
}

// An UnknownError is a part that no package of this program has registered.
type UnknownError struct {
	Family *Family
	Name   string
}

func (e *UnknownError) Error() string {
	return fmt.Sprintf("unknown %s type %q; %s", e.Family.Name, e.Name, suggest.Among(e.Name, e.Family.Names()))
}

func decodePart(path string, tree any, v reflect.Value) error {
	family := FamilyOf(v.Type())
	if family == nil {
		return at(path, fmt.Errorf("Go type %s cannot be an option", v.Type())) //nolint:staticcheck // a proper name
	}
	members := spelledOut(tree)
	name, ok := members.get("type").(string)
	if !ok {
		return at(path, fmt.Errorf(`name the %s, as in {"type": …}; %s`, family.Name, suggest.Among("", family.Names())))
	}
	kind, ok := family.Kind(name)
	if !ok {
		return at(join(path, "type"), &UnknownError{family, name})
	}
	instance := reflect.New(kind.Type)
	v.Set(instance)
	return decodeStruct(path, members.without("type"), instance.Elem())
}

// spelledOut reads the shorthand "relu" as {"type": "relu"}.
func spelledOut(tree any) object {
	if name, ok := tree.(string); ok {
		return object{{"type", name}}
	}
	members, _ := tree.(object)
	return members
}

func decodeStruct(path string, tree any, v reflect.Value) error {
	members, ok := tree.(object)
	if !ok {
		return at(path, mismatch("an object {…}", tree))
	}
	options := Options(v.Type())
	keys := make([]string, len(options))
	for i, o := range options {
		keys[i] = o.Key
	}
	for _, m := range members {
		if !slices.Contains(keys, m.key) {
			return at(join(path, m.key), errors.New("unknown key; "+suggest.Among(m.key, keys)))
		}
	}
	for _, o := range options {
		if err := decodeOption(join(path, o.Key), members.get(o.Key), v.FieldByIndex(o.Index), o); err != nil {
			return err
		}
	}
	return nil
}

func decodeOption(path string, tree any, field reflect.Value, o Option) error {
	fallback := o.Default()
	if tree == nil {
		tree = fallback
	}
	switch {
	case tree == nil && o.Required():
		return at(path, fmt.Errorf("the key is missing; give %s", o.Tag.Get("doc")))
	case tree == nil && field.Kind() == reflect.Struct && !isCustom(field.Type()):
		return decodeStruct(path, object{}, field)
	case tree == nil:
		return nil
	}
	if err := decode(path, tree, field, o); err != nil {
		return err
	}
	// In Go a zero field means the default, so this value would change unseen in the next copy.
	if field.IsZero() && fallback != nil && !isZero(fallback) {
		return at(path, fmt.Errorf("cannot be %s", oneLine(tree)))
	}
	return nil
}

func isZero(tree any) bool { return tree == false || tree == "" || tree == json.Number("0") }

func isCustom(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

func decodeList(path string, tree any, v reflect.Value, o Option) error {
	items, ok := tree.([]any)
	if !ok {
		return at(path, mismatch("a list […]", tree))
	}
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	} else if len(items) != v.Len() {
		return at(path, fmt.Errorf("must list %d values, not %d", v.Len(), len(items)))
	}
	for i, item := range items {
		if err := decode(join(path, strconv.Itoa(i)), item, v.Index(i), o); err != nil {
			return err
		}
	}
	return nil
}

func decodeMap(path string, tree any, v reflect.Value, o Option) error {
	members, ok := tree.(object)
	if !ok || v.Type().Key().Kind() != reflect.String {
		return at(path, mismatch("an object {…}", tree))
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, m := range members {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := decode(join(path, m.key), m.value, value, o); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(m.key).Convert(v.Type().Key()), value)
	}
	return nil
}

func decodePlain(tree any, v reflect.Value, o Option) error {
	switch v.Kind() {
	case reflect.Bool:
		b, ok := tree.(bool)
		if !ok {
			return mismatch("true or false", tree)
		}
		v.SetBool(b)
		return nil
	case reflect.String:
		if number, ok := tree.(json.Number); ok {
			tree = number.String() // a column's position, or a sheet called 2024
		}
		s, ok := tree.(string)
		if !ok {
			return mismatch("text in quotes", tree)
		}
		v.SetString(s)
		return o.checkString(s)
	}
	number, ok := tree.(json.Number)
	if !ok {
		return mismatch("a number", tree)
	}
	return decodeNumber(number, v, o)
}

func decodeNumber(number json.Number, v reflect.Value, o Option) error {
	x, err := number.Float64()
	if err != nil || math.Abs(x) > math.MaxFloat32 {
		return fmt.Errorf("%s is too large", number)
	}
	if err := o.checkNumber(x); err != nil {
		return err
	}
	if v.CanFloat() {
		v.SetFloat(x)
		return nil
	}
	if x != math.Trunc(x) {
		return mismatch("a whole number", number)
	}
	if math.Abs(x) < 1<<53 {
		number = json.Number(strconv.FormatInt(int64(x), 10)) // 1e3 and 3.0 are whole
	}
	if json.Unmarshal([]byte(number), v.Addr().Interface()) != nil {
		return fmt.Errorf("%s is out of range", number)
	}
	return nil
}

func mismatch(want string, got any) error {
	const longest = 40
	text := []rune(oneLine(got))
	if len(text) > longest {
		text = append(text[:longest], '…')
	}
	return fmt.Errorf("must be %s, not %s", want, string(text))
}
