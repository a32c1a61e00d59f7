package transfer

import (
	"sync"
	"sync/atomic"

	"orghub/core/op"
)

// ImportProgress is asked while an import's own call waits.
var ImportProgress = op.Op[struct{}, Progress]{
	Name:      "import.progress",
	Summary:   "Say how far the import that is running has come.",
	OwnerOnly: "watch an import",
}

// Progress counts an import's steps, such as records or files.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total" jsonschema:"Zero if no import is running, or it is still reading."`
}

// A Meter runs one import at a time, and knows how far it has come. Two that
// planned on the same snapshot would each add everything.
type Meter struct {
	turn        sync.Mutex
	done, total atomic.Int64
}

// Begin waits for the import's turn, and returns the function that ends it.
func (m *Meter) Begin() (end func()) {
	m.turn.Lock()
	return func() {
		m.total.Store(0)
		m.done.Store(0)
		m.turn.Unlock()
	}
}

// Expect adds steps to those that are to be taken.
func (m *Meter) Expect(steps int) { m.total.Add(int64(steps)) }

// Advance counts steps as taken.
func (m *Meter) Advance(steps int) { m.done.Add(int64(steps)) }

func (m *Meter) progress(*op.Call, struct{}) (Progress, error) {
	total := m.total.Load()
	return Progress{Done: min(m.done.Load(), total), Total: total}, nil
}
