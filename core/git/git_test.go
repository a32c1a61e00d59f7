package git_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"orghub/core/dispatch/worker"
	"orghub/core/git"
)

var trees git.Trees

// sh runs a script as the user or a worker would.
func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=u", "GIT_AUTHOR_EMAIL=u@example.com", "GIT_COMMITTER_NAME=u", "GIT_COMMITTER_EMAIL=u@example.com")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func expect(t *testing.T, dir, script, want string) {
	t.Helper()
	if got := sh(t, dir, script); got != want {
		t.Errorf("%s gave %q, want %q", script, got, want)
	}
}

func repository(t *testing.T) string {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	dir := t.TempDir()
	sh(t, dir, `git init -qb main; mkdir d; echo one >a; echo x >d/x; echo .env >.gitignore; git add .; git commit -qm first`)
	return dir
}

func prepare(t *testing.T, repository, name string, after ...string) worker.Tree {
	t.Helper()
	tree := worker.Tree{Dir: filepath.Join(t.TempDir(), "Équipe Nord", name), Repository: repository, Branch: "orghub/" + name, After: after}
	if err := trees.Prepare(t.Context(), tree); err != nil {
		t.Fatal(err)
	}
	return tree
}

func checkpoint(t *testing.T, tree worker.Tree) string {
	t.Helper()
	commit, err := trees.Checkpoint(t.Context(), tree.Dir, "test")
	if err != nil {
		t.Fatal(err)
	}
	return commit
}

func commit(t *testing.T, tree worker.Tree, script string) string {
	t.Helper()
	sh(t, tree.Dir, script)
	head, err := trees.Commit(t.Context(), tree.Dir, "Work")
	if err != nil {
		t.Fatal(err)
	}
	return head
}

func restore(t *testing.T, tree worker.Tree, checkpoint string) {
	t.Helper()
	if err := trees.Restore(t.Context(), tree.Dir, checkpoint); err != nil {
		t.Fatal(err)
	}
}

func expectKept(t *testing.T, tree worker.Tree, reason string) {
	t.Helper()
	why, err := trees.Remove(t.Context(), tree)
	_, missing := os.Stat(tree.Dir)
	if err != nil || !strings.Contains(why, reason) || (missing != nil) != (reason == "") {
		t.Fatalf("Remove gave %q, %v and left %v; want %q", why, err, missing, reason)
	}
}

func TestRestoreUndoesARunAndLeavesTheUserAlone(t *testing.T) {
	repo := repository(t)
	const userState = `git status --porcelain; git rev-parse HEAD; git ls-files -s; cat a`
	before := sh(t, repo, `echo staged >a; git add a; echo edited >a; `+userState)
	tree := prepare(t, repo, "t")
	const state = `git status --porcelain; git rev-parse HEAD; cat a draft d/x .env`
	start := sh(t, tree.Dir, `echo draft >draft; echo secret >.env; `+state)
	saved := checkpoint(t, tree)
	expect(t, tree.Dir, state, start)

	commit(t, tree, `rm -r a d draft; mkdir a; echo in >a/in; ln -s a d`)
	expect(t, tree.Dir, `git status --porcelain; git ls-files`, ".gitignore\na/in\nd")
	sh(t, tree.Dir, `mkdir new; echo new >new/file; rm .gitignore`)
	sh(t, repo, `git gc -q --prune=now`)
	restore(t, tree, saved)
	expect(t, tree.Dir, state, start)
	expect(t, repo, userState, before)
}

