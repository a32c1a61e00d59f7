package main

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"orghub/app/selftest"
	"orghub/core/dispatch/worker"
	"orghub/core/fault"
	"orghub/core/runner/all"
	"orghub/core/secret"
)

func selftestCommand(t *terminal) *cobra.Command {
	var opts selftest.Options
	var file string
	var timeout time.Duration
	cmd := command("selftest", "Run a Play and autopilot in a throwaway hub, and check what they did", func(ctx context.Context, _ []string) (err error) {
		if opts.Runtime, err = selftestRuntime(opts.RuntimeName); err != nil {
			return err
		}
		if !t.json {
			opts.Checked = func(c selftest.Check) { t.say("%s", c) }
		}
		ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it took longer than --timeout, %v", timeout))
		defer cancel()
		report := selftest.Run(ctx, opts)
		data, err := json.Marshal(report, jsontext.WithIndent("  "))
		if err == nil {
			err = os.WriteFile(file, append(data, '\n'), 0o644)
		}
		if err == nil {
			err = t.show(report, func() { t.say("\nThe report is in %s.", file) })
		}
		if err == nil && !report.OK {
			return errReported
		}
		return err
	})
	flags := cmd.Flags()
	flags.StringVar(&opts.RuntimeName, "runtime", selftest.Mock, "claude, codex, openclaw or hermes, which cost money and need ORGX_E2E_ALLOW_WRITE=1")
	flags.StringVar(&opts.Setup.Path, "path", "", "the runtime's `program`, if it is not on PATH")
	flags.StringVar(&opts.Setup.URL, "url", "", "where Hermes listens")
	flags.StringVar(&file, "report", "orghub-selftest.json", "the `file` to write")
	flags.DurationVar(&timeout, "timeout", 15*time.Minute, "how long it may take")
	choices(cmd, "runtime", runtimeNames())

	mock := command("worker URL", "Do one task of the self-test", func(ctx context.Context, args []string) error {
		return selftest.Work(ctx, args[0], t.in, t.out)
	})
	mock.Hidden = true
	cmd.AddCommand(mock)
	return cmd
}

func selftestRuntime(name string) (worker.Runtime, error) {
	keys := secret.New()
	if name == selftest.Mock {
		program, err := os.Executable()
		return selftest.Subprocess{Keys: keys, Path: program, Args: []string{"selftest", "worker"}}, err
	}
	runtime := all.Runtimes(keys)[name]
	switch {
	case runtime == nil:
		return nil, fault.Invalid("--runtime", "must be claude, codex, openclaw or hermes")
	case os.Getenv("ORGX_E2E_ALLOW_WRITE") != "1":
		return nil, errors.New("this would start eight real runs, which cost money; set ORGX_E2E_ALLOW_WRITE=1 to allow it")
	}
	return runtime, nil
}
