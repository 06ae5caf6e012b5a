package quota

import (
	"cmp"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// assumedMemory is for a system that does not tell.
const assumedMemory = 4 << 30

// Memory returns the bytes that this process may use: the least of GOMEMLIMIT, its cgroup's limit and the machine's memory.
func Memory() int {
	machine, _ := memlimit.FromSystem() // zero if it is not known
	cgroup, _ := memlimit.FromCgroup()  // zero if there is none
	return int(min(cmp.Or(machine, assumedMemory), cmp.Or(cgroup, math.MaxInt), uint64(debug.SetMemoryLimit(-1)), math.MaxInt))
}

// LiveHeap returns the bytes that the last garbage collection found in use.
func LiveHeap() int {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}

// gcPercent is below Go's 100 because garbage leaves holes between long-lived connections, which no collection closes.
const gcPercent = 65

// KeepGarbageWithinMemory has the collector work harder, and more so near the end of Memory, unless GOGC and GOMEMLIMIT say otherwise.
func KeepGarbageWithinMemory() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	_, _ = memlimit.Set(memlimit.WithProvider(memlimit.Limit(uint64(Memory())))) // only a malformed AUTOMEMLIMIT fails
}
