package transfer

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A dateForm is one way of writing a date. Its groups are named y, m and d.
type dateForm struct {
	*regexp.Regexp
	eitherOrder bool // m and d may be the other way round
}

func form(pattern string, eitherOrder bool) dateForm {
	pattern = strings.NewReplacer(
		"YEAR", `(?P<y>(?:19|20)\d\d)`,
		"MONTH", `(?P<m>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`,
		"DAY", `(?P<d>\d\d?)(?:st|nd|rd|th)?`,
	).Replace(pattern)
	return dateForm{regexp.MustCompile(`(?i)(?:^|\D)(` + pattern + `)(?:\D|$)`), eitherOrder}
}

var (
	dateForms = []dateForm{
		form(`YEAR[-/._年](?P<m>\d\d?)[-/._月](?P<d>\d\d?)日?`, false),
		form(`YEAR(?P<m>0[1-9]|1[0-2])(?P<d>[0-3]\d)`, false),
		form(`MONTH[ -]DAY,?[ -]YEAR`, false),
		form(`DAY\.?[ -](?:of )?MONTH,?[ -]YEAR`, false),
		form(`(?P<m>\d\d?)[-/.](?P<d>\d\d?)[-/.]YEAR`, true),
	}
	shortDate = regexp.MustCompile(`^\d\d?[-/.]\d\d?[-/.]\d\d$`)

	// dateLine is a line such as "Date: …" or "- **Date:** …".
	dateLine = regexp.MustCompile(`(?i)^[-*+>\s_]*date[*_\s]*:[*_\s]*(.*\S)`)
	// labelStart ends the text before a date that labels a heading, as in
	// "Retro (2026-03-04)". The date in "Launch on 2026-04-01" is only its topic.
	labelStart = regexp.MustCompile(`(?i)(?:^|[-–—(\[:,|])\s*(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?\W*)?$`)
)

// findDate returns the first date in text, at midnight UTC, and where it
// starts. The time is zero if there is none, or with an error if what is there
// is impossible or could be two days.
func findDate(text string) (date time.Time, start int, err error) {
	for _, f := range dateForms {
		at := f.FindStringSubmatchIndex(text)
		if at == nil {
			continue
		}
		number := func(name string) int {
			i := f.SubexpIndex(name)
			return dateNumber(text[at[2*i]:at[2*i+1]])
		}
		written, month, day := text[at[2]:at[3]], number("m"), number("d")
		if f.eitherOrder && month > 12 {
			month, day = day, month
		} else if f.eitherOrder && day <= 12 && day != month {
			return time.Time{}, at[2], fmt.Errorf("the date %s could be day first or month first; write it as YYYY-MM-DD", written)
		}
		date = time.Date(number("y"), time.Month(month), day, 0, 0, 0, 0, time.UTC)
		if int(date.Month()) != month || date.Day() != day {
			return time.Time{}, at[2], fmt.Errorf("%s is not a real date; write it as YYYY-MM-DD", written)
		}
		return date, at[2], nil
	}
	return time.Time{}, 0, nil
}

// dateNumber returns the value of digits or of a month's name.
func dateNumber(text string) int {
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return 1 + strings.Index("jan feb mar apr may jun jul aug sep oct nov dec", strings.ToLower(text[:3]))/4
}

// statedDate reads a value that is meant to be a date, with its time of day if
// it gives the zone too.
func statedDate(value string) (time.Time, error) {
	if moment, err := time.Parse(time.RFC3339, value); err == nil {
		return moment.UTC(), nil
	}
	if shortDate.MatchString(value) {
		return time.Time{}, fmt.Errorf("the date %s could be in several orders; write it as YYYY-MM-DD", value)
	}
	date, _, err := findDate(value)
	if err == nil && date.IsZero() {
		err = fmt.Errorf("%.40q is not a date that orghub reads; write it as YYYY-MM-DD", value)
	}
	return date, err
}

// headingDate returns the date that labels a heading, if one does.
func headingDate(heading string) (time.Time, error) {
	date, start, err := findDate(heading)
	if !labelStart.MatchString(heading[:start]) {
		return time.Time{}, nil
	}
	return date, err
}

// lineDate returns the date of a "Date:" line near the top of a section.
func lineDate(body string) (time.Time, error) {
	remaining := 10
	for line := range strings.Lines(body) {
		if remaining--; remaining < 0 || strings.Contains(line, "```") || strings.Contains(line, "~~~") {
			break
		}
		if m := dateLine.FindStringSubmatch(line); m != nil {
			return statedDate(m[1])
		}
	}
	return time.Time{}, nil
}
