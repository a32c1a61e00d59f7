package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"orghub/core/fault"
	"orghub/policies/project"
	"orghub/policies/sdk"
)

func policyNew(t *terminal) *cobra.Command {
	return command("new NAME", "Start a policy in Go, in a new folder", func(_ context.Context, args []string) error {
		dir, err := filepath.Abs(args[0])
		if err != nil {
			return err
		}
		if err := project.Create(args[0]); err != nil {
			return err
		}
		return t.show(map[string]string{"dir": dir}, func() {
			t.say("Created %s. Its rule, in policy.go, keeps agents off tasks labelled production. In that folder:\n", dir)
			t.say("  orghub policy test             run its tests, and try it in the sandbox")
			t.say("  orghub policy build --install  put it to work")
		})
	})
}

// openProject opens the folder that args name, or the current one.
func openProject(ctx context.Context, args []string) (project.Project, error) {
	return project.Open(ctx, filepath.Join(args...))
}

func policyBuild(t *terminal) *cobra.Command {
	var install, shadow bool
	cmd := command("build [DIR]", "Compile a policy into a .wasm module", func(ctx context.Context, args []string) error {
		if shadow && !install {
			return fault.Invalid("--shadow", "says how to install the module, so it needs --install")
		}
		p, err := openProject(ctx, args)
		if err != nil {
			return err
		}
		if err := p.Build(ctx, p.Module()); err != nil {
			return err
		}
		if install {
			return t.install(ctx, p.Module(), shadow)
		}
		code, err := os.ReadFile(p.Module())
		if err != nil {
			return err
		}
		return t.show(map[string]string{"path": p.Module(), "hash": hashOf(code)}, func() {
			t.say("Built %s (%s).", p.Module(), shortHash(hashOf(code)))
		})
	})
	cmd.Flags().BoolVar(&install, "install", false, "also install it in the hub")
	cmd.Flags().BoolVar(&shadow, "shadow", false, "install it in shadow: recorded, not obeyed")
	return cmd
}

func policyTest(t *terminal) *cobra.Command {
	return command("test [DIR]", "Run a policy's tests, then try it in the hub's sandbox", func(ctx context.Context, args []string) error {
		p, err := openProject(ctx, args)
		if err != nil {
			return err
		}
		if err := p.Test(ctx); err != nil {
			return err
		}
		if err := p.Build(ctx, p.Module()); err != nil {
			return err
		}
		_, trials, err := t.tryModule(ctx, p.Module())
		if err != nil {
			return err
		}
		return t.show(map[string]any{"path": p.Module(), "trials": trials}, func() {
			t.say("The tests pass. In the sandbox, %s loads and answers for a task with no labels:", filepath.Base(p.Module()))
			var rows [][]string
			for _, trial := range trials {
				rows = append(rows, []string{"", question(sdk.Input{Kind: trial.Kind, Moment: trial.Moment}), millis(trial.Step.Micros), answer(trial.Step.Output)})
			}
			t.table(rows)
		})
	})
}

// tryModule returns a module's code, if it works in the sandbox.
func (t *terminal) tryModule(ctx context.Context, path string) ([]byte, []project.Trial, error) {
	dir, err := t.dataDir()
	if err != nil {
		return nil, nil, err
	}
	code, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		err = fault.New(fault.NotFound, "there is no file %s; `orghub policy build` makes one", path)
	}
	if err != nil {
		return nil, nil, err
	}
	// The hub shares this cache, and so need not compile the module again.
	trials, err := project.Try(ctx, filepath.Base(path), code, dir.PolicyCache())
	return code, trials, err
}

func hashOf(code []byte) string { return fmt.Sprintf("%x", sha256.Sum256(code)) }
