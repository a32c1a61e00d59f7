// Package runner holds what all runtimes share: finding a program, running it
// so that nothing outlives it, and reporting what it does without its secrets.
package runner

import (
	"cmp"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"orghub/core/dispatch/worker"
	"orghub/core/graph"
	"orghub/core/secret"
)

const (
	// Server is the hub's name among a runtime's MCP servers. It differs from the
	// owner's own entry, with which a runtime would merge it.
	Server = "orghub_run"

	maxEntry   = 8000 // characters of one log entry or action
	maxFailure = 600
)

// A Run is a job under way. Every text leaves through it, and is redacted whole
// before it is shortened, so that no half of a secret is left.
type Run struct {
	worker.Job
	keys    *secret.Keys
	token   secret.Redactor
	events  worker.Events
	started sync.Once
}

// Begin returns the run of a job, with the job's Model settled.
func Begin(keys *secret.Keys, job worker.Job, events worker.Events) *Run {
	job.Model = cmp.Or(job.Model, job.Setup.Models[job.Tier])
	return &Run{Job: job, keys: keys, token: secret.Redactor{}.With(job.Token), events: events}
}

// Started reports that the job is under way, once however many programs it takes.
func (r *Run) Started(silent bool) { r.started.Do(func() { r.events.Started(silent) }) }

// InSession reports the session that a later job may resume.
func (r *Run) InSession(id string) { r.events.Session(r.redact([]byte(id))) }

// Log reports one readable entry, unless it is empty.
func (r *Run) Log(text string) { r.LogLine([]byte(text)) }

// LogLine is Log for a line of output.
func (r *Run) LogLine(line []byte) {
	if len(line) > 0 {
		r.events.Log(r.entry(line))
	}
}

// Action reports a tool call or command, and logs it.
func (r *Run) Action(tool, arguments string) {
	text := []byte(tool + " " + arguments)
	r.LogLine(text)
	r.events.Action(r.entry(text))
}

// Used reports what the job has used so far.
func (r *Run) Used(usage graph.Usage) { r.events.Usage(usage) }

// Finish makes an outcome fit to leave the runtime.
func (r *Run) Finish(out worker.Outcome) worker.Outcome {
	out.Final = r.redact([]byte(out.Final))
	out.Session = r.redact([]byte(out.Session))
	out.Model = r.redact([]byte(cmp.Or(out.Model, r.Model)))
	out.Failure = graph.Clip(r.redact([]byte(out.Failure)), maxFailure)
	return out
}

// Save writes a file in the run's private folder, and returns its path.
func (r *Run) Save(name string, content []byte) (string, error) {
	if err := os.MkdirAll(r.State, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(r.State, name)
	return path, os.WriteFile(path, content, 0o600)
}

// SaveJSON is Save for a runtime's settings.
func (r *Run) SaveJSON(name string, value any) (string, error) {
	content, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		return "", err
	}
	return r.Save(name, content)
}

// TempDir makes a temporary folder that no other run shares. The caller discards it.
func (r *Run) TempDir() (string, error) {
	dir := filepath.Join(r.State, "tmp")
	return dir, os.MkdirAll(dir, 0o700)
}

// Discard deletes something that the run no longer needs, and logs a failure to.
func (r *Run) Discard(path string) {
	if err := os.RemoveAll(path); err != nil {
		r.Log("orghub could not clean up after the run: " + err.Error())
	}
}

// PromptWithSchema is the prompt for a runtime that has no flag for a schema.
func (r *Run) PromptWithSchema() string {
	if len(r.Schema) == 0 {
		return r.Prompt
	}
	return r.Prompt + "\n\nYour last message must be one JSON object and nothing else, fitting this JSON Schema:\n" + string(r.Schema)
}

func (r *Run) redact(text []byte) string { return string(r.token.Redact(r.keys.Redact(text))) }

func (r *Run) entry(text []byte) string {
	text = r.token.Redact(r.keys.Redact(text))
	// No character is over four bytes, so this spares copying a huge line and loses nothing.
	head := text[:min(len(text), 4*(maxEntry+1))]
	return graph.Clip(strings.ToValidUTF8(string(head), "\uFFFD"), maxEntry)
}
