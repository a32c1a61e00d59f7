package secret

import (
	"context"
	"errors"
	"strings"

	"orghub/core/fault"
	"orghub/core/op"
)

// maxLength fits the smallest keychain, which is that of Windows.
const maxLength = 2000

// The operations. Each answers with where every key now is, and none with a key.
var (
	List = op.Op[op.InWorkspace, KeyList]{
		Name:      "key.list",
		Summary:   "Say where each provider's key comes from. Keys are never shown.",
		OwnerOnly: "list keys",
	}
	Set = op.Op[SetKeyInput, KeyList]{
		Name:        "key.set",
		TakesSecret: true,
		Summary:     "Keep a provider's key in the OS keychain or, without one, until the hub stops.",
		OwnerOnly:   "set keys",
		Confirm:     true,
	}
	Delete = op.Op[DeleteKeyInput, KeyList]{
		Name:      "key.delete",
		Summary:   "Forget a provider's key. One in the hub's environment applies again.",
		OwnerOnly: "delete keys",
	}
)

// SetKeyInput is a key and its name.
type SetKeyInput struct {
	Name  Name   `json:"name"`
	Value string `json:"value"`
}

// DeleteKeyInput names a key.
type DeleteKeyInput struct {
	Name Name `json:"name"`
}

// A KeyList says where each key comes from.
type KeyList struct {
	Items    []KeyInfo `json:"items"`
	Services []KeyInfo `json:"services" jsonschema:"The keys with which the hub itself calls a service."`
	Keychain string    `json:"keychain,omitzero" jsonschema:"Why the keychain cannot be used; absent if it can."`
	Absent   bool      `json:"keychain_absent,omitzero" jsonschema:"There is no keychain, rather than one that is locked or fails."`
}

// A KeyInfo is all that is ever told about a key.
type KeyInfo struct {
	Name   Name   `json:"name"`
	Source Source `json:"source"`
}

// Register adds the operations. None is a Write, which would store its input
// under an idempotency key.
func (k *Keys) Register(cat *op.Catalog) {
	cat.Do(List, func(c *op.Call, _ op.InWorkspace) (KeyList, error) {
		k.reload(c.Ctx)
		return k.list(), nil
	})
	cat.Do(Set, func(c *op.Call, in SetKeyInput) (KeyList, error) {
		if _, err := k.Put(c.Ctx, in.Name, in.Value); err != nil {
			return KeyList{}, err
		}
		return k.listAfterChange(c.Ctx), nil
	})
	cat.Do(Delete, func(c *op.Call, in DeleteKeyInput) (KeyList, error) {
		if err := k.Forget(c.Ctx, in.Name); err != nil {
			return KeyList{}, err
		}
		return k.listAfterChange(c.Ctx), nil
	})
}

// listAfterChange does not ask again a keychain that has just failed.
func (k *Keys) listAfterChange(ctx context.Context) KeyList {
	if list := k.list(); list.Keychain != "" {
		return list
	}
	k.reload(ctx)
	return k.list()
}

// check admits only keys that read the same inside JSON, so that Redact finds them there.
func check(value string) error {
	switch {
	case len(value) < minLength || len(value) > maxLength:
		return fault.Invalid("value", "must be %d to %d characters long", minLength, maxLength)
	case strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"\<>&`, r) }):
		return fault.Invalid("value", `must be ASCII without spaces or any of "\<>&; paste the key alone`)
	case strings.Contains(value, Redacted):
		return fault.Invalid("value", "has been redacted; paste the key itself")
	}
	return nil
}

func (k *Keys) list() KeyList {
	k.mu.Lock()
	defer k.mu.Unlock()
	var list KeyList
	for _, name := range Names {
		list.Items = append(list.Items, KeyInfo{name, k.find(name).source})
	}
	for _, name := range Services {
		list.Services = append(list.Services, KeyInfo{name, k.find(name).source})
	}
	if k.problem != nil {
		list.Absent = errors.Is(k.problem, errNoKeychain)
		list.Keychain = k.problem.Error() + "; keys come from the environment or last until the hub stops"
	}
	return list
}
