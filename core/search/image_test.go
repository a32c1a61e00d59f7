package search

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"
)

func TestADecodedIndexAnswersAndGrowsLikeItsOriginal(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	word := func() string { return fmt.Sprintf("word%c%c", 'a'+rng.IntN(26), 'a'+rng.IntN(26)) }
	original, decoded := new(Index[int, int]), new(Index[int, int])
	for step := range 2000 {
		if step%97 == 0 || step < 4 {
			var saved bytes.Buffer
			err := decoded.Encode(gob.NewEncoder(&saved))
			if err == nil {
				decoded, err = Decode[int, int](gob.NewDecoder(&saved))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
		key := rng.IntN(300)
		r := Record{Title: word(), Body: word() + " " + word() + "?", At: daysAgo(rng.IntN(20)), Role: Role(rng.IntN(4)), Standing: int8(rng.IntN(3))}
		if step > 2 {
			r.Thread, r.Author = fmt.Sprint(rng.IntN(20)), []string{"wren", "finch"}[rng.IntN(2)]
		}
		remove := rng.IntN(5) == 0
		for _, ix := range []*Index[int, int]{original, decoded} {
			if remove {
				ix.Remove(key)
			} else {
				ix.Put(key, step, r)
			}
		}
		text := word() + " " + word()[:5] + []string{"", " wren", " last week"}[step%3]
		if got, want := hitsOf(decoded, parse(text), 5, nil), hitsOf(original, parse(text), 5, nil); !reflect.DeepEqual(got, want) {
			t.Fatalf("step %d, %q:\ngot  %+v\nwant %+v", step, text, got, want)
		}
	}
}
