package wire

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strconv"
	"strings"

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

// validID admits the integers that JavaScript holds exactly.
func validID(id int64) bool { return id >= 0 && id < 1<<53 }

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
		dec := lenientDecoder(bytes.NewBuffer(frame))
		_, err := dec.ReadToken()
		for err == nil && dec.PeekKind() != jsontext.KindEndArray {
			start := dec.InputOffset()
			var element jsontext.Value
			if element, err = dec.ReadValue(); err != nil {
				rest := bytes.TrimLeft(frame[start:], ", \t\r\n")
				refuseEach(io.MultiReader(strings.NewReader("["), bytes.NewReader(rest)), refuseSyntax(err, limits))(yield)
				return
			}
			if !yield(parseMessage(element, limits)) {
				return
			}
		}
		_, _ = dec.ReadToken() // the end of the array, as peeked
		if _, err = dec.ReadToken(); !errors.Is(err, io.EOF) {
			yield(Message{Refusal: document.Refuse(document.Invalid, "invalid JSON: text follows the array")})
		}
	}
}

// Oversized refuses each request in a frame that is over the limit.
func Oversized(frame io.Reader, limit int) iter.Seq[Message] {
	// The decoder holds a whole string at a time, so it must stop somewhere.
	return refuseEach(io.LimitReader(frame, 4*int64(limit)), RefuseOversized(limit))
}

// RefuseOversized returns the refusal of a message or body that is over the limit.
func RefuseOversized(limit int) *document.Refusal {
	return document.Refuse(document.TooLarge, "a message or body may have %d bytes", limit).Past(document.MessageLimit)
}

func parseMessage(data []byte, limits *document.Limits) Message {
	var f struct {
		requestFields
		Type   text           `json:"type"`
		ID     *int64         `json:"id"`
		Token  string         `json:"token"`
		Resume *Resume        `json:"resume"`
		State  jsontext.Value `json:"state"`
	}
	if refusal := f.decode(data, &f, limits); refusal != nil {
		for m := range refuseEach(bytes.NewBuffer(data), refusal) {
			return m
		}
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
	if id != nil && validID(*id) {
		m.ID = id
	} else if m.Refusal == nil {
		m.Refusal = document.Refuse(document.Invalid, "a request needs an id, an integer from 0 to 2^53-1")
	}
}

// refuseEach yields a refusal for every id that it can make out in a frame that
// is not usable, or else one without an id. A client then knows which requests
// failed, and does not send them again for ever.
func refuseEach(frame io.Reader, refusal *document.Refusal) iter.Seq[Message] {
	return func(yield func(Message) bool) {
		dec, messageDepth := lenientDecoder(frame), 1
		if dec.PeekKind() == jsontext.KindBeginArray {
			messageDepth++
		}
		found := false
		for token, err := dec.ReadToken(); err == nil && dec.StackDepth() > 0; token, err = dec.ReadToken() {
			kind, length := dec.StackIndex(dec.StackDepth())
			isName := kind == jsontext.KindBeginObject && length%2 == 1
			if dec.StackDepth() != messageDepth || !isName || token.String() != "id" {
				continue
			}
			value, _ := dec.ReadValue()
			if id, err := strconv.ParseInt(string(value), 10, 64); err == nil && validID(id) {
				if found = true; !yield(Message{ID: &id, Refusal: refusal}) || messageDepth == 1 {
					return
				}
			}
		}
		if !found {
			yield(Message{Refusal: refusal})
		}
	}
}
