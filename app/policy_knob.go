package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"orghub/core/fault"
	"orghub/policies/builtin"
	"orghub/policies/sdk"
)

// A knob reads and writes one value of the built-in rules as text. It only
// parses: the hub says which values are in bounds.
type knob struct {
	key    string
	values []string // for completion
	get    func() string
	set    func(string) error
}

const (
	domainBarKey = "quality.domain_bars."
	noValue      = "none"
)

func knobs(r *builtin.Rules) []knob {
	tiers := []string{string(sdk.Opus), string(sdk.Sonnet), string(sdk.Local)}
	all := []knob{
		choiceKnob("proof.strictness", &r.Proof.Strictness, r.Proof.Strictness.Enum()),
		switchKnob("signoff.off", &r.Signoff.Off),
		switchKnob("assignment.off", &r.Assignment.Off),
		switchKnob("rate.off", &r.Rate.Off),
		countKnob("rate.workspace_per_hour", &r.Rate.WorkspacePerHour),
		countKnob("rate.domain_per_hour", &r.Rate.DomainPerHour),
		switchKnob("quality.off", &r.Quality.Off),
		countKnob("quality.min_scores", &r.Quality.MinScores),
		parsedKnob("quality.bar", &r.Quality.Bar, "a number", parseScore),
	}
	for _, domain := range slices.Sorted(maps.Keys(r.Quality.DomainBars)) {
		all = append(all, domainBarKnob(&r.Quality, domain))
	}
	all = append(all, switchKnob("routing.off", &r.Routing.Off), choiceKnob("routing.fallback", &r.Routing.Fallback, tiers))
	for i := range r.Routing.Classes {
		class := &r.Routing.Classes[i]
		key := "routing.classes." + class.Name
		all = append(all, choiceKnob(key+".tier", &class.Tier, tiers), wordsKnob(key+".words", &class.Words))
	}
	return all
}

func knobKeys() (keys []string) {
	for _, k := range knobs(new(builtin.Default())) {
		keys = append(keys, k.key)
	}
	return keys
}

func findKnob(r *builtin.Rules, key string) (knob, error) {
	for _, k := range knobs(r) {
		if strings.EqualFold(k.key, key) {
			return k, nil
		}
	}
	if domain, ok := strings.CutPrefix(key, domainBarKey); ok {
		return domainBarKnob(&r.Quality, domain), nil
	}
	return knob{}, fault.New(fault.InvalidInput, "the built-in rules have no setting %q; see `orghub policy rules`", key)
}

func parsedKnob[T any](key string, value *T, want string, parse func(string) (T, error)) knob {
	return knob{
		key: key,
		get: func() string { return fmt.Sprint(*value) },
		set: func(text string) (err error) {
			if *value, err = parse(text); err != nil {
				return fault.Invalid(key, "must be %s, not %q", want, text)
			}
			return nil
		},
	}
}

func switchKnob(key string, value *bool) knob {
	k := parsedKnob(key, value, "true or false", strconv.ParseBool)
	k.values = []string{"true", "false"}
	return k
}

func countKnob(key string, value *int) knob {
	return parsedKnob(key, value, "a whole number", strconv.Atoi)
}

func choiceKnob[T ~string](key string, value *T, values []string) knob {
	k := parsedKnob(key, value, "", func(text string) (T, error) { return T(text), nil })
	k.values = values
	return k
}

func wordsKnob(key string, words *[]string) knob {
	return knob{
		key: key,
		get: func() string { return cmp.Or(strings.Join(*words, ","), noValue) },
		set: func(text string) error {
			*words = strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
			return nil
		},
	}
}

// domainBarKnob also stands for a domain that has no bar of its own yet.
func domainBarKnob(q *builtin.Quality, domain string) knob {
	key := domainBarKey + domain
	return knob{
		key: key,
		get: func() string {
			if bar, ok := q.DomainBars[domain]; ok {
				return fmt.Sprint(bar)
			}
			return noValue
		},
		set: func(text string) error {
			if text == noValue {
				delete(q.DomainBars, domain)
				return nil
			}
			bar, err := parseScore(text)
			if err != nil {
				return fault.Invalid(key, "must be a number or %s, not %q", noValue, text)
			}
			if q.DomainBars == nil {
				q.DomainBars = map[string]float64{}
			}
			q.DomainBars[domain] = bar
			return nil
		},
	}
}

// parseScore refuses NaN and infinity, which JSON cannot carry to the hub.
func parseScore(text string) (float64, error) {
	score, err := strconv.ParseFloat(text, 64)
	if math.IsNaN(score) || math.IsInf(score, 0) {
		return 0, strconv.ErrRange
	}
	return score, err
}
