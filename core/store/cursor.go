package store

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"
)

// A cursor walks the keys under a prefix in order, as they stood when it was
// made, with the view's overlay laid over Badger's.
type cursor struct {
	stored *badger.Iterator
	own    []entry // the overlay's entries, sorted
	at     int     // the position in own
	onOwn  bool    // whether the current key is own[at]
}

type entry struct {
	key []byte
	write
}

// cursor returns a cursor at the first key that has the prefix.
func (v *View) cursor(prefix string) *cursor { return v.cursorFrom(prefix, prefix) }

// cursorFrom returns a cursor at the first key from start on that has the prefix.
func (v *View) cursorFrom(prefix, start string) *cursor {
	c := &cursor{stored: v.txn.NewIterator(badger.IteratorOptions{Prefix: []byte(prefix)})}
	for key, w := range v.overlay {
		if strings.HasPrefix(key, prefix) {
			c.own = append(c.own, entry{[]byte(key), w})
		}
	}
	slices.SortFunc(c.own, func(a, b entry) int { return bytes.Compare(a.key, b.key) })
	c.seek(start)
	return c
}

func (c *cursor) seek(key string) {
	target := []byte(key)
	c.stored.Seek(target)
	c.at, _ = slices.BinarySearchFunc(c.own, target, func(e entry, k []byte) int { return bytes.Compare(e.key, k) })
	c.settle()
}

// settle picks the side with the lower key, and passes over deletions.
func (c *cursor) settle() {
	for ; c.at < len(c.own); c.at++ {
		if c.stored.Valid() {
			order := bytes.Compare(c.stored.Item().Key(), c.own[c.at].key)
			if order < 0 {
				break
			}
			if order == 0 {
				c.stored.Next()
			}
		}
		if c.own[c.at].value != nil {
			c.onOwn = true
			return
		}
	}
	c.onOwn = false
}

func (c *cursor) valid() bool { return c.onOwn || c.stored.Valid() }

func (c *cursor) next() {
	if c.onOwn {
		c.at++
	} else {
		c.stored.Next()
	}
	c.settle()
}

// key is valid until the cursor moves.
func (c *cursor) key() []byte {
	if c.onOwn {
		return c.own[c.at].key
	}
	return c.stored.Item().Key()
}

func (c *cursor) value() ([]byte, error) {
	if c.onOwn {
		return c.own[c.at].value, nil
	}
	return c.stored.Item().ValueCopy(nil)
}

func (c *cursor) close() { c.stored.Close() }
