package quota

import (
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// forgetAfter is longer than the second in which a user's allowance fills up again.
const forgetAfter = 10 * time.Second

// Rates allows each user so many calls a second. It keeps nothing of those who have paused.
type Rates struct {
	PerSecond int

	mu            sync.Mutex
	recent, older map[string]*rate.Limiter
	turnAt        time.Time
}

// Allow counts a call, and reports whether it is within the rate.
func (r *Rates) Allow(user string, now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.After(r.turnAt) {
		r.recent, r.older, r.turnAt = map[string]*rate.Limiter{}, r.recent, now.Add(forgetAfter)
	}
	limiter := r.recent[user]
	if limiter == nil {
		if limiter = r.older[user]; limiter == nil {
			limiter = rate.NewLimiter(rate.Limit(r.PerSecond), r.PerSecond)
		}
		r.recent[user] = limiter
	}
	return limiter.AllowN(now, 1)
}
