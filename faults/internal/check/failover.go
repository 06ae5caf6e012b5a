package check

import (
	"slices"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// Other replicas of the hub pass a change on before Redis's replicas have confirmed it, so a failover
// can lose one that was seen, though never one that was acknowledged. This file has all that the checks
// allow for that. Without a failover, they allow nothing.

func (c *checker) lost(digest uint64) bool {
	_, replaced := c.Replaced[digest]
	return replaced && c.FailedOver
}

// checkResume sees to it that a session ends if it has seen a lost change, and only then.
func (c *checker) checkResume(s *history.Stream) {
	sawLost := false
	for before := s.Previous; before != nil; before = before.Previous {
		if sawLost = slices.ContainsFunc(before.Digests, c.lost); len(before.Digests) > 0 || before.Refused {
			break
		}
	}
	switch {
	case s.Refused && !sawLost:
		c.fail(Order, "%s could not resume after change %d", s.User, s.Had)
	case sawLost && !s.Refused:
		c.fail(Order, "%s resumed after change %d, which was lost", s.User, s.Had)
	}
}

// ambiguous reports whether two states have had this seq.
func (c *checker) ambiguous(seq int64) bool {
	for digest, change := range c.Replaced {
		if c.lost(digest) && change.Seq == seq {
			return true
		}
	}
	return false
}

func (c *checker) mayHaveReadLost(op *history.Op) bool {
	if op.Request.Type != "locks" {
		return op.Request.Type == "read" && c.ambiguous(op.Answer.Seq)
	}
	for digest, change := range c.Replaced {
		if c.lost(digest) && op.Return >= c.Log[change.Seq-1].Seen && op.Call <= max(change.Seen, c.Log[change.Seq].Seen) {
			return true
		}
	}
	return false
}

// outOfEpoch reports whether a write was refused because it had been read before a fork.
func (c *checker) outOfEpoch(op *history.Op) bool {
	return op.Answer.Code == "conflict" && len(op.Answer.Parts) == 0 && op.Request.Epoch != "" && op.Request.Epoch != c.Epochs[len(c.Epochs)-1]
}
