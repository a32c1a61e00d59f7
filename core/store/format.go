package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/natefinch/atomic"

	"orghub/core/graph"
)

// Format is the version of the key layout and of the stored JSON.
const Format = 2

func formatFile(dir string) string { return filepath.Join(dir, "FORMAT") }

func stampFormat(dir string) error {
	return atomic.WriteFile(formatFile(dir), strings.NewReader(strconv.Itoa(Format)+"\n"))
}

// checkFormat stamps a new store and refuses one that this build cannot read.
// The version is a file beside Badger's, because opening Badger already writes.
func checkFormat(dir string) (int, error) {
	path := formatFile(dir)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Format, stampFormat(dir)
	}
	if err != nil {
		return 0, fmt.Errorf("read the store's format: %w", err)
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil || version < 1 {
		return 0, fmt.Errorf("%s should hold the store's format number, but holds %.20q; restore it from a copy of the data folder", path, data)
	}
	if version > Format {
		return 0, fmt.Errorf("the store in %s has format %d and this orghub reads up to %d; it was left untouched, so upgrade orghub", dir, version, Format)
	}
	return version, nil
}

// upgrade writes the indexes of tasks and runs anew, which is all that an older
// format lacks. If it is cut short, the next start does it again.
func (s *Store) upgrade() error {
	workspaces, err := s.Read(func(v *View) ([]*graph.Entity, error) { return Take(v.Workspaces(), -1) })
	if err != nil {
		return err
	}
	for _, workspace := range workspaces {
		q := Query{Workspace: workspace.ID, Types: []graph.Type{graph.Task, graph.Run}, Limit: 500}
		for more := true; more; more = q.Before != 0 {
			page, err := s.Read(func(v *View) (Page, error) { return v.List(q) })
			if err != nil {
				return err
			}
			if err := s.Update(context.Background(), ByHub, func(tx *Tx) error { return tx.reindex(page.Items) }); err != nil {
				return err
			}
			q.Before = page.Next
		}
	}
	return stampFormat(s.dir)
}

func (tx *Tx) reindex(items []graph.Encoded) error {
	for _, item := range items {
		e, err := item.Decode()
		if err != nil {
			return err
		}
		if rank := e.QueueRank(); rank != "" { // in format 1 it had no place
			tx.overlay[queuePrefix(e.WorkspaceID)+strings.TrimSuffix(rank, graph.PlaceKey(e.Place()))+bigEndian(e.Ordinal)] = write{}
		}
		for key, value := range indexEntries(e) {
			tx.set(key, []byte(value))
		}
	}
	return nil
}
