package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"orghub/core/client"
	"orghub/core/fault"
	"orghub/core/op"
	"orghub/core/settings"
)

// A terminal is one run of the command line: its streams, its global flags and
// its way to the hub.
type terminal struct {
	in          io.Reader
	out, errOut io.Writer
	writeErr    error // the first failure to print

	data, workspace string
	json, owner     bool

	hub client.Address
}

func (t *terminal) dataDir() (settings.DataDir, error) { return settings.FindDataDir(t.data) }

func (t *terminal) inWorkspace() op.InWorkspace { return op.InWorkspace{WorkspaceID: t.workspace} }

func (t *terminal) target(id string) op.Target {
	return op.Target{InWorkspace: t.inWorkspace(), ID: id}
}

// agentToken returns ORGHUB_TOKEN. Set but empty, it must not mean the owner.
func agentToken() (string, error) {
	token, set := os.LookupEnv("ORGHUB_TOKEN")
	if token = strings.TrimSpace(token); set && token == "" {
		return "", fault.New(fault.Unauthenticated, "ORGHUB_TOKEN is set but empty; give it an agent's token, or unset it")
	}
	return token, nil
}

// call runs an operation on the hub, starting one if need be.
func (t *terminal) call[In, Out any](ctx context.Context, o op.Op[In, Out], in In) (out Out, err error) {
	err = t.withClient(ctx, func(c client.Client) error {
		out, err = c.Call(ctx, o, in)
		return err
	})
	return out, err
}

// withClient makes a call. If the hub wants a person's yes for it, it asks for
// one and makes the call again.
func (t *terminal) withClient(ctx context.Context, call func(client.Client) error) error {
	token, err := agentToken()
	if err != nil {
		return err
	}
	if t.hub.URL == "" {
		dir, err := t.dataDir()
		if err != nil {
			return err
		}
		if t.hub, err = client.FindOrStart(ctx, dir); err != nil {
			return err
		}
	}
	err = call(client.Client{Hub: t.hub, As: client.Identity{Token: token, Unconfirmed: !t.owner}})
	if !fault.Is(err, fault.NeedsHuman) || token != "" && token != t.hub.Token || t.owner {
		return err
	}
	if err := t.confirm(ctx, err.Error()); err != nil {
		return err
	}
	return call(client.Client{Hub: t.hub})
}

func (t *terminal) confirm(ctx context.Context, why string) error {
	if !isTerminal(t.in) {
		return fault.New(fault.NeedsHuman, "%s. If you are the owner, run this in a terminal or add --owner; if you are an agent, ask them", why)
	}
	t.write(t.errOut, fmt.Sprintf("orghub: %s.\nGo ahead, as the owner? [y/N] ", why))
	answers := make(chan string, 1)
	go func() {
		lines := bufio.NewScanner(t.in)
		lines.Scan()
		answers <- strings.ToLower(strings.TrimSpace(lines.Text()))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-ctx.Done():
	}
	return errors.New("nothing was changed")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// text joins the arguments, or reads standard input if the only one is "-".
func (t *terminal) text(args ...string) (string, error) {
	if len(args) != 1 || args[0] != "-" {
		return strings.Join(args, " "), nil
	}
	data, err := io.ReadAll(io.LimitReader(t.in, op.MaxRequest+1))
	if err == nil && len(data) > op.MaxRequest {
		err = fault.New(fault.TooLarge, "standard input is over the limit of %d MiB; send less in one call", op.MaxRequest>>20)
	}
	return strings.TrimPrefix(string(data), "\ufeff"), err
}
