// Package fault breaks the parts of a rig, and mends them.
package fault

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/collabhub/collabhub/faults/internal/history"
	"github.com/collabhub/collabhub/faults/internal/rig"
)

// A fault returns when it has mended what it broke.
type fault struct {
	name   string
	inject func(strike) error
	// in has the topologies that it applies to.
	in []rig.Topology
}

// errMissed means that a fault found nothing to break. It is not counted.
var errMissed = errors.New("missed")

// A strike is one occurrence of a fault.
type strike struct {
	// The context outlasts the schedule, so that everything is mended.
	context.Context
	*rig.Rig
	replica *rig.Replica
	doc     string
	lasts   time.Duration
	random  *rand.Rand
	over    <-chan struct{}
}

// wait reports false if the schedule ends first.
func (s strike) wait(d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-s.over:
		return false
	}
}

// A Schedule says what to break. The seed fixes each lane's faults, targets and lengths, but not how the lanes overlap.
type Schedule struct {
	Seed     uint64
	Duration time.Duration
	Docs     []string
	Without  []string
	Log      io.Writer
}

// Counts has how often each fault struck.
type Counts map[string]int

func (c Counts) String() string {
	total, text := 0, ""
	for _, name := range slices.Sorted(maps.Keys(c)) {
		total, text = total+c[name], text+fmt.Sprintf(", %s %d", name, c[name])
	}
	return fmt.Sprint(total, " faults", text)
}

// FailedOver reports whether a replica of Redis was made to take a primary's place.
func (c Counts) FailedOver() bool { return c["kill-primary"]+c["failover"] > 0 }

// Names lists all faults.
func Names() (names []string) {
	for _, f := range slices.Concat(lanes...) {
		names = append(names, f.name)
	}
	return names
}

// Run injects faults for the duration, and returns when all are mended.
func (s Schedule) Run(ctx context.Context, r *rig.Rig) (Counts, error) {
	timed, cancel := context.WithTimeout(ctx, s.Duration)
	defer cancel()
	group, timed := errgroup.WithContext(timed)
	var mu sync.Mutex
	counts := Counts{}
	for i, lane := range lanes {
		lane = slices.DeleteFunc(slices.Clone(lane), func(f fault) bool {
			return !slices.Contains(f.in, r.Topology) || slices.Contains(s.Without, f.name)
		})
		random := rand.New(rand.NewPCG(s.Seed, uint64(i)))
		group.Go(func() error {
			for turn := 0; len(lane) > 0; turn++ {
				// Every fault has its turn before any has another.
				if turn%len(lane) == 0 {
					random.Shuffle(len(lane), func(a, b int) { lane[a], lane[b] = lane[b], lane[a] })
				}
				f, next := lane[turn%len(lane)], s.plan(ctx, r, random, timed.Done())
				if !next.wait(between(random, 200*time.Millisecond, 2500*time.Millisecond)) {
					break
				}
				switch err := s.inject(f, next); {
				case err == nil:
					mu.Lock()
					counts[f.name]++
					mu.Unlock()
				case !errors.Is(err, errMissed):
					return fmt.Errorf("inject %s: %w", f.name, err)
				}
			}
			return nil
		})
	}
	err := group.Wait()
	return counts, err
}

func (s Schedule) plan(ctx context.Context, r *rig.Rig, random *rand.Rand, over <-chan struct{}) strike {
	lasts := between(random, 50*time.Millisecond, time.Second)
	if random.IntN(20) == 0 {
		lasts = between(random, 5*time.Second, 14*time.Second) // past the hub's timeouts, and often its lease
	}
	return strike{
		Context: ctx, Rig: r, replica: r.Replicas[random.IntN(len(r.Replicas))], doc: s.Docs[random.IntN(len(s.Docs))],
		lasts: lasts, random: rand.New(rand.NewPCG(random.Uint64(), 0)), over: over,
	}
}

func (s Schedule) inject(f fault, next strike) error {
	fmt.Fprintf(s.Log, "%9.3f %s begins (%s, %s, %s)\n", history.Now().Seconds(), f.name, next.replica.Name, next.doc, next.lasts)
	err := f.inject(next)
	fmt.Fprintf(s.Log, "%9.3f %s ends: %v\n", history.Now().Seconds(), f.name, err)
	return err
}

func between(random *rand.Rand, least, most time.Duration) time.Duration {
	return (least + time.Duration(random.Int64N(int64(most-least)))).Round(time.Millisecond)
}
