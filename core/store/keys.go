package store

import (
	"crypto/sha256"
	"encoding/binary"

	"orghub/core/graph"
)

// The key layout. <newest> is an inverted ordinal, so that walking forward,
// which Badger does fastest, meets the newest entity first.
//
//	e/<workspace>/<type>/<newest>                     live or archived mark, then the entity's JSON
//	i/<id>                                            the entity's key
//	s/<workspace>/<type>/<status>/<newest>            (empty)
//	p/<workspace>/<parent>/<type>/<status>/<newest>   (empty)
//	k/<workspace>/<hash of a lookup><newest>          the entity's type
//	q/<workspace>/<queue rank><ordinal>               (empty)
//	b/<workspace>/<parent or none>/<status>/<slot>    (empty)
//	l/<seq>                                           the change's JSON
//	w/<workspace>/<newest seq>                        (empty)
//	u/<run>/<newest seq>                              (empty)
//	r/<table>/<key>                                   a record's JSON
const (
	idPrefix     = "i/"
	logPrefix    = "l/"
	recordPrefix = "r/"

	liveMark     = 'L'
	archivedMark = 'A'

	// archivedStatus stands in the indexes for the status of an archived entity.
	archivedStatus graph.Status = "archived"

	ordinalSize = 8
)

// partition is the workspace an entity is filed under. Workspaces themselves
// are filed under none, so that they can be listed together.
func partition(e *graph.Entity) string {
	if e.Type == graph.Workspace {
		return ""
	}
	return e.WorkspaceID
}

func entityPrefix(workspace string, t graph.Type) string {
	return "e/" + workspace + "/" + string(t) + "/"
}

func entityKey(workspace string, t graph.Type, ordinal uint64) string {
	return entityPrefix(workspace, t) + newest(ordinal)
}

func statusPrefix(workspace string) string { return "s/" + workspace + "/" }

func parentPrefix(workspace, parent string) string { return "p/" + workspace + "/" + parent + "/" }

func queuePrefix(workspace string) string { return "q/" + workspace + "/" }

func boardPrefix(workspace string) string { return "b/" + workspace + "/" }

func columnPrefix(workspace, parent string, status graph.Status) string {
	return boardPrefix(workspace) + parent + "/" + string(status) + "/"
}

// lookupPrefix hashes the key, which bounds its length and keeps text out of keys.
func lookupPrefix(workspace string, key graph.Lookup) string {
	sum := sha256.Sum256([]byte(key))
	return "k/" + workspace + "/" + string(sum[:16])
}

func logKey(seq uint64) string { return logPrefix + bigEndian(seq) }

func workspaceLogPrefix(workspace string) string { return "w/" + workspace + "/" }

func runLogPrefix(run string) string { return "u/" + run + "/" }

func bigEndian(n uint64) string {
	var b [ordinalSize]byte
	binary.BigEndian.PutUint64(b[:], n)
	return string(b[:])
}

func newest(ordinal uint64) string { return bigEndian(^ordinal) }

// olderThan is where to seek, within a prefix, for ordinals below before. Zero
// means from the newest.
func olderThan(prefix string, before uint64) string { return prefix + newest(before-1) }

// ordinalOf reads the ordinal that ends an entity or index key.
func ordinalOf(key []byte) uint64 { return ^binary.BigEndian.Uint64(key[len(key)-ordinalSize:]) }

// indexEntries returns every index key of an entity, with its value.
func indexEntries(e *graph.Entity) map[string]string {
	workspace, status := partition(e), e.Status
	if e.Archived {
		status = archivedStatus
	}
	tail := string(e.Type) + "/" + string(status) + "/" + newest(e.Ordinal)
	entries := map[string]string{statusPrefix(workspace) + tail: ""}
	if e.ParentID != "" || e.Type.IsWork() {
		entries[parentPrefix(workspace, e.ParentID)+tail] = ""
	}
	if rank := e.QueueRank(); rank != "" {
		entries[queuePrefix(workspace)+rank+bigEndian(e.Ordinal)] = ""
	}
	if e.Type == graph.Task && !e.Archived {
		slot := string(SlotOf(e))
		entries[columnPrefix(workspace, "", status)+slot], entries[columnPrefix(workspace, e.ParentID, status)+slot] = "", ""
	}
	for _, key := range e.Lookups() {
		entries[lookupPrefix(workspace, key)+newest(e.Ordinal)] = string(e.Type)
	}
	return entries
}
