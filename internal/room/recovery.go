package room

import (
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// A repair is what must be committed before anything else, because the store has lost data.
type repair int

const (
	noRepair repair = iota
	newEpoch
	resetPresence
	resetEpoch
)

// recovery is what a room knows of the store's server, for the time when another takes its place.
type recovery struct {
	server     string
	settlesAt  time.Time
	replicated bool
	tail       []broadcast.Entry
	// witnessed is the last server on which the room has followed the document.
	witnessed string
	moving    bool
	// stranded is set while the copy is ahead of the store, and lacks the parts to put back.
	stranded bool
	// scanned is a state whose parts have been read, but not yet brought to one seq.
	scanned *document.State
	exhumed *grave

	epoch    string // as the clients know it
	disputed string // the epoch that a repair is to end

	// Once another replica has moved the document, its changes are withheld until the store
	// knows that this room's clients have followed. Should they resume elsewhere before that,
	// they would look like clients who had seen a lost history.
	withholding bool
	withheld    [][]byte
}

// noteServer follows each step of the copy.
func (r *room) noteServer() {
	if r.state.Server == r.server {
		r.witnessed, r.moving = r.server, false
	}
}

// mustMove reports whether the next batch must record the new server. A witness does that unasked, before a room that is none.
func (r *room) mustMove() bool {
	return r.head.ID != "" && r.state.Server != r.server && (r.moving || r.witness() || r.repair != noRepair)
}

func (r *room) witness() bool { return r.witnessed != "" && r.witnessed == r.state.Server }

func (r *room) owesRecovery() bool { return r.withholding || r.mustMove() }

// unsettled reports whether another replica may be about to put back more of the document than the store has.
func (r *room) unsettled() bool {
	return r.state != nil && (r.stranded || r.state.Server != r.server && time.Now().Before(r.settlesAt))
}

// mend fills a draft that takes no requests.
func (r *room) mend(draft *document.Draft) {
	if r.mustMove() {
		draft.Move(r.server, r.witness())
		r.vouch(draft)
	}
	if r.repair == newEpoch {
		draft.Fork()
	} else if r.repair != noRepair {
		draft.Reset(r.repair == resetEpoch)
	}
}

func (r *room) vouch(draft *document.Draft) {
	for session := range r.conns {
		draft.Vouch(session)
	}
}

// release follows a batch that has vouched for the clients.
func (r *room) release() {
	withheld := r.withheld
	r.withholding, r.withheld = false, nil
	r.broadcast(document.Effects{Changes: withheld})
}

// reconcile deals with a store that is not where its log leads the copy. Overlaps
// says that its history cannot be a continuation of the copy's.
func (r *room) reconcile(found broadcast.Head, overlaps bool) error {
	if r.scanned != nil {
		r.scanned.DropContent()
	}
	loaded, err := r.store.Load(r.ctx, r.doc)
	if err != nil {
		return err
	}
	if found.Offset <= r.head.Offset && loaded.Head != found {
		return r.catchUp() // another replica has been quicker
	}
	stored, err := document.ParseMeta(loaded.Meta)
	if err != nil {
		return err
	}
	own := r.state
	if r.surpasses(loaded.Head, stored) {
		if r.state.HasContent() {
			return r.putBack(loaded.Head, stored)
		}
		if r.stranded = loaded.Head != r.head && time.Now().Before(r.settlesAt); r.stranded {
			r.behind = true
			return nil
		}
	}

	r.unload()
	if err := r.adopt(loaded); err != nil {
		return err
	}
	forked := overlaps || stored.Origin != own.Origin || stored.Server != own.Server && stored.MovedAt < own.Seq
	if forked && own.Permanent {
		r.metrics.Forks.Inc()
		r.log.Error("the store has lost changes that cannot be put back; the document goes on from what it has, in a new epoch", zap.String("doc", r.doc))
		r.insistOn(own)
	}
	switch {
	case !forked || r.state.Epoch != own.Epoch:
	case stored.Server == r.server && stored.Moves == own.Moves:
		// No move was recorded, so nothing tells the sessions of the two histories apart.
		r.repair = resetEpoch
	default:
		r.repair = max(r.repair, newEpoch)
	}
	return nil
}

// surpasses reports whether the copy has all that the store has of the document, and more.
func (r *room) surpasses(head broadcast.Head, stored document.Meta) bool {
	own, lasts := r.state.Meta, r.state.KeepUntil > r.store.Now().UnixMilli()
	switch {
	case head == r.head: // but some of its rows have gone
		return lasts && r.witnessed == r.server
	case head.ID == "":
		return own.Permanent || lasts
	case stored.Origin != own.Origin: // someone has opened the id since it was lost
		return own.Permanent && !stored.Permanent
	}
	return head.MayPrecede(r.head) && stored.MayLeadTo(own.Lineage)
}

// safeToDrop makes sure that an idle room's copy is not the only one.
func (r *room) safeToDrop() bool {
	if r.state == nil || r.closing.Load() || r.share.evicted.Load() {
		return true
	}
	if err := r.catchUp(); err != nil {
		r.fail(err)
	}
	return r.unused() && !r.unsettled() && !r.owesRecovery() && r.repair == noRepair
}
