package check

import (
	"slices"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// checkStreams sees to it that everyone got the same changes, with no gap and no repeat. It sets the log.
func (c *checker) checkStreams() {
	if len(c.Epochs) > 1 && !c.FailedOver {
		c.fail(Order, "history has forked into the epochs %v", c.Epochs)
	}
	for _, s := range c.Streams {
		if c.checkResume(s); s.From < s.Had && !s.Refused || s.From > s.Had && !s.Snapshot {
			c.fail(Order, "%s had change %d, and resumed at %d", s.User, s.Had, s.From)
		}
		last := s.From
		for i, seq := range s.Seqs {
			if seq != last+1 {
				c.fail(Order, "%s got change %d after %d", s.User, seq, last)
			} else if s.Digests[i] != c.Log[seq].Digest && !c.lost(s.Digests[i]) {
				c.fail(Order, "%s got another change %d than the first to see it", s.User, seq)
			}
			last = seq
		}
	}
	c.log = []history.Change{{}}
	for change, ok := c.Log[1]; ok; change, ok = c.Log[change.Seq+1] {
		c.log = append(c.log, change)
	}
	if len(c.log) <= len(c.Log) {
		c.fail(Order, "nobody saw change %d", len(c.log))
	}
}

// checkAnswers looks at what needs no other client's history.
func (c *checker) checkAnswers() {
	last := map[string]int64{}
	for _, op := range c.Ops {
		switch {
		case op.Answer == nil, c.outOfEpoch(op):
		case !slices.Contains([]string{"", "locked", "conflict"}, op.Answer.Code):
			c.fail(Protocol, "%s got %s: %s", op, op.Answer.Code, op.Answer.Text)
		case op.Answer.Code == "locked" && !blocks(op.Answer.Locks, op), op.Answer.Code == "conflict" && !conflicts(op.Answer.Parts, op):
			c.fail(Protocol, "%s was refused for no reason: %s", op, op.Answer.Text)
		case op.Succeeded() && op.Session != "":
			if op.Answer.Seq > op.Reached {
				c.fail(Order, "%s was answered before its change", op)
			}
			if op.Answer.Seq < last[op.Session] {
				c.fail(Order, "%s was decided before an earlier request", op)
			}
			last[op.Session] = op.Answer.Seq
		}
	}
}

func keysOf(request history.Request) []string {
	keys := slices.Clone(request.Keys)
	for _, edit := range request.Edits {
		keys = append(keys, edit.Key)
	}
	return keys
}

func overlap(a, b string) bool { return a == b || a == history.Everything || b == history.Everything }

func blocks(locks []history.Lock, op *history.Op) bool {
	return slices.ContainsFunc(locks, func(l history.Lock) bool {
		return l.Owner() != op.Owner() && slices.ContainsFunc(keysOf(op.Request), func(key string) bool { return overlap(key, l.Key) })
	})
}

func conflicts(parts []history.Part, op *history.Op) bool {
	return slices.ContainsFunc(parts, func(part history.Part) bool { return slices.Contains(keysOf(op.Request), part.Key) })
}
