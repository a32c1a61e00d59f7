package store

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func saveWords(t *testing.T, s *Store, seq uint64) bool {
	t.Helper()
	saved, err := s.SaveDerived("words", seq, func(w io.Writer) error {
		_, err := io.WriteString(w, "some words")
		return err
	})
	must(t, err)
	return saved
}

func loadWords(t *testing.T, s *Store) (words string, seq uint64) {
	t.Helper()
	seq, err := s.LoadDerived("words", func(r io.Reader) error {
		read, err := io.ReadAll(r)
		words = string(read)
		return err
	})
	must(t, err)
	return words, seq
}

func TestADerivedFileIsLoadedOnlyWhileItHolds(t *testing.T) {
	s := open(t, t.TempDir())
	path := filepath.Join(s.dir, derivedDir, "words")
	create(t, s, note("first"))
	other := open(t, t.TempDir())
	create(t, other, note("first"))
	saveWords(t, other, 1)

	create(t, s, note("second"))
	if saveWords(t, s, 1) {
		t.Error("what lacks a change was saved")
	}
	for name, spoil := range map[string]func(){
		"cut short": func() { must(t, os.Truncate(path, 20)) },
		"altered": func() {
			whole, err := os.ReadFile(path)
			must(t, err)
			must(t, os.WriteFile(path, append([]byte("S"), whole[1:]...), 0o600))
		},
		"of another history": func() { must(t, os.Rename(filepath.Join(other.dir, derivedDir, "words"), path)) },
		"of another program": func() {
			mine := program
			program = "an older one"
			saveWords(t, s, s.Seq())
			program = mine
		},
		"from before a rewrite": func() { must(t, s.Rewrite(t.Context(), asItIs)) },
	} {
		at := s.Seq()
		saveWords(t, s, at)
		create(t, s, note("later"))
		if words, seq := loadWords(t, s); words != "some words" || seq != at {
			t.Fatalf("loaded %q at %d, not what was saved at %d", words, seq, at)
		}
		spoil()
		if words, seq := loadWords(t, s); words != "" || seq != 0 {
			t.Errorf("a file that is %s gave %q at %d", name, words, seq)
		}
	}
}
