package histogram_test

import (
	"testing"
	"time"

	"github.com/collabhub/collabhub/bench/internal/histogram"
)

func TestPercentilesAreAtMostOnePercentHigh(t *testing.T) {
	var h histogram.Histogram
	for _, unit := range []time.Duration{time.Nanosecond, time.Microsecond, time.Millisecond, time.Hour} {
		h.Reset()
		for i := range 1000 {
			h.Record(time.Duration(i+1) * unit)
		}
		if got := h.Count(); got != 1000 {
			t.Errorf("counted %d, want 1000", got)
		}
		for p, want := range map[float64]time.Duration{1: 10 * unit, 50: 500 * unit, 99: 990 * unit, 100: 1000 * unit} {
			if got := h.Percentile(p); got < want || got > want+want/100 {
				t.Errorf("p%v is %v, want %v", p, got, want)
			}
		}
	}
}
