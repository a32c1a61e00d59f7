package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"
)

// Format is the version of the key layout and of the stored JSON.
const Format = 1

// checkFormat stamps a new store and refuses one that this build cannot read.
// The version is a file beside Badger's, because opening Badger already writes.
func checkFormat(dir string) error {
	path := filepath.Join(dir, "FORMAT")
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return atomic.WriteFile(path, strings.NewReader(strconv.Itoa(Format)+"\n"))
	}
	if err != nil {
		return fmt.Errorf("read the store's format: %w", err)
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil || version < 1 {
		return fmt.Errorf("%s should hold the store's format number, but holds %.20q; restore it from a copy of the data folder", path, data)
	}
	if version > Format {
		return fmt.Errorf("the store in %s has format %d and this orghub reads up to %d; it was left untouched, so upgrade orghub", dir, version, Format)
	}
	return nil
}
