package health_test

import (
	"slices"
	"testing"

	"orghub/core/health"
)

func TestTrackerKeepsTheLatestWarningPerCodeWithErrorsFirst(t *testing.T) {
	var tracker health.Tracker
	tracker.Clear("never_set")

	cache := health.Warning{Code: "cache", Severity: health.SeverityWarning}
	backup := health.Warning{Code: "backup", Severity: health.SeverityWarning}
	diskFull := health.Warning{Code: "disk", Severity: health.SeverityError, Message: "full"}
	tracker.Set(cache)
	tracker.Set(backup)
	tracker.Set(health.Warning{Code: "disk", Severity: health.SeverityWarning, Message: "nearly full"})
	tracker.Set(diskFull)
	tracker.Set(health.Warning{Code: "sync", Severity: health.SeverityError})
	tracker.Clear("sync")

	want := []health.Warning{diskFull, backup, cache}
	if got := tracker.Warnings(); !slices.Equal(got, want) {
		t.Errorf("Warnings() = %v, want %v", got, want)
	}
}
