package part

import (
	"reflect"
	"slices"
)

// schemaKey is how a spec tells an editor where its schema is. Decode passes over it.
const schemaKey = "$schema"

// SelfDescribing is a type that has an UnmarshalJSON method, and says what that accepts.
// Without it the schema lets any value through.
type SelfDescribing interface {
	// JSONSchema returns a schema as JSON text. Its "title" names the type in descriptions.
	JSONSchema() string
}

// Schema returns the JSON Schema (draft 7) of the specs that [Decode] reads into the struct type
// root, with every part that is registered by now.
func Schema(root reflect.Type) []byte {
	b := schemaBuilder{open: map[reflect.Type]bool{}}
	pointer := member{schemaKey, object{{"type", "string"}, {"description", "where an editor finds this schema"}}}
	body := b.ofStruct(pointee(root), object{pointer}, nil)
	schema := slices.Concat(object{{schemaKey, "http://json-schema.org/draft-07/schema#"}}, body, object{{"definitions", b.definitions}})
	return []byte(indented(schema, "", lineWidth) + "\n")
}

type schemaBuilder struct {
	definitions object                // one for each family
	open        map[reflect.Type]bool // the structs that the builder is inside of
}

// ofValue follows decode: o's bounds and choices hold for the items of lists and maps too.
func (b *schemaBuilder) ofValue(t reflect.Type, o Option) object {
	t = pointee(t)
	switch {
	case isCustom(t):
		return ownSchema(t)
	case FamilyOf(t) != nil:
		return b.ofFamily(FamilyOf(t))
	case b.open[t] || jsonType(t) == "":
		return object{}
	}
	switch t.Kind() {
	case reflect.Struct:
		b.open[t] = true
		defer delete(b.open, t)
		return b.ofStruct(t, object{}, nil)
	case reflect.Slice:
		return object{{"type", "array"}, {"items", b.ofValue(t.Elem(), o)}}
	case reflect.Array:
		return object{{"type", "array"}, {"items", b.ofValue(t.Elem(), o)}, {"minItems", t.Len()}, {"maxItems", t.Len()}}
	case reflect.Map:
		return object{{"type", "object"}, {"additionalProperties", b.ofValue(t.Elem(), o)}}
	case reflect.String:
		if allowed := o.Enum(); len(allowed) > 0 {
			return object{{"enum", allowed}}
		}
		return object{{"type", []any{"string", "number"}}}
	}
	return ofNumberOrBoolean(t, o)
}

func ofNumberOrBoolean(t reflect.Type, o Option) object {
	schema := object{{"type", jsonType(t)}}
	for _, b := range bounds {
		if limit := o.Tag.Get(b.tag); limit != "" {
			schema = append(schema, member{b.keyword, parseLoosely(limit)})
		}
	}
	if reflect.Zero(t).CanUint() && schema.index("minimum") < 0 {
		schema = append(schema, member{"minimum", 0})
	}
	return schema
}

// ofStruct adds the options of t to the given properties and required keys.
func (b *schemaBuilder) ofStruct(t reflect.Type, properties object, required []any) object {
	for _, o := range Options(t) {
		if properties.index(o.Key) < 0 {
			properties = append(properties, member{o.Key, b.ofOption(o)})
		}
		if o.Required() {
			required = append(required, o.Key)
		}
	}
	schema := object{{"type", "object"}, {"properties", properties}, {"additionalProperties", false}}
	if required != nil {
		schema = append(schema, member{"required", required})
	}
	return schema
}

func (b *schemaBuilder) ofOption(o Option) object {
	schema := b.ofValue(o.Type, o)
	if doc := o.Tag.Get("doc"); doc != "" {
		schema = append(object{{"description", doc}}, schema.without("description")...)
	}
	if value := o.effectiveDefault(); value != nil {
		schema = append(schema.without("default"), member{"default", value})
	}
	if text, ok := o.Tag.Lookup("example"); ok {
		schema = append(schema.without("examples"), member{"examples", []any{parseLoosely(text)}})
	}
	return schema
}

// ofFamily refers to the family's definition, which lets layers hold layers.
func (b *schemaBuilder) ofFamily(f *Family) object {
	if b.definitions.index(f.Name) < 0 {
		place := len(b.definitions)
		b.definitions = append(b.definitions, member{key: f.Name})
		forms := b.forms(f)
		b.definitions[place].value = object{{"anyOf", forms}}
	}
	// Draft 7 ignores a description that stands right beside a $ref.
	return object{{"allOf", []any{object{{"$ref", "#/definitions/" + f.Name}}}}}
}

// forms lists each part as an object and, if it requires no option, as its bare name.
func (b *schemaBuilder) forms(f *Family) (forms []any) {
	for _, k := range f.members() {
		name := object{{"const", k.Name}, {"description", k.Doc}}
		forms = append(forms, append(object{{"title", k.Name}}, b.ofStruct(k.Type, object{{"type", name}}, []any{"type"})...))
		if !slices.ContainsFunc(Options(k.Type), Option.Required) {
			forms = append(forms, name)
		}
	}
	if forms == nil {
		return []any{false} // anyOf may not be empty
	}
	return forms
}

func ownSchema(t reflect.Type) object {
	described, ok := reflect.New(t).Interface().(SelfDescribing)
	if !ok {
		return object{}
	}
	schema, _ := parseLoosely(described.JSONSchema()).(object)
	return schema
}
