package dispatch

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"orghub/core/graph"
	"orghub/core/store"
	"orghub/core/team"
)

// domainOf returns a run's own domain, else the one its agent's name or its task's title suggests.
func domainOf(run, task *graph.Entity) string {
	words := strings.FieldsFunc(strings.ToLower(task.Title), func(r rune) bool { return !unicode.IsLetter(r) })
	suggested := ""
	for _, s := range team.Skills {
		if strings.HasSuffix(task.Assignee, s.Domain) {
			return cmp.Or(run.Domain, s.Domain)
		}
		if slices.ContainsFunc(strings.Fields(s.Words), func(word string) bool { return slices.Contains(words, word) }) {
			suggested = cmp.Or(suggested, s.Domain)
		}
	}
	return cmp.Or(run.Domain, suggested, team.Skills[0].Domain)
}

// skill quotes a text that was pulled from OrgX.
func (s *Service) skill(v *store.View, workspace, domain string) (string, error) {
	text, pulled, err := team.PackSkill(s.CloudSkill).Skill(v, workspace, domain)
	if pulled {
		text = team.Quoted("From the company's skill pack in OrgX:", text, maxTaskChars)
	}
	return text, err
}
