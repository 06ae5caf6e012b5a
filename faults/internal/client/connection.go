package client

import (
	"context"
	"encoding/json"
	"time"

	"github.com/coder/websocket"
)

// A connection is one WebSocket, read by a goroutine of its own.
type connection struct {
	socket *websocket.Conn
	frames chan []byte
	// closeCode is valid once frames is closed. It is -1 if there was no close frame.
	closeCode websocket.StatusCode
}

func dial(url string, timeout time.Duration) (*connection, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, url, nil)
	if err != nil {
		return nil, err
	}
	socket.SetReadLimit(-1)
	c := &connection{socket: socket, frames: make(chan []byte, 64)}
	go c.receive()
	return c, nil
}

func (c *connection) receive() {
	defer close(c.frames)
	for {
		_, frame, err := c.socket.Read(context.Background())
		if err != nil {
			c.closeCode = websocket.CloseStatus(err)
			return
		}
		c.frames <- frame
	}
}

// send leaves a failure for the reader to find.
func (c *connection) send(message any) {
	_ = c.socket.Write(context.Background(), websocket.MessageText, encode(message))
}

// end does not wait for the hub. Without a code, it sends no close frame.
func (c *connection) end(code websocket.StatusCode) {
	go func() {
		for range c.frames {
			continue // so that receive can end
		}
	}()
	if code == 0 {
		_ = c.socket.CloseNow()
	} else {
		go c.socket.Close(code, "")
	}
}

func encode(message any) []byte {
	text, err := json.Marshal(message)
	if err != nil {
		panic(err) // requests are plain data
	}
	return text
}
