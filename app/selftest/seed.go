package selftest

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/work"
)

var domains = []string{"engineering", "product", "design", "marketing", "sales", "operations", "orchestrator"}

// A task asks for one file, with text that no other task has.
type task struct {
	*graph.Entity
	file, text string
}

// order is what a task says. The mock worker reads it back.
const order = "Create the file %s holding exactly the line %s and change nothing else. Report that file as an artifact."

// seed gives the played task a repository, and the others scratch folders.
func (t *test) seed(ctx context.Context) error {
	t.repository = filepath.Join(t.dir, "repository")
	if err := newRepository(ctx, t.repository); err != nil {
		return err
	}
	repository, err := t.owner.Call(ctx, dispatch.AddRepository, dispatch.RepositoryInput{Path: t.repository})
	if err != nil {
		return err
	}
	if t.initiative, err = t.owner.Call(ctx, work.Create, work.CreateInput{Type: graph.Initiative, Title: "Self-test"}); err != nil {
		return err
	}
	if err := t.addTask(ctx, "play", work.CreateInput{ParentID: t.initiative.ID, RepositoryID: repository.ID}); err != nil {
		return err
	}
	for _, domain := range domains {
		lane, err := t.owner.Call(ctx, work.Create, work.CreateInput{Type: graph.Workstream, Title: domain, ParentID: t.initiative.ID})
		if err != nil {
			return err
		}
		if err := t.addTask(ctx, domain, work.CreateInput{ParentID: lane.ID, Domain: domain}); err != nil {
			return err
		}
	}
	return nil
}

func (t *test) addTask(ctx context.Context, name string, in work.CreateInput) (err error) {
	k := task{file: name + ".txt", text: name + "-" + rand.Text()[:8]}
	in.Type, in.Title, in.Body = graph.Task, "Write "+k.file, fmt.Sprintf(order, k.file, k.text)
	k.Entity, err = t.owner.Call(ctx, work.Create, in)
	t.tasks = append(t.tasks, k)
	return err
}

func newRepository(ctx context.Context, dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	// Nothing of the user's git set-up applies, least of all a GIT_DIR.
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	env = append(env, "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL="+os.DevNull)
	for _, line := range []string{"init --template=", "-c user.name=orghub -c user.email=orghub@localhost commit --allow-empty --message=Start"} {
		cmd := exec.CommandContext(ctx, "git", strings.Fields(line)...)
		cmd.Dir, cmd.Env = dir, env
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("making a git repository: %w: %s", err, out)
		}
	}
	return nil
}
