package socket

import (
	"bufio"
	"io"
	"iter"
	"slices"
	"sync"
	"time"
)

var slowWriters = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, frameBytes) }}

// drain writes the queue, blocking as long as it takes.
func (o *outbox) drain() {
	w := slowWriters.Get().(*bufio.Writer)
	w.Reset(watchedWriter{o.conn, o.progress})
	defer slowWriters.Put(w)
	defer w.Reset(nil)

	for {
		first, messages, empty, closed := o.next()
		if empty {
			if closed {
				_ = o.conn.Close()
			}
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
func (o *outbox) next() (first item, messages [][]byte, empty, closed bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.queue) == 0 {
		o.queue, o.pongs, o.writing = nil, 0, false
		return item{}, nil, true, o.closed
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
	return first, messages, false, o.closed
}

// writeStream gathers small messages into frames.
func (o *outbox) writeStream(w *bufio.Writer, messages iter.Seq[[]byte]) {
	var gathered []byte
	flush := func(run []byte) bool {
		if len(run) == 0 {
			return true
		}
		err := writeFrame(w, [][]byte{run})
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

// blockedFor is longer than a write takes that the kernel has room for.
const blockedFor = 10 * time.Millisecond

// A watchedWriter reports when the peer has made room for a write. Pings wait
// behind a large message, so on a slow link that must count as a sign of life.
type watchedWriter struct {
	conn     io.Writer
	progress func()
}

func (w watchedWriter) Write(p []byte) (written int, err error) {
	for chunk := range slices.Chunk(p, frameBytes) {
		started := time.Now()
		n, err := w.conn.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
		if time.Since(started) >= blockedFor {
			w.progress()
		}
	}
	return written, nil
}
