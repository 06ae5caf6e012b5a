package socket

import (
	"bytes"
	"iter"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/collabhub/collabhub/internal/poll"
)

const (
	// frameBytes bounds a frame, unless one message is larger.
	frameBytes = 64 << 10
	// linger is how long the last frames of a closed connection may take.
	linger = time.Second
	// maxPongs bounds what a peer can make us queue by sending pings and reading nothing.
	maxPongs = 16
)

var frameBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// An outbox writes straight to the connection while the kernel takes it all.
// Only when that would block does it queue, and start a goroutine until the queue is empty.
type outbox struct {
	conn     net.Conn
	polled   poll.Conn // nil if the connection has no write that does not block
	limit    int
	owner    Owner
	progress func()
	writer   sync.WaitGroup

	mu      sync.Mutex
	queue   []item
	queued  int   // bytes
	pongs   int32 // queued since the queue was last empty
	writing bool
	since   time.Time // of the writing
	sealed  bool      // takes only control frames
	dropped bool      // has given up on its messages
	closed  bool      // takes nothing
}

// An item has one of its fields set. Messages are shared with the other clients, not copied.
type item struct {
	wire    []byte // a control frame, or the rest of a frame
	message []byte
	stream  iter.Seq[[]byte]
}

func (o *outbox) attach(conn net.Conn, progress func()) {
	o.conn, o.progress = conn, progress
	o.polled, _ = conn.(poll.Conn)
}

// send reports false if the client has fallen too far behind.
func (o *outbox) send(messages [][]byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.sealed || len(messages) == 0:
	case o.writing || o.polled == nil || arraySize(messages) > frameBytes:
		for _, m := range messages {
			if o.queued > o.limit {
				o.sealed, o.dropped = true, true
				o.queue = slices.DeleteFunc(o.queue, func(it item) bool { return it.wire == nil })
				return false
			}
			o.enqueue(item{message: m})
		}
	default:
		frame := frameBuffers.Get().(*bytes.Buffer)
		frame.Reset()
		_ = writeFrame(frame, messages) // a Buffer cannot fail
		o.writeOrEnqueue(frame.Bytes())
		frameBuffers.Put(frame)
	}
	return true
}

func (o *outbox) stream(messages iter.Seq[[]byte]) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.sealed {
		o.enqueue(item{stream: messages})
	}
}

func (o *outbox) control(frame []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.closed:
	case o.writing && frame[0] == finalPong:
		if o.pongs < maxPongs {
			o.pongs++
			o.writeOrEnqueue(frame)
		}
	default:
		o.writeOrEnqueue(frame)
	}
}

func (o *outbox) writeOrEnqueue(wire []byte) {
	if !o.writing && o.polled != nil {
		wire = wire[o.polled.TryWrite(wire):]
	}
	if len(wire) > 0 {
		o.enqueue(item{wire: bytes.Clone(wire)})
	}
}

// itemBytes is about what an item costs beyond its bytes.
const itemBytes = 64

func (it item) size() int { return itemBytes + len(it.wire) + len(it.message) }

func (o *outbox) enqueue(it item) {
	o.queue = append(o.queue, it)
	o.queued += it.size()
	if !o.writing {
		o.writing, o.since = true, time.Now()
		o.writer.Go(o.drain)
	}
	if o.queued > frameBytes || it.stream != nil {
		o.owner.Backlogged()
	}
}

func (o *outbox) lag() time.Duration {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.writing {
		return 0
	}
	return time.Since(o.since)
}

func (o *outbox) seal() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sealed = true
}

func (o *outbox) isSealed() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.sealed
}

// close ends reading now, and the connection once the queue is written.
func (o *outbox) close() {
	o.mu.Lock()
	o.sealed, o.closed = true, true
	writing := o.writing
	o.mu.Unlock() // closing a TLS connection writes, and so may wait for the peer
	if writing {
		_ = o.conn.SetReadDeadline(time.Now())
		_ = o.conn.SetWriteDeadline(time.Now().Add(linger))
	} else {
		_ = o.conn.Close()
	}
}
