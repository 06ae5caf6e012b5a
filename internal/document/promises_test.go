package document

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/collabhub/collabhub/lock"
)

// An observer knows only the changes, as a client does, and fails if they break a promise.
type observer struct {
	t       *testing.T
	seq     int64
	fence   int64
	locks   map[string]lock.Lock
	members map[string]bool
	// writes lists who wrote each key, and when.
	writes map[string][]Change
	// bases holds the base of each value, all of which are unique.
	bases   map[string]int64
	applied map[string]bool
}

func (o *observer) see(c Change) {
	if o.seq++; c.Seq != o.seq {
		o.t.Fatalf("change %d follows %d", c.Seq, o.seq-1)
	}
	for _, row := range c.Set {
		key, value := row.Key, row.Value
		o.seeWrite(c, key, string(value))
	}
	for _, key := range c.Deleted {
		o.writes[key] = append(o.writes[key], c)
	}
	for _, release := range c.Unlocked {
		l, held := o.locks[release.Key]
		if !held || release.Reason == lock.Expired && l.Expires > c.At {
			o.t.Fatalf("change %d ends %+v for no reason", c.Seq, release)
		}
		delete(o.locks, release.Key)
	}
	o.seeGrants(c)
	for key, l := range o.locks {
		if c.Renewed && l.Owner == c.Owner {
			l.Expires = c.At + l.TTL
			o.locks[key] = l
		}
	}
	for _, departure := range c.Left {
		delete(o.members, departure.Session)
	}
	for _, member := range c.Joined {
		o.members[member.Session] = true
	}
}

func (o *observer) seeWrite(c Change, key, value string) {
	if o.applied[value] {
		o.t.Fatalf("%s was applied twice", value)
	}
	o.applied[value] = true
	o.mayUse(c, c.Owner, key)
	for _, earlier := range o.writes[key] {
		if earlier.Seq > o.bases[value] && (c.Session == "" || earlier.Session != c.Session) {
			o.t.Fatalf("change %d overwrites change %d, unseen", c.Seq, earlier.Seq)
		}
	}
	o.writes[key] = append(o.writes[key], c)
}

func (o *observer) seeGrants(c Change) {
	highest := o.fence
	for _, l := range c.Locked {
		o.mayUse(c, l.Owner, l.Key)
		if old, again := o.locks[l.Key]; again && l.Fence != old.Fence || !again && l.Fence <= o.fence {
			o.t.Fatalf("change %d has fence %d after %d", c.Seq, l.Fence, o.fence)
		}
		o.locks[l.Key], highest = l, max(highest, l.Fence)
	}
	o.fence = highest
}

func (o *observer) mayUse(c Change, owner lock.Owner, key string) {
	for _, l := range o.locks {
		if l.Owner != owner && (l.Key == key || l.Key == lock.Everything || key == lock.Everything) {
			o.t.Fatalf("change %d uses %s, which %+v holds", c.Seq, key, l)
		}
	}
}

// A crowd sends random requests, and repeats some of them.
type crowd struct {
	*rand.Rand
	*observer
	world   *world
	authors []Author
	sent    []Request
	count   int64
}

func (c *crowd) keys() []string {
	keys := []string{"a", "b", "c", "d", "e", "a", "b", lock.Everything}
	c.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	return keys[:1+c.IntN(2)]
}

func (c *crowd) request() Request {
	if len(c.sent) > 0 && c.IntN(8) == 0 {
		r := c.sent[max(0, len(c.sent)-1-c.IntN(20))]
		if r.Author.Session != "" {
			r.Author = c.world.state.Session(r.Author.Session).Author()
		}
		if r.Author.Session != "" || r.Once != nil {
			return r
		}
	}
	c.count++
	r := Request{Author: c.authors[c.IntN(len(c.authors))], ID: c.count}
	if r.Author.Session != "" {
		session := c.world.state.Session(r.Author.Session)
		if session.Status != Connected || c.IntN(30) == 0 {
			ticket := Ticket{Session: r.Author.Session, Secret: "s"}
			return Request{Author: restAuthor(r.Author.User, Admin), Action: Join{Replica: "r" + strconv.Itoa(c.IntN(2)), Fresh: ticket, Resume: &ticket}}
		}
		r.Author = session.Author()
	} else {
		r.Once = &Idempotency{Key: strconv.FormatInt(c.count, 10)}
	}
	r.Action = c.action(r.Author)
	if _, leaves := r.Action.(Leave); !leaves {
		c.sent = append(c.sent, r)
	}
	return r
}

