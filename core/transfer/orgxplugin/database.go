package orgxplugin

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"

	"orghub/core/transfer"
)

func (t *takeover) readDatabase(path string) (events []event, queuesAreStale bool, err error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	db, discard, err := transfer.OpenDatabase(path)
	if err != nil {
		return nil, false, err
	}
	defer func() { err = errors.Join(err, discard()) }()

	var tables int
	err = db.QueryRowContext(t.call.Ctx, `SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name IN ('kv_meta', 'outbox_events')`).Scan(&tables)
	if err != nil || tables < 2 {
		return nil, false, err
	}
	err = db.QueryRowContext(t.call.Ctx, `SELECT count(*) > 0 FROM kv_meta WHERE key = 'outbox_events_imported_v1'`).Scan(&queuesAreStale)
	if err != nil {
		return nil, false, err
	}
	events, err = t.selectEvents(db)
	return events, queuesAreStale, err
}

func (t *takeover) selectEvents(db *sql.DB) (events []event, err error) {
	rows, err := db.QueryContext(t.call.Ctx, `SELECT event_id, event_type, timestamp, payload_json FROM outbox_events ORDER BY timestamp, rowid`)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		var e event
		var payload []byte
		if err := rows.Scan(&e.ID, &e.Type, &e.Timestamp, &payload); err != nil {
			return nil, err
		}
		if err := t.decode(payload, &e.Payload); err != nil {
			t.report.skip("event %s: %v", e.ID, err)
			continue
		}
		events = append(events, e)
	}
	return events, rows.Err()
}
