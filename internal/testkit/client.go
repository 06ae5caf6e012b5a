package testkit

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"
)

// A Client is one WebSocket. It fails the test on any gap or repeat in the
// changes. One goroutine uses it, and its View is what that one has read.
type Client struct {
	View
	Welcome Message
	// CloseCode is set once Next has met the end. It is -1 if there was no close frame.
	CloseCode int

	t          testing.TB
	conn       *websocket.Conn
	doc, token string
	lastID     int64
	frames     chan []byte
	reading    chan struct{} // holds a token unless paused
	endCode    int           // valid once frames is closed
	unread     []json.RawMessage
}

// Dial opens a socket and says nothing.
func (e Endpoint) Dial(doc string) *Client {
	e.T.Helper()
	conn, _, err := websocket.Dial(e.T.Context(), e.URL+"/v1/docs/"+url.PathEscape(doc)+"/ws", &websocket.DialOptions{HTTPClient: e.HTTP})
	if err != nil {
		e.T.Fatal(err)
	}
	conn.SetReadLimit(-1)
	c := &Client{t: e.T, conn: conn, doc: doc, frames: make(chan []byte, 4096), reading: make(chan struct{}, 1)}
	c.Unpause()
	go c.receive()
	e.T.Cleanup(func() {
		c.Break()
		c.Unpause()
		for range c.frames {
			continue // until receive has ended
		}
	})
	return c
}

func (c *Client) receive() {
	defer close(c.frames)
	for {
		<-c.reading
		c.Unpause()
		_, frame, err := c.conn.Read(context.Background())
		if err != nil {
			c.endCode = int(websocket.CloseStatus(err))
			return
		}
		c.frames <- frame
	}
}

// Pause stops the reading, and so the answering of pings, after the next frame.
func (c *Client) Pause() { <-c.reading }

// Unpause goes on reading.
func (c *Client) Unpause() {
	select {
	case c.reading <- struct{}{}:
	default:
	}
}

// Hello opens a socket and says hello.
func (e Endpoint) Hello(doc, token string) *Client {
	e.T.Helper()
	c := e.Dial(doc)
	c.token = token
	c.Send(`{"type":"hello","token":%q}`, token)
	return c
}

// Join starts a session, and reads until it is ready.
func (e Endpoint) Join(doc, token string) *Client {
	e.T.Helper()
	c := e.Hello(doc, token)
	c.Await("ready")
	return c
}

// Resuming opens a socket that continues old from what it has read. A token replaces old's.
func (e Endpoint) Resuming(old *Client, token ...string) *Client {
	e.T.Helper()
	c := e.Dial(old.doc)
	c.View, c.Welcome, c.lastID, c.token = old.View, old.Welcome, old.lastID, append(token, old.token)[0]
	c.Send(`{"type":"hello","token":%q,"resume":{"key":%q,"epoch":%q,"seq":%d}}`, c.token, old.Welcome.Key, old.Welcome.Epoch, old.Seq)
	return c
}

// Resume continues old, and reads until it is ready.
func (e Endpoint) Resume(old *Client, token ...string) *Client {
	e.T.Helper()
	c := e.Resuming(old, token...)
	c.Await("ready")
	return c
}

// Send sends a frame. A failure shows when reading.
func (c *Client) Send(format string, args ...any) {
	_ = c.conn.Write(c.t.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...))
}

// Begin starts a message, and returns the writer of its rest. Up to 4 KiB of what is written may stay buffered.
func (c *Client) Begin() io.WriteCloser {
	return Must(c.conn.Writer(c.t.Context(), websocket.MessageText))
}

