// Package secret keeps providers' keys, and keeps them out of everything else.
// A key lives in the OS keychain, the environment or memory, never in a file.
package secret

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/zalando/go-keyring"

	"orghub/core/fault"
	"orghub/core/store"
)

// A Name says whose key it is.
type Name string

// The keys.
const (
	Anthropic  Name = "anthropic"
	OpenAI     Name = "openai"
	OpenRouter Name = "openrouter"
	Hermes     Name = "hermes"
	// OrgX is the hub's own key. No worker is given it, and only package cloud sets it.
	OrgX Name = "orgx"
	// OrgStudio is the key that Org Studio's agents share. It comes only from the environment, and no worker is given it.
	OrgStudio Name = "org-studio"

	Telegram Name = "telegram"
	Linear   Name = "linear"
	GitHub   Name = "github"
)

// Names lists the providers' keys.
var Names = []Name{Anthropic, OpenAI, OpenRouter, Hermes}

// Services lists the keys with which the hub itself calls a service. No worker is given one.
var Services = []Name{Telegram, Linear, GitHub}

// Enum lists the values a door accepts.
func (Name) Enum() (names []string) {
	for _, name := range slices.Concat(Names, Services) {
		names = append(names, string(name))
	}
	return names
}

var variables = map[Name][]string{
	Anthropic:  {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"},
	OpenAI:     {"OPENAI_API_KEY", "CODEX_API_KEY"},
	OpenRouter: {"OPENROUTER_API_KEY"},
	Hermes:     {"HERMES_API_KEY"},
	OrgX:       {"ORGX_API_KEY"},
	OrgStudio:  {"ORG_STUDIO_API_KEY"},
	Telegram:   {"VISION_TOPIC_BOT_TOKEN"},
	Linear:     {"LINEAR_API_KEY"},
	GitHub:     {"GITHUB_TOKEN", "GH_TOKEN"},
}

// Variable is the environment variable that holds the key.
func (n Name) Variable() string { return variables[n][0] }

// Variables is Variable, and the others that hold a credential for the same provider.
func (n Name) Variables() []string { return variables[n] }

// A Source is where a key came from.
type Source string

// The sources. A key that the owner has set hides the one in the environment.
const (
	Keychain    Source = "keychain"
	Environment Source = "environment"
	Memory      Source = "memory"
	None        Source = "none"
)

// Enum lists the values.
func (Source) Enum() []string {
	return []string{string(Keychain), string(Environment), string(Memory), string(None)}
}

// Keys holds the keys. It is safe for concurrent use.
type Keys struct {
	// known has every value seen since the start: a replaced key may still be valid.
	known atomic.Pointer[Redactor]
	store *store.Store // nil outside a hub
	get   func(context.Context, Name) (string, error)

	writing sync.Mutex // held across a change to the keychain, and to the note of what is in it

	mu      sync.Mutex // never held across a call to the keychain
	held    map[Name]key
	stored  []Name // what this hub knows to be in the keychain
	problem error  // why the keychain failed when it was last used
	reads
}

type key struct {
	value  string
	source Source
}

// New returns the keys. The keychain may prompt, so it is not read until a key is wanted.
func New() *Keys {
	k := &Keys{held: map[Name]key{}, get: keychainGet}
	var known Redactor
	for _, names := range variables {
		for _, variable := range names {
			known = known.With(os.Getenv(variable))
		}
	}
	k.known.Store(&known)
	return k
}

// Get returns a key, or "" if there is none. Unlike Find, it leaves a person
// time to unlock the keychain.
func (k *Keys) Get(ctx context.Context, name Name) string {
	value, _, _ := k.await(ctx, name, patience) // key.list reports the problem
	return value
}

// Find returns a key, or "" if there is none, and where it came from. The problem
// is why the keychain could not be read: nil if it could, or if there is no keychain.
// It waits a moment at most, and a later call finds the key once it can be read.
func (k *Keys) Find(ctx context.Context, name Name) (value string, source Source, problem error) {
	return k.await(ctx, name, moment)
}

func (k *Keys) await(ctx context.Context, name Name, limit time.Duration) (value string, source Source, problem error) {
	if k.mayBeStored(name) {
		problem = k.load(ctx, limit)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	found := k.find(name)
	if _, held := k.held[name]; held || errors.Is(problem, errNoKeychain) {
		problem = nil
	}
	return found.value, found.source, problem
}

// mayBeStored reports whether to look in the keychain. All of a user's data
// folders share the providers' keys, but none takes another's accounts.
func (k *Keys) mayBeStored(name Name) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Contains(Names, name) || slices.Contains(k.stored, name)
}

// Put keeps a key in the keychain or, failing that, in memory, and says which.
func (k *Keys) Put(ctx context.Context, name Name, value string) (Source, error) {
	value = strings.TrimSpace(value)
	if err := check(value); err != nil {
		return None, err
	}
	kept := key{value, Keychain}
	err := k.write(ctx, func(ctx context.Context) error {
		problem := keychainSet(ctx, name, value)
		if problem != nil {
			kept.source = Memory
		}
		k.changed(name, kept, problem)
		return nil
	})
	return kept.source, err
}

// Forget deletes a key. One in the environment applies again.
func (k *Keys) Forget(ctx context.Context, name Name) error {
	return k.write(ctx, func(ctx context.Context) error {
		var problem error
		if k.mayBeStored(name) {
			problem = keychainDelete(ctx, name)
		}
		if errors.Is(problem, keyring.ErrNotFound) {
			problem = nil
		}
		k.mu.Lock()
		onlyInMemory := k.held[name].source == Memory && !slices.Contains(k.stored, name)
		k.mu.Unlock()
		if problem != nil && !onlyInMemory && !errors.Is(problem, errNoKeychain) {
			return fault.New(fault.Unavailable, "the key was not deleted: %v; unlock the keychain and try again", problem)
		}
		k.changed(name, key{source: None}, problem)
		return nil
	})
}

// write runs one change at a time. The wait for its turn counts against its patience.
func (k *Keys) write(ctx context.Context, change func(context.Context) error) error {
	limited, cancel := context.WithTimeoutCause(ctx, patience, errNoAnswer)
	defer cancel()
	k.writing.Lock()
	defer k.writing.Unlock()
	if err := change(limited); err != nil {
		return err
	}
	return k.noteStored(context.WithoutCancel(ctx))
}

// changed records a write, which is newer than what a read under way will find.
func (k *Keys) changed(name Name, to key, problem error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.hold(name, to)
	if k.problem = problem; k.reading != nil {
		k.reading.outdated = append(k.reading.outdated, name)
	}
}

// Redact replaces every known key in text or JSON, and whatever has the shape of
// a secret. It returns text itself if there is none.
func (k *Keys) Redact(text []byte) []byte { return redactShapes(k.known.Load().Redact(text)) }

func (k *Keys) find(name Name) key {
	if held, ok := k.held[name]; ok {
		return held
	}
	if value := os.Getenv(name.Variable()); value != "" {
		return key{value, Environment}
	}
	return key{source: None}
}

func (k *Keys) hold(name Name, to key) {
	if to.source == None {
		delete(k.held, name)
		k.stored = slices.DeleteFunc(k.stored, func(n Name) bool { return n == name })
		return
	}
	k.held[name] = to
	k.known.Store(new(k.known.Load().With(to.value)))
	if to.source == Keychain && !slices.Contains(k.stored, name) {
		k.stored = append(k.stored, name)
	}
}
