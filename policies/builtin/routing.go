package builtin

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"orghub/policies/sdk"
)

// Routing picks the tier of model for a task.
type Routing struct {
	Classes  []Class
	Fallback sdk.Tier
}

// A Class is a sort of work, known by words in a task's kind or title.
type Class struct {
	Name  string
	Tier  sdk.Tier
	Words []string // lower case and singular
}

func (r Routing) route(in sdk.Input) sdk.Output {
	tier, reason := r.tier(in)
	return sdk.Output{
		Outcome: sdk.Allow,
		Reason:  reason,
		Tier:    tier,
		Runtime: in.Requested.Runtime,
		Model:   in.Requested.Model,
	}
}

func (r Routing) tier(in sdk.Input) (tier sdk.Tier, reason string) {
	if tier := in.Requested.Tier; tier != "" {
		return tier, fmt.Sprintf("the %s tier was requested", tier)
	}
	if class, _, ok := r.classify(in.Task.Kind); ok {
		return class.Tier, fmt.Sprintf("the kind %q is %s work, which goes to %s", in.Task.Kind, class.Name, class.Tier)
	}
	if class, word, ok := r.classify(in.Task.Title); ok {
		return class.Tier, fmt.Sprintf("%q in the title suggests %s work, which goes to %s", word, class.Name, class.Tier)
	}
	return r.Fallback, fmt.Sprintf("neither kind nor title suggests a tier, so it goes to %s", r.Fallback)
}

// classify goes by the first word it knows. Titles lead with their verb, so
// "Fix the status page" is execution and not routine.
func (r Routing) classify(text string) (class Class, word string, ok bool) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), isSeparator) {
		singular := strings.TrimSuffix(word, "s")
		for _, class := range r.Classes {
			if slices.Contains(class.Words, word) || slices.Contains(class.Words, singular) {
				return class, word, true
			}
		}
	}
	return Class{}, "", false
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
