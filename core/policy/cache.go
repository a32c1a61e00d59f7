package policy

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// strayLifetime is how long compiled code is kept that no chain of this host had.
// It may be that of a replayed file, which is likely to be dropped in next.
const strayLifetime = 24 * time.Hour

// A cacheDir keeps compiled code, in a folder for each module's hash. The empty one keeps none.
type cacheDir string

func (c cacheDir) folder(hash string) string {
	if c == "" {
		return ""
	}
	return filepath.Join(string(c), hash)
}

// prune removes the code of modules that have left the chain, and old strays.
func (c cacheDir) prune(before, now []*module) error {
	if c == "" {
		return nil
	}
	entries, err := os.ReadDir(string(c))
	errs := []error{err}
	for _, entry := range entries {
		ownsEntry := func(m *module) bool { return m.hash == entry.Name() }
		if len(entry.Name()) != 2*sha256.Size || slices.ContainsFunc(now, ownsEntry) {
			continue
		}
		info, err := entry.Info()
		if err == nil && (slices.ContainsFunc(before, ownsEntry) || time.Since(info.ModTime()) > strayLifetime) {
			err = os.RemoveAll(c.folder(entry.Name()))
		}
		if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
