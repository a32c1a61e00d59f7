package plugin

import (
	"cmp"
	"encoding/json/jsontext"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"orghub/core/bridge"
	"orghub/core/decision"
	"orghub/core/dialect"
	"orghub/core/fault"
	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/work"
)

var activityTool = tool(bridge.Tool{
	Name: "orgx_emit_activity", AllOf: scopes{op.InitiativesWrite},
	Description: "Add a line to the activity of your task or initiative. It changes no status.",
}, emit)

type activityArgs struct {
	runContext
	Message     string   `json:"message"`
	Phase       string   `json:"phase,omitzero" enum:"intent,execution,blocked,review,handoff,completed"`
	ProgressPct *float64 `json:"progress_pct,omitzero" max:"100"`
	Level       string   `json:"level,omitzero" enum:"info,warn,error"`
	NextStep    string   `json:"next_step,omitzero"`
	Metadata    metadata `json:"metadata,omitzero"`
}

func emit(s *bridge.Session, a activityArgs) (reply, error) {
	subject, err := a.needSubject(s)
	if err != nil {
		return nil, err
	}
	kept, err := keep(a.Metadata, a.kept())
	if err != nil {
		return nil, err
	}
	e, err := s.Call(work.Report, work.ReportInput{
		ParentID: subject, Message: a.Message, Phase: a.Phase, ProgressPct: a.ProgressPct, Level: a.Level, NextStep: a.NextStep, Metadata: kept,
	})
	if err != nil {
		return nil, fault.Rename(err, "parent_id", "initiative_id", "body", "message")
	}
	return reply{"message": fmt.Sprintf("Activity saved: %s [%s]", e.Title, cmp.Or(a.Phase, "execution"))}, nil
}

var progressTool = tool(bridge.Tool{
	Name: "orgx_report_progress", AllOf: scopes{op.InitiativesWrite},
	Description: "Say how far your work has come. It changes no status.",
}, progress)

type progressArgs struct {
	runContext
	Summary     string   `json:"summary"`
	Phase       string   `json:"phase" enum:"researching,implementing,testing,reviewing,blocked"`
	ProgressPct *float64 `json:"progress_pct,omitzero" max:"100"`
	NextStep    string   `json:"next_step,omitzero"`
}

var phases = map[string]string{"researching": "intent", "implementing": "execution", "testing": "execution", "reviewing": "review", "blocked": "blocked"}

func progress(s *bridge.Session, a progressArgs) (reply, error) {
	activity := activityArgs{runContext: a.runContext, Message: a.Summary, Phase: phases[a.Phase], ProgressPct: a.ProgressPct, NextStep: a.NextStep}
	if a.Phase == "blocked" {
		activity.Level = "warn"
	} else if dialect.Value(a.ProgressPct) == 100 {
		activity.Phase = "completed"
	}
	return emit(s, activity)
}

var decisionTool = tool(bridge.Tool{
	Name: "orgx_request_decision", AllOf: scopes{op.DecisionsWrite},
	Description: "Ask the owner a question. Their answer comes with a later call of yours.",
}, requestDecision)

type decisionArgs struct {
	runContext
	Question string         `json:"question"`
	Urgency  graph.Priority `json:"urgency"`
	Context  string         `json:"context,omitzero"`
	Options  []string       `json:"options,omitzero" max:"10"`
	Blocking *bool          `json:"blocking,omitzero" jsonschema:"Whether work waits. Unless given, a run's task does and an initiative does not."`
}

func requestDecision(s *bridge.Session, a decisionArgs) (reply, error) {
	subject, err := a.subject(s)
	if err != nil {
		return nil, err
	}
	title, body := graph.Clip(graph.OneLine(a.Question), graph.MaxTitle), a.Context
	if title != a.Question {
		body = paragraphs(a.Question, body)
	}
	d, err := s.Call(decision.Ask, decision.AskInput{Title: title, Body: body, ParentID: subject, Options: a.Options, Urgency: a.Urgency, Blocking: a.Blocking})
	if err != nil {
		return nil, fault.Rename(err, "parent_id", "initiative_id", "body", "context")
	}
	message := fmt.Sprintf("Asked the owner: %s. The answer comes with a later call.", d.Name())
	return reply{"message": message, "decision_id": d.ID, "blocking": d.Decision.Blocking, "review_url": s.Link(d.ID)}, nil
}