func TestScratchFolder(t *testing.T) {
	tree := prepare(t, "", "t")
	expect(t, tree.Dir, `git rev-parse --is-inside-work-tree`, "true")
	start := checkpoint(t, tree)
	head := commit(t, tree, `printf 'a\nb\n' >'né e'; printf '\0' >blob; touch .bashrc empty; chmod 444 .bashrc`)
	if again := commit(t, tree, `true`); again != head {
		t.Errorf("committing nothing moved the head to %s", again)
	}
	diff, err := trees.Diff(t.Context(), tree.Dir, start, head)
	want := []worker.ChangedFile{{Path: "blob"}, {Path: "empty"}, {Path: "né e", Added: 2}}
	if err != nil || !slices.Equal(diff.Files, want) || !strings.Contains(diff.Patch, "+a\n+b\n") || diff.Cut {
		t.Errorf("Diff gave %+v, %v", diff, err)
	}
	if err := trees.Prepare(t.Context(), tree); err != nil {
		t.Fatal(err)
	}
	expectKept(t, tree, "only copy")
	restore(t, tree, start)
	expect(t, tree.Dir, `ls -A`, ".git")
	expectKept(t, tree, "")
	expect(t, filepath.Dir(tree.Dir), `ls -A`, "")
}

func TestDiffIsCut(t *testing.T) {
	for _, script := range []string{`seq 1 400000 >big`, `seq 1 1001 | xargs touch`} {
		tree := prepare(t, "", "t")
		start := checkpoint(t, tree)
		sh(t, tree.Dir, script)
		diff, err := trees.Diff(t.Context(), tree.Dir, start, "")
		if err != nil || !diff.Cut || len(diff.Patch) > 1<<20 || len(diff.Files) > 1000 || len(diff.Files) == 0 {
			t.Errorf("after %s: %d files, %d bytes, cut %v, %v", script, len(diff.Files), len(diff.Patch), diff.Cut, err)
		}
		if _, err := trees.Diff(t.Context(), tree.Dir, "--output=x", start); err == nil {
			t.Error("an option passed for a commit")
		}
	}
}

func TestNothingInTheTreeIsRun(t *testing.T) {
	repo := repository(t)
	marks := t.TempDir()
	sh(t, repo, `git config core.hooksPath hooks; git config filter.f.clean ./run; git config filter.f.smudge ./run
		git config diff.f.textconv ./run; git config core.fsmonitor ./run; git config commit.gpgSign true`)
	for _, tree := range []worker.Tree{prepare(t, repo, "t"), prepare(t, "", "s")} {
		start := checkpoint(t, tree)
		sh(t, tree.Dir, `git init -q sub; cd sub; echo 1 >f; git add f; git commit -qm sub; cd ..; git -c core.fsmonitor= update-index --add sub
			printf '#!/bin/sh\ntouch `+marks+`/ran\ncat\n' >run; chmod +x run
			mkdir hooks; for h in pre-commit post-checkout post-index-change reference-transaction; do cp run hooks/$h; done
			echo '* filter=f diff=f' | tee .gitattributes >sub/.gitattributes; echo 2 >sub/f
			rm .git; git init -q
			for d in . sub; do git -C $d config filter.f.clean "$PWD/run"; git -C $d config core.fsmonitor "$PWD/run"; done`)
		checkpoint(t, tree)
		commit(t, tree, `echo two >a`)
		if diff, err := trees.Diff(t.Context(), tree.Dir, start, ""); err != nil || !strings.Contains(diff.Patch, "+two") {
			t.Errorf("Diff gave %+v, %v", diff, err)
		}
		expectKept(t, tree, "another repository, sub")
		prepare(t, tree.Repository, "next", tree.Branch)
		restore(t, tree, start)
	}
	expect(t, marks, `ls`, "")
}

func TestCommitGoesToOurBranchWhereverHeadIs(t *testing.T) {
	repo := repository(t)
	first := sh(t, repo, `git branch release; git rev-parse HEAD`)
	tree := prepare(t, repo, "t")
	head := commit(t, tree, `git switch -q release; echo two >a; touch "$(git rev-parse --git-dir)/index.lock"`)
	expect(t, repo, `git rev-parse release orghub/t; git show orghub/t:a`, first+"\n"+head+"\ntwo")
}

