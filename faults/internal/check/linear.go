package check

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/collabhub/collabhub/faults/internal/history"
)

const searchTimeout = time.Minute

// checkLinearizable has porcupine look, for each key, for an order that explains all answers and respects real time.
//
// A request whose outcome is unknown took effect if and only if the log has its change, so none stays open for ever.
// The log also supplies the locks that the hub ended.
func (c *checker) checkLinearizable(dir string) {
	if len(c.violations) > 0 {
		return // the search could only repeat them, and is slow to fail
	}
	windows := c.windows()
	for _, w := range windows {
		if w.from > w.until {
			c.fail(Linearizable, "a change that was known at %s comes after one that was only asked for at %s", w.until, w.from)
			return
		}
	}
	for _, key := range c.keys() {
		operations := c.operationsOn(key, windows)
		result := porcupine.CheckOperationsTimeout(model, operations, searchTimeout)
		if result == porcupine.Ok {
			continue
		}
		path := filepath.Join(dir, c.ID+"-"+key+".html")
		_, info := porcupine.CheckOperationsVerbose(model, operations, searchTimeout)
		if err := porcupine.VisualizePath(model, info, path); err != nil {
			path = err.Error()
		}
		c.fail(Linearizable, "the history of %s is %s: %s", key, result, path)
		return
	}
}

func (c *checker) keys() []string {
	keys := map[string]bool{}
	for _, op := range c.Ops {
		for _, key := range keysOf(op.Request) {
			keys[key] = true
		}
	}
	delete(keys, history.Everything)
	return slices.Sorted(maps.Keys(keys))
}

// A window is when something can have happened.
type window struct{ from, until time.Duration }

// windows has one for each change: after all up to it were asked for, and before it or a later one was known.
func (c *checker) windows() []window {
	windows := make([]window, len(c.log))
	var from time.Duration
	for seq := range windows {
		if op := c.causes[int64(seq)]; op != nil {
			from = max(from, op.Call)
		}
		windows[seq].from = from
	}
	until := time.Duration(math.MaxInt64)
	for seq := len(windows) - 1; seq > 0; seq-- {
		until = min(until, c.log[seq].Seen)
		if op := c.causes[int64(seq)]; op != nil && op.Answer != nil {
			until = min(until, op.Return)
		}
		windows[seq].until = until
	}
	return windows
}

func (c *checker) operationsOn(key string, windows []window) (operations []porcupine.Operation) {
	clients := map[string]int{}
	add := func(user string, w window, about any, effects []effect) {
		if len(effects) == 0 {
			return
		}
		if _, known := clients[user]; !known {
			clients[user] = len(clients)
		}
		operations = append(operations, porcupine.Operation{ClientId: clients[user], Input: step{about, effects}, Call: int64(w.from), Return: int64(w.until)})
	}
	// Unlocks by those who cannot hold the key would only lengthen the search.
	mayHold := map[string]bool{}
	for _, op := range c.Ops {
		w := window{op.Call, op.Return}
		if seq, changed := c.changeOf[op]; changed {
			w = windows[seq]
		} else if op.Answer == nil || c.mayHaveReadLost(op) {
			continue
		}
		add(op.User, w, op, c.effectsOf(op, key, mayHold))
	}
	for _, change := range c.log {
		var effects []effect
		for _, release := range change.Unlocked {
			if !isReleased(release) && overlap(release.Key, key) {
				effects = append(effects, ended(release.Key))
			}
		}
		if effects != nil {
			add("", windows[change.Seq], fmt.Sprint("change ", change.Seq, " ends ", change.Unlocked), effects)
		}
	}
	return operations
}

func (c *checker) effectsOf(op *history.Op, key string, mayHold map[string]bool) (effects []effect) {
	request, owner := op.Request, op.Owner()
	if op.Answer != nil && !op.Succeeded() {
		return refusalEffects(op, key)
	}
	switch request.Type {
	case "read":
		return []effect{read(op.Answer.Parts, key)}
	case "locks":
		return []effect{listed(op.Answer.Locks, key)}
	}
	for _, edit := range request.Edits {
		if edit.Key == key {
			effects = append(effects, written(op, edit.Value, c.changeOf[op]))
		}
	}
	unlocksAll := request.Unlock || request.Type == "unlock" && request.Keys == nil
	if unlocksAll && mayHold[owner] {
		mayHold[owner] = false
		return append(effects, unlocked(owner, key), unlocked(owner, history.Everything))
	}
	for _, lockKey := range request.Keys {
		switch {
		case !overlap(lockKey, key):
		case request.Type == "lock":
			mayHold[owner] = true
			effects = append(effects, granted(owner, lockKey))
		case mayHold[owner]:
			effects = append(effects, unlocked(owner, lockKey))
		}
	}
	return effects
}

func refusalEffects(op *history.Op, key string) (effects []effect) {
	for _, l := range op.Answer.Locks {
		if overlap(l.Key, key) {
			effects = append(effects, blocked(l))
		}
	}
	for _, part := range op.Answer.Parts {
		if part.Key == key {
			effects = append(effects, conflicted(op))
		}
	}
	return effects
}
