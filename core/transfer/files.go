package transfer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"orghub/core/fault"
	"orghub/core/graph"
)

const maxFileBytes = 64 << 20

var markdownExtensions = []string{".md", ".markdown", ".mdx", ".mdc"}

// findFiles returns the canonical path of the file at root, or of each Markdown
// file in the folder there, and reports what it passes over.
func findFiles(root string, report *Report) (files []string, isFolder bool, err error) {
	if !filepath.IsAbs(root) {
		return nil, false, fault.Invalid("path", "must be absolute, as the hub reads it; got %q", graph.Clip(root, 200))
	}
	resolved, info, err := resolve(root)
	if err != nil {
		return nil, false, fault.Invalid("path", "%q cannot be read: %v; give a Markdown file or a folder", graph.Clip(root, 200), cause(err))
	}
	if report.Path = resolved; !info.IsDir() {
		return []string{resolved}, false, nil
	}
	err = filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
		hidden := strings.HasPrefix(entry.Name(), ".")
		switch {
		case path == resolved:
			return err
		case err != nil:
			report.skip(path, cause(err).Error())
		case entry.IsDir() && (hidden || entry.Name() == "node_modules"):
			report.skip(path, "hidden or third-party folder; import it by its own path")
			return filepath.SkipDir
		case entry.IsDir():
		default:
			if file := markdownFile(path, entry, hidden, report); file != "" {
				files = append(files, file)
			}
		}
		return nil
	})
	if err != nil {
		return nil, true, fault.Invalid("path", "%q cannot be read: %v", resolved, cause(err))
	}
	slices.Sort(files)
	return slices.Compact(files), true, nil // CLAUDE.md is often a link to AGENTS.md
}

// markdownFile returns the canonical path of an entry to import, or "".
func markdownFile(path string, entry fs.DirEntry, hidden bool, report *Report) string {
	isMarkdown := slices.Contains(markdownExtensions, strings.ToLower(filepath.Ext(path)))
	file := path
	if entry.Type() == fs.ModeSymlink {
		target, info, err := resolve(path)
		if err != nil {
			report.skip(path, "broken link: "+cause(err).Error())
			return ""
		}
		if info.IsDir() {
			report.skip(path, "link to a folder; import it by its own path")
			return ""
		}
		file = target
	}
	switch {
	case !isMarkdown:
		report.OtherFiles++
	case hidden:
		report.skip(path, "hidden file; import it by its own path")
	default:
		return file
	}
	return ""
}

// resolve returns the one spelling of a path by which its notes are found again.
func resolve(path string) (string, fs.FileInfo, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", nil, err
	}
	info, err := os.Stat(path)
	return storedSpelling(path), info, err
}

// storedSpelling corrects the case of a path, for file systems that ignore it.
func storedSpelling(path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path {
		return path
	}
	// A folder that cannot be listed leaves the name as it was given.
	if entries, err := os.ReadDir(parent); err == nil {
		i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), name) })
		if i >= 0 && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name }) {
			name = entries[i].Name()
		}
	}
	return filepath.Join(storedSpelling(parent), name)
}

// readDocument reads and parses a file, and says when it was last changed.
func readDocument(path string) (*document, time.Time, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, time.Time{}, cause(err)
	case !info.Mode().IsRegular():
		return nil, time.Time{}, errors.New("not a regular file")
	case info.Size() > maxFileBytes:
		return nil, time.Time{}, fmt.Errorf("larger than %d MiB; split it", maxFileBytes>>20)
	}
	if err := graph.CheckLine("its path", path, graph.MaxURL); err != nil {
		return nil, time.Time{}, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, time.Time{}, cause(err)
	}
	d, err := parseDocument(filepath.Base(path), data)
	return d, info.ModTime().UTC().Truncate(time.Second), err
}

// cause drops the operation and path from a file error.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
