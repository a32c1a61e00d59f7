package missioncontrol

import (
	"bytes"
	"database/sql"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"orghub/core/transfer"
)

const (
	databaseFile = "mc.db"
	maxFile      = 1 << 30
	maxExport    = 64 << 20
	maxRows      = 1_000_000
)

// tables are those that the import reads, from both layouts.
var tables = []string{
	"workspaces", "agents", "tasks", "task_activities", "task_deliverables", "task_checkpoints",
	"events", "openclaw_sessions", "agent_sessions", "objectives", "documents", "document_pages",
}

// knowledgeTable is the name that the export's entries go by.
const knowledgeTable = "knowledge"

// read fills the tables from a database, its folder or a knowledge export.
func (im *importer) read(path string) (err error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, databaseFile)
	}
	if _, err := transfer.StatFile(path, maxFile); err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	const magic = "SQLite format 3\x00"
	head, err := io.ReadAll(io.LimitReader(file, int64(len(magic))))
	if err != nil {
		return err
	}
	if string(head) == magic {
		return im.readDatabase(path)
	}
	return im.readKnowledge(io.MultiReader(bytes.NewReader(head), file))
}

func (im *importer) readKnowledge(file io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxExport+1))
	if err != nil {
		return err
	}
	if len(text) > maxExport {
		return fmt.Errorf("it is over the limit of %d MiB", maxExport>>20)
	}
	var export struct {
		Entries []Row `json:"entries"`
	}
	into := any(&export)
	if jsontext.Value(text).Kind() == '[' {
		into = &export.Entries
	}
	if err := json.Unmarshal(im.Catalog.Clean(text), into, jsontext.AllowInvalidUTF8(true)); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return fmt.Errorf("it is neither an SQLite database nor valid JSON, from byte %d", syntax.ByteOffset)
		}
		return errors.New("its entries are not a list of objects")
	}
	if export.Entries == nil {
		return errors.New("it has no list named entries")
	}
	im.rows[knowledgeTable] = export.Entries
	return nil
}

func (im *importer) readDatabase(path string) (err error) {
	db, discard, err := transfer.OpenDatabase(path)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, discard()) }()
	present, err := im.query(db, `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite_%' ORDER BY name`)
	if err != nil {
		return err
	}
	for _, table := range present {
		name := table.Text("name")
		if !slices.Contains(tables, name) {
			im.skip("table "+name, "orghub has no place for it")
			continue
		}
		rows, err := im.query(db, "SELECT * FROM "+name) // one of our own names
		if err != nil {
			return fmt.Errorf("its table %s cannot be read: %w", name, err)
		}
		im.rows[name] = oldestFirst(rows)
	}
	for _, needed := range []string{"workspaces", "tasks"} {
		if _, there := im.rows[needed]; !there {
			return fmt.Errorf("it has no table named %s, so it is not Mission Control's database", needed)
		}
	}
	return nil
}

func (im *importer) query(db *sql.DB, query string) (all []Row, err error) {
	rows, err := db.QueryContext(im.call.Ctx, query)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	values, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}
	for rows.Next() {
		if len(all) == maxRows {
			return nil, fmt.Errorf("it has more than %d rows", maxRows)
		}
		if err := rows.Scan(into...); err != nil {
			return nil, err
		}
		row := make(Row, len(columns))
		for i, column := range columns {
			row[column] = im.clean(values[i])
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

// clean makes a column's value one that JSON has, and takes secrets out before anything can clip them.
func (im *importer) clean(value any) any {
	switch v := value.(type) {
	case []byte:
		return im.clean(string(v))
	case string:
		return string(im.Catalog.Clean([]byte(strings.ToValidUTF8(v, "\uFFFD"))))
	case int64:
		return float64(v)
	case time.Time:
		return Stamp(v)
	}
	return value
}

// oldestFirst sorts by time, which the text of two formats does not.
func oldestFirst(rows []Row) []Row {
	type dated struct {
		at  time.Time
		row Row
	}
	all := make([]dated, len(rows))
	for i, row := range rows {
		all[i] = dated{row.Time("created_at"), row}
	}
	slices.SortStableFunc(all, func(a, b dated) int { return a.at.Compare(b.at) })
	for i := range all {
		rows[i] = all[i].row
	}
	return rows
}
