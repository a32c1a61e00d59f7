package transfer

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // the driver
)

const maxDatabase = 1 << 30

// OpenDatabase opens a copy of an SQLite database, since SQLite writes beside one
// even to read it. discard closes and removes the copy.
func OpenDatabase(path string) (db *sql.DB, discard func() error, err error) {
	if path, err = filepath.EvalSymlinks(path); err != nil { // its log lies beside the real file
		return nil, nil, err
	}
	folder, err := os.MkdirTemp("", "orghub-import-")
	if err != nil {
		return nil, nil, err
	}
	duplicate := filepath.Join(folder, "copy.db")
	if err = copyDatabase(path, duplicate); err == nil {
		db, err = sql.Open("sqlite", duplicate)
	}
	if err != nil {
		return nil, nil, errors.Join(err, os.RemoveAll(folder))
	}
	return db, func() error { return errors.Join(db.Close(), os.RemoveAll(folder)) }, nil
}

// copyDatabase takes the write-ahead log too, which holds the newest rows.
func copyDatabase(from, to string) error {
	before, err := StatFile(from, maxDatabase)
	if err != nil {
		return err
	}
	if err := copyFile(from, to); err != nil {
		return err
	}
	if err := copyFile(from+"-wal", to+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A checkpoint in between would have moved rows from the second file into the first.
	after, err := os.Stat(from)
	if err == nil && !after.ModTime().Equal(before.ModTime()) {
		return errors.New("it changed while it was being copied")
	}
	return err
}

func copyFile(from, to string) error {
	if _, err := StatFile(from, maxDatabase); err != nil {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	target, err := os.Create(to)
	if err != nil {
		return errors.Join(err, source.Close())
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, source.Close(), target.Close())
}

// StatFile refuses what is not a plain file within a limit in bytes.
func StatFile(path string, limit int64) (fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is over the limit of %d MiB", limit>>20)
	}
	return info, nil
}
