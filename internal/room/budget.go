package room

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/collabhub/collabhub/internal/document"
)

const (
	// grain is what an empty room takes, and the unit of charging, so that few edits touch the shared total.
	grain = 16 << 10
	// The last quarter of the budget is kept for documents up to this size, so that large ones cannot shut them out.
	smallDocument = 1 << 20
)

var errOverBudget = errors.New("the replica has no memory for more of this document just now; try again")

func overBudget(code document.Code) *document.Refusal {
	return document.Refuse(code, "%v", errOverBudget).Past(document.OpenLimit)
}

// A share is a room's part of the budget for open documents. Other rooms use its atomic fields, to evict it.
type share struct {
	charged   atomic.Int64
	idleSince atomic.Int64 // zero while it is in use
	evicted   atomic.Bool

	promised int // to writes that wait
	// tooMuch is the size at which the last load was given up. No other starts until that fits.
	tooMuch int
}

func grains(bytes int) int64 { return int64(bytes/grain+1) * grain }

func (r *room) footprint() int {
	if r.state == nil {
		return r.share.promised
	}
	return r.share.promised + r.state.Footprint()
}

func (r *room) charge(bytes int64) {
	if r.share.charged.Load() != bytes {
		r.open.Add(bytes - r.share.charged.Swap(bytes))
	}
}

// account charges what the room takes after a step. What other replicas have written cannot be refused, only made room for.
func (r *room) account() {
	idle := len(r.conns)+len(r.waiting) == 0 && !r.checkOrphans
	if !idle {
		r.share.evicted.Store(false)
		r.share.idleSince.Store(0)
	} else if r.share.evicted.Load() {
		return
	}
	if !r.afford(r.footprint()) || r.share.charged.Load() > grains(r.footprint()) {
		r.charge(grains(r.footprint()))
	}
	if idle {
		r.share.idleSince.Store(r.usedAt.UnixNano())
	}
}

// afford charges the room for a size that it is about to reach, if the budget allows.
func (r *room) afford(size int) bool {
	wanted := grains(size)
	if wanted <= r.share.charged.Load() {
		return true
	}
	r.share.idleSince.Store(0)
	r.mu.Lock()
	defer r.mu.Unlock()
	limit := int64(r.settings.OpenBytes)
	if size > smallDocument {
		limit -= limit / 4
	}
	if wanted > limit || !r.makeRoom(wanted-r.share.charged.Load(), limit) {
		return false
	}
	r.charge(wanted)
	return true
}

// makeRoom reports whether more bytes fit under a limit, once enough idle rooms
// have been told to go, the longest idle first. It is called with the lock held.
func (g *Registry) makeRoom(more, limit int64) bool {
	if g.open.Load()+more <= limit {
		return true
	}
	type candidate struct {
		*room
		since int64
	}
	var idle []candidate
	for _, r := range g.rooms {
		if since := r.share.idleSince.Load(); since != 0 {
			idle = append(idle, candidate{r, since})
		}
	}
	slices.SortFunc(idle, func(a, b candidate) int { return cmp.Compare(a.since, b.since) })
	for _, r := range idle {
		if g.open.Load()+more <= limit-limit/16 { // a little extra, so that this search is rare
			break
		}
		r.share.idleSince.Store(0)
		r.share.evicted.Store(true)
		r.charge(0)
		r.inbox.wakeUp()
	}
	return g.open.Load()+more <= limit
}

// scanParts reads the document's parts for as long as the budget allows.
func (r *room) scanParts(row func(key string, value []byte) error) error {
	size := r.footprint()
	if !r.afford(r.share.tooMuch) {
		return errOverBudget
	}
	r.share.tooMuch = 0
	return r.store.ScanParts(r.ctx, r.doc, func(key string, value []byte) error {
		if size += len(key) + len(value) + document.PartOverhead; !r.afford(size) {
			r.share.tooMuch = size
			return errOverBudget
		}
		return row(key, value)
	})
}

// promise sets aside what a write may add, and reports false if there is no room for that.
func (r *room) promise(c *call) bool {
	write, ok := c.request.Action.(document.Write)
	if !ok {
		return true
	}
	growth := write.Growth(nil)
	if !r.afford(r.footprint() + growth) {
		if growth = write.Growth(r.state); growth > 0 && !r.afford(r.footprint()+growth) {
			return false
		}
	}
	c.growth = growth
	r.share.promised += growth
	return true
}

// refusalFor explains a failure to those who were waiting.
func refusalFor(err error) *document.Refusal {
	if errors.Is(err, errOverBudget) {
		return overBudget(document.Unavailable)
	}
	return unavailable()
}
