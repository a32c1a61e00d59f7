package main

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"orghub/core/fault"
	"orghub/core/op"
	"orghub/core/secret"
)

func keyCommand(t *terminal) *cobra.Command {
	set := command("set NAME", "Keep a key; it is asked for, or read from standard input", func(ctx context.Context, args []string) error {
		in := secret.SetKeyInput{Name: secret.Name(args[0]), Value: "not yet read"}
		err := op.Check(in)
		if err == nil {
			in.Value, err = t.readSecret(ctx, "The "+args[0]+" key (hidden): ")
		}
		if err != nil {
			return err
		}
		return t.showKeys(t.call(ctx, secret.Set, in))
	})
	usage := set.Args
	set.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			return fault.New(fault.InvalidInput, "a key in an argument stays in your shell's history; give only its name, and paste the key when asked")
		}
		return usage(cmd, args)
	}
	remove := command("delete NAME", "Forget a key", func(ctx context.Context, args []string) error {
		return t.showKeys(t.call(ctx, secret.Delete, secret.DeleteKeyInput{Name: secret.Name(args[0])}))
	})
	set.ValidArgs, remove.ValidArgs = secret.Name("").Enum(), secret.Name("").Enum()
	return group("key", "Keep your providers' keys in the OS keychain",
		command("list", "Say where each key comes from", func(ctx context.Context, _ []string) error {
			return t.showKeys(t.call(ctx, secret.List, t.inWorkspace()))
		}), set, remove)
}

func (t *terminal) showKeys(list secret.KeyList, err error) error {
	if err != nil {
		return err
	}
	rows := [][]string{{"KEY", "SOURCE"}}
	for _, key := range slices.Concat(list.Items, list.Services) {
		rows = append(rows, []string{string(key.Name), string(key.Source)})
	}
	return t.show(list, func() {
		if t.table(rows); list.Keychain != "" {
			t.say("\nNo keychain: %s.", list.Keychain)
		}
	})
}

// readSecret asks without echo, or reads standard input if that is no terminal.
func (t *terminal) readSecret(ctx context.Context, prompt string) (string, error) {
	if !isTerminal(t.in) {
		return t.text("-")
	}
	fd := int(t.in.(*os.File).Fd())
	echoing, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	t.write(t.errOut, prompt)
	defer t.write(t.errOut, "\n")
	var value []byte
	read := make(chan error, 1)
	go func() {
		var err error
		value, err = term.ReadPassword(fd)
		read <- err
	}()
	select {
	case err := <-read:
		return string(value), err
	case <-ctx.Done():
		return "", errors.Join(errors.New("nothing was changed"), term.Restore(fd, echoing))
	}
}
