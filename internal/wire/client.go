package wire

import (
	"errors"
	"io"
	"iter"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// The types of client message that a session handles itself.
const (
	TypeHello  = "hello"
	TypeToken  = "token"
	TypeCursor = "cursor"
	TypePing   = "ping"
)

// maxID is the largest integer that JavaScript holds exactly.
const maxID = 1<<53 - 1

// Resume says which session a hello continues, and how far the client had read.
type Resume struct {
	Key   string `json:"key"`
	Epoch string `json:"epoch"`
	Seq   *int64 `json:"seq"`
}

// A Message is one message from a client.
type Message struct {
	Type string
	// ID is set for a request, even a refused one if it can be made out.
	ID   *int64
	Size int
	// Refusal is set if the message is not usable. Nothing below is set then.
	Refusal *document.Refusal

	Action document.Action
	Token  string
	Resume *Resume
	Cursor rawjson.Value
}

// ParseFrame yields the messages of a frame, which holds one or an array of them.
func ParseFrame(frame []byte, limits *document.Limits) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		if jsontext.Value(frame).Kind() != jsontext.KindBeginArray {
			yield(parseMessage(frame, limits))
			return
		}
		dec := lenientDecoder(frame)
		_, err := dec.ReadToken()
		for err == nil && dec.PeekKind() != jsontext.KindEndArray {
			start := dec.InputOffset()
			var element jsontext.Value
			if element, err = dec.ReadValue(); err != nil {
				yield(Message{ID: salvageID(frame[start:]), Refusal: refuseSyntax(err, limits)})
				return
			}
			m := parseMessage(element, limits)
			// One answer is enough for a frame that is full of nonsense.
			if !yield(m) || m.Refusal != nil && m.ID == nil && m.Type == "" {
				return
			}
		}
		for err == nil && dec.StackDepth() > 0 {
			_, err = dec.ReadToken()
		}
		if _, err = dec.ReadToken(); !errors.Is(err, io.EOF) {
			yield(Message{Refusal: document.Refuse(document.Invalid, "invalid JSON: text follows the array")})
		}
	}
}

// Oversized stands for a frame that is over the limit, of which only the start was kept.
func Oversized(start []byte, limit int) Message {
	return Message{ID: salvageID(start), Refusal: RefuseOversized(limit)}
}

// RefuseOversized returns the refusal of a message or body that is over the limit.
func RefuseOversized(limit int) *document.Refusal {
	return document.Refuse(document.TooLarge, "a message may have %d bytes", limit)
}

func parseMessage(data []byte, limits *document.Limits) Message {
	f, refusal := decode(data, limits)
	if refusal != nil {
		return Message{ID: salvageID(data), Refusal: refusal}
	}
	m := Message{Type: string(f.Type), Size: len(data)}
	switch m.Type {
	case TypePing:
	case TypeHello:
		m.Token, m.Resume = f.Token, f.Resume
	case TypeCursor:
		if m.Cursor = f.State; m.Cursor == nil {
			m.Cursor = rawjson.Value("null")
		}
		m.Refusal = checkValue("a cursor", &m.Cursor, limits.CursorBytes, limits)
	case TypeToken:
		m.Token = f.Token
		m.setID(f.ID)
	default:
		m.Action, m.Refusal = f.action(m.Type, limits)
		m.setID(f.ID)
	}
	return m
}

func (m *Message) setID(id *int64) {
	if id != nil && *id >= 0 && *id <= maxID {
		m.ID = id
	} else if m.Refusal == nil {
		m.Refusal = document.Refuse(document.Invalid, "a request needs an id, an integer from 0 to 2^53-1")
	}
}

// salvageID finds the id of the first message in text that may be broken or cut
// short. With it, a client knows which request failed, and does not send it again for ever.
func salvageID(data []byte) *int64 {
	for len(data) > 0 && data[0] != '{' {
		data = data[1:]
	}
	dec := lenientDecoder(data)
	_, err := dec.ReadToken()
	for err == nil && dec.PeekKind() == jsontext.KindString {
		name, _ := dec.ReadValue()
		isID := string(name) == `"id"`
		var value jsontext.Value
		if value, err = dec.ReadValue(); err == nil && isID {
			if id, err := strconv.ParseInt(string(value), 10, 64); err == nil && id >= 0 && id <= maxID {
				return &id
			}
		}
	}
	return nil
}
