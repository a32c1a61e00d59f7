package op

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
)

// An input's struct tags state its rules, for Check and for Schema alike:
//
//   - A string whose json tag lacks omitzero or omitempty is required.
//   - A number is never negative, unless it has a `signed:"true"` tag, and
//     `max:"N"` bounds it, or a list's length.
//   - A string whose type has an Enum method, or that has an `enum:"a,b"` tag,
//     is empty or one of those values.
type enum interface{ Enum() []string }

// Decode reads an input from JSON, refusing fields that it does not have.
func Decode[In any](body []byte) (in In, err error) {
	if body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); len(body) == 0 {
		return in, nil
	}
	err = json.Unmarshal(body, &in, json.RejectUnknownMembers(true))
	return in, explain(err)
}

// explain turns a decoding error into one that names the field and the remedy.
func explain(err error) error {
	if err == nil {
		return nil
	}
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fault.New(fault.InvalidInput, "the input is not valid JSON (%s); send one JSON object in UTF-8",
			graph.Clip(strings.TrimPrefix(err.Error(), "jsontext: "), 200))
	}
	field := graph.Clip(strings.Join(slices.Collect(semantic.JSONPointer.Tokens()), "."), 120)
	switch {
	case field == "":
		return fault.New(fault.InvalidInput, "the input must be a JSON object, such as {}")
	case errors.Is(err, json.ErrUnknownName):
		var accepted []string
		for _, f := range jsonFields(semantic.GoType) {
			accepted = append(accepted, f.name)
		}
		return fault.Invalid(field, "is not a field here; the fields are: %s", strings.Join(accepted, ", "))
	default:
		return fault.Invalid(field, "must be %s", describe(semantic.GoType))
	}
}

func describe(t reflect.Type) string {
	if t == reflect.TypeFor[time.Time]() {
		return "a time in RFC 3339, such as 2027-01-05T09:30:00Z"
	}
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a whole number, zero or more"
	}
}

// A jsonField is a struct field as JSON sees it, promoted ones included.
type jsonField struct {
	reflect.StructField
	name     string
	optional bool
}

// fieldsByType spares every call the parsing of its input's tags.
var fieldsByType sync.Map

func jsonFields(t reflect.Type) []jsonField {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]jsonField)
	}
	var fields []jsonField
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name != "" && name != "-" {
			fields = append(fields, jsonField{f, name, strings.Contains(options, "omit")})
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}

// values returns what a string field may be, or nil if it is free.
func (f jsonField) values(t reflect.Type) []string {
	if tag := f.Tag.Get("enum"); tag != "" {
		return strings.Split(tag, ",")
	}
	if e, ok := reflect.TypeAssert[enum](reflect.Zero(t)); ok {
		return e.Enum()
	}
	return nil
}

func (f jsonField) limit() (float64, bool) {
	limit, err := strconv.ParseFloat(f.Tag.Get("max"), 64)
	return limit, err == nil
}

// Check reports the first field of an input that breaks its tags' rules.
func Check(in any) error { return checkStruct(reflect.ValueOf(in), "") }

func checkStruct(v reflect.Value, path string) error {
	for _, f := range jsonFields(v.Type()) {
		value := v.FieldByIndex(f.Index)
		if value.Kind() == reflect.String && !f.optional && strings.TrimSpace(value.String()) == "" {
			if allowed := f.values(f.Type); allowed != nil {
				return fault.Invalid(path+f.name, "is required; give one of %s", strings.Join(allowed, ", "))
			}
			return fault.Invalid(path+f.name, "is required; give it a value")
		}
		if !value.IsZero() || value.Kind() == reflect.Struct && !f.optional {
			if err := f.check(value, path+f.name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f jsonField) check(v reflect.Value, path string) error {
	limit, limited := f.limit()
	switch v.Kind() {
	case reflect.Pointer:
		return f.check(v.Elem(), path)
	case reflect.Struct:
		return checkStruct(v, path+".")
	case reflect.String:
		if allowed := f.values(v.Type()); allowed != nil && v.Len() > 0 && !slices.Contains(allowed, v.String()) {
			return fault.Invalid(path, "must be one of %s, not %q", strings.Join(allowed, ", "), graph.Clip(v.String(), 40))
		}
	case reflect.Int, reflect.Int64, reflect.Float64:
		if n := v.Convert(reflect.TypeFor[float64]()).Float(); n < 0 && f.Tag.Get("signed") == "" {
			return fault.Invalid(path, "must not be negative")
		} else if limited && n > limit {
			return fault.Invalid(path, "must be at most %v", limit)
		}
	case reflect.Slice:
		if v.Type() == reflect.TypeFor[jsontext.Value]() {
			return nil
		}
		if limited && v.Len() > int(limit) {
			return fault.Invalid(path, "has %d entries and the limit is %v; give fewer", v.Len(), limit)
		}
		for i := range v.Len() {
			if err := f.check(v.Index(i), fmt.Sprintf("%s.%d", path, i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Lenient is how a door encodes a reply. An error may quote bytes that are not
// UTF-8, which must not stop it from being told. Stored JSON was checked when it
// was written, so its names need no second check.
var Lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
