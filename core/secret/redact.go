package secret

import (
	"bytes"
	"slices"
)

const (
	// Redacted stands where a secret was. It is safe inside a JSON string.
	Redacted = "[redacted]"

	// minLength keeps a placeholder such as "none" from being cut out of every text.
	minLength = 8
)

// A Redactor hides a fixed set of secrets. The zero value hides nothing.
type Redactor struct {
	secrets [][]byte // longest first, since one may contain another
}

// With returns a Redactor that also hides secret, unless it is too short to be one.
func (r Redactor) With(secret string) Redactor {
	if len(secret) < minLength || slices.ContainsFunc(r.secrets, func(s []byte) bool { return string(s) == secret }) {
		return r
	}
	secrets := append(slices.Clone(r.secrets), []byte(secret))
	slices.SortFunc(secrets, func(a, b []byte) int { return len(b) - len(a) })
	return Redactor{secrets}
}

// Redact replaces the secrets in a copy of text. It returns text itself if there is none.
func (r Redactor) Redact(text []byte) []byte {
	for _, secret := range r.secrets {
		if bytes.Contains(text, secret) {
			text = bytes.ReplaceAll(text, secret, []byte(Redacted))
		}
	}
	return text
}
