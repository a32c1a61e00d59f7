//go:build !linux

package window

import "context"

// Report does nothing here, where only a running window can show a notification.
func Report(context.Context, error) {}
