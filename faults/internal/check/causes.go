package check

import (
	"slices"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// findCauses pairs requests with changes. Each acknowledged write or lock must have one, and each change that
// only a request can make must have one of its own, which was not refused.
func (c *checker) findCauses() {
	unknown := map[string][]*history.Op{}
	grants := map[history.Lock]int64{}
	for _, change := range c.log {
		if len(change.Locked) > 0 {
			grants[change.Locked[0]] = change.Seq
		}
	}
	for _, op := range c.Ops {
		if op.Answer == nil {
			unknown[op.Owner()] = append(unknown[op.Owner()], op)
		} else if op.Succeeded() {
			c.claim(op, grants)
		}
	}
	for _, change := range c.log {
		if c.causes[change.Seq] != nil || !needsCause(change.Message) {
			continue
		}
		candidates := unknown[change.Owner()]
		if i := slices.IndexFunc(candidates, func(op *history.Op) bool { return c.explains(op, change.Seq) }); i >= 0 {
			c.pair(candidates[i], change.Seq)
			unknown[change.Owner()] = candidates[i+1:]
		} else {
			c.fail(Once, "change %d repeats a request, or comes of one that was refused or never made: %+v", change.Seq, change.Message)
		}
	}
}

func (c *checker) pair(op *history.Op, seq int64) { c.causes[seq], c.changeOf[op] = op, seq }

// claim finds the change of an acknowledged request. An unlock may have had nothing to do.
func (c *checker) claim(op *history.Op, grants map[history.Lock]int64) {
	seq := op.Answer.Seq
	if op.Session == "" && op.Request.Type == "lock" && len(op.Answer.Locks) > 0 {
		seq = grants[op.Answer.Locks[0]] // this answer has no seq
	}
	switch {
	case seq < int64(len(c.log)) && c.causes[seq] == nil && c.explains(op, seq):
		c.pair(op, seq)
		// A repeated answer lists what is held by then.
		if op.Request.Type == "lock" && op.Sends == 1 && !slices.Equal(op.Answer.Locks, c.log[seq].Locked) {
			c.fail(Fences, "%s got %+v, but change %d has %+v", op, op.Answer.Locks, seq, c.log[seq].Locked)
		}
	case op.Request.Type == "write", op.Request.Type == "lock":
		c.fail(Stored, "%s was acknowledged, but is not in the log as change %d", op, seq)
	}
}

func isReleased(r history.Release) bool { return r.Reason == "released" }

func needsCause(change history.Message) bool {
	return len(change.Set)+len(change.Deleted)+len(change.Locked) > 0 || slices.ContainsFunc(change.Unlocked, isReleased)
}

// explains reports whether a change is just what a request asked for.
func (c *checker) explains(op *history.Op, seq int64) bool {
	change, request := c.log[seq], op.Request
	if change.Owner() != op.Owner() || !needsCause(change.Message) {
		return false
	}
	written := len(change.Set) + len(change.Deleted)
	switch request.Type {
	case "write":
		return written == len(request.Edits) && (request.Unlock || len(change.Unlocked) == 0) &&
			!slices.ContainsFunc(request.Edits, func(edit history.Edit) bool {
				return change.Set[edit.Key] != edit.Value || slices.Contains(change.Deleted, edit.Key) != (edit.Op == "delete")
			})
	case "lock":
		return len(change.Locked) == len(request.Keys) &&
			!slices.ContainsFunc(change.Locked, func(l history.Lock) bool { return !slices.Contains(request.Keys, l.Key) || l.Owner() != op.Owner() })
	case "unlock":
		return written+len(change.Locked) == 0 &&
			!slices.ContainsFunc(change.Unlocked, func(r history.Release) bool { return request.Keys != nil && !slices.Contains(request.Keys, r.Key) })
	}
	return false
}
