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

// A source is where a module's code comes from.
type source struct {
	name string
	path string // empty for the built-in module
	read func() ([]byte, error)
}

// trusted reports whether the code is our own, which has no unbounded loop.
func (s source) trusted() bool { return s.path == "" }

func builtInSource() source {
	return source{name: BuiltIn, read: func() ([]byte, error) { return policies.BuiltIn, nil }}
}

// pluginSources lists the modules in dir by file name. A folder that cannot be
// read may hold rules, so it stands in the chain as one broken module.
func pluginSources(dir string) []source {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return []source{{name: "folder", path: dir, read: func() ([]byte, error) { return nil, err }}}
	}
	var sources []source
	for _, entry := range entries {
		name := entry.Name()
		// macOS leaves "._name.wasm" beside a file copied to another file system.
		if strings.HasPrefix(name, ".") || !strings.EqualFold(filepath.Ext(name), ".wasm") {
			continue
		}
		path := filepath.Join(dir, name)
		sources = append(sources, source{name: name, path: path, read: func() ([]byte, error) { return readPlugin(path) }})
	}
	return sources
}

func readPlugin(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxModuleBytes:
		return nil, fmt.Errorf("the file is larger than %d MiB", maxModuleBytes>>20)
	}
	return os.ReadFile(path)
}
