package quota

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	trimEvery = 250 * time.Millisecond
	// A process is quiet if it allocates less than this between two looks.
	quietBytes   = 256 << 10
	minTrimBytes = 4 << 20
)

// TrimWhenQuiet gives garbage back to the system after each burst of work, until ctx ends.
// Left alone, a process that has gone quiet keeps up to twice its live heap for minutes.
func TrimWhenQuiet(ctx context.Context) {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}}
	ticker := time.NewTicker(trimEvery)
	defer ticker.Stop()
	for t := (trimmer{}); ; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		if metrics.Read(samples); t.due(samples[0].Value.Uint64(), samples[1].Value.Uint64()) {
			runtime.GC() // pools let go of their buffers only at the second
			debug.FreeOSMemory()
		}
	}
}

// A trimmer holds the totals of allocated bytes at the last look and the last trim.
type trimmer struct{ seen, trimmed uint64 }

// due asks for garbage in proportion to the live heap, because that is what a collection costs.
func (t *trimmer) due(allocated, live uint64) bool {
	quiet := allocated-t.seen < quietBytes
	if t.seen = allocated; !quiet || allocated-t.trimmed < max(minTrimBytes, live/8) {
		return false
	}
	t.trimmed = allocated
	return true
}
