package transfer

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"orghub/core/graph"
	"orghub/core/op"
	"orghub/core/store"
)

// The operations with which a page, which has no file dialog, helps the owner to a path.
var (
	Discover = op.Op[op.InWorkspace, op.Page[Finding]]{
		Name:      "import.discover",
		Summary:   "List the Markdown memory that Claude Code, Codex and OpenClaw keep on this computer. Only names are read.",
		OwnerOnly: "look for files",
	}
	CompletePath = op.Op[PathInput, Completion]{
		Name:      "path.complete",
		Summary:   "List the files and folders whose paths start with some text.",
		OwnerOnly: "look for files",
	}
)

// A Finding is a file or folder that import.markdown can take.
type Finding struct {
	Tool     string `json:"tool"`
	Path     string `json:"path"`
	Files    int    `json:"files"`
	Imported bool   `json:"imported" jsonschema:"Each file has been imported before."`
}

// PathInput is a path as far as it has been typed.
type PathInput struct {
	op.InWorkspace
	Text string `json:"text,omitzero" max:"4096" jsonschema:"It starts in the home folder unless it is absolute; ~ is that folder."`
}

// A Completion is what a typed path means, and how it could go on.
type Completion struct {
	Path    string   `json:"path" jsonschema:"The text as an absolute path."`
	Choices []string `json:"choices" jsonschema:"The first 50. A folder's ends with a separator."`
}

const maxChoices = 50

func discover(c *op.Call, v *store.View, _ op.InWorkspace) (page op.Page[Finding], _ error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return page, err
	}
	folder := func(variable, usual string) string { return cmp.Or(os.Getenv(variable), filepath.Join(home, usual)) }
	for _, tool := range []struct {
		name, root string
		patterns   []string
	}{
		{"Claude Code", folder("CLAUDE_CONFIG_DIR", ".claude"), []string{"CLAUDE.md", "projects/*/memory"}},
		{"Codex", folder("CODEX_HOME", ".codex"), []string{"AGENTS.md", "memories/MEMORY.md"}},
		{"OpenClaw", folder("OPENCLAW_STATE_DIR", ".openclaw"), []string{"workspace*/MEMORY.md", "workspace*/memory"}},
	} {
		for _, pattern := range tool.patterns {
			names, err := fs.Glob(os.DirFS(tool.root), pattern)
			if err != nil {
				return page, err
			}
			for _, name := range names {
				path := filepath.Join(tool.root, filepath.FromSlash(name))
				// What cannot be read is not worth offering.
				if files, _, err := findFiles(path, new(Report)); err == nil && len(files) > 0 {
					isNew := func(file string) bool { return v.Count(c.Workspace, graph.BySource(file)) == 0 }
					page.Items = append(page.Items, Finding{tool.name, path, len(files), !slices.ContainsFunc(files, isNew)})
				}
			}
		}
	}
	return page, nil
}

func completePath(_ *op.Call, in PathInput) (out Completion, _ error) {
	// File managers copy a path in quotes.
	text := strings.Trim(strings.TrimSpace(in.Text), `"'`)
	if text == "" || text == "~" {
		text = "~/"
	}
	absolute, err := fromHome(text)
	if err != nil {
		return out, err
	}
	out.Path = filepath.Clean(absolute)

	typed, start := filepath.Split(text)
	folder := strings.TrimSuffix(absolute, start)
	entries, _ := os.ReadDir(folder) // a path that is half typed has no choices
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(strings.ToLower(name), strings.ToLower(start)) || start == "" && name[0] == '.' {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
			name += string(filepath.Separator)
		}
		if out.Choices = append(out.Choices, typed+name); len(out.Choices) == maxChoices {
			break
		}
	}
	return out, nil
}

// fromHome makes a path absolute, and keeps its end as it was typed.
func fromHome(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	if len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		path = path[2:]
	}
	home, err := os.UserHomeDir()
	return home + string(filepath.Separator) + path, err
}
