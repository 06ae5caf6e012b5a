package worker

import (
	"testing"
	"testing/synctest"
	"time"
)

type job chan struct{}

func (j job) Run() { <-j }

// The test fails by itself if a goroutine outlives it.
func TestJobsThatBlockRunSideBySideAndTheirGoroutinesGo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p Pool
		for range 2 {
			blocked := make(job)
			for range 2 * maxIdle {
				p.Go(blocked)
			}
			close(blocked)
			synctest.Wait()
			p.mu.Lock()
			if len(p.idle) != maxIdle {
				t.Errorf("%d goroutines are kept", len(p.idle))
			}
			p.mu.Unlock()
		}
		time.Sleep(dismissEvery + time.Second)
	})
}
