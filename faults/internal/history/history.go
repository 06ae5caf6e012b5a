// Package history records what clients asked and saw. It judges nothing.
package history

import (
	"fmt"
	"hash/fnv"
	"slices"
	"sync"
	"time"
)

var started = time.Now()

// Now is the one clock of all clients and faults.
func Now() time.Duration { return time.Since(started) }

// A Document is the history of one. Any goroutine may call its methods; its fields are read when all have ended.
type Document struct {
	ID     string
	Epochs []string
	// Ops has each owner's requests in the order of asking.
	Ops []*Op
	// Log has each change as the first client to see it did.
	Log map[int64]Change
	// Replaced has, by digest, the changes whose seq was given to another one later.
	Replaced map[uint64]Change
	// FailedOver is set if a replica of Redis has taken a primary's place.
	FailedOver bool
	Streams    []*Stream
	Views      []View
	// Complaints are what a client could not make sense of.
	Complaints []string
	Ending     *Ending

	mu sync.Mutex
}

// An Op is a request, however often it was sent. It belongs to its client.
type Op struct {
	Author
	Request      Request
	Call, Return time.Duration
	Sends        int
	// Answer is nil if the outcome is unknown.
	Answer *Message
	// Reached is the last change that a session had when the answer came.
	Reached int64
}

// Succeeded reports whether the request was acknowledged.
func (o *Op) Succeeded() bool { return o.Answer != nil && o.Answer.Code == "" }

func (o *Op) String() string {
	return fmt.Sprintf("%s's %+v at %s", o.User, o.Request, o.Call.Round(time.Millisecond))
}

// A Change is one step of the log.
type Change struct {
	Message
	Digest uint64
	Seen   time.Duration
}

// A Stream is the changes that one connection delivered. It belongs to its client.
type Stream struct {
	User string
	// Had is the last change that the client had before, and From the seq of its welcome.
	Had, From int64
	Snapshot  bool
	// Previous is the connection before, if this one tried to resume it, and Refused says that it could not.
	Previous *Stream `json:"-"`
	Refused  bool
	Epoch    string
	Seqs     []int64
	Digests  []uint64
}

// A View is a whole state that a client was sent, or had built.
type View struct {
	User string
	State
}

// An Ending is what a document showed once everything was mended and the time for leaving was up.
type Ending struct {
	// Present has the sessions that were still connected.
	Present []string
	Members []Author
	Locks   []Lock
}

// New returns an empty history.
func New(id string) *Document {
	return &Document{ID: id, Log: map[int64]Change{}, Replaced: map[uint64]Change{}}
}

func (d *Document) locked(record func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	record()
}

// Begin records a request that is about to be sent.
func (d *Document) Begin(by Author, request Request) *Op {
	op := &Op{Author: by, Request: request, Call: Now()}
	d.locked(func() { d.Ops = append(d.Ops, op) })
	return op
}

// Open records a stream.
func (d *Document) Open(s Stream) *Stream {
	d.locked(func() { d.Streams = append(d.Streams, &s) })
	return &s
}

// Deliver records a change, whose JSON is raw.
func (d *Document) Deliver(s *Stream, change Message, raw []byte) {
	hash := fnv.New64a()
	_, _ = hash.Write(raw)
	s.Seqs, s.Digests = append(s.Seqs, change.Seq), append(s.Digests, hash.Sum64())
	d.locked(func() {
		seen := Change{change, hash.Sum64(), Now()}
		switch known, ok := d.Log[change.Seq]; {
		case !ok:
			d.Log[change.Seq] = seen
		case known.Digest == seen.Digest:
		case known.At < seen.At:
			d.Log[change.Seq], d.Replaced[known.Digest] = seen, known
		default:
			d.Replaced[seen.Digest] = seen
		}
	})
}

// See records a state.
func (d *Document) See(user string, s *State) {
	d.locked(func() { d.Views = append(d.Views, View{user, s.clone()}) })
}

// SeeEpoch records an epoch, unless it is that of a document which nobody has used.
func (d *Document) SeeEpoch(epoch string) {
	d.locked(func() {
		if epoch != "" && !slices.Contains(d.Epochs, epoch) {
			d.Epochs = append(d.Epochs, epoch)
		}
	})
}

// Complain records something that the protocol does not allow for.
func (d *Document) Complain(format string, args ...any) {
	text := fmt.Sprintf("at %s, ", Now().Round(time.Millisecond)) + fmt.Sprintf(format, args...)
	d.locked(func() { d.Complaints = append(d.Complaints, text) })
}
