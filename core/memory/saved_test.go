package memory_test

import (
	"context"
	"fmt"
	"io"
	"testing"

	"orghub/core/graph"
	"orghub/core/store"
	"orghub/core/work"
)

func TestASavedIndexTakesUpWhatChangedSince(t *testing.T) {
	c := newOwner(t)
	kept, edited := c.note("Invoices go out on Fridays", ""), c.note("Refunds need a reason", "")
	for batch := range 4 { // enough to be worth saving
		err := c.store.Update(t.Context(), store.ByHub, func(tx *store.Tx) (err error) {
			for i := 0; i < 500 && err == nil; i++ {
				err = tx.Create(&graph.Entity{Type: graph.Note, WorkspaceID: c.caller.WorkspaceID, Title: fmt.Sprint(batch, i)})
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	c.finds(query("invoices"), kept)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := c.memory.Run(stopped); err != nil {
		t.Fatal(err)
	}
	if seq, err := c.store.LoadDerived("search", func(io.Reader) error { return nil }); err != nil || seq != c.store.Seq() {
		t.Fatalf("stopping saved the index at change %d of %d: %v", seq, c.store.Seq(), err)
	}

	c.edit(edited, work.Patch{Body: new("Discounts need a reason")})
	added := c.note("Payroll is monthly", "")
	c.finds(query("invoices"), kept)
	c.finds(query("discounts"), edited)
	c.finds(query("refunds"))
	c.finds(query("payroll"), added)
}
