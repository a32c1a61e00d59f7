// Package policytest spares tests the cost of compiling the built-in module,
// which takes many seconds under the race detector.
package policytest

import (
	"errors"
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

// ShareCache makes a path lead to CacheDir, for a program that cannot be told to use that.
func ShareCache(tb testing.TB, path string) {
	tb.Helper()
	if err := errors.Join(os.MkdirAll(CacheDir(tb), 0o700), os.Symlink(CacheDir(tb), path)); err != nil {
		tb.Fatal(err)
	}
}
