// Package policytest spares tests the cost of compiling the built-in module,
// which takes many seconds under the race detector.
package policytest

import (
	"os"
	"path/filepath"
	"testing"
)

// CacheDir returns a policy cache that all tests share, from one run to the next.
func CacheDir(tb testing.TB) string {
	tb.Helper()
	dir, err := os.UserCacheDir()
	if err != nil {
		tb.Fatalf("finding a folder for the policy cache: %v", err)
	}
	return filepath.Join(dir, "orghub", "test-policies")
}
