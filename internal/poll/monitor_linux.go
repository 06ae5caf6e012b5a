package poll

import (
	"sync/atomic"
	"syscall"
	"time"
)

// monitorNap is about the longest that a computation goes unpreempted because of raw system calls.
const monitorNap = 50 * time.Millisecond

var napping atomic.Bool

// alertMonitor makes up for a raw system call. The runtime's monitor thread preempts
// long computations. Once the process has been idle, it sleeps until the next timer or
// ordinary system call. So while sockets are in use, it is told of a timer that is near.
func alertMonitor() {
	if !napping.Load() && napping.CompareAndSwap(false, true) {
		time.AfterFunc(monitorNap, func() { napping.Store(false) })
		_, _, _ = syscall.Syscall(syscall.SYS_GETPID, 0, 0, 0)
	}
}
