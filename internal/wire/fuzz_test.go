package wire

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/collabhub/collabhub/internal/document"
)

var tight = &document.Limits{Ops: 3, ValueBytes: 40, ValueDepth: 3, KeyBytes: 8, CursorBytes: 40, LockKeys: 3}

var seeds = []string{
	`{"type":"write","id":1,"base":0,"unlock":true,"ops":[{"op":"set","key":"a","value":{"b": [1e999,"\ud800"]}},{"op":"delete","key":"\u00e9"}]}`,
	`{"type":"write","id":2,"base":3,"epoch":"e","owner":"tab","ops":[{"op":"insert","sheet":"s1","after":null,"count":2}]}`,
	`[{"type":"lock","id":3,"keys":["a","*"],"ttl":1000,"takeover":true},{"type":"unlock","id":4,"force":true},{"type":"ping"}]`,
	`[{"type":"ask","id":5,"key":"a"},{"type":"withdraw","id":6},{"id":7,"type":}]`,
	`{"type":"hello","token":"t","resume":{"key":"k","epoch":"e","seq":4}}`,
	`{"type":"cursor","state":[[ [1] ]]}`, `{"kind":"sheet","title":"T","role":"editor","code":"c","name":"n"}`, `[]`, `null`, "\xff",
}

// An object is what encoding/json makes of one. Unlike a struct, it matches names exactly.
type object map[string]json.RawMessage

func field[T any](t *testing.T, o object, name string) (value T) {
	t.Helper()
	if text := o[name]; text != nil && json.Unmarshal(text, &value) != nil {
		t.Fatalf("%s was accepted as %s", text, name)
	}
	return value
}

func sameValue(t *testing.T, got, sent []byte, limit int) {
	t.Helper()
	var want bytes.Buffer
	if sent != nil && json.Compact(&want, sent) != nil || !bytes.Equal(got, want.Bytes()) || len(got) > limit || !utf8.Valid(got) {
		t.Fatalf("the value %s became %s", sent, got)
	}
}

func sameAction(t *testing.T, action document.Action, sent object) {
	t.Helper()
	switch a := action.(type) {
	case document.Lock:
		if !slices.Equal(a.Keys, field[[]string](t, sent, "keys")) || len(a.Keys) > tight.LockKeys || a.TTL.Milliseconds() != field[int64](t, sent, "ttl") {
			t.Fatalf("%s became %+v", sent, a)
		}
	case document.Unlock:
		// No keys mean all, so an empty list must not turn into none.
		if keys := field[[]string](t, sent, "keys"); !slices.Equal(a.Keys, keys) || (a.Keys == nil) != (keys == nil) {
			t.Fatalf("%s became %+v", sent, a)
		}
	case document.Write:
		ops := field[[]object](t, sent, "ops")
		if len(a.Ops) != len(ops) || len(ops) > tight.Ops || a.Base != field[int64](t, sent, "base") {
			t.Fatalf("%s became %+v", sent, a)
		}
		for i, op := range a.Ops {
			if op.Name != field[string](t, ops[i], "op") || op.Key != field[string](t, ops[i], "key") || len(op.Key) > tight.KeyBytes {
				t.Fatalf("%s became %+v", ops[i], op)
			}
			sameValue(t, op.Value, ops[i]["value"], tight.ValueBytes)
		}
	}
}

func FuzzParseFrame(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		messages := slices.Collect(ParseFrame(frame, tight))
		for _, m := range slices.AppendSeq(slices.Clone(messages), Oversized(bytes.NewReader(frame), len(frame))) {
			if m.Refusal == nil {
				continue
			}
			if reply := Error(m.ID, m.Refusal); !json.Valid(reply) || !utf8.Valid(reply) {
				t.Fatalf("a browser cannot read %q", reply)
			}
		}
		if !json.Valid(frame) {
			if !slices.ContainsFunc(messages, func(m Message) bool { return m.Refusal != nil }) {
				t.Fatal("invalid JSON got no refusal")
			}
			return
		}
		var sent []json.RawMessage
		if json.Unmarshal(frame, &sent) != nil || sent == nil {
			sent = []json.RawMessage{frame}
		}
		if len(messages) != len(sent) {
			t.Fatalf("%d messages became %d", len(sent), len(messages))
		}
		for i, m := range messages {
			if m.Refusal != nil {
				continue
			}
			var o object
			if json.Unmarshal(sent[i], &o) != nil || m.Type != field[string](t, o, "type") || m.Action != nil && *m.ID != field[int64](t, o, "id") {
				t.Fatalf("%s became %+v", sent[i], m)
			}
			if sameAction(t, m.Action, o); m.Type == TypeCursor && o["state"] != nil {
				sameValue(t, m.Cursor, o["state"], tight.CursorBytes)
			}
		}
	})
}

func FuzzParseBody(f *testing.F) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var sent object
		valid := len(data) == 0 || json.Unmarshal(data, &sent) == nil && utf8.Valid(data)
		for _, call := range []string{"create", "retitle", "write", "lock", "unlock"} {
			if body, refusal := ParseBody(call, data, tight); refusal == nil && !valid {
				t.Fatalf("%s took invalid JSON", call)
			} else if refusal == nil {
				sameAction(t, body.Action, sent)
			}
		}
		if invite, refusal := ParseInvite(data, tight); refusal == nil && (!valid || invite.TTL <= 0 || invite.TTL > document.MaxInvitationTTL) {
			t.Fatalf("got %+v", invite)
		}
		if _, name, refusal := ParseAcceptance(data, tight); refusal == nil && (!valid || name != field[string](t, sent, "name")) {
			t.Fatalf("got the name %q", name)
		}
	})
}
