package rig

import (
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// ErrExited means that a replica went before it had answered.
var ErrExited = errors.New("the process has exited")

// A Replica is one `collabhub serve`.
type Replica struct {
	*Process
	// Addr leads through Clients, and Direct does not.
	Addr, Direct   string
	Clients, Store *Link
}

func (r *Replica) ask(command string, argument int64, answers ...any) error {
	l := r.current.Load()
	fmt.Fprintln(l.input, command, argument)
	select {
	case reply := <-l.replies:
		_, err := fmt.Sscan(reply, answers...)
		return err
	case <-l.exited:
		return ErrExited
	}
}

// Skew sets the wall clock off from ours by whole seconds, until the process ends. It needs SkewableClock.
func (r *Replica) Skew(by time.Duration) error {
	var shown int64
	earliest := time.Now().Add(by).Unix()
	if err := r.ask("skew", int64(by.Seconds()), &shown); err != nil {
		return err
	}
	if shown < earliest || shown > time.Now().Add(by).Unix() {
		return fmt.Errorf("the clock of %s did not move", r.Name)
	}
	return nil
}

// Usage returns the number of goroutines, and the bytes of live heap.
func (r *Replica) Usage() (goroutines, heap int, err error) {
	err = r.ask("usage", 0, &goroutines, &heap)
	return goroutines, heap, err
}

// OpenFiles counts its descriptors, sockets included.
func (r *Replica) OpenFiles() (int, error) {
	entries, err := os.ReadDir(fmt.Sprint("/proc/", r.current.Load().cmd.Process.Pid, "/fd"))
	return len(entries), err
}

// Unlimited lifts the limit of LimitFiles.
const Unlimited = unix.RLIM_INFINITY

// LimitFiles makes every write fail that reaches beyond so many bytes of a file.
func (r *Replica) LimitFiles(bytes uint64) error {
	return unix.Prlimit(r.current.Load().cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: Unlimited}, nil)
}
