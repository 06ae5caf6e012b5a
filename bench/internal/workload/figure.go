package workload

import (
	"fmt"
	"strconv"
	"time"

	"github.com/collabhub/collabhub/bench/internal/histogram"
)

// A Figure is one result of a run.
type Figure struct {
	Name     string
	Unit     string // empty for a count
	Value    float64
	Decimals int
}

// Text returns the value, rounded.
func (f Figure) Text() string { return strconv.FormatFloat(f.Value, 'f', f.Decimals, 64) }

func count(name string, n int64) Figure { return Figure{Name: name, Value: float64(n)} }

func seconds(name string, took time.Duration) Figure { return Figure{name, "s", took.Seconds(), 2} }

func percentile(name string, h *histogram.Histogram, p float64) Figure {
	return Figure{fmt.Sprintf("%s, p%v", name, p), "ms", float64(h.Percentile(p)) / float64(time.Millisecond), 3}
}

func cpuPerDelivery(whose string, used time.Duration, deliveries int64) Figure {
	return Figure{"CPU per delivery, " + whose, "µs", float64(used.Microseconds()) / float64(deliveries), 2}
}

func load(whose string, used, elapsed time.Duration) Figure {
	return Figure{"load, " + whose, "% of a core", 100 * float64(used) / float64(elapsed), 0}
}
