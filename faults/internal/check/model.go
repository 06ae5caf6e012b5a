package check

import (
	"fmt"

	"github.com/anishathalye/porcupine"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// A cell is one key: its value, and who holds it.
type cell struct {
	value string
	revision
	hold
}

// A hold is by the key's own lock, by that of the whole document, or both.
type hold struct {
	holder     string
	own, whole bool
}

func (h hold) free(owner string) bool { return h.holder == "" || h.holder == owner }

// with returns the hold once owner has, or has not, the lock on lockKey.
func (h hold) with(owner, lockKey string, has bool) hold {
	if lockKey == history.Everything {
		h.whole = has
	} else {
		h.own = has
	}
	if h.holder = owner; !h.own && !h.whole {
		return hold{}
	}
	return h
}

// An effect is what a request, or the hub itself, did to one cell. It reports whether that was possible.
type effect func(*cell) bool

// A step is the input of one operation of the model.
type step struct {
	about   any
	effects []effect
}

var model = porcupine.Model{
	Init: func() any { return cell{} },
	Step: func(state, input, _ any) (bool, any) {
		c := state.(cell)
		for _, possible := range input.(step).effects {
			if !possible(&c) {
				return false, state
			}
		}
		return true, c
	},
	DescribeOperation: func(input, _ any) string { return fmt.Sprintf("%+v", input.(step).about) },
	DescribeState:     func(state any) string { return fmt.Sprintf("%+v", state) },
}

func granted(owner, lockKey string) effect {
	return func(c *cell) bool {
		free := c.free(owner)
		c.hold = c.with(owner, lockKey, true)
		return free
	}
}

// unlocked is possible whether or not the owner held the lock.
func unlocked(owner, lockKey string) effect {
	return func(c *cell) bool {
		if c.holder == owner {
			c.hold = c.with(owner, lockKey, false)
		}
		return true
	}
}

// ended is the hub's own doing.
func ended(lockKey string) effect {
	return func(c *cell) bool {
		before := c.hold
		c.hold = c.with(c.holder, lockKey, false)
		return c.hold != before
	}
}

func blocked(by history.Lock) effect {
	return func(c *cell) bool { return c.hold == c.with(by.Owner(), by.Key, true) }
}

func written(op *history.Op, value string, seq int64) effect {
	return func(c *cell) bool {
		possible := c.free(op.Owner()) && c.lastByOthers(op.Session) <= op.Request.Base && c.version < seq
		c.value, c.revision = value, c.next(seq, op.Session)
		return possible
	}
}

func conflicted(op *history.Op) effect {
	return func(c *cell) bool { return c.free(op.Owner()) && c.lastByOthers(op.Session) > op.Request.Base }
}

func read(parts []history.Part, key string) effect {
	var seen history.Part
	for _, part := range parts {
		if part.Key == key {
			seen = part
		}
	}
	return func(c *cell) bool { return c.value == seen.Value && (c.value == "" || c.version == seen.Version) }
}

func listed(locks []history.Lock, key string) effect {
	var seen hold
	for _, l := range locks {
		if overlap(l.Key, key) {
			seen = seen.with(l.Owner(), l.Key, true)
		}
	}
	return func(c *cell) bool { return c.hold == seen }
}
