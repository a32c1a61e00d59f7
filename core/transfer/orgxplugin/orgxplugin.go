// Package orgxplugin takes over what the OrgX plugin for OpenClaw has left on this machine.
package orgxplugin

import (
	"orghub/core/cloud"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/secret"
	"orghub/core/transfer"
	"orghub/core/work"
)

// Import takes over the plugin's files.
var Import = op.Op[Input, Report]{
	Name: "import.orgx_plugin",
	Summary: "Take over the OrgX plugin's key, snapshot, pins and unsent events, and leave its files untouched. " +
		"It sends nothing, and importing again adds only what is new.",
	OwnerOnly: "take over the OrgX plugin's key and outbox",
	Confirm:   true,
}

// Input names the plugin's folders.
type Input struct {
	op.InWorkspace
	Path   string `json:"path" jsonschema:"The absolute path of the plugin's folder on the hub's machine."`
	Outbox string `json:"outbox,omitzero" jsonschema:"The absolute path of its older JSON queues, if they are not in orgx-outbox under path."`
	DryRun bool   `json:"dry_run,omitzero" jsonschema:"Report what would happen and change nothing."`
}

// A Service runs the import.
type Service struct {
	Catalog *op.Catalog
	Work    *work.Service
	Cloud   *cloud.Service
	Keys    *secret.Keys
	Meter   *transfer.Meter
}

// Register adds the operation.
func (s *Service) Register(cat *op.Catalog) { cat.Do(Import, s.run) }

// A takeover is one import.
type takeover struct {
	*Service
	call   *op.Call
	report Report
	redact func([]byte) []byte
	// planned has the OrgX ids of what a dry run would have created.
	planned map[string]bool
}

func (s *Service) run(c *op.Call, in Input) (Report, error) {
	defer s.Meter.Begin()()
	c.Origin = graph.Imported

	t := &takeover{Service: s, call: c, report: Report{Path: in.Path, DryRun: in.DryRun}, planned: map[string]bool{}}
	found, err := t.read(in)
	if err != nil {
		return Report{}, err
	}
	// The account comes first: if it is the wrong one, nothing of it is taken.
	if err := t.inherit(found); err != nil {
		return Report{}, err
	}
	if err := t.addSnapshot(found.snapshot); err != nil {
		return Report{}, err
	}
	if err := t.addPins(found.pins); err != nil {
		return Report{}, err
	}
	return t.report, nil
}

func (t *takeover) inherit(found files) (err error) {
	from := cloud.Inheritance{
		Key: found.auth.APIKey, InstallationID: found.auth.InstallationID,
		WorkspaceID: found.auth.WorkspaceID, WorkspaceName: found.auth.WorkspaceName,
		Messages: t.messages(found.events, found.auth.InstallationID),
	}
	r := &t.report
	r.HasKey, r.Account, r.Events = from.Key != "", from.WorkspaceName, len(from.Messages)
	if r.DryRun {
		return nil
	}
	if r.Queued, err = t.Cloud.Inherit(t.call, from); err != nil || !r.HasKey {
		return err
	}
	// The key has just been kept, so a keychain that cannot be read shows as its source.
	_, r.KeySource, _ = t.Keys.Find(t.call.Ctx, secret.OrgX)
	return nil
}
