package check

import (
	"maps"
	"slices"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// A revision is what decides whether a write to a key conflicts.
type revision struct {
	version int64
	writer  string // a session, or empty over REST
	// earlier is the last version that is not the writer's.
	earlier int64
}

func (r revision) lastByOthers(session string) int64 {
	if session != "" && session == r.writer {
		return r.earlier
	}
	return r.version
}

func (r revision) next(seq int64, session string) revision {
	return revision{seq, session, r.lastByOthers(session)}
}

// replay goes through the log with the rules in hand, and compares what anyone saw with the state at its seq.
func (c *checker) replay() {
	views := map[int64][]history.View{}
	for _, view := range c.Views {
		if c.ambiguous(view.Seq) {
			continue
		}
		views[view.Seq] = append(views[view.Seq], view)
		if view.Seq >= int64(len(c.log)) {
			c.fail(Convergence, "%s saw seq %d, which is beyond the log", view.User, view.Seq)
		}
	}
	state, revisions, fence := history.NewState(history.Message{}), map[string]revision{}, int64(0)
	for _, change := range c.log {
		c.checkWrite(change.Message, state, revisions)
		c.checkReleases(change.Message, state)
		fence = c.checkGrants(change.Message, state, fence)
		state.Apply(change.Message)
		for _, view := range views[change.Seq] {
			if !maps.Equal(view.Parts, state.Parts) || view.Locks != nil && (!maps.Equal(view.Locks, state.Locks) || !maps.Equal(view.Members, state.Members)) {
				c.fail(Convergence, "%s has %+v, and the log gives %+v", view.User, view.State, *state)
			}
		}
	}
}

func (c *checker) checkWrite(change history.Message, before *history.State, revisions map[string]revision) {
	for _, key := range slices.AppendSeq(slices.Clone(change.Deleted), maps.Keys(change.Set)) {
		c.checkFree(key, change, before)
		if op, last := c.causes[change.Seq], revisions[key].lastByOthers(change.Session); op != nil && last > op.Request.Base {
			c.fail(Overwrite, "%s replaced change %d unseen", op, last)
		}
		revisions[key] = revisions[key].next(change.Seq, change.Session)
	}
}

func (c *checker) checkFree(key string, change history.Message, before *history.State) {
	for _, l := range before.Locks {
		if overlap(key, l.Key) && l.Owner() != change.Owner() {
			c.fail(OneHolder, "change %d lets %s have %s while %s holds %s", change.Seq, change.User, key, l.User, l.Key)
		}
	}
}

func (c *checker) checkReleases(change history.Message, before *history.State) {
	for _, release := range change.Unlocked {
		l, held := before.Locks[release.Key]
		gone := l.Session != "" && (!before.Members[l.Session] || slices.ContainsFunc(change.Left, func(a history.Author) bool { return a.Session == l.Session }))
		due := map[string]bool{"released": l.Owner() == change.Owner(), "expired": l.Expires <= change.At, "left": gone}
		if !held || !due[release.Reason] {
			c.fail(Expiry, "change %d at %d ends %+v as %s", change.Seq, change.At, l, release.Reason)
		}
	}
	for _, l := range before.Locks {
		if needsCause(change) && l.Expires <= change.At {
			c.fail(Expiry, "%+v is still held in change %d at %d", l, change.Seq, change.At)
		}
	}
}

// checkGrants returns the highest fence so far.
func (c *checker) checkGrants(change history.Message, before *history.State, fence int64) int64 {
	highest := fence
	for _, l := range change.Locked {
		c.checkFree(l.Key, change, before)
		old, held := before.Locks[l.Key]
		if again := held && old.Owner() == l.Owner(); again && l.Fence != old.Fence || !again && l.Fence <= fence {
			c.fail(Fences, "change %d grants %s with fence %d, after %d", change.Seq, l.Key, l.Fence, fence)
		}
		highest = max(highest, l.Fence)
	}
	return highest
}
