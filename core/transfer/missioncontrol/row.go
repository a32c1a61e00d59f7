package missioncontrol

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"strconv"
	"strings"
	"time"

	"orghub/core/graph"
	"orghub/core/work"
)

// A Row is one of Mission Control's records, by column, as JSON decodes it.
type Row map[string]any

// Text gives a column as text, which is empty for null. A list or an object is given as JSON.
func (r Row) Text(column string) string {
	switch value := r[column].(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return string(encode(value))
	}
}

// Line is Text as one line of a bounded length.
func (r Row) Line(column string, limit int) string {
	return graph.Clip(graph.OneLine(r.Text(column)), limit)
}

// Has reports whether a column is there, if only as null.
func (r Row) Has(column string) bool {
	_, there := r[column]
	return there
}

// Time gives a column as a time, which is zero if it is none.
func (r Row) Time(column string) time.Time { return ParseTime(r.Text(column)) }

// ParseTime reads ISO 8601, SQLite's own form, which is in UTC, or milliseconds since 1970.
// It gives zero for anything else.
func ParseTime(text string) time.Time {
	text = strings.Replace(strings.TrimSpace(text), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if at, err := time.Parse(layout, text); err == nil {
			return at.UTC()
		}
	}
	const year9999 = 253370764800000
	if ms, err := strconv.ParseFloat(text, 64); err == nil && ms > 0 && ms < year9999 {
		return time.UnixMilli(int64(ms)).UTC()
	}
	return time.Time{}
}

// Stamp writes a time as JavaScript does, and zero as null.
func Stamp(at time.Time) any {
	if at.IsZero() {
		return nil
	}
	return at.UTC().Format("2006-01-02T15:04:05.000Z")
}

// Only returns the named columns that the row has.
func (r Row) Only(columns ...string) Row {
	picked := Row{}
	for _, column := range columns {
		if r.Has(column) {
			picked[column] = r[column]
		}
	}
	return picked
}

// Without returns all but the named columns.
func (r Row) Without(columns ...string) Row {
	rest := r.With(nil)
	for _, column := range columns {
		delete(rest, column)
	}
	return rest
}

// With returns a copy in which the columns of more replace the row's own.
func (r Row) With(more Row) Row {
	merged := make(Row, len(r)+len(more))
	maps.Copy(merged, r)
	maps.Copy(merged, more)
	return merged
}

// Metadata is how an entity keeps the columns that have no place in it.
func (r Row) Metadata() map[string]jsontext.Value {
	kept := r.With(nil)
	maps.DeleteFunc(kept, func(_ string, value any) bool { return value == nil })
	return map[string]jsontext.Value{System: encode(kept)}
}

// Kept returns the columns that Metadata stored. Agents can write them, so no right may rest on them.
func Kept(e *graph.Entity) Row { return object(e.Metadata[System]) }

// keep replaces an entity's kept columns.
func keep(e *graph.Entity, columns Row) { work.Patch{Metadata: columns.Metadata()}.Apply(e) }

// object reads a JSON object. Anything else is an empty one.
func object(text []byte) Row {
	var r Row
	if json.Unmarshal(text, &r) != nil || r == nil {
		return Row{}
	}
	return r
}

func encode(value any) jsontext.Value {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return jsontext.Value("null") // such as an infinite number, which JavaScript also writes so
	}
	return text
}

// ID is the id by which Mission Control's users know an entity.
func ID(e *graph.Entity) string { return cmp.Or(e.ExternalIDs[System], e.ID) }

// Show gives the kept columns, the id and the times of an entity, over defaults and under columns.
func Show(e *graph.Entity, defaults, columns Row) Row {
	row := defaults.With(Kept(e))
	updated := e.UpdatedAt
	if was := row.Time("updated_at"); !was.IsZero() && updated.Equal(e.CreatedAt) {
		updated = was
	}
	row["id"], row["created_at"], row["updated_at"] = ID(e), Stamp(e.When()), Stamp(updated)
	return row.With(columns)
}
