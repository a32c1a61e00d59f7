package dispatch

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/graph"
)

// A report is a worker's last message. Members that it does not have, such as
// the rest of the OrgX plugin's, are ignored.
type report struct {
	Status    string `json:"status"`
	Summary   string `json:"summary"`
	Artifacts []struct {
		Name        string `json:"name"`
		Type        string `json:"artifact_type"`
		URL         string `json:"url"`
		Description string `json:"description"`
	} `json:"artifacts"`
	Questions []struct {
		Question string   `json:"question"`
		Summary  string   `json:"summary"`
		Options  []string `json:"options"`
		Urgency  string   `json:"urgency"`
		Blocking *bool    `json:"blocking"`
	} `json:"decisions_needed"`
}

// What a report can say.
const (
	reportCompleted = "completed"
	reportBlocked   = "blocked"
	reportQuestion  = "needs_decision"
	reportError     = "error"
)

// reportSchema lists every key as required, as OpenAI's strict mode demands.
const reportSchema = `{"type":"object","additionalProperties":false,"required":["status","summary","artifacts","decisions_needed"],"properties":{
"status":{"type":"string","enum":["completed","blocked","needs_decision","error"]},
"summary":{"type":"string"},
"artifacts":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["name","artifact_type","url","description"],
  "properties":{"name":{"type":"string"},"artifact_type":{"type":"string"},"url":{"type":"string"},"description":{"type":"string"}}}},
"decisions_needed":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["question","summary","options","blocking"],
  "properties":{"question":{"type":"string"},"summary":{"type":"string"},"options":{"type":"array","items":{"type":"string"}},"blocking":{"type":"boolean"}}}}}}`

const (
	maxReportBytes = 1 << 20
	maxReportItems = 25
	// maxFalseStarts bounds the work on a message full of braces.
	maxFalseStarts = 200
)

// lastObject finds the last JSON object that has a key. It may be fenced or follow prose.
func lastObject(message, key string) (last jsontext.Value, _ error) {
	rest := message[max(len(message)-maxReportBytes, 0):]
	for misses := 0; misses < maxFalseStarts; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		value, readErr := jsontext.NewDecoder(strings.NewReader(rest[start:])).ReadValue()
		if readErr != nil {
			if rest = rest[start+1:]; strings.HasPrefix(strings.TrimSpace(rest[:min(len(rest), 40)]), `"`) {
				misses++
			}
			continue
		}
		var has map[string]jsontext.Value
		if rest = rest[start+len(value):]; json.Unmarshal(value, &has) == nil && has[key] != nil {
			last = value
		}
	}
	switch {
	case strings.TrimSpace(message) == "":
		return nil, errors.New("it ended without a report")
	case last == nil:
		return nil, fmt.Errorf("it ended without a report, saying: %s", graph.Clip(graph.OneLine(message), 300))
	}
	return last, nil
}

func parseReport(message string) (r report, err error) {
	last, err := lastObject(message, "status")
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(last, &r); err != nil {
		return r, fmt.Errorf("its report is malformed: %w", err)
	}
	return r, r.validate()
}

func (r *report) validate() error {
	switch {
	case !slices.Contains([]string{reportCompleted, reportBlocked, reportQuestion, reportError}, r.Status):
		return fmt.Errorf("its report has the status %q, which is not completed, blocked, needs_decision or error", graph.Clip(r.Status, 40))
	case strings.TrimSpace(r.Summary) == "":
		return errors.New("its report has no summary")
	case len(r.Artifacts) > maxReportItems || len(r.Questions) > maxReportItems:
		return fmt.Errorf("its report has more than %d artifacts or questions", maxReportItems)
	}
	return nil
}

// locate returns where an artifact can be found. A file must be in the run's tree
// and hold something, or a worker could prove its work with a name it made up.
func locate(dir, address string) (string, error) {
	if u, err := url.Parse(address); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" {
		return address, nil
	}
	path := strings.TrimPrefix(address, "file://")
	if inside, err := filepath.Rel(dir, path); err == nil {
		path = inside
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	info, err := root.Stat(path)
	if err := errors.Join(err, root.Close()); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return "", fmt.Errorf("its report names the artifact %q, which is neither a link nor a file with content in its folder", graph.Clip(address, 200))
	}
	return filepath.Join(dir, path), nil
}