var artifactTool = tool(bridge.Tool{
	Name: "orgx_register_artifact", AllOf: scopes{op.InitiativesWrite},
	Description: "Attach what you made to work, with a url or its content. On a task it counts as proof.",
}, registerArtifact)

type artifactArgs struct {
	Name         string   `json:"name"`
	ArtifactType string   `json:"artifact_type" jsonschema:"Such as engineering.pr."`
	URL          string   `json:"url,omitzero" jsonschema:"A permanent link or an absolute path."`
	Content      string   `json:"content,omitzero"`
	Description  string   `json:"description,omitzero"`
	EntityType   string   `json:"entity_type,omitzero" enum:"initiative,workstream,milestone,task,decision,project"`
	EntityID     string   `json:"entity_id,omitzero" ref:""`
	InitiativeID string   `json:"initiative_id,omitzero" ref:""`
	Confidence   *float64 `json:"confidence_score,omitzero" max:"1"`
	Metadata     metadata `json:"metadata,omitzero" jsonschema:"With atomic_unit_type, the fields of that unit."`
	QueueRef     struct {
		InitiativeID string `json:"initiative_id,omitzero" ref:""`
		WorkstreamID string `json:"workstream_id,omitzero" ref:""`
		TaskID       string `json:"task_id,omitzero" ref:""`
	} `json:"queue_ref,omitzero"`
	RunRef struct {
		RunID         string `json:"run_id,omitzero" ref:""`
		CorrelationID string `json:"correlation_id,omitzero"`
		SessionID     string `json:"session_id,omitzero"`
	} `json:"run_ref,omitzero"`
}

// orgxPage matches the pages that show work, which are no evidence of it.
var orgxPage = regexp.MustCompile(`(?i)^https?://(([^/]+\.)?useorgx\.com/(live|artifacts|console)|(127\.0\.0\.1|localhost)(:\d+)?/orgx/live)\b`)

func (a artifactArgs) checkURL() error {
	link, err := url.Parse(a.URL)
	isLink := err == nil && link.Scheme != "" && (link.Host != "" || link.Scheme == "file")
	switch {
	case strings.TrimSpace(a.URL+a.Content) == "":
		return fault.Invalid("url", "or content is required; give a link, an absolute path or the content")
	case a.URL != "" && !isLink && !filepath.IsAbs(a.URL) || orgxPage.MatchString(a.URL):
		return fault.Invalid("url", "must be a link to the thing itself, such as a pull request, or an absolute path")
	}
	return nil
}

func registerArtifact(s *bridge.Session, a artifactArgs) (_ reply, err error) {
	if err := cmp.Or(a.checkURL(), sendOnce(s, a)); err != nil {
		return nil, err
	}
	parent := cmp.Or(a.EntityID, a.QueueRef.TaskID)
	if parent == "" {
		at := runContext{RunID: a.RunRef.RunID, InitiativeID: cmp.Or(a.QueueRef.WorkstreamID, a.InitiativeID, a.QueueRef.InitiativeID)}
		if parent, err = at.needSubject(s); err != nil {
			return nil, fault.Rename(err, "initiative_id", "entity_id or initiative_id")
		}
	}
	hash, err := op.Digest(a.URL, a.Content)
	if err != nil {
		return nil, err
	}
	gaps := work.UnitGaps(a.ArtifactType, a.Metadata)
	kept, err := keep(a.Metadata, object{
		"confidence_score": a.Confidence, "queue_ref": a.QueueRef, "run_ref": a.RunRef, "artifact_hash": hash, "schema_validated": jsontext.Value(fmt.Sprint(gaps == nil)),
	})
	if err != nil {
		return nil, err
	}
	e, err := s.Call(work.Create, work.CreateInput{
		Type: graph.Artifact, ParentID: parent, Title: a.Name, Kind: a.ArtifactType, URL: a.URL, Body: paragraphs(a.Description, a.Content), Metadata: kept,
	})
	if err != nil {
		return nil, fault.Rename(err, "parent_id", "entity_id", "title", "name", "kind", "artifact_type", "body", "content")
	}
	var warnings []string
	for _, field := range gaps {
		warnings = append(warnings, fmt.Sprintf("metadata.%s is missing or not valid, so its schema is not validated.", field))
	}
	return reply{
		"message": "Registered " + e.Name() + ".", "ok": true, "artifact_id": e.ID, "artifact_url": s.Link(e.ID), "entity_id": e.ParentID,
		"created": !s.Replayed, "persistence": "local", "warnings": warnings,
	}, nil
}
