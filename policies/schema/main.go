// Schema writes the JSON Schema of the policy ABI. Its shape comes from the SDK's
// types, and its descriptions and enumerations from their source.
//
// Usage:
//
//	go run ./policies/schema policies/sdk/abi.go policies/abi.schema.json
package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"log"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"orghub/policies/sdk"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: schema SOURCE OUTPUT")
	}
	schema, err := generate(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[2], schema, 0o644); err != nil {
		log.Fatal(err)
	}
}

func generate(sourceFile string) ([]byte, error) {
	src, err := readSource(sourceFile)
	if err != nil {
		return nil, err
	}
	defs := map[string]*jsonschema.Schema{}
	root := src.describe(reflect.TypeFor[sdk.Input](), defs)
	root.Schema = "https://json-schema.org/draft/2020-12/schema"
	root.Title = fmt.Sprintf("orghub policy ABI %d", sdk.ABI)
	root.Description = "A module is given an Input, which may gain facts over time, and answers with an Output."
	root.Defs = defs
	defs["Output"].AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}

	schema, err := json.Marshal(root, jsontext.WithIndent("  "))
	return append(schema, '\n'), err
}

var jsonTypes = map[reflect.Kind]string{
	reflect.Bool: "boolean", reflect.String: "string",
	reflect.Int: "integer", reflect.Int64: "integer", reflect.Float64: "number",
}

// describe returns the schema of t, adding each struct it meets to defs.
func (src source) describe(t reflect.Type, defs map[string]*jsonschema.Schema) *jsonschema.Schema {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return &jsonschema.Schema{Type: "string", Format: "date-time"}
	case t.Kind() == reflect.Pointer:
		return src.describe(t.Elem(), defs)
	case t.Kind() == reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: src.describe(t.Elem(), defs)}
	case t.Kind() != reflect.Struct:
		return &jsonschema.Schema{Type: jsonTypes[t.Kind()], Description: src.comments[t.Name()], Enum: src.constants[t.Name()]}
	}

	object := &jsonschema.Schema{Type: "object", Description: src.comments[t.Name()], Properties: map[string]*jsonschema.Schema{}}
	for field := range t.Fields() {
		name, _, optional := strings.Cut(field.Tag.Get("json"), ",")
		property := src.describe(field.Type, defs)
		if comment := src.comments[t.Name()+"."+field.Name]; comment != "" {
			property.Description = comment
		}
		object.Properties[name] = property
		object.PropertyOrder = append(object.PropertyOrder, name)
		if !optional {
			object.Required = append(object.Required, name)
		}
	}
	defs[t.Name()] = object
	return &jsonschema.Schema{Ref: "#/$defs/" + t.Name()}
}
