package lock

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// A Claim asks for keys, all or none.
type Claim struct {
	Owner Owner
	Name  string
	Keys  []string
	// TTL is zero if the owner named none. A key that is already the owner's
	// then keeps its own, and a new one gets DefaultTTL.
	TTL        time.Duration
	DefaultTTL time.Duration
	// Takeover takes the keys from the same user's other owners.
	Takeover bool
	// Fence goes to the keys that the owner does not hold yet.
	Fence int64
}

// A Grant is what a successful claim changes.
type Grant struct {
	Locks []Lock    // one for each key claimed
	New   int       // how many of them the owner did not hold before
	Taken []Release // to apply before Locks
}

// Acquire decides a claim. If it returns blockers, the claim is refused.
func (t *Table) Acquire(c Claim, now time.Time) (grant Grant, blockers []Lock) {
	var taken []Lock
	for _, l := range t.Blockers(c.Owner, c.Keys) {
		if c.Takeover && l.User == c.Owner.User {
			taken = append(taken, l)
		} else {
			blockers = append(blockers, l)
		}
	}
	if len(blockers) > 0 {
		return Grant{}, blockers
	}

	grant.Taken = End(taken, Taken)
	at := now.UnixMilli()
	for _, key := range slices.Compact(slices.Sorted(slices.Values(c.Keys))) {
		l, held := t.byKey[key]
		if !held || l.Owner != c.Owner {
			l = Lock{Key: key, Owner: c.Owner, Fence: c.Fence, Since: at, TTL: c.DefaultTTL.Milliseconds()}
			grant.New++
		}
		l.Name = c.Name
		l.TTL = cmp.Or(c.TTL.Milliseconds(), l.TTL)
		l.Expires = at + l.TTL
		grant.Locks = append(grant.Locks, l)
	}
	return grant, nil
}

// Blockers returns the locks of other owners that overlap keys.
func (t *Table) Blockers(owner Owner, keys []string) []Lock {
	if len(keys) == 0 || t.Count(owner) == t.Len() {
		return nil
	}
	if slices.Contains(keys, Everything) {
		return t.filter(func(l Lock) bool { return l.Owner != owner })
	}
	overlapping := append(t.On([]string{Everything}), t.On(keys)...)
	return slices.DeleteFunc(overlapping, func(l Lock) bool { return l.Owner == owner })
}

// Blocked reports whether Blockers would return any for one key, in constant time.
func (t *Table) Blocked(owner Owner, key string) bool {
	if key == Everything {
		return t.Count(owner) < t.Len()
	}
	return len(t.Blockers(owner, []string{key})) > 0
}

// Renewed returns owner's locks as they are after activity at the given Unix millisecond.
func (t *Table) Renewed(owner Owner, at int64) []Lock {
	locks := t.HeldBy(owner)
	for i := range locks {
		locks[i].Expires = at + locks[i].TTL
	}
	return locks
}

// Overdue returns the locks whose time has run out. They stay held until they
// are removed, so a renewal and an expiry can never both win.
func (t *Table) Overdue(now time.Time) []Lock {
	at := now.UnixMilli()
	if at < t.earliest {
		return nil
	}
	t.earliest = math.MaxInt64
	return t.filter(func(l Lock) bool {
		t.earliest = min(t.earliest, l.Expires)
		return l.Expires <= at
	})
}

// NextExpiry returns a Unix millisecond before which no lock is overdue.
func (t *Table) NextExpiry() int64 {
	if t.Len() == 0 {
		return math.MaxInt64
	}
	return t.earliest
}
