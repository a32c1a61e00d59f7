package main

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"orghub/core/fault"
)

// A knob reads and writes one setting as text. It only parses: the hub says
// which values are in bounds.
type knob struct {
	key    string
	values []string // for completion
	get    func() string
	set    func(string) error
}

const noValue = "none"

// change sets the value, and returns a sentence that says so.
func (k knob) change(text string) (string, error) {
	was := k.get()
	err := k.set(text)
	return k.key + " is now " + k.get() + "; it was " + was + ".", err
}

// then calls store after each change, for a knob on a copy of a map's value.
func (k knob) then(store func()) knob {
	set := k.set
	k.set = func(text string) error {
		defer store()
		return set(text)
	}
	return k
}

func knobNamed(all []knob, key string) (knob, bool) {
	for _, k := range all {
		if strings.EqualFold(k.key, key) {
			return k, true
		}
	}
	return knob{}, false
}

// knobRows lists settings, with the default of each that has been changed.
func knobRows(all, defaults []knob) (rows [][]string) {
	for _, k := range all {
		value, shipped := k.get(), noValue
		if d, ok := knobNamed(defaults, k.key); ok {
			shipped = d.get()
		}
		if value != shipped {
			value += " (default: " + shipped + ")"
		}
		rows = append(rows, []string{k.key, value})
	}
	return rows
}

// completeKnobs completes the arguments KEY VALUE.
func completeKnobs(all []knob) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) (words []string, _ cobra.ShellCompDirective) {
		for _, k := range all {
			if len(args) == 0 {
				words = append(words, k.key)
			} else if len(args) == 1 && strings.EqualFold(k.key, args[0]) {
				words = k.values
			}
		}
		return words, cobra.ShellCompDirectiveNoFileComp
	}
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

// parseNumber refuses NaN and infinity, which JSON cannot carry to the hub.
func parseNumber(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, strconv.ErrRange
	}
	return number, err
}

func numberKnob(key string, value *float64) knob {
	return parsedKnob(key, value, "a number", parseNumber)
}

func textKnob(key string, value *string) knob {
	return knob{
		key: key,
		get: func() string { return cmp.Or(*value, noValue) },
		set: func(text string) error {
			if *value = text; text == noValue {
				*value = ""
			}
			return nil
		},
	}
}

// entryKnob stands for one number of a map, which need not be there yet.
func entryKnob(prefix, name string, numbers *map[string]float64) knob {
	key := prefix + name
	return knob{
		key: key,
		get: func() string {
			if number, ok := (*numbers)[name]; ok {
				return fmt.Sprint(number)
			}
			return noValue
		},
		set: func(text string) error {
			if text == noValue {
				delete(*numbers, name)
				return nil
			}
			number, err := parseNumber(text)
			if err != nil {
				return fault.Invalid(key, "must be a number or %s, not %q", noValue, text)
			}
			*numbers = withEntry(*numbers, name, number)
			return nil
		},
	}
}

func withEntry[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
