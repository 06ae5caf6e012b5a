package poll

import (
	"errors"
	"net"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/collabhub/collabhub/internal/worker"
)

// A conn's lock is held during its system calls, so none can reach a descriptor that has been closed and used again.
type conn struct {
	poller  *Poller
	workers *worker.Pool
	counted uint32 // belongs to the poller

	mu      sync.Mutex
	changed sync.Cond
	fd      int
	// readable is cleared by a read that has emptied the socket, and set by the next event.
	readable, hungUp  bool
	readErr, writeErr error
	waiting           worker.Job
}

func (c *conn) notice(events uint32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hungUp = c.hungUp || events&(unix.EPOLLRDHUP|unix.EPOLLHUP|unix.EPOLLERR) != 0
	c.readable = c.readable || c.hungUp || events&unix.EPOLLIN != 0
	c.wake()
}

func (c *conn) wake() {
	c.changed.Broadcast()
	if c.waiting != nil && (c.readable || c.readErr != nil) {
		c.workers.Go(c.waiting)
		c.waiting = nil
	}
}

func (c *conn) tryRead(p []byte) (int, error) {
	switch {
	case c.readErr != nil:
		return 0, c.readErr
	case !c.readable:
		return 0, ErrWouldBlock
	}
	n, err := receive(c.fd, p)
	c.readable = n == len(p) || c.hungUp && n > 0
	if !errors.Is(err, ErrWouldBlock) {
		c.readErr = err
	}
	return n, err
}

func (c *conn) ReadOrWait(p []byte, then worker.Job) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, err := c.tryRead(p)
	if errors.Is(err, ErrWouldBlock) {
		c.waiting = then
	}
	return n, err
}

func (c *conn) Read(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		if n, err := c.tryRead(p); !errors.Is(err, ErrWouldBlock) {
			if c.waiting != nil {
				c.readable = true // whoever waits must learn that another reader has been here
				c.wake()
			}
			return n, err
		}
		c.changed.Wait()
	}
}

func (c *conn) tryWrite(p []byte) (n int) {
	if c.writeErr == nil {
		n, c.writeErr = send(c.fd, p)
	}
	return n
}

func (c *conn) TryWrite(p []byte) int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.tryWrite(p)
}

func (c *conn) Write(p []byte) (written int, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for {
		n := c.tryWrite(p[written:])
		if written += n; written == len(p) || c.writeErr != nil {
			return written, c.writeErr
		}
		if n == 0 {
			c.changed.Wait()
		}
	}
}

func (c *conn) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fd < 0 {
		return net.ErrClosed
	}
	c.poller.forget(c.fd)
	err := unix.Close(c.fd)
	c.fd, c.readErr, c.writeErr = -1, net.ErrClosed, net.ErrClosed
	c.wake()
	return err
}

func (c *conn) endAt(deadline time.Time, direction *error) error {
	if !deadline.IsZero() {
		time.AfterFunc(time.Until(deadline), func() {
			c.mu.Lock()
			defer c.mu.Unlock()
			*direction = os.ErrDeadlineExceeded
			c.wake()
		})
	}
	return nil
}

func (c *conn) SetReadDeadline(t time.Time) error  { return c.endAt(t, &c.readErr) }
func (c *conn) SetWriteDeadline(t time.Time) error { return c.endAt(t, &c.writeErr) }
func (c *conn) SetDeadline(t time.Time) error {
	return errors.Join(c.SetReadDeadline(t), c.SetWriteDeadline(t))
}

// The addresses are not kept, as nothing asks for them.
func (*conn) LocalAddr() net.Addr  { return &net.TCPAddr{} }
func (*conn) RemoteAddr() net.Addr { return &net.TCPAddr{} }