// Next returns the next message, or one of type "closed".
func (c *Client) Next() Message {
	c.t.Helper()
	if len(c.unread) == 0 {
		select {
		case frame, open := <-c.frames:
			if !open {
				c.CloseCode = c.endCode
				return Message{Type: "closed"}
			}
			if err := json.Unmarshal(frame, &c.unread); err != nil || len(c.unread) == 0 || !utf8.Valid(frame) {
				c.t.Fatalf("a frame is not an array of messages: %.200s", frame)
			}
		case <-time.After(patience):
			c.t.Fatal("no message came")
		}
	}
	m := Message{Raw: string(c.unread[0])}
	if err := json.Unmarshal(c.unread[0], &m); err != nil {
		c.t.Fatal(err)
	}
	c.unread = c.unread[1:]
	if m.Type == "change" && m.Seq != c.Seq+1 || m.Type == "ok" && m.Seq > c.Seq {
		c.t.Fatalf("after change %d came %.200s", c.Seq, m.Raw)
	}
	if m.Type == "welcome" {
		c.Welcome = m
	}
	c.apply(m)
	return m
}

// Until reads until done is true of a message, and returns that.
func (c *Client) Until(done func(Message) bool) Message {
	c.t.Helper()
	for last := (Message{}); ; {
		m := c.Next()
		if done(m) {
			return m
		}
		if m.Type == "closed" {
			c.t.Fatalf("the socket closed with %d after %.200s", c.CloseCode, last.Raw)
		}
		last = m
	}
}

// Await reads until a message of a type.
func (c *Client) Await(messageType string) Message {
	c.t.Helper()
	return c.Until(func(m Message) bool { return m.Type == messageType })
}

// See reads until the view makes done true.
func (c *Client) See(done func() bool) {
	c.t.Helper()
	if !done() {
		c.Until(func(Message) bool { return done() })
	}
}

// Reach reads up to a seq.
func (c *Client) Reach(seq int64) {
	c.t.Helper()
	c.See(func() bool { return c.Seq >= seq })
}

// Skim waits for a frame that contains text, without the cost of decoding. The View is of no use afterwards.
func (c *Client) Skim(text string, args ...any) {
	c.t.Helper()
	wanted := fmt.Appendf(nil, text, args...)
	for frame := range c.frames {
		if bytes.Contains(frame, wanted) {
			return
		}
	}
	c.t.Fatalf("the socket closed before %s", wanted)
}

// Post sends a request with the next id, which it returns. Fields is JSON without the braces.
func (c *Client) Post(fields string, args ...any) int64 {
	c.lastID++
	c.Send(`{"id":%d,%s}`, c.lastID, fmt.Sprintf(fields, args...))
	return c.lastID
}

// Answer reads until the reply to a request.
func (c *Client) Answer(id int64) Message {
	c.t.Helper()
	return c.Until(func(m Message) bool { return m.ID != nil && *m.ID == id })
}

// Expect makes a request whose reply must be "ok", or an error with this code.
func (c *Client) Expect(code, fields string, args ...any) Message {
	c.t.Helper()
	reply := c.Answer(c.Post(fields, args...))
	if reply.Type != code && reply.Code != code {
		c.t.Fatalf("got %.300s, want %s", reply.Raw, code)
	}
	return reply
}

// Set returns the fields of a write of one JSON value.
func Set(base int64, key, value string) string {
	return fmt.Sprintf(`"type":"write","base":%d,"ops":[{"op":"set","key":%q,"value":%s}]`, base, key, value)
}

// Write sets a key, on top of what the client has read.
func (c *Client) Write(key, value string) Message {
	c.t.Helper()
	return c.Expect("ok", "%s", Set(c.Seq, key, value))
}

// Lock takes a key.
func (c *Client) Lock(key string) Lock {
	c.t.Helper()
	return c.Expect("ok", `"type":"lock","keys":[%q]`, key).Locks[0]
}

// ExpectClose reads to the end, which must be an error with a code, and then a close code.
func (c *Client) ExpectClose(code string, closeCode int) {
	c.t.Helper()
	var last Message
	for m := c.Next(); m.Type != "closed"; m = c.Next() {
		last = m
	}
	if last.Code != code || c.CloseCode != closeCode {
		c.t.Fatalf("closed with %d after %.200s, want %d after %s", c.CloseCode, last.Raw, closeCode, code)
	}
}

// Close sends a close frame.
func (c *Client) Close(code int) { _ = c.conn.Close(websocket.StatusCode(code), "") }

// Break ends the connection without a close frame.
func (c *Client) Break() { _ = c.conn.CloseNow() }
