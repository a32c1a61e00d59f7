package op

import (
	"cmp"
	"strconv"

	"orghub/core/fault"
)

// Paging is embedded in the input of an operation that lists.
type Paging struct {
	Limit  int    `json:"limit,omitzero" max:"500" jsonschema:"How many to return; 50 unless given."`
	Cursor string `json:"cursor,omitzero" jsonschema:"The next_cursor of the page before."`
}

// ErrCursor refuses a cursor that does not belong to the list.
var ErrCursor error = fault.Invalid("cursor", "is not one that orghub gave; pass the last page's next_cursor, or leave it out")

// Size is how many items the page should hold.
func (p Paging) Size() int { return cmp.Or(p.Limit, 50) }

// Position is the number that the cursor stands for; zero for the first page.
func (p Paging) Position() (uint64, error) {
	if p.Cursor == "" {
		return 0, nil
	}
	position, err := strconv.ParseUint(p.Cursor, 36, 64)
	if err != nil {
		return 0, ErrCursor
	}
	return position, nil
}

// A Page is part of a list, newest first.
type Page[T any] struct {
	Items      []T    `json:"items"`
	NextCursor string `json:"next_cursor,omitzero" jsonschema:"Absent on the last page."`
}

// NewPage returns a page whose successor starts after next; zero means none.
func NewPage[T any](items []T, next uint64) Page[T] {
	page := Page[T]{Items: items}
	if next != 0 {
		page.NextCursor = strconv.FormatUint(next, 36)
	}
	return page
}
