package quota

import (
	"runtime/debug"
	"testing"
	"time"
)

func TestAPoolIsSharedOutAndGivenBack(t *testing.T) {
	pool := NewPool(100)
	grow := func(c *Claim, bytes int, want bool) {
		t.Helper()
		if got := c.Grow(bytes) == nil; got != want {
			t.Fatalf("%d more for %s beside %v: got %v", bytes, c.user, pool.byUser, got)
		}
	}
	alone := pool.Claim("ann")
	grow(alone, 500, true)
	alone.Retain()
	alone.Release()
	ann, annAgain, ben, cem := pool.Claim("ann"), pool.Claim("ann"), pool.Claim("ben"), pool.Claim("cem")
	grow(ben, 1, false)
	alone.Release()

	grow(ann, 30, true)
	grow(annAgain, 20, true)
	grow(annAgain, 1, false)
	grow(ben, 50, true)
	grow(cem, 1, false)
	for _, c := range []*Claim{ann, annAgain, ben, cem, nil} {
		c.Release()
	}
	if pool.used != 0 || len(pool.byUser) != 0 {
		t.Fatalf("%d bytes are left with %v", pool.used, pool.byUser)
	}
}

func TestRatesOutlastATurnAndForgetThoseWhoPause(t *testing.T) {
	rates, start := &Rates{PerSecond: 1}, time.Unix(1_800_000_000, 0)
	for i, step := range []struct {
		user  string
		after time.Duration
		want  bool
	}{
		{"ann", 0, true}, {"ann", 0, false}, {"ben", 0, true},
		{"ann", forgetAfter, true}, {"ann", forgetAfter + time.Millisecond, false},
		{"ann", 3 * forgetAfter, true},
	} {
		if rates.Allow(step.user, start.Add(step.after)) != step.want {
			t.Fatalf("step %d: want %v", i, step.want)
		}
	}
	if rates.recent["ben"] != nil || rates.older["ben"] != nil {
		t.Fatal("a user who has paused is remembered")
	}
}

func TestMemoryFollowsTheRuntimesLimit(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(100 << 20))
	if got := Memory(); got != 100<<20 {
		t.Fatalf("got %d", got)
	}
}
