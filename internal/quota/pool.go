// Package quota shares out what a replica has only so much of. Past a quota it
// refuses at once, so that overload never piles up. Any goroutine may call it.
package quota

import (
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// Free is the size up to which a message needs no claim. The number of connections bounds those.
	Free = 16 << 10
	// Step is how much of a large message is claimed at a time.
	Step = 64 << 10
	// StepTimeout is how long each step may take to arrive.
	StepTimeout = 30 * time.Second
)

// ErrExhausted means that a pool has no room just now.
var ErrExhausted = errors.New("the hub has too many large messages under way; try again")

// A Pool bounds the bytes that large messages hold together. One user's get half of it.
type Pool struct {
	limit int

	mu     sync.Mutex
	used   int
	byUser map[string]int
}

// NewPool returns a pool of so many bytes.
func NewPool(limit int) *Pool { return &Pool{limit: limit, byUser: map[string]int{}} }

// A Claim is one message's part of a pool. A nil one holds nothing.
type Claim struct {
	pool           *Pool
	user           string
	bytes, holders int
}

// Claim returns an empty claim, for the caller to release. All who have shown no token are the user "".
func (p *Pool) Claim(user string) *Claim { return &Claim{pool: p, user: user, holders: 1} }

// Grow adds to a claim. One that is alone may pass the limits, or it could never succeed.
func (c *Claim) Grow(bytes int) error {
	p := c.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	fits := func(used, limit int) bool { return used == c.bytes || used+bytes <= limit }
	if !fits(p.used, p.limit) || !fits(p.byUser[c.user], p.limit/2) {
		return ErrExhausted
	}
	c.add(bytes)
	return nil
}

func (c *Claim) add(bytes int) {
	p := c.pool
	c.bytes, p.used = c.bytes+bytes, p.used+bytes
	if p.byUser[c.user] += bytes; p.byUser[c.user] == 0 {
		delete(p.byUser, c.user)
	}
}

// Retain makes a claim last until one more Release.
func (c *Claim) Retain() { c.hold(+1) }

// Release gives the bytes back, unless someone still retains them.
func (c *Claim) Release() { c.hold(-1) }

func (c *Claim) hold(holders int) {
	if c == nil {
		return
	}
	c.pool.mu.Lock()
	defer c.pool.mu.Unlock()
	if c.holders += holders; c.holders == 0 {
		c.add(-c.bytes)
	}
}

// Meter calls step before each Step bytes that it reads, and fails if that does.
func Meter(r io.Reader, step func() error) io.Reader { return &meter{source: r, step: step} }

type meter struct {
	source io.Reader
	step   func() error
	paid   int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.paid == 0 {
		if err := m.step(); err != nil {
			return 0, err
		}
		m.paid = Step
	}
	n, err := m.source.Read(p[:min(len(p), m.paid)])
	m.paid -= n
	return n, err
}
