package git

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"orghub/core/graph"
)

// What a survey may take, in characters.
const (
	maxListing   = 3000
	maxExcerpt   = 2000
	maxSurvey    = 10_000
	maxSurveyed  = 20 // files tried, as some turn out not to be text
	keyFileScore = 2
)

var keyFiles = []string{"readme.md", "readme", "agents.md", "go.mod", "package.json", "pyproject.toml", "cargo.toml", "openapi.yaml"}

// Survey returns the names of a branch's files, and the start of those that say most about some words.
func (Trees) Survey(ctx context.Context, repository, base string, words []string) (string, error) {
	c, ref := command{dir: repository}, originRefs+base
	listing, err := c.output(ctx, "ls-tree", "-r", "-z", ref)
	if err != nil {
		return "", err
	}
	var names []string
	scores := map[string]int{}
	for entry := range records(listing) {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") { // a plain file
			names, scores[name] = append(names, name), scoreOf(name, words)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")))
	})
	survey := "Files: " + graph.Clip(strings.Join(names, ", "), maxListing)
	for _, name := range names[:min(len(names), maxSurveyed)] {
		if scores[name] == 0 || len(survey) >= maxSurvey {
			break
		}
		var content capped
		if err := c.stream(ctx, nil, &content, "cat-file", "blob", ref+":"+name); err != nil && !content.full {
			return "", err
		}
		if text := content.text.String(); !strings.Contains(text, "\x00") {
			survey += "\n\n" + name + ":\n" + graph.Clip(text, maxExcerpt)
		}
	}
	return graph.Clip(valid(survey), maxSurvey), nil
}

func scoreOf(name string, words []string) (score int) {
	name = strings.ToLower(name)
	if slices.Contains(keyFiles, name) {
		return keyFileScore
	}
	if strings.HasPrefix(path.Base(name), ".env") {
		return 0
	}
	for _, word := range words {
		if strings.Contains(name, word) {
			score++
		}
	}
	return score
}
