package op

import (
	"strings"
	"testing"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
)

type sample struct {
	Target
	Paging
	Priority *graph.Priority `json:"priority,omitzero"`
	Mode     string          `json:"mode,omitzero" enum:"fast,slow"`
	At       time.Time       `json:"at,omitzero"`
	Items    []struct {
		Name string `json:"name"`
	} `json:"items,omitzero" max:"2"`
}

func read(body string) (sample, error) {
	in, err := Decode[sample]([]byte(body))
	if err == nil {
		err = Check(in)
	}
	return in, err
}

func TestBadInputNamesTheFieldAndTheRemedy(t *testing.T) {
	for _, tc := range []struct{ body, field, message string }{
		{``, "id", "id is required"},
		{`{"id":"  "}`, "id", "id is required"},
		{`[]`, "", "must be a JSON object"},
		{`{"id":"a"`, "", "not valid JSON"},
		{`{"id":"a","id":"b"}`, "", "duplicate"},
		{"{\"id\":\"\xff\"}", "", "UTF-8"},
		{strings.Repeat(`{"items":[`, 20_000), "items.0.items", "is not a field"},
		{`{"id":7}`, "id", "id must be a string"},
		{`{"id":"a","titel":"x"}`, "titel", "the fields are: workspace_id, id, limit"},
		{`{"id":"a","limit":"5"}`, "limit", "must be a whole number"},
		{`{"id":"a","limit":1.5}`, "limit", "must be a whole number"},
		{`{"id":"a","limit":-1}`, "limit", "must not be negative"},
		{`{"id":"a","limit":501}`, "limit", "at most 500"},
		{`{"id":"a","priority":"asap"}`, "priority", "one of low, medium, high, urgent"},
		{`{"id":"a","mode":"medium"}`, "mode", "one of fast, slow"},
		{`{"id":"a","at":"yesterday"}`, "at", "RFC 3339"},
		{`{"id":"a","items":[{"name":"x"},{}]}`, "items.1.name", "is required"},
		{`{"id":"a","items":[{},{},{}]}`, "items", "the limit is 2"},
	} {
		_, err := read(tc.body)
		if !fault.Is(err, fault.InvalidInput) || fault.From(err).Field != tc.field || !strings.Contains(err.Error(), tc.message) {
			t.Errorf("%.40s gave %#v; want field %q and %q", tc.body, err, tc.field, tc.message)
		}
	}
}

func TestInputMayHaveAByteOrderMarkAndNulls(t *testing.T) {
	in, err := read("\ufeff{\"id\":\"a\",\"priority\":null,\r\n\"limit\":500}\r\n")
	if err != nil || in.ID != "a" || in.Priority != nil || in.Limit != 500 {
		t.Errorf("got %+v, %v", in, err)
	}
}
