// Package dialect has what the translations of other tools' interfaces share.
package dialect

import (
	"encoding/json/v2"
	"errors"
	"io"
	"log/slog"
	"maps"
	"net/http"

	"orghub/core/access"
	"orghub/core/fault"
	"orghub/core/op"
)

// An Object is a reply, or part of one.
type Object = map[string]any

// Value is what p points to, or the zero value.
func Value[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// OrNull gives a value that is missing as null.
func OrNull[T comparable](value T) any {
	if value == *new(T) {
		return nil
	}
	return value
}

// Each shows every item of a list.
func Each[T, Shown any](items []T, show func(T) (Shown, error)) (shown []Shown, err error) {
	shown = make([]Shown, len(items))
	for i, item := range items {
		if shown[i], err = show(item); err != nil {
			return nil, err
		}
	}
	return shown, nil
}

const maxBody = 1 << 20

// ReadBody returns a request's body, if it is within the limit.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fault.New(fault.TooLarge, "the request is over the limit of %d MiB; send less in one call", maxBody>>20)
	} else if err != nil {
		return nil, fault.New(fault.InvalidInput, "the request's body could not be read (%v); send it again", err)
	}
	return body, nil
}

// Failure returns the reply to an error, whose message is the member named error.
func Failure(w http.ResponseWriter, r *http.Request, err error) (status int, fields Object) {
	known := fault.From(err)
	switch known.Code {
	case fault.Internal:
		slog.Error("a route failed", "route", r.Pattern, "error", err)
	case fault.Unauthenticated:
		w.Header().Set("WWW-Authenticate", access.Challenge(r))
	}
	fields = Object{"ok": false, "error": known.Message, "code": known.Code}
	maps.Copy(fields, known.Details)
	return known.Code.Status(), fields
}

// Begin sends the head of a reply.
func Begin(w http.ResponseWriter, status int, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
}

// Reply sends JSON.
func Reply(w http.ResponseWriter, r *http.Request, status int, value any) {
	Begin(w, status, "application/json")
	if err := json.MarshalWrite(w, value, op.Lenient, json.Deterministic(true)); err != nil {
		slog.Debug("a reply was cut short", "route", r.Pattern, "error", err)
	}
}

// Again repeats a read and a write that another's write came between.
func Again[T any](attempt func() (T, error)) (result T, err error) {
	for range 10 {
		result, err = attempt()
		if known, ok := errors.AsType[*fault.Error](err); !ok || known.Field != "if_revision" {
			break
		}
	}
	return result, err
}
