// Package link is the connections over which the adapters speak to their hubs.
package link

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/coder/websocket"
)

// direct ignores any proxy in the environment.
var direct = &http.Client{Transport: &http.Transport{}}

// A Socket reads and writes without a deadline, for which the library would allocate in each call.
type Socket struct {
	ws      *websocket.Conn
	request []byte
}

// Dial opens a WebSocket and sends its first frame.
func Dial(ctx context.Context, url string, pinged func(), format string, args ...any) (*Socket, error) {
	ws, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{ //nolint:bodyclose // the library does
		HTTPClient: direct,
		OnPingReceived: func(context.Context, []byte) bool {
			pinged()
			return true
		},
	})
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(-1)
	s := &Socket{ws: ws}
	if err := ws.Write(ctx, websocket.MessageText, fmt.Appendf(nil, format, args...)); err != nil {
		s.Close()
		return nil, fmt.Errorf("say hello: %w", err)
	}
	return s, nil
}

// Sendf sends a frame. One goroutine at a time may call it.
func (s *Socket) Sendf(format string, args ...any) error {
	s.request = fmt.Appendf(s.request[:0], format, args...)
	return s.Send(s.request)
}

// Send sends a frame. Any goroutine may call it.
func (s *Socket) Send(frame []byte) error {
	return s.ws.Write(context.Background(), websocket.MessageText, frame)
}

// Close drops the connection.
func (s *Socket) Close() { _ = s.ws.CloseNow() }

// Receive hands over each frame until that fails or the socket closes.
func (s *Socket) Receive(handle func(frame []byte, arrived time.Time) error) error {
	var frame bytes.Buffer
	for {
		frame.Reset()
		_, reader, err := s.ws.Reader(context.Background())
		if err == nil {
			_, err = frame.ReadFrom(reader)
		}
		if err != nil {
			return fmt.Errorf("the socket closed: %w", err)
		}
		if err := handle(frame.Bytes(), time.Now()); err != nil {
			return err
		}
	}
}
