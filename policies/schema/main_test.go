package main

import (
	"bytes"
	"encoding/json/v2"
	"os"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"orghub/policies/sdk"
)

func TestTheCommittedSchemaIsCurrent(t *testing.T) {
	want, err := generate("../sdk/abi.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(committed(t), want) {
		t.Error(`abi.schema.json is out of date; run "make policies"`)
	}
}

func TestTheSchemaDescribesWhatTheHubSends(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(committed(t), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct {
		in    sdk.Input
		valid bool
	}{
		{sdk.Input{Kind: sdk.Routing}, true},
		{sdk.Input{Kind: sdk.QualityGate, Moment: sdk.Complete, Evidence: []sdk.Evidence{{Quality: new(4.5)}}}, true},
		{sdk.Input{Kind: "weather"}, false},
		{sdk.Input{Kind: sdk.Routing, Previous: sdk.Output{Outcome: "maybe"}}, false},
	}
	for _, tt := range tests {
		encoded, err := json.Marshal(tt.in)
		if err != nil {
			t.Fatal(err)
		}
		var value any
		if err := json.Unmarshal(encoded, &value); err != nil {
			t.Fatal(err)
		}
		if err := resolved.Validate(value); (err == nil) != tt.valid {
			t.Errorf("validating %s: %v; want valid = %t", encoded, err, tt.valid)
		}
	}
}

func committed(t *testing.T) []byte {
	t.Helper()
	schema, err := os.ReadFile("../abi.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}