func (c *crowd) action(by Author) Action {
	switch n := c.IntN(24); {
	case n < 5:
		return Lock{Keys: c.keys(), TTL: time.Duration(c.IntN(8)) * time.Second, Takeover: c.IntN(4) == 0}
	case n < 8:
		return Unlock{Keys: [][]string{nil, c.keys()}[c.IntN(2)], Force: c.IntN(4) == 0}
	case n < 9:
		return Renew{}
	case n < 11 && by.Session != "":
		return Leave{As: []Status{Departed, Broken, Moving}[c.IntN(3)]}
	case n >= 21 && by.Session != "":
		return Ask{Key: c.keys()[0]}
	case n == 20 && by.Session != "":
		return Withdraw{Key: c.keys()[0]}
	case n < 12 && by.Session != "":
		return Reauthorize{Name: by.Name, Role: []Role{Reader, Admin, Admin}[c.IntN(3)]}
	}
	w := Write{Base: max(0, c.seq-c.Int64N(8)), Unlock: c.IntN(3) == 0}
	for i, key := range c.keys() {
		op := set(key, fmt.Sprintf(`"%d.%d"`, c.count, i))
		if c.bases[string(op.Value)] = w.Base; c.IntN(5) == 0 {
			op.Name = "delete"
		}
		w.Ops = append(w.Ops, op)
	}
	return w
}

func (c *crowd) commit(decide func(*Draft)) {
	for _, change := range c.world.commit(decide) {
		c.see(change)
	}
	state := c.world.state
	for _, asker := range state.Asks() {
		if session := state.Session(asker.Session); !session.present() || len(state.locks.rows.Blockers(session.owner(), []string{asker.Key})) == 0 {
			c.t.Fatalf("at %d, %+v waits for nothing", c.seq, asker)
		}
	}
	if len(state.Members()) != len(c.members) || slices.ContainsFunc(state.Locks(), func(l lock.Lock) bool { return c.locks[l.Key] != l }) {
		c.t.Fatalf("at %d a client sees %v and %v, not %v and %v", c.seq, c.members, c.locks, state.Members(), state.Locks())
	}
}

func TestRandomRequestsKeepThePromises(t *testing.T) {
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			c := &crowd{Rand: rand.New(rand.NewPCG(seed, 0)), world: newWorld(t), observer: &observer{
				t: t, locks: map[string]lock.Lock{}, members: map[string]bool{},
				writes: map[string][]Change{}, bases: map[string]int64{}, applied: map[string]bool{},
			}}
			for i, user := range []string{"ann", "ann", "ben", "cat", "ann", "dan"} {
				author := restAuthor(user, Admin)
				if i < 4 {
					author.Session = "s" + strconv.Itoa(i)
				}
				c.authors = append(c.authors, author)
			}

			for range 100 {
				// Replicas' ideas of the time differ, so it sometimes runs backwards.
				c.world.now = c.world.now.Add(time.Duration(c.IntN(3000)-500) * time.Millisecond)
				requests := make([]Request, 1+c.IntN(5))
				for i := range requests {
					requests[i] = c.request()
				}
				dies := c.IntN(30) == 0
				c.commit(func(d *Draft) {
					if dies {
						d.Evict("r1")
					}
					for _, r := range requests {
						d.Decide(r)
					}
				})
			}
			if len(c.applied) < 10 {
				t.Errorf("only %d values were written, which proves little", len(c.applied))
			}

			c.commit(func(d *Draft) { d.Evict("r0"); d.Evict("r1") })
			for range 2 {
				c.world.now = c.world.now.Add(2 * ResumeFor)
				c.commit(func(*Draft) {})
			}
			for _, table := range PresenceTables {
				if rows := c.world.rows[table]; len(rows) > 0 {
					t.Errorf("long after everyone has gone, %s still has %s", table, rows)
				}
			}
		})
	}
}
