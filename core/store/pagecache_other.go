//go:build !linux

package store

// cacheAsSmallPages has nothing to do where pages are written back one by one.
func cacheAsSmallPages(string) error { return nil }
