package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"orghub/policies"
)

// BuiltIn names the embedded module in verdicts. A plugin goes by its file name.
const BuiltIn = "built-in"

// unreadableFolder names the stand-in for a plugin folder that cannot be listed.
const unreadableFolder = "folder"

// A source is where a module's code comes from, and how that file looked.
type source struct {
	name string
	path string      // empty for the built-in module
	info fs.FileInfo // nil for the built-in module, and if err is set
	err  error       // why the file cannot be seen
}

// trusted reports whether the code is our own, which has no unbounded loop.
func (s source) trusted() bool { return s.path == "" }

// same reports whether the file looks untouched between two sightings.
func (s source) same(t source) bool {
	if s.name != t.name || s.info == nil || t.info == nil {
		return s.name == t.name && s.info == nil && t.info == nil
	}
	return os.SameFile(s.info, t.info) && s.info.Size() == t.info.Size() &&
		s.info.Mode() == t.info.Mode() && s.info.ModTime().Equal(t.info.ModTime())
}

func fileSource(path string) source {
	info, err := os.Stat(path)
	return source{name: filepath.Base(path), path: path, info: info, err: err}
}

// listSources returns the built-in module, then those in dir by file name. A folder
// that cannot be read may hold rules, so it stands in the chain as one broken module.
func listSources(dir string) []source {
	sources := []source{{name: BuiltIn}}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return sources
	}
	if err != nil {
		return append(sources, source{name: unreadableFolder, path: dir, err: err})
	}
	for _, entry := range entries {
		// macOS leaves "._name.wasm" beside a file copied to another file system.
		if name := entry.Name(); !strings.HasPrefix(name, ".") && strings.EqualFold(filepath.Ext(name), ".wasm") {
			sources = append(sources, fileSource(filepath.Join(dir, name)))
		}
	}
	return sources
}

func (s source) read() ([]byte, error) {
	switch {
	case s.trusted():
		return policies.BuiltIn, nil
	case s.err != nil:
		return nil, s.err
	case !s.info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case s.info.Size() > maxModuleBytes:
		return nil, fmt.Errorf("the file is larger than %d MiB", maxModuleBytes>>20)
	}
	return os.ReadFile(s.path)
}
