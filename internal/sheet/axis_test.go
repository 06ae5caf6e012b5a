package sheet

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnAxisMatchesAPlainList(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 0))
		axis, _ := ParseAxis(nil, 8)
		all, deleted := []int{0, 1, 2, 3, 4, 5, 6, 7}, map[int]bool{}
		for range 30 {
			id, count := random.IntN(len(all)+1)-1, 1+random.IntN(3)
			if id < 0 || random.IntN(3) == 0 {
				axis, _ = axis.Insert(id, count)
				for i := range count {
					all = slices.Insert(all, slices.Index(all, id)+1+i, len(all))
				}
			} else {
				live := random.IntN(3) == 0
				runs := []Run{{id, count}, {id + count + random.IntN(2), 1}}[:1+random.IntN(2)]
				if marked, err := axis.Mark(runs, live); err == nil {
					axis = marked
					for _, r := range runs {
						for i := range r[1] {
							deleted[r[0]+i] = !live
						}
					}
				}
			}

			axis, _ = ParseAxis(axis.Encode(), 0)
			before := 0
			for _, id := range all {
				if index, live := axis.Index(id); index != before || live == deleted[id] || live && axis.ID(index) != id {
					t.Fatalf("seed %d: in %s, %d is at %d (%v), want %d", seed, axis.Encode(), id, index, live, before)
				} else if live {
					before++
				}
			}
			if axis.Len() != before || before == 0 || axis.Has(len(all)) {
				t.Fatalf("seed %d: %s has %d, want %d", seed, axis.Encode(), axis.Len(), before)
			}
		}
	}
}

func TestACellHasOnlyOneKey(t *testing.T) {
	for _, key := range []string{"s1:0:0", "s1:12:3:style", "s1:4::style", "s1::2:style"} {
		if k, ok := ParseKey(key); !ok || k.String() != key {
			t.Errorf("%s reads as %s, %v", key, k, ok)
		}
	}
	for _, key := range []string{"s1", "s1:rows", "s1:01:0", "s1:+1:0", "s1:-1:0", "s1:1_0:0", "s1:1:", "s1:::style", "s1:1:1:", "s1:1:1:1", "s1:1:style", "s1:99999999999:0"} {
		if k, ok := ParseKey(key); ok {
			t.Errorf("%s reads as %s", key, k)
		}
	}
}