func TestDependenciesAreMergedIn(t *testing.T) {
	repo := repository(t)
	commit(t, prepare(t, repo, "b"), `echo b >b; echo b >a`)
	commit(t, prepare(t, repo, "c"), `echo c >c`)
	commit(t, prepare(t, repo, "clash"), `echo clash >a`)
	tree := prepare(t, repo, "d", "orghub/b", "orghub/never-ran", "orghub/c")
	expect(t, tree.Dir, `cat b c; git branch --show-current; git status --porcelain`, "b\nc\norghub/d")

	tree = worker.Tree{Dir: filepath.Join(t.TempDir(), "e"), Repository: repo, Branch: "orghub/e", After: []string{"orghub/b", "orghub/clash"}}
	if err := trees.Prepare(t.Context(), tree); err == nil || !strings.Contains(err.Error(), "conflicts with the rest in a;") {
		t.Errorf("Prepare gave %v", err)
	}
	expect(t, repo, `git branch --list orghub/e; ls `+filepath.Dir(tree.Dir), "")
}

func TestRemoveKeepsUnsharedWork(t *testing.T) {
	repo := repository(t)
	tree := prepare(t, repo, "t")
	checkpoint(t, tree)
	sh(t, tree.Dir, `echo b >b`)
	expectKept(t, tree, "uncommitted")
	commit(t, tree, `true`)
	next := prepare(t, repo, "next", tree.Branch)
	expectKept(t, tree, "neither pushed nor merged")
	sh(t, repo, `git merge -q orghub/t`)
	expectKept(t, tree, "")
	commit(t, next, `echo c >c`)
	sh(t, repo, `git update-ref refs/remotes/origin/next orghub/next`)
	expectKept(t, next, "")
	expect(t, repo, `git for-each-ref refs/orghub; git worktree list --porcelain | grep -c ^worktree`, "1")
}

func TestPrepareRecovers(t *testing.T) {
	tree := prepare(t, repository(t), "t")
	for _, damage := range []string{`rm -r t`, `rm t.json`} {
		commit(t, tree, `echo b >b`)
		sh(t, filepath.Dir(tree.Dir), damage)
		if err := trees.Prepare(t.Context(), tree); err != nil {
			t.Fatalf("after %s: %v", damage, err)
		}
		expect(t, tree.Dir, `cat b; git branch --show-current`, "b\norghub/t")
	}
}

func TestTreesOfOneRepositoryAreMadeAtOnce(t *testing.T) {
	repo, home := repository(t), t.TempDir()
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() {
			if err := trees.Prepare(t.Context(), worker.Tree{Dir: filepath.Join(home, fmt.Sprint(i)), Repository: repo, Branch: fmt.Sprint("orghub/", i)}); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	expect(t, home, `cat */a | grep -c one`, "12")
}

func TestInspect(t *testing.T) {
	repo, empty := repository(t), t.TempDir()
	if root, err := trees.Inspect(t.Context(), filepath.Join(repo, "d")); err != nil || root != sh(t, repo, `pwd -P`) {
		t.Errorf("Inspect gave %q, %v", root, err)
	}
	sh(t, empty, `git init -q`)
	for path, want := range map[string]string{empty: "no commit", t.TempDir(): "not in a git work tree", filepath.Join(repo, "a"): "not a folder"} {
		if _, err := trees.Inspect(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Inspect gave %v, want %q", err, want)
		}
	}
}

func BenchmarkScratchStart(b *testing.B) {
	home := b.TempDir()
	for i := 0; b.Loop(); i++ {
		tree := worker.Tree{Dir: filepath.Join(home, fmt.Sprint(i))}
		if err := trees.Prepare(b.Context(), tree); err != nil {
			b.Fatal(err)
		}
		if _, err := trees.Checkpoint(b.Context(), tree.Dir, "start"); err != nil {
			b.Fatal(err)
		}
	}
}
