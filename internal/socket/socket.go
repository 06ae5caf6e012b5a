// Package socket is a server-side WebSocket whose sending never blocks, so that
// one goroutine can deliver to thousands and no stalled tab delays another.
//
// coder/websocket does the handshake, the reading and the closing. It has no
// write that does not block, so outgoing frames go to the connection beneath it.
package socket

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/collabhub/collabhub/internal/poll"
	"github.com/collabhub/collabhub/internal/worker"
)

const (
	// The library's buffers only need to hold a typical request and a control
	// frame; a control frame must fit whole, so that no other is written inside it.
	readBufferBytes = 512
	// A polled connection borrows a buffer instead. This is the least that bufio allows.
	polledReadBufferBytes = 16
	writeBufferBytes      = 128

	// closeTimeout bounds the closing handshake, which the library does not if the peer stalls inside a frame.
	closeTimeout = 5 * time.Second
)

// ErrOversized means that a message is over the limit. The connection is still usable.
var ErrOversized = errors.New("the message is too large")

// A Conn is one WebSocket. One goroutine reads; any may call the other methods.
type Conn struct {
	ws       *websocket.Conn
	net      transport
	buffered *bufio.Reader // the library's
	// oversized is the last message, whose unread part the next Read skips.
	oversized io.Reader

	mu      sync.Mutex
	closing bool
	closed  sync.WaitGroup
}

// An Owner hears when a socket has more to send than fits in a frame, and when it is cut off for that. It must not block.
type Owner interface {
	Backlogged()
	Overflowed()
}

// A Host has what the sockets of one hub share. Its zero value is ready.
type Host struct {
	poller  poll.Poller
	workers worker.Pool
}

// Close follows the release of the last socket.
func (h *Host) Close() {
	h.poller.Close()
	h.workers.Close()
}

// Accept upgrades a request, or answers it with an error. The caller
// has checked its origin. A client for which more than
// queueBytes are waiting is cut off.
func (h *Host) Accept(w http.ResponseWriter, r *http.Request, queueBytes int, owner Owner) (*Conn, error) {
	c := &Conn{}
	c.net.opened, c.net.out.limit, c.net.out.owner = time.Now(), queueBytes, owner
	ws, err := websocket.Accept(hijacker{w, h, c}, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1) // the library's would close the connection
	c.ws = ws
	return c, nil
}

// hijacker gives the library our transport and small buffers in place of net/http's.
type hijacker struct {
	http.ResponseWriter
	host *Host
	conn *Conn
}

func (h hijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	t, size := &h.conn.net, readBufferBytes
	if early, _ := buffers.Peek(buffers.Reader.Buffered()); len(early) > 0 {
		t.unread = bytes.Clone(early)
	}
	if polled := h.host.poller.Adopt(conn, &h.host.workers); polled != nil {
		conn, size = polled, polledReadBufferBytes
	}
	t.Conn, h.conn.buffered = conn, bufio.NewReaderSize(t, size)
	t.out.attach(conn, t.hear)
	return t, bufio.NewReadWriter(h.conn.buffered, bufio.NewWriterSize(t, writeBufferBytes)), nil
}

// Ready reports whether to call Read now. If not, the reader lets go
// of its goroutine, and a job is run once there may be something to read.
func (c *Conn) Ready(then worker.Job) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.closing || c.net.out.polled == nil || c.oversized != nil || c.buffered.Buffered() > 0 || c.net.ready(then)
}

// Read returns the next message. CloseCode tells whether its error was a close frame.
func (c *Conn) Read(limit int) ([]byte, error) {
	message, err := c.read(limit)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing {
		return nil, net.ErrClosed // the peer's close frame, if any, only echoes ours
	}
	return message, err
}

func (c *Conn) read(limit int) ([]byte, error) {
	if rest := c.oversized; rest != nil {
		c.oversized = nil
		if _, err := io.Copy(io.Discard, rest); err != nil {
			return nil, err
		}
	}
	_, reader, err := c.ws.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	message, err := io.ReadAll(io.LimitReader(reader, int64(limit)+1))
	if err == nil && len(message) > limit {
		c.oversized = io.MultiReader(bytes.NewReader(message), reader)
		return nil, ErrOversized
	}
	return message, err
}

// Oversized returns the message for which Read has just returned ErrOversized.
func (c *Conn) Oversized() io.Reader { return c.oversized }

// CloseCode returns the code of the close frame that ended a Read, if one did.
func CloseCode(err error) (code int, ok bool) {
	code = int(websocket.CloseStatus(err))
	return code, code >= 0
}

// Send sends messages, as JSON arrays. It keeps their bytes, but not the slice.
func (c *Conn) Send(messages [][]byte) {
	if !c.net.out.send(messages) {
		c.net.out.owner.Overflowed()
		c.Close(int(websocket.StatusTryAgainLater), "too slow")
	}
}

// Stream sends messages that are only produced when the client is ready for
// them, and so do not count against its queue. Each may reuse the bytes of the last.
func (c *Conn) Stream(messages iter.Seq[[]byte]) { c.net.out.stream(messages) }

// Ping asks for a sign of life, which browsers give even when their timers are frozen.
func (c *Conn) Ping() { c.net.out.control(pingFrame) }

// Silence returns how long ago the peer last showed that it is there.
func (c *Conn) Silence() time.Duration {
	return time.Since(c.net.opened) - time.Duration(c.net.heard.Load())
}

// Lag returns how long there has been something to send.
func (c *Conn) Lag() time.Duration { return c.net.out.lag() }

// Close sends what is queued and then a close frame. It does not wait for that.
func (c *Conn) Close(code int, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing {
		return
	}
	c.closing = true
	c.net.out.seal()
	c.closed.Go(func() {
		defer time.AfterFunc(closeTimeout, c.Abort).Stop()
		_ = c.ws.Close(websocket.StatusCode(code), reason) // the connection is gone either way
	})
}

// Abort cuts the connection.
func (c *Conn) Abort() {
	c.net.out.seal()
	_ = c.net.Conn.Close()
}

// Ended reports whether nothing more can be sent.
func (c *Conn) Ended() bool { return c.net.out.isSealed() }

// Release frees the connection once the reader is done with it.
func (c *Conn) Release() {
	c.mu.Lock()
	c.closing = true
	c.mu.Unlock()
	c.closed.Wait()
	_ = c.ws.CloseNow() // it reports only that the connection was closed already
	c.net.out.writer.Wait()
}
