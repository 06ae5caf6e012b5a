package room

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// maxPatchBytes bounds the parts that go back in one commit. Beyond it, all of them are staged.
const maxPatchBytes = 4 << 20

// tailBytes is how much of the log a room keeps for putting back.
const tailBytes = 64 << 10

// advance moves the head to an entry. Where a failover could lose that, it is kept for a while.
func (r *room) advance(entry broadcast.Entry, wiped document.Wipe) {
	r.head = entry.Head
	r.noteServer()
	if !r.replicated || wiped != document.WipeNothing {
		r.tail = nil
	}
	if r.replicated {
		r.tail = append(r.tail, entry)
	}
	for ; len(r.tail) > 0 && entry.Offset-r.tail[0].Start() > tailBytes; r.tail = r.tail[1:] {
		r.tail[0] = broadcast.Entry{}
	}
}

// putBack makes the store's document the same as the copy, head and all, so that to every other
// room with this copy nothing has happened. A room whose copy is longer still will do the same again.
func (r *room) putBack(over broadcast.Head, stored document.Meta) error {
	batch, since := r.state.Copy(), over.Seq
	if over == r.head || stored.Origin != r.state.Origin || !r.state.Patches(stored, over.Seq) {
		batch.Wiped, since = document.WipeEverything, -1
	}
	size := 0
	for row := range r.state.PartsSince(since) {
		if size += len(row.Key) + len(row.Value); size > maxPatchBytes {
			break
		}
		batch.Rows[document.Parts] = append(batch.Rows[document.Parts], row)
	}
	if size > maxPatchBytes {
		s := &stager{Registry: r.Registry, doc: r.doc, Staged: document.Staged{ID: uuid.NewString()}}
		defer func() { _ = r.store.Unstage(r.ctx, r.doc, s.ID) }() // the stores also do this by themselves, later
		var err error
		for row := range r.state.PartsSince(-1) {
			if err = s.addRow(r.ctx, row); err != nil {
				break
			}
		}
		if cmp.Or(err, s.flush(r.ctx)) != nil {
			return errors.New("the store has lost the document, and does not take it back")
		}
		batch.Wiped, batch.Staged, batch.Rows[document.Parts] = document.WipeForStaged, s.Staged, nil
	}

	missing := slices.DeleteFunc(slices.Clone(r.tail), func(e broadcast.Entry) bool { return e.Offset <= over.Offset })
	outcome, err := r.store.Commit(r.ctx, r.doc, &broadcast.Commit{
		Entry: broadcast.Entry{Head: r.head}, Over: &over, Missing: missing, Server: r.server, Batch: batch,
		KeepUntil: time.UnixMilli(r.state.KeepUntil), Permanent: r.state.Permanent,
	})
	if err != nil {
		return err
	}
	if outcome.Stored {
		r.metrics.PutBacks.Inc()
		r.log.Warn("the store had lost changes of an open document, and this replica has put them back",
			zap.String("doc", r.doc), zap.Int64("from", over.Seq), zap.Int64("to", r.head.Seq))
	}
	time.Sleep(outcome.Wait) // the store may have come back in the middle of someone's turn
	return r.catchUp()
}
