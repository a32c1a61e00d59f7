package op

import (
	"encoding/json/jsontext"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"orghub/core/graph"
)

// Schema describes a Go type as JSON Schema, with the rules that Check enforces.
// Below the top, a type that is in refs becomes a reference to that address.
func Schema(t reflect.Type, refs map[reflect.Type]string) *jsonschema.Schema {
	if t.Kind() != reflect.Struct {
		return jsonField{}.schema(t, refs)
	}
	s := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, f := range jsonFields(t) {
		if f.Tag.Get("jsonschema") == "-" {
			continue // accepted, but not worth the room in a model's context
		}
		property := f.schema(f.Type, refs)
		property.Description = f.Tag.Get("jsonschema")
		if limit, ok := f.limit(); ok && property.Type == "array" {
			property.MaxItems = new(int(limit))
		} else if ok {
			property.Maximum = &limit
		}
		s.Properties[f.name] = property
		s.PropertyOrder = append(s.PropertyOrder, f.name)
		if !f.optional {
			s.Required = append(s.Required, f.name)
		}
	}
	return s
}

func (f jsonField) schema(t reflect.Type, refs map[reflect.Type]string) *jsonschema.Schema {
	switch t {
	case reflect.TypeFor[graph.Encoded]():
		t = reflect.TypeFor[graph.Entity]()
	case reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case reflect.TypeFor[jsontext.Value](), reflect.TypeFor[any]():
		return &jsonschema.Schema{}
	}
	if ref, ok := refs[t]; ok {
		return &jsonschema.Schema{Ref: ref}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return f.schema(t.Elem(), refs)
	case reflect.Struct:
		return Schema(t, refs)
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: f.schema(t.Elem(), refs)}
	case reflect.Map:
		s := &jsonschema.Schema{Type: "object"}
		if values := f.schema(t.Elem(), refs); values.Type != "" || values.Ref != "" {
			s.AdditionalProperties = values
		}
		return s
	case reflect.String:
		s := &jsonschema.Schema{Type: "string"}
		for _, value := range f.values(t) {
			s.Enum = append(s.Enum, value)
		}
		return s
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Float64:
		return &jsonschema.Schema{Type: "number"}
	default:
		return &jsonschema.Schema{Type: "integer"}
	}
}
