package builtin

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"orghub/policies/sdk"
)

// Bounds that keep a verdict quick, and within what the hub counts.
const (
	maxClasses     = 16
	maxWords       = 300 // in all classes together
	maxDomains     = 50
	maxNameBytes   = 64
	maxRunsPerHour = 2000
	maxScores      = 10
	bestScore      = 5
)

// Validate reports the first value that is out of bounds, by its path in JSON.
func (r Rules) Validate() error {
	return cmp.Or(
		r.Routing.validate(),
		within("rate.workspace_per_hour", r.Rate.WorkspacePerHour, 1, maxRunsPerHour),
		within("rate.domain_per_hour", r.Rate.DomainPerHour, 1, maxRunsPerHour),
		r.Quality.validate(),
		oneOf("proof.strictness", string(r.Proof.Strictness), r.Proof.Strictness.Enum()),
	)
}

func (r Routing) validate() error {
	tiers := []sdk.Tier{sdk.Opus, sdk.Sonnet, sdk.Local}
	if err := cmp.Or(oneOf("routing.fallback", r.Fallback, tiers), atMost("routing.classes", len(r.Classes), maxClasses, "classes")); err != nil {
		return err
	}
	words := 0
	for i, class := range r.Classes {
		field := fmt.Sprint("routing.classes.", i)
		if err := cmp.Or(checkName(field+".name", class.Name), oneOf(field+".tier", class.Tier, tiers)); err != nil {
			return err
		}
		for j, word := range class.Words {
			if err := checkWord(fmt.Sprint(field, ".words.", j), word); err != nil {
				return err
			}
		}
		words += len(class.Words)
	}
	return atMost("routing.classes", words, maxWords, "words")
}

func (q Quality) validate() error {
	err := cmp.Or(
		within("quality.min_scores", q.MinScores, 1, maxScores),
		within("quality.bar", q.Bar, 0, bestScore),
		atMost("quality.domain_bars", len(q.DomainBars), maxDomains, "domains"),
	)
	if err != nil {
		return err
	}
	domains := slices.Sorted(maps.Keys(q.DomainBars))
	for i, domain := range domains {
		err := cmp.Or(
			checkName("a domain in quality.domain_bars", domain),
			within("quality.domain_bars."+domain, q.DomainBars[domain], 0, bestScore),
		)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(domains[:i], func(other string) bool { return strings.EqualFold(other, domain) }) {
			return fmt.Errorf("quality.domain_bars has %q twice, as case does not matter; keep one", domain)
		}
	}
	return nil
}

func checkWord(field, word string) error {
	if err := checkName(field, word); err != nil {
		return err
	}
	if strings.ContainsFunc(word, isSeparator) {
		return fmt.Errorf("%s must be one word of letters and digits, not %q", field, word)
	}
	return nil
}

func checkName(field, name string) error {
	if strings.TrimSpace(name) == "" || len(name) > maxNameBytes {
		return fmt.Errorf("%s must be 1 to %d bytes long", field, maxNameBytes)
	}
	return nil
}

func within[T int | float64](field string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("%s must be from %v to %v, not %v", field, least, most, value)
}

func atMost(field string, count, limit int, things string) error {
	if count > limit {
		return fmt.Errorf("%s has %d %s and the limit is %d", field, count, things, limit)
	}
	return nil
}

func oneOf[T ~string](field string, value T, allowed []T) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s must be one of %v, not %.40q", field, allowed, value)
}
