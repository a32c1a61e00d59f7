package sdk

import "testing"

func TestHasLabel(t *testing.T) {
	task := Task{Title: "deploy", Labels: []string{"Billing", "q3"}}
	if !task.HasLabel("migration", "billing") || task.HasLabel("deploy", "bill") || task.HasLabel() {
		t.Errorf("of the labels %q, HasLabel must match whole ones, in any case, and nothing else", task.Labels)
	}
}

func TestMoments(t *testing.T) {
	for _, tt := range []struct {
		in                   Input
		starting, completing bool
	}{
		{Input{Kind: QualityGate, Moment: Spawn}, true, false},
		{Input{Kind: QualityGate, Moment: Complete}, false, true},
		{Input{Kind: Routing, Moment: Spawn}, false, false},
	} {
		if tt.in.Starting() != tt.starting || tt.in.Completing() != tt.completing {
			t.Errorf("%s at %s: starting %t and completing %t", tt.in.Kind, tt.in.Moment, tt.in.Starting(), tt.in.Completing())
		}
	}
}
