package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A command is how git is run: where, and with which settings.
type command struct {
	dir    string
	env    []string
	config [][2]string
}

// inert switches off what would run a program, ask a question or reach beyond the tree.
var inert = [][2]string{
	{"core.hooksPath", os.DevNull},
	{"core.fsmonitor", ""},
	{"core.untrackedCache", "false"},
	{"core.quotePath", "false"},
	{"commit.gpgSign", "false"},
	{"gc.auto", "0"},
	{"maintenance.auto", "false"},
	{"merge.verifySignatures", "false"},
	{"rerere.enabled", "false"},
	{"submodule.recurse", "false"},
}

var identity = []string{
	"GIT_AUTHOR_NAME=orghub", "GIT_AUTHOR_EMAIL=orghub@localhost",
	"GIT_COMMITTER_NAME=orghub", "GIT_COMMITTER_EMAIL=orghub@localhost",
}

// inherited are the only variables of git's that pass through. Others, such as
// GIT_INDEX_FILE in a hub started from a hook, would aim it at the user's checkout.
var inherited = []string{"GIT_EXEC_PATH", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM"}

func (c command) with(env ...string) command {
	c.env = slices.Concat(c.env, env)
	return c
}

// disarm overrides the programs that the user's configuration names. A worker
// picks filters and merge drivers through .gitattributes, and they often run a
// script from the tree. Git LFS is kept, as its commands run none.
func (c command) disarm(ctx context.Context) (command, error) {
	out, err := c.output(ctx, "config", "--list", "-z")
	if err != nil {
		return c, err
	}
	for entry := range records(out) {
		key, value, _ := strings.Cut(entry, "\n")
		section, _, _ := strings.Cut(key, ".")
		name, field, _ := strings.CutLast(key, ".")
		switch section + "." + field {
		case "filter.clean", "filter.smudge", "filter.process":
			if !slices.Contains(lfsCommands, value) {
				c.config = append(c.config, [2]string{key, ""})
			}
		case "merge.driver":
			c.config = append(c.config, [2]string{key, "false"})
		case "hook.command":
			c.config = append(c.config, [2]string{name + ".enabled", "false"})
		}
	}
	return c, nil
}

var lfsCommands = []string{"git-lfs clean -- %f", "git-lfs smudge -- %f", "git-lfs filter-process"}

func (c command) environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(inherited, name)
	})
	config := slices.Concat(inert, c.config)
	for i, pair := range config {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, pair[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, pair[1]))
	}
	env = append(env, fmt.Sprint("GIT_CONFIG_COUNT=", len(config)), "GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0")
	return slices.Concat(env, identity, c.env)
}

func (c command) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Env = c.dir, c.environment()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	cmd.WaitDelay = 2 * time.Second
	if runtime.GOOS != "windows" {
		cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it removes its lock files
	}
	switch err := cmd.Run(); {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return fmt.Errorf("runs need git; install it and put it on PATH: %w", err)
	default:
		return fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), cmp.Or(ctx.Err(), err))
	}
}

func (c command) run(ctx context.Context, args ...string) error {
	return c.stream(ctx, nil, nil, args...)
}

// output returns what git prints, without the last newline.
func (c command) output(ctx context.Context, args ...string) (string, error) {
	return c.feed(ctx, "", args...)
}

func (c command) feed(ctx context.Context, input string, args ...string) (string, error) {
	var out strings.Builder
	err := c.stream(ctx, strings.NewReader(input), &out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

// resolve returns the commit that name stands for, or "" if there is none.
func (c command) resolve(ctx context.Context, name string) (string, error) {
	commit, err := c.output(ctx, "rev-parse", "--quiet", "--verify", name+"^{commit}")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return "", nil
	}
	return commit, err
}

// records splits the output of a command run with -z.
func records(out string) iter.Seq[string] {
	return strings.FieldsFuncSeq(out, func(r rune) bool { return r == 0 })
}
