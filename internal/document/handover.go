package document

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/collabhub/collabhub/lock"
)

// maxAsks bounds the queue that each release looks through.
const maxAsks = 1000

// A Wish is a session's place in the queue for a key.
type Wish struct {
	Key     string `json:"key"`
	Session string `json:"session"`
}

func (w Wish) rowKey() string { return w.Session + " " + w.Key }

// An Asker waits for a key that someone else holds.
type Asker struct {
	Wish
	User  string `json:"user"`
	Name  string `json:"name"`
	Since int64  `json:"since"`
	TTL   int64  `json:"ttl"`
	// Order is the seq of the asking.
	Order int64 `json:"order"`
}

// Asks returns who waits for what, the earliest first.
func (s *State) Asks() []Asker {
	askers := slices.AppendSeq([]Asker{}, maps.Values(s.asks.rows))
	slices.SortFunc(askers, func(a, b Asker) int { return cmp.Compare(a.Order, b.Order) })
	return askers
}

// Ask takes a key if it is free, and otherwise waits for it.
type Ask struct {
	Key string
	TTL time.Duration // zero if the author named none
}

func (Ask) needs() Role { return Editor }

func (a Ask) decide(d *Draft, by Author) Result {
	wish := Wish{Key: a.Key, Session: by.Session}
	if !d.locks.rows.Blocked(by.Owner, a.Key) {
		return Lock{Keys: []string{a.Key}, TTL: a.TTL}.decide(d, by)
	}
	if _, again := d.asks.rows[wish.rowKey()]; again {
		return Result{}
	}
	if len(d.asks.rows) >= maxAsks || len(d.wishesOf(by.Session))+d.locks.rows.Count(by.Owner) >= d.settings.LockKeys {
		return refused(TooLarge, "a document takes %d asks, and an owner %d lock keys, those asked for included", maxAsks, d.settings.LockKeys)
	}
	ttl := cmp.Or(a.TTL, d.settings.LockTTL).Milliseconds()
	d.emit(&Change{Owner: by.Owner, Asked: []Asker{{Wish: wish, User: by.User, Name: by.Name, Since: d.at, TTL: ttl, Order: d.Seq + 1}}})
	return Result{}
}

// Withdraw stops waiting for a key.
type Withdraw struct {
	Key string // empty for all of them
}

func (Withdraw) needs() Role { return Editor }

func (w Withdraw) decide(d *Draft, by Author) Result {
	wishes := slices.DeleteFunc(d.wishesOf(by.Session), func(wish Wish) bool { return w.Key != "" && wish.Key != w.Key })
	if len(wishes) > 0 {
		d.emit(&Change{Owner: by.Owner, Unasked: wishes})
	}
	return Result{}
}

func (s *State) wishesOf(session string) (wishes []Wish) {
	for _, asker := range s.asks.rows {
		if asker.Session == session {
			wishes = append(wishes, asker.Wish)
		}
	}
	slices.SortFunc(wishes, func(a, b Wish) int { return cmp.Compare(a.Key, b.Key) })
	return wishes
}

// handOver adds to the last change the grants that it has made possible, so
// that nobody can slip in between a release and the first asker.
func (d *Draft) handOver() {
	change := d.changes[len(d.changes)-1]
	if len(change.Unlocked) == 0 || len(d.asks.rows) == 0 {
		return
	}
	for _, asker := range d.Asks() {
		session := d.Session(asker.Session)
		if d.locks.rows.Blocked(session.owner(), asker.Key) {
			continue
		}
		fence := lock.NextFence(d.Fence, d.now)
		grant, _ := d.locks.rows.Acquire(lock.Claim{
			Owner: session.owner(), Name: session.Name, Keys: []string{asker.Key}, TTL: time.Duration(asker.TTL) * time.Millisecond, Fence: fence,
		}, d.now)
		granted := &Change{Unasked: []Wish{asker.Wish}}
		if grant.New > 0 { // or else the asker has just taken it over
			d.Fence, granted.Locked = fence, grant.Locks
		}
		d.amend(granted)
		// Clients apply unlocked before locked, so no later release may join this change.
		d.arrivals = nil
	}
}
