package main

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const progressEvery = time.Second

// progress counts the bytes that are written to it.
type progress struct{ bytes atomic.Int64 }

func (p *progress) Write(data []byte) (int, error) {
	p.bytes.Add(int64(len(data)))
	return len(data), nil
}

// report prints a line to standard error each second until stop, so quick work prints none.
func (p *progress) report(describe func(bytes int64) string) (stop func()) {
	started, done := time.Now(), make(chan struct{})
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for ticks := time.Tick(progressEvery); ; {
			select {
			case <-ticks:
				fmt.Fprintf(os.Stderr, "%s (%.0f s)\n", describe(p.bytes.Load()), time.Since(started).Seconds())
			case <-done:
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		reporting.Wait()
	})
}

func printNotes(notes []string) {
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "Note:", printable(note))
	}
}
