package broadcast

import (
	"context"
	"time"

	"github.com/collabhub/collabhub/internal/document"
)

// Agendas are what all replicas know of work that is still to be done. Each has a name, and up to one task for each document.
type Agendas interface {
	// SwapTask replaces a document's task if it is old, and returns the one that it has afterwards. Nil is no task.
	SwapTask(ctx context.Context, agenda, doc string, old, task []byte, due time.Time) ([]byte, error)
	// Due returns up to limit documents whose tasks are due by a time, the earliest first.
	Due(ctx context.Context, agenda string, by time.Time, limit int) ([]string, error)
	// EachTask calls visit for each task, in no order. A rare one may come twice.
	EachTask(ctx context.Context, agenda string, visit func(doc string, task []byte)) error
}

// Archives hold rows for each document that outlast its log, and that no commit touches.
type Archives interface {
	// Meta returns a document's meta alone.
	Meta(ctx context.Context, doc string) ([]byte, error)
	// ReadArchive returns the row of each key, or nil, as of one moment.
	ReadArchive(ctx context.Context, doc string, keys ...string) ([][]byte, error)
	// WriteArchive makes all of an update, or reports false if its guard does not hold.
	WriteArchive(ctx context.Context, doc string, update ArchiveUpdate) (bool, error)
}

// An ArchiveUpdate is one atomic step of an archive.
type ArchiveUpdate struct {
	// Guard is a row as it must be before.
	Guard document.Row
	// Erase removes all rows first.
	Erase bool
	Rows  []document.Row
	// KeepUntil is when the whole archive may go.
	KeepUntil time.Time
}
