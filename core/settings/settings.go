package settings

import "orghub/core/store"

// A Setting is one remembered value. Its name is its key in the store.
type Setting[T any] string

// The hub's own settings.
const (
	DefaultWorkspace Setting[string] = "default-workspace"
	PluginDir        Setting[string] = "plugin-dir"
)

// Get returns the value, or the zero value if it has never been set.
func (s Setting[T]) Get(v *store.View) (T, error) {
	value, _, err := s.table().Get(v, string(s))
	return value, err
}

// Set remembers the value.
func (s Setting[T]) Set(tx *store.Tx, value T) error { return s.table().Put(tx, string(s), value) }

func (Setting[T]) table() store.Table[T] { return "setting" }
