package routine

import (
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"

	"orghub/core/fault"
	"orghub/core/graph"
)

// parser reads what crontab does, where a day of the month or of the week suffices.
var parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom | cron.Descriptor)

// next returns the first time after the given one at which a schedule fires.
func next(schedule string, after time.Time) (time.Time, error) {
	if strings.Contains(schedule, "@every") {
		return time.Time{}, fault.Invalid("schedule", "must name times, not an interval; for every 15 minutes write */15 * * * *")
	}
	parsed, err := parser.Parse(schedule)
	if err != nil {
		return time.Time{}, fault.Invalid("schedule", "is not a cron expression (%s); write minute, hour, day, month and weekday, such as 0 9 * * mon-fri", graph.Clip(err.Error(), 200))
	}
	at := parsed.Next(after.Local())
	if at.IsZero() {
		return at, fault.Invalid("schedule", "never fires; check that the month has that day")
	}
	return at.UTC(), nil
}
