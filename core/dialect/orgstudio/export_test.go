package orgstudio

import (
	"maps"
	"slices"
)

// Served lists every route and action.
func Served() (names []string) {
	for _, table := range []map[string]route{routes, storeActions, roadmapActions, schedulerActions} {
		names = slices.AppendSeq(names, maps.Keys(table))
	}
	return names
}
