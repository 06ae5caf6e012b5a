package cow

import (
	"iter"
	"maps"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestAMapAgreesWithGosAndWhatIsFrozenStays(t *testing.T) {
	for _, keys := range []int{1, 7, 100, 5 * chunkEntries} {
		random := rand.New(rand.NewPCG(uint64(keys), 0))
		var m Map[int]
		model := map[string]int{}
		var frozen []iter.Seq2[string, int]
		var then []map[string]int
		for step := 1; step <= 60_000; step++ {
			key := strconv.Itoa(random.IntN(keys))
			want, present := model[key]
			if got, ok := m.Get(key); got != want || ok != present || m.Len() != len(model) {
				t.Fatalf("step %d: %s is %d among %d keys, want %d among %d", step, key, got, m.Len(), want, len(model))
			}
			var old int
			// The map fills and drains in turn, so that it crosses the ends of chunks both ways.
			if draining := step/10_000%2 == 1; draining == (random.IntN(10) > 0) {
				old = m.Delete(key)
				delete(model, key)
			} else {
				old, model[key] = m.Put(key, step), step
			}
			if old != want {
				t.Fatalf("step %d: %s was %d, want %d", step, key, old, want)
			}
			if random.IntN(1000) == 0 {
				frozen, then = append(frozen, m.Freeze()), append(then, maps.Clone(model))
			}
		}
		frozen, then = append(frozen, m.All()), append(then, model)
		for i := range frozen {
			if !maps.Equal(maps.Collect(frozen[i]), then[i]) {
				t.Fatalf("with %d keys, view %d is not what the map held", keys, i)
			}
		}
	}
}
