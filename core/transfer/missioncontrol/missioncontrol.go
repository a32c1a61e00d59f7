// Package missioncontrol knows Mission Control's records and imports its database and
// knowledge. Its API, in dialect/missioncontrol, translates with the same records, and
// finds here the few operations that no other feature has.
package missioncontrol

import (
	"orghub/core/decision"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
	"orghub/core/transfer"
	"orghub/core/work"
)

// System is the key of Mission Control's ids in ExternalIDs, and of its other columns in Metadata.
const System = "mission-control"

// A Service runs the operations.
type Service struct {
	Catalog   *op.Catalog
	Work      *work.Service
	Decisions *decision.Service
	Meter     *transfer.Meter
}

// Register adds the operations.
func (s *Service) Register(cat *op.Catalog) {
	cat.Do(Import, s.runImport)
	cat.Write(AddKnowledge, s.addKnowledge)
	cat.Read(ListKnowledge, listKnowledge)
	cat.Write(DeleteKnowledge, s.deleteKnowledge)
	cat.Write(Log, s.log)
	cat.Read(Journal, journal)
	cat.Write(SetTriage, s.setTriage)
	cat.Write(ArchiveWorkspace, archiveWorkspace)
}

// imported returns what has one of Mission Control's ids, or nil.
func imported(v *store.View, workspace, id string) (*graph.Entity, error) {
	return v.First(workspace, graph.ByExternalID(System, id))
}

// maxListed bounds the workspaces, repositories or projects that one call reads.
const maxListed = 1000

func newest(v *store.View, workspace, parent string, t graph.Type) ([]*graph.Entity, error) {
	return v.Newest(store.Query{Workspace: workspace, Parent: parent, Types: []graph.Type{t}, Limit: maxListed})
}
