package quota

import "testing"

func TestMemoryIsTrimmedOnceAfterABurst(t *testing.T) {
	const mib = 1 << 20
	var tr trimmer
	for i, look := range []struct {
		allocated, live uint64
		due             bool
	}{
		{50 * mib, 10 * mib, false}, {90 * mib, 20 * mib, false}, {90 * mib, 20 * mib, true}, {90 * mib, 20 * mib, false},
		{100 * mib, 400 * mib, false}, {100 * mib, 400 * mib, false},
	} {
		if tr.due(look.allocated, look.live) != look.due {
			t.Errorf("look %d: want %v", i, look.due)
		}
	}
}
