// Package fault is the one error vocabulary that every door reports.
package fault

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// A Code names a kind of failure that a program can act on.
type Code string

// The codes, each with one HTTP status.
const (
	InvalidInput      Code = "invalid_input"
	Unauthenticated   Code = "authentication_required"
	Forbidden         Code = "forbidden"
	InsufficientScope Code = "insufficient_scope"
	NeedsHuman        Code = "needs_human"
	NotFound          Code = "entity_not_found"
	UnknownOperation  Code = "unknown_operation"
	Conflict          Code = "conflict"
	TooLarge          Code = "too_large"
	PolicyDenied      Code = "policy_denied"
	TooManySpikes     Code = "experiment_cap_exceeded"
	Internal          Code = "internal"
	Unavailable       Code = "unavailable"
	DiskFull          Code = "disk_full"
)

var statuses = map[Code]int{
	InvalidInput:      http.StatusBadRequest,
	Unauthenticated:   http.StatusUnauthorized,
	Forbidden:         http.StatusForbidden,
	InsufficientScope: http.StatusForbidden,
	NeedsHuman:        http.StatusForbidden,
	NotFound:          http.StatusNotFound,
	UnknownOperation:  http.StatusNotFound,
	Conflict:          http.StatusConflict,
	TooLarge:          http.StatusRequestEntityTooLarge,
	PolicyDenied:      http.StatusUnprocessableEntity,
	TooManySpikes:     http.StatusTooManyRequests,
	Unavailable:       http.StatusServiceUnavailable,
	DiskFull:          http.StatusInsufficientStorage,
}

// Status is the HTTP status that fits the code.
func (c Code) Status() int {
	if status, ok := statuses[c]; ok {
		return status
	}
	return http.StatusInternalServerError
}

// An Error is a failure whose message names the cause and the remedy.
type Error struct {
	Code    Code           `json:"code"`
	Message string         `json:"message"`
	Field   string         `json:"field,omitzero"`
	Details map[string]any `json:"details,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// New returns an error of the given code.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Invalid refuses the value of one field. The message follows the field's name.
func Invalid(field, format string, args ...any) *Error {
	return &Error{Code: InvalidInput, Field: field, Message: field + " " + fmt.Sprintf(format, args...)}
}

// Rename makes an error about one field speak of another instead, for a door that
// has its own names. Pairs are the field, then its other name.
func Rename(err error, pairs ...string) error {
	known, ok := errors.AsType[*Error](err)
	for pair := range slices.Chunk(pairs, 2) {
		if ok && known.Field == pair[0] {
			renamed := *known
			renamed.Field, renamed.Message = pair[1], strings.Replace(known.Message, pair[0], pair[1], 1)
			return &renamed
		}
	}
	return err
}

// With adds a machine-readable detail and returns e.
func (e *Error) With(key string, value any) *Error {
	if e.Details == nil {
		e.Details = map[string]any{}
	}
	e.Details[key] = value
	return e
}

// From returns err as an *Error. Anything unforeseen is Internal.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return New(Unavailable, "the call ended before it finished (%v); try again", err)
	}
	return New(Internal, "%v", err)
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
