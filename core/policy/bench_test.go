package policy

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"orghub/policies"
	"orghub/policies/sdk"
)

// typical is a question of the usual size.
func typical() sdk.Input {
	return sdk.Input{
		Kind: sdk.QualityGate, Moment: sdk.Complete, Now: time.Now(),
		Local: sdk.LocalTime{Date: "2027-01-05", Weekday: "tuesday", Hour: 16, Minute: 30},
		Actor: sdk.Actor{Kind: "agent", Name: "wren"},
		Task: sdk.Task{
			ID: "0b9f6c1e-6f0e-4c57-9d0a-3f1d2c4b5a69", Type: "task", Number: 42, Title: "Add the billing page",
			Summary: "Customers need to see past invoices and change their card without writing to us.",
			Labels:  []string{"billing", "web"}, Domain: "engineering", Assignee: "wren", Initiative: "MVP Launch",
		},
		Agent: sdk.Agent{Name: "wren", Quality: sdk.Quality{Scores: 8, Average: 4.25}},
		Evidence: []sdk.Evidence{
			{Type: "receipt", Kind: "proof", Author: "wren", Checkable: true, Verification: "passed"},
			{Type: "artifact", Status: "in_review", Author: "wren", URL: "https://example.com/pull/7", Checkable: true},
		},
	}
}

func BenchmarkVerdict(b *testing.B) {
	in := typical()
	run := func(plugins map[string][]byte) func(*testing.B) {
		return func(b *testing.B) {
			host := open(b, folder(b, plugins))
			evaluate(b, host, in)
			var took []time.Duration
			for b.Loop() {
				start := time.Now()
				if got := evaluate(b, host, in); got.Outcome != sdk.Allow {
					b.Fatalf("verdict = %+v, want allow", got)
				}
				took = append(took, time.Since(start))
			}
			slices.Sort(took)
			b.ReportMetric(float64(took[len(took)/2].Microseconds()), "p50-µs")
			b.ReportMetric(float64(took[len(took)-1].Microseconds()), "max-µs")
		}
	}
	b.Run("built-in", run(nil))
	b.Run("with a Go plugin", run(map[string][]byte{"copy.wasm": policies.BuiltIn}))
}

func BenchmarkReplayOfTenThousand(b *testing.B) {
	host, in := open(b, b.TempDir()), typical()
	past := slices.Repeat([]Past{{Input: in, Verdict: evaluate(b, host, in)}}, 10_000)
	path := filepath.Join(folder(b, map[string][]byte{"copy.wasm": policies.BuiltIn}), "copy.wasm")
	replayed(b, host, path, nil) // fills the cache
	for b.Loop() {
		if last := replayed(b, host, path, past).Verdicts[len(past)-1]; last.Outcome != sdk.Allow {
			b.Fatalf("verdict = %+v, want allow", last)
		}
	}
}
