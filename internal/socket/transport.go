package socket

import (
	"bytes"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/collabhub/collabhub/internal/poll"
	"github.com/collabhub/collabhub/internal/worker"
)

// A connection borrows a read buffer only while that holds something.
type readBuffer [4 << 10]byte

var readBuffers = sync.Pool{New: func() any { return new(readBuffer) }}

// How a browser's answer to our ping begins, and its length with the mask.
var emptyPong = []byte{finalPong, 0x80}

const emptyPongBytes = 6

// A transport is the connection as the library sees it.
type transport struct {
	net.Conn
	out outbox
	// unread is the rest of the buffer, or what net/http had read beyond the handshake.
	unread []byte
	buffer *readBuffer
	opened time.Time
	heard  atomic.Int64 // since opened
}

func (t *transport) hear() { t.heard.Store(int64(time.Since(t.opened))) }

func (t *transport) fill(read func([]byte) (int, error)) error {
	t.buffer = readBuffers.Get().(*readBuffer)
	n, err := read(t.buffer[:])
	t.unread = t.buffer[:n]
	if t.skip(0); n == 0 {
		return err
	}
	t.hear()
	return nil
}

func (t *transport) skip(n int) {
	if t.unread = t.unread[n:]; len(t.unread) > 0 {
		return
	}
	if t.buffer != nil {
		readBuffers.Put(t.buffer)
	}
	t.unread, t.buffer = nil, nil
}

func (t *transport) Read(p []byte) (n int, err error) {
	switch {
	case len(t.unread) > 0:
	case t.out.polled != nil && len(p) < len(t.buffer):
		err = t.fill(t.Conn.Read)
	default:
		if n, err = t.Conn.Read(p); n > 0 {
			t.hear()
		}
		return n, err
	}
	n = copy(p, t.unread)
	t.skip(n)
	return n, err
}

// ready is called between frames. It takes pongs itself, because the library would go on to wait for a message.
func (t *transport) ready(then worker.Job) bool {
	for range maxPongs {
		if len(t.unread) == 0 {
			if err := t.fill(func(p []byte) (int, error) { return t.out.polled.ReadOrWait(p, then) }); err != nil {
				return !errors.Is(err, poll.ErrWouldBlock)
			}
		}
		if len(t.unread) < emptyPongBytes || !bytes.HasPrefix(t.unread, emptyPong) {
			return true
		}
		t.skip(emptyPongBytes)
	}
	return true // a flood is left to the library, which reads it without our lock
}

func (t *transport) Write(frame []byte) (int, error) {
	t.out.control(frame)
	return len(frame), nil
}

func (t *transport) Close() error {
	t.out.close()
	return nil
}
