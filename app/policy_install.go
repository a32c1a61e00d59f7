package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
	"github.com/spf13/cobra"

	"orghub/core/fault"
	"orghub/core/judge"
	"orghub/core/policy"
)

func policyInstall(t *terminal) *cobra.Command {
	var shadow bool
	cmd := command("install FILE", "Check a .wasm module, in any language, and install it in the hub", func(ctx context.Context, args []string) error {
		return t.install(ctx, args[0], shadow)
	})
	cmd.Flags().BoolVar(&shadow, "shadow", false, "install it in shadow: recorded, not obeyed")
	return cmd
}

// install puts a module in the hub's plugins folder and waits for it to load.
// It tries the module first, since a broken one there would stop all work.
func (t *terminal) install(ctx context.Context, path string, shadow bool) error {
	name := filepath.Base(path)
	if filepath.Ext(name) != ".wasm" || strings.HasPrefix(name, ".") {
		return fault.New(fault.InvalidInput, "the hub would not load a file called %q; a module's name ends in .wasm and does not start with a dot", name)
	}
	// Only the owner may list the chain, so this also turns agents away.
	chain, err := t.chain(ctx)
	if err != nil {
		return err
	}
	code, _, err := t.tryModule(ctx, path)
	if err != nil {
		return err
	}
	target := filepath.Join(chain.Dir, name)
	if err := t.confirmReplacing(ctx, target, code); err != nil {
		return err
	}
	if shadow {
		if _, err := t.call(ctx, judge.SetMode, judge.ModeInput{InWorkspace: t.inWorkspace(), Name: name, Mode: policy.Shadow}); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(chain.Dir, 0o700); err != nil {
		return err
	}
	if err := atomic.WriteFile(target, bytes.NewReader(code)); err != nil {
		return fmt.Errorf("installing %s: %w", name, err)
	}
	m, err := t.awaitModule(ctx, name, hashOf(code))
	if err != nil {
		return fmt.Errorf("%s is in place, but %w", target, err)
	}
	return t.show(m, func() {
		t.say("Installed %s (%s).", target, shortHash(hashOf(code)))
		t.sayMode(m.Name, m.Mode)
	})
}

// confirmReplacing asks before a rule is overwritten, which may loosen it.
func (t *terminal) confirmReplacing(ctx context.Context, target string, code []byte) error {
	old, err := os.ReadFile(target)
	switch {
	case errors.Is(err, os.ErrNotExist):
		return nil
	case err != nil:
		return err
	case t.owner || bytes.Equal(old, code):
		return nil
	}
	if err := t.confirm(ctx, fmt.Sprintf("this replaces the installed policy %s, which only the owner may do", filepath.Base(target))); err != nil {
		return err
	}
	t.owner = true // one yes covers the rest of the command
	return nil
}

func (t *terminal) awaitModule(ctx context.Context, name, hash string) (policy.ModuleInfo, error) {
	timeout := time.After(time.Minute)
	for {
		chain, err := t.chain(ctx)
		if err != nil {
			return policy.ModuleInfo{}, fmt.Errorf("the hub did not say if it loaded: %w", err)
		}
		switch m, _ := findModule(chain, name); {
		case m.Mode == policy.Off:
			return m, nil
		case m.Hash == hash && m.State == policy.Broken:
			return m, fmt.Errorf("it is broken: %s. `orghub policy off %s` switches it off", m.Error, bareName(name))
		case m.Hash == hash && m.State != policy.Loading:
			return m, nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-timeout:
			return policy.ModuleInfo{}, errors.New("the hub has not loaded it after a minute; see `orghub policy list`")
		}
	}
}
