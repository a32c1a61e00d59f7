package topics

import (
	"cmp"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"orghub/core/dispatch"
	"orghub/core/graph"
	"orghub/core/store"
)

// news is what a change means to a version's topic. Without a version there is
// none, and without a heading it only calls for the topic.
type news struct {
	version *graph.Entity
	topic   string
	Post
}

// listed is how many tasks a kickoff or a summary names.
const listed = 20

// mayBeNews spares most changes a look at the store.
func mayBeNews(c *graph.Change) bool {
	switch c.Type {
	case graph.Milestone:
		return c.Action == graph.Created || c.Old["version"] != nil
	case graph.Task:
		return c.Old["status"] != nil
	}
	return c.Type == graph.Comment && c.Action == graph.Created
}

func newsOf(v *store.View, c *graph.Change, usernames map[string]string) (n news, err error) {
	e, err := v.Changed(c)
	if err != nil || e.Archived || e.Type == graph.Comment && e.Kind != dispatch.KindHandoff {
		return n, err
	}
	above, err := v.Ancestors(e)
	if err != nil {
		return n, err
	}
	levels := append([]*graph.Entity{e}, above...)
	at := slices.IndexFunc(levels, func(e *graph.Entity) bool { return e.Version != nil })
	project := slices.IndexFunc(levels, func(e *graph.Entity) bool { return e.Type == graph.Initiative })
	if at < 0 || project < 0 {
		return n, nil
	}
	version, err := versionAfter(v, levels[at], c.Seq)
	if err != nil || version == nil || version.Stage == graph.Planned && !version.Approved {
		return n, err
	}
	n = news{version: levels[at], topic: levels[project].Title + " v" + version.Name}
	switch e.Type {
	case graph.Comment:
		n.Heading, n.Text = "🔧 Handoff from "+e.Author, above[0].Ref()+" "+above[0].Title+"\n"+cmp.Or(e.Body, e.Title)
	case graph.Task:
		n.Heading, n.Text = headingOf(c.Status, e), strings.TrimSpace(e.Ref()+" "+c.Title+"\n"+e.Assignee)
	default:
		err = n.addStage(v, c, version, levels[project], usernames)
	}
	return n, err
}

// versionAfter returns a milestone's version as a change left it, since posts may lag far behind.
func versionAfter(v *store.View, milestone *graph.Entity, seq uint64) (*graph.Version, error) {
	var then []byte
	for later, err := range v.History(milestone.LastChange) {
		if err != nil {
			return nil, err
		}
		if later.Seq <= seq {
			break
		}
		if old := later.Old["version"]; old != nil {
			then = old
		}
	}
	if then == nil {
		return milestone.Version, nil
	}
	return decodeVersion(then)
}

func decodeVersion(encoded []byte) (version *graph.Version, err error) {
	err = json.Unmarshal(encoded, &version)
	return version, err
}

func headingOf(status graph.Status, task *graph.Entity) string {
	if status == graph.InReview && task.Ticket != nil && task.Ticket.Tester != "" {
		return "🧪 In QA"
	}
	return map[graph.Status]string{
		graph.InProgress: "⚙️ In progress", graph.InReview: "👀 In review", graph.Done: "✅ Done", graph.Blocked: "🚫 Blocked",
	}[status]
}

// addStage adds the kickoff or the summary, if the change started or shipped the version.
func (n *news) addStage(v *store.View, c *graph.Change, version *graph.Version, project *graph.Entity, usernames map[string]string) error {
	if old := c.Old["version"]; old != nil {
		if was, err := decodeVersion(old); err != nil || was != nil && was.Stage == version.Stage {
			return err
		}
	}
	tasks, err := v.Newest(store.Query{Workspace: c.WorkspaceID, Parent: n.version.ID, Types: []graph.Type{graph.Task}, Limit: listed})
	lines := []string{n.version.Title}
	for _, task := range slices.Backward(tasks) {
		lines = append(lines, "• "+task.Ref()+" "+graph.Clip(task.Title, 120))
	}
	counts := n.version.Counts()
	switch version.Stage {
	case graph.Current:
		n.Heading = fmt.Sprintf("🚀 %s has started: %s", n.topic, graph.Count(counts.Total, "task"))
		lines = append(lines, n.addOwners(project, usernames)...)
	case graph.Shipped:
		n.Heading = fmt.Sprintf("🏁 %s has shipped: %s done", n.topic, graph.Count(counts.Done, "task"))
	}
	n.Text = strings.Join(lines, "\n")
	return err
}

// addOwners notifies the project's three owners, and returns a line for each.
func (n *news) addOwners(project *graph.Entity, usernames map[string]string) (lines []string) {
	p := cmp.Or(project.Project, &graph.Project{})
	for _, owner := range [][2]string{{"Vision", p.VisionOwner}, {"Development", p.DevOwner}, {"QA", p.QAOwner}} {
		if owner[1] != "" {
			lines = append(lines, owner[0]+": "+owner[1])
		}
		if username := usernames[strings.ToLower(owner[1])]; username != "" && !slices.Contains(n.Notify, username) {
			n.Notify = append(n.Notify, username)
		}
	}
	return lines
}
