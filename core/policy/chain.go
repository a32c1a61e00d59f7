package policy

import "slices"

// A chain is the modules loaded from one listing of the folder. It never changes.
type chain struct {
	sources  []source
	modules  []*module     // one for each source
	closed   bool          // the host is closed
	replaced chan struct{} // closed once there is a newer chain
}

func newChain(sources []source) *chain {
	return &chain{sources: sources, replaced: make(chan struct{})}
}

// find returns the module of src's name, if any, and whether the file is
// untouched since that was loaded.
func (c *chain) find(src source) (m *module, current bool) {
	i := slices.IndexFunc(c.sources, func(s source) bool { return s.name == src.name })
	if i < 0 {
		return nil, false
	}
	return c.modules[i], c.sources[i].same(src)
}

// firstChange names a file that matters and was added, changed or removed, or is
// empty. A removal counts because it may be the first half of a replacement.
func (c *chain) firstChange(sources []source, matters func(name string) bool) string {
	for _, src := range slices.Concat(sources, c.sources) {
		if matters(src.name) && (!slices.ContainsFunc(sources, src.same) || !slices.ContainsFunc(c.sources, src.same)) {
			return src.name
		}
	}
	return ""
}

func (c *chain) hasBrokenFile() bool {
	return slices.ContainsFunc(c.modules, func(m *module) bool { return m.loadErr != nil })
}
