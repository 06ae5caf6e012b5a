// Package histogram counts durations in constant memory, to within 1%.
package histogram

import (
	"math"
	"math/bits"
	"sync/atomic"
	"time"
)

// Each power of two is split into steps equal buckets.
const (
	stepBits = 7
	steps    = 1 << stepBits
)

// A Histogram is ready to use, from any goroutine.
type Histogram struct {
	buckets [(64 - stepBits) * steps]atomic.Int64
}

// Record counts a duration. A negative one counts as zero.
func (h *Histogram) Record(d time.Duration) {
	d = max(d, 0)
	shift := max(bits.Len(uint(d/steps))-1, 0)
	h.buckets[shift*steps+int(d>>shift)].Add(1)
}

// upperBound returns the longest duration that a bucket counts.
func upperBound(bucket int) time.Duration {
	shift := max(bucket/steps-1, 0)
	return time.Duration(bucket-shift*steps+1)<<shift - 1
}

// Reset forgets what was recorded.
func (h *Histogram) Reset() {
	for i := range h.buckets {
		h.buckets[i].Store(0)
	}
}

// Count returns the number of durations recorded.
func (h *Histogram) Count() int64 {
	var count int64
	for i := range h.buckets {
		count += h.buckets[i].Load()
	}
	return count
}

// Percentile returns the duration that p percent do not exceed, or 0 if there are none.
func (h *Histogram) Percentile(p float64) time.Duration {
	rank := int64(math.Ceil(p * float64(h.Count()) / 100))
	for i := range h.buckets {
		if rank -= h.buckets[i].Load(); rank <= 0 {
			return upperBound(i)
		}
	}
	return 0
}
