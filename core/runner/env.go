package runner

import (
	"context"
	"os"
	"slices"
	"strings"

	"orghub/core/secret"
)

const (
	// TokenVariable holds the run's token.
	TokenVariable = "ORGHUB_TOKEN"
	// markVariable holds the run's id. Descendants inherit it, and are found by it.
	markVariable = "ORGHUB_RUN"
)

// SecretVariables names what a runtime should keep from its shell.
func SecretVariables() []string {
	names := []string{TokenVariable}
	for _, name := range secret.Names {
		names = append(names, name.Variables()...)
	}
	return names
}

// environment is the hub's, less its own settings and the keys that are not the
// program's. A runtime finds its provider and its sign-in through the rest.
func (r *Run) environment(ctx context.Context, p Program) []string {
	var withheld []string
	for _, name := range slices.Concat(secret.Names, secret.Services, []secret.Name{secret.OrgStudio}) {
		if !slices.Contains(p.Keys, name) {
			withheld = append(withheld, name.Variables()...)
		}
	}
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(entry), "=")
		return strings.HasPrefix(name, "ORGHUB_") || strings.HasPrefix(name, "ORGX_") || slices.Contains(withheld, name)
	})
	for _, name := range p.Keys {
		if key := r.keys.Get(ctx, name); key != "" {
			env = append(env, name.Variable()+"="+key)
		}
	}
	// Of two entries with one name, the later wins.
	return slices.Concat(env, []string{"PATH=" + searchPath(p.Path), "PWD=" + r.Dir}, r.Env, p.Env,
		[]string{TokenVariable + "=" + r.Token, mark(r.RunID)})
}

func mark(runID string) string { return markVariable + "=" + runID }
