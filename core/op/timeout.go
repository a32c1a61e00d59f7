package op

import (
	"context"
	"time"
)

// Timeout is embedded in the input of an operation that waits. The limit is
// under the minute after which MCP clients give up on a call.
type Timeout struct {
	Millis int `json:"timeout_ms,omitzero" max:"50000" jsonschema:"How long to wait; not at all unless given."`
}

// Context returns a context that ends when the wait should.
func (t Timeout) Context(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, time.Duration(t.Millis)*time.Millisecond)
}
