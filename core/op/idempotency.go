package op

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/store"
)

// keyLifetime is how long an idempotency key is remembered.
const keyLifetime = 7 * 24 * time.Hour

const replies store.Table[reply] = "idempotency"

type reply struct {
	Input  string         `json:"input"` // a digest
	Output jsontext.Value `json:"output"`
}

// once runs write unless the call's key has been used, and then returns the
// first result. The result commits with the change, so a crash cannot part them.
func once[In, Out any](c *Call, tx *store.Tx, name string, in In, write func(*Call, *store.Tx, In) (Out, error)) (out Out, err error) {
	if c.Key == "" {
		return write(c, tx, in)
	}
	if err := graph.CheckLine("idempotency_key", c.Key, 255); err != nil {
		return out, err
	}
	key, err := Digest(c.Caller.WorkspaceID, c.Caller.Actor, c.Caller.RunID, name, c.Key)
	if err != nil {
		return out, err
	}
	input, err := Digest(in)
	if err != nil {
		return out, err
	}
	first, found, err := replies.Get(tx.View, key)
	switch {
	case err != nil:
		return out, err
	case found && first.Input != input:
		return out, &fault.Error{
			Code: fault.Conflict, Field: "idempotency_key",
			Message: fmt.Sprintf("the idempotency key %q was already used for a different %s; use a new key for a new request", c.Key, name),
		}
	case found:
		if c.Replayed != nil {
			*c.Replayed = true
		}
		err := json.Unmarshal(first.Output, &out)
		return out, err
	}

	if out, err = write(c, tx, in); err != nil {
		return out, err
	}
	output, err := json.Marshal(out)
	if err != nil {
		return out, fmt.Errorf("encode the result of %s: %w", name, err)
	}
	return out, replies.PutFor(tx, key, reply{input, output}, keyLifetime)
}

// Digest is the SHA-256, in hex, of the values' JSON.
func Digest(values ...any) (string, error) {
	hash := sha256.New()
	if err := json.MarshalWrite(hash, values, json.Deterministic(true)); err != nil {
		return "", fmt.Errorf("digest a value: %w", err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
