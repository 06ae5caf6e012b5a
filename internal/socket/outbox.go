package socket

import (
	"bufio"
	"bytes"
	"iter"
	"net"
	"slices"
	"sync"
	"time"
)

const (
	// frameBytes bounds a frame, unless one message is larger.
	frameBytes = 64 << 10
	// linger is how long the last frames of a closed connection may take.
	linger = time.Second
)

var (
	frameBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	slowWriters  = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, frameBytes) }}
)

// An outbox writes straight to the connection while the kernel takes it all.
// Only when that would block does it queue, and start a goroutine until the queue is empty.
type outbox struct {
	conn     net.Conn
	direct   *directWriter // nil if the connection has no write that does not block
	limit    int
	progress func()
	writer   sync.WaitGroup

	mu      sync.Mutex
	queue   []item
	queued  int // bytes
	writing bool
	sealed  bool // takes only control frames
	dropped bool // has given up on its messages
	closed  bool // takes nothing
}

// An item has one of its fields set. Messages are shared with the other clients, not copied.
type item struct {
	wire    []byte // a control frame, or the rest of a frame
	message []byte
	stream  iter.Seq[[]byte]
}

func (o *outbox) attach(conn net.Conn, progress func()) {
	o.conn, o.direct, o.progress = conn, newDirectWriter(conn), progress
}

// send reports false if the client has fallen too far behind.
func (o *outbox) send(messages [][]byte) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.sealed || len(messages) == 0:
	case o.queued > o.limit:
		o.sealed, o.dropped = true, true
		o.queue = slices.DeleteFunc(o.queue, func(it item) bool { return it.wire == nil })
		return false
	case o.writing || o.direct == nil || arraySize(messages) > frameBytes:
		for _, m := range messages {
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
	case o.queued > o.limit && !o.sealed:
		// Only a peer that sends pings and reads no pongs gets here.
	default:
		o.writeOrEnqueue(frame)
	}
}

func (o *outbox) writeOrEnqueue(wire []byte) {
	if !o.writing && o.direct != nil {
		wire = wire[o.direct.write(wire):]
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
		o.writing = true
		o.writer.Go(o.drain)
	}
}

func (o *outbox) seal() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sealed = true
}

// close ends reading now, and the connection once the queue is written.
func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sealed, o.closed = true, true
	if o.writing {
		_ = o.conn.SetReadDeadline(time.Now())
		_ = o.conn.SetWriteDeadline(time.Now().Add(linger))
	} else {
		_ = o.conn.Close()
	}
}

func (o *outbox) drain() {
	w := slowWriters.Get().(*bufio.Writer)
	w.Reset(o.conn)
	defer slowWriters.Put(w)
	defer w.Reset(nil)

	for {
		first, messages, ok := o.next()
		if !ok {
			return
		}
		switch {
		case first.stream != nil:
			o.writeStream(w, first.stream)
		case first.wire != nil:
			_, _ = w.Write(first.wire)
		default:
			_ = writeFrame(w, messages)
		}
		if w.Flush() != nil { // it also reports any error above
			o.fail()
		}
	}
}

// next takes an item, and if that is a message, as many as fill a frame.
func (o *outbox) next() (first item, messages [][]byte, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 {
		o.queue, o.writing = nil, false
		if o.closed {
			_ = o.conn.Close()
		}
		return item{}, nil, false
	}
	first = o.queue[0]
	taken, size := 1, first.size()
	if first.message != nil {
		messages = append(messages, first.message)
		for _, it := range o.queue[1:] {
			if it.message == nil || size+it.size() > frameBytes {
				break
			}
			messages = append(messages, it.message)
			taken, size = taken+1, size+it.size()
		}
	}
	clear(o.queue[:taken])
	o.queue, o.queued = o.queue[taken:], o.queued-size
	return first, messages, true
}

// writeStream gathers small messages into frames.
func (o *outbox) writeStream(w *bufio.Writer, messages iter.Seq[[]byte]) {
	var gathered []byte
	flush := func(run []byte) bool {
		if len(run) == 0 {
			return true
		}
		err := writeFrame(w, [][]byte{run})
		o.progress() // pings wait behind a stream, so taking it must count as a sign of life
		o.mu.Lock()
		defer o.mu.Unlock()
		return err == nil && !o.dropped
	}
	for m := range messages {
		if len(gathered)+len(m) > frameBytes {
			if !flush(gathered) {
				return
			}
			gathered = gathered[:0]
		}
		switch {
		case len(m) > frameBytes:
			if !flush(m) {
				return
			}
		case len(gathered) > 0:
			gathered = append(append(gathered, ','), m...)
		default:
			gathered = append(gathered, m...)
		}
	}
	flush(gathered)
}

// fail leaves the connection to the reader, which may yet find a close frame in it.
func (o *outbox) fail() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sealed, o.queue, o.queued = true, nil, 0
	_ = o.conn.SetReadDeadline(time.Now().Add(linger))
}
