package judge

import (
	"encoding/hex"
	"time"
	"uuid"

	"orghub/core/store"
)

// rulingLifetime bounds how much room rulings take.
const rulingLifetime = 90 * 24 * time.Hour

const (
	rulings  store.Table[*Ruling] = "ruling"    // by workspace and id
	rulingOf store.Table[string]  = "ruling-of" // a ruling's id, by entity and id
)

const rulingIDLength = 32

// newRulingID returns an id that sorts before every earlier one.
func newRulingID() string {
	id := uuid.NewV7()
	for i := range id {
		id[i] = ^id[i]
	}
	return hex.EncodeToString(id[:])
}

// Store keeps the ruling, so that it can be explained and replayed.
func (r *Ruling) Store(tx *store.Tx) error {
	if r.EntityID != "" {
		if err := rulingOf.PutFor(tx, r.EntityID+"/"+r.ID, r.ID, rulingLifetime); err != nil {
			return err
		}
	}
	return rulings.PutFor(tx, r.workspace+"/"+r.ID, r, rulingLifetime)
}
