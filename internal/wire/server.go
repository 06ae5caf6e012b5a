package wire

import (
	"iter"
	"strconv"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/lock"
)

// pageBytes is about the size of one message of a snapshot.
const pageBytes = 128 << 10

// Messages that are always the same.
var (
	Ready = []byte(`{"type":"ready"}`)
	Pong  = []byte(`{"type":"pong"}`)
)

// Welcome is the answer to a hello.
type Welcome struct {
	Session  string        `json:"session"`
	Key      string        `json:"key"`
	User     string        `json:"user"`
	Name     string        `json:"name"`
	Role     document.Role `json:"role"`
	Epoch    string        `json:"epoch"`
	Seq      int64         `json:"seq"`
	At       int64         `json:"at"`
	Kind     string        `json:"kind"`
	Title    string        `json:"title,omitzero"`
	Unlisted int           `json:"unlisted,omitzero"`
	Resumed  bool          `json:"resumed"`
}

// Presence encodes the members, locks and asks of a snapshot, once for all who join together.
func Presence(state *document.State) []byte {
	text := append([]byte(`,"members":`), rawjson.Marshal(state.Members())...)
	text = append(append(text, `,"locks":`...), rawjson.Marshal(state.Locks())...)
	return append(append(text, `,"asks":`...), rawjson.Marshal(state.Asks())...)
}

// Encode returns the message. It announces a snapshot if it is given the Presence of one.
func (w Welcome) Encode(limits *document.Limits, presence []byte) []byte {
	type clientLimits struct {
		Message int `json:"message"`
		Value   int `json:"value"`
		Cursor  int `json:"cursor"`
		Rate    int `json:"rate"`
	}
	text := rawjson.Marshal(struct {
		Type string `json:"type"`
		Welcome
		Snapshot bool         `json:"snapshot"`
		Limits   clientLimits `json:"limits"`
	}{"welcome", w, presence != nil, clientLimits{limits.MessageBytes, limits.ValueBytes, limits.CursorBytes, limits.Rate}})
	return append(append(text[:len(text)-1], presence...), '}')
}

// Pages yields parts as messages. Each is only valid until the next.
func Pages(parts iter.Seq[document.Part]) iter.Seq[[]byte] {
	const opening = `{"type":"parts","parts":[`
	return func(yield func([]byte) bool) {
		page := []byte(opening)
		send := func() bool {
			page = append(page[:len(page)-1], "]}"...)
			more := yield(page)
			page = page[:len(opening)]
			return more
		}
		for part := range parts {
			if page = append(AppendPart(page, part), ','); len(page) >= pageBytes && !send() {
				return
			}
		}
		if len(page) > len(opening) {
			send()
		}
	}
}

// AppendPart appends a part that has a value. Snapshots have millions, so it avoids reflection.
func AppendPart(dst []byte, part document.Part) []byte {
	dst = rawjson.AppendString(append(dst, `{"key":`...), part.Key)
	dst = strconv.AppendInt(append(dst, `,"version":`...), part.Version, 10)
	return append(append(append(dst, `,"value":`...), part.Value...), '}')
}

// Reply returns the ok or error that answers a request.
func Reply(id int64, result document.Result) []byte {
	if result.Refusal != nil {
		return Error(&id, result.Refusal)
	}
	return rawjson.Marshal(&struct {
		Type  string        `json:"type"`
		ID    int64         `json:"id"`
		Seq   int64         `json:"seq"`
		Locks []lock.Lock   `json:"locks,omitzero"`
		Role  document.Role `json:"role,omitzero"`
	}{"ok", id, result.Seq, result.Locks, result.Session.Role})
}

// Error returns an error message, which has an id if it answers a request.
func Error(id *int64, refusal *document.Refusal) []byte {
	return rawjson.Marshal(&struct {
		Type string `json:"type"`
		ID   *int64 `json:"id,omitzero"`
		*document.Refusal
	}{"error", id, refusal})
}

// Cursor returns the message that shows a session's cursor to the others.
func Cursor(session string, state rawjson.Value) []byte {
	text := append(make([]byte, 0, len(state)+80), `{"type":"cursor","session":`...)
	return append(append(append(rawjson.AppendString(text, session), `,"state":`...), state...), '}')
}
