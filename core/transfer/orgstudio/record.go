package orgstudio

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"orghub/core/graph"
)

// System is the key of Org Studio's ids in ExternalIDs, and of the fields that
// have no place in the hub in Metadata.
const System = "org-studio"

// Fields are the members of a record that its type does not name.
type Fields = map[string]jsontext.Value

// A Text is an id or a version's name. Some stores have it as a number.
type Text string

// UnmarshalJSON takes a number as it is written, so that 0.10 is not 0.1.
func (t *Text) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '0' {
		*t = Text(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(t))
}

// A Number is a ticket's.
type Number int64

// UnmarshalJSON also takes "42" and "#42".
func (n *Number) UnmarshalJSON(data []byte) error {
	return readWhole(bytes.Replace(data, []byte("#"), nil, 1), n)
}

// readNumber also takes one in quotes, as Postgres gives some.
func readNumber(data []byte, n *float64) error {
	return json.Unmarshal(bytes.Trim(data, `"`), n)
}

func readWhole[T ~int | ~int64](data []byte, n *T) error {
	var number float64
	if err := readNumber(data, &number); err != nil {
		return err
	}
	if number != math.Trunc(number) || math.Abs(number) > math.MaxInt32 {
		return errors.New("it is not a whole number of up to nine digits")
	}
	*n = T(number)
	return nil
}

var anyNumber = json.WithUnmarshalers(json.JoinUnmarshalers(json.UnmarshalFunc(readNumber), json.UnmarshalFunc(readWhole[int])))

// Millis is a time in milliseconds since 1970. Zero is no time.
type Millis int64

// UnmarshalJSON also takes what Postgres gives: digits in quotes, or RFC 3339.
func (m *Millis) UnmarshalJSON(data []byte) error {
	var text Text
	if err := text.UnmarshalJSON(data); err != nil || text == "" {
		return err
	}
	const year9999 = 253_402_300_799_000
	if n, err := strconv.ParseFloat(string(text), 64); err == nil && n >= 0 && n <= year9999 {
		*m = Millis(n)
		return nil
	}
	t, err := time.Parse(time.RFC3339, string(text))
	*m = MillisOf(t)
	return err
}

// MillisOf converts a time.
func MillisOf(t time.Time) Millis {
	if t.IsZero() {
		return 0
	}
	return Millis(t.UnixMilli())
}

// Time converts it back.
func (m Millis) Time() time.Time {
	if m == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(m)).UTC()
}

// Key is the external id of a record. Ids are unique only within a type, and
// some only within their owners.
func Key(t graph.Type, id Text, owners ...Text) string {
	var scope strings.Builder
	scope.WriteString(string(t))
	for _, owner := range owners {
		scope.WriteString("/" + url.QueryEscape(string(owner)))
	}
	return scope.String() + ":" + string(id)
}

// IDOf is the id by which Org Studio's clients know an entity: the one it was
// imported with, or else the hub's, which for a member is the name.
func IDOf(e *graph.Entity) Text {
	if _, id, imported := strings.Cut(e.ExternalIDs[System], ":"); imported {
		return Text(id)
	}
	if e.Type == graph.Agent {
		return Text(e.Title)
	}
	return Text(e.ID)
}

// Kept returns the part of a record that lies in an entity's metadata. Anyone
// who may edit the entity may have changed that, so what does not fit is left out.
func Kept[T any](e *graph.Entity) (record T) {
	if raw, ok := e.Metadata[System]; ok {
		record, _, _ = decode[T](raw)
	}
	return record
}

// keep makes a record, emptied of what the entity has, the entity's metadata.
func keep(e *graph.Entity, record any) (*graph.Entity, error) {
	raw, err := json.Marshal(record, json.Deterministic(true))
	if err != nil {
		return nil, fmt.Errorf("encode Org Studio's own fields: %w", err)
	}
	if string(raw) != "{}" {
		e.Metadata = map[string]jsontext.Value{System: raw}
	}
	return e, nil
}

// unreadSuffix renames a member whose value is of the wrong kind.
const unreadSuffix = "Unread"

// decode reads a record. A member that does not fit its field is kept under
// another name, and the rest is read without it.
func decode[T any](raw jsontext.Value) (record T, unread []string, _ error) {
	for {
		var attempt T
		err := json.Unmarshal(raw, &attempt, anyNumber)
		wrong, ok := errors.AsType[*json.SemanticError](err)
		if !ok {
			return attempt, unread, err
		}
		if raw = setAside(raw, slices.Collect(wrong.JSONPointer.Tokens())); raw == nil {
			return record, nil, err
		}
		unread = append(unread, strings.TrimPrefix(string(wrong.JSONPointer), "/"))
	}
}

// setAside renames the innermost member on a path. It returns nil if the path has none.
func setAside(raw jsontext.Value, path []string) jsontext.Value {
	var items []jsontext.Value
	var members Fields
	var mended any
	switch {
	case len(path) == 0:
		return nil
	case json.Unmarshal(raw, &members) == nil && members[path[0]] != nil:
		if inner := setAside(members[path[0]], path[1:]); inner != nil {
			members[path[0]] = inner
		} else {
			members[path[0]+unreadSuffix] = members[path[0]]
			delete(members, path[0])
		}
		mended = members
	case json.Unmarshal(raw, &items) == nil:
		i, err := strconv.Atoi(path[0])
		if err != nil || i >= len(items) {
			return nil
		}
		if items[i] = setAside(items[i], path[1:]); items[i] == nil {
			return nil
		}
		mended = items
	default:
		return nil
	}
	text, err := json.Marshal(mended)
	if err != nil {
		return nil
	}
	return text
}

// line fits text to a field of one line.
func line[T ~string](text T, limit int) string { return graph.Clip(graph.OneLine(string(text)), limit) }

// take returns a field's value and empties the field.
func take[T any](field *T) (value T) {
	value, *field = *field, value
	return value
}

// takeIf is take for a word that the hub knows. Another stays in the record.
func takeIf[T interface {
	~string
	Enum() []string
}](field *string) (known T) {
	for _, word := range known.Enum() {
		if strings.EqualFold(word, *field) {
			*field = ""
			return T(word)
		}
	}
	return ""
}
