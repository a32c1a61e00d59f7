package transfer

import (
	"strings"
	"testing"
	"time"
)

func TestStatedDate(t *testing.T) {
	for value, want := range map[string]string{
		"2026-03-04":                "2026-03-04 00:00:00",
		"2026/3/4":                  "2026-03-04 00:00:00",
		"20260304":                  "2026-03-04 00:00:00",
		"2026年3月4日":                 "2026-03-04 00:00:00",
		"Wednesday, March 4th 2026": "2026-03-04 00:00:00",
		"4 Sept. 2026":              "2026-09-04 00:00:00",
		"04-DEC-2026":               "2026-12-04 00:00:00",
		"25.03.2026":                "2026-03-25 00:00:00",
		"3/25/2026":                 "2026-03-25 00:00:00",
		"3/3/2026":                  "2026-03-03 00:00:00",
		"2026-03-04T09:30:00+02:00": "2026-03-04 07:30:00",
	} {
		if got, err := statedDate(value); err != nil || got.Format(time.DateTime) != want {
			t.Errorf("%q: got %v, %v; want %s", value, got, err, want)
		}
	}
}

func TestStatedDateNeverGuesses(t *testing.T) {
	for value, want := range map[string]string{
		"03/04/2026": "day first or month first",
		"25/03/26":   "several orders",
		"2026-02-30": "not a real date",
		"13/13/2026": "not a real date",
		"last week":  "not a date",
	} {
		if got, err := statedDate(value); err == nil || !got.IsZero() || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want an error with %q", value, got, err, want)
		}
	}
}
