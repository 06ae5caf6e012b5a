// Package wire reads what clients send, over WebSocket and REST alike, and
// writes the server's messages. It checks form and size; meaning is left to the rules.
package wire

import (
	"bytes"
	"errors"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/lock"
)

// fields is all that any message or body may say.
type fields struct {
	Type   text           `json:"type"`
	ID     *int64         `json:"id"`
	Token  string         `json:"token"`
	Resume *Resume        `json:"resume"`
	State  jsontext.Value `json:"state"`

	Keys     list[text] `json:"keys"`
	TTL      *int64     `json:"ttl"`
	Takeover bool       `json:"takeover"`
	Force    bool       `json:"force"`

	Base   *int64   `json:"base"`
	Ops    list[op] `json:"ops"`
	Unlock bool     `json:"unlock"`

	Epoch string `json:"epoch"`
	Owner text   `json:"owner"`
	Kind  text   `json:"kind"`
	Title *text  `json:"title"`
}

type op struct {
	Name  string         `json:"op"`
	Key   text           `json:"key"`
	Value jsontext.Value `json:"value"`
}

// Bytes are checked to be UTF-8 first, so this only lets a value hold a lone
// surrogate escape, as JavaScript strings can.
var loneSurrogates = jsontext.AllowInvalidUTF8(true)

func decode(data []byte, limits *document.Limits) (*fields, *document.Refusal) {
	if !utf8.Valid(data) {
		return nil, document.Refuse(document.Invalid, "the message is not valid UTF-8")
	}
	f := &fields{Keys: list[text]{max: limits.LockKeys}, Ops: list[op]{max: limits.Ops}}
	err := json.Unmarshal(data, f, loneSurrogates)
	semantic, wellFormed := errors.AsType[*json.SemanticError](err)
	switch {
	case err == nil:
		return f, nil
	case f.Keys.overflowed:
		return nil, document.Refuse(document.TooLarge, "a request may name %d lock keys", limits.LockKeys)
	case f.Ops.overflowed:
		return nil, document.Refuse(document.TooLarge, "a write may have %d ops", limits.Ops)
	case !wellFormed:
		return nil, refuseSyntax(err)
	case semantic.JSONPointer == "":
		return nil, document.Refuse(document.Invalid, "a message is a JSON object")
	}
	return nil, document.Refuse(document.Invalid, "%.100s has a value that it cannot take", semantic.JSONPointer)
}

func refuseSyntax(err error) *document.Refusal {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return document.Refuse(document.Invalid, "invalid JSON at byte %d: %.100v", syntax.ByteOffset, syntax.Err)
	}
	return document.Refuse(document.Invalid, "invalid JSON: %.100v", err)
}

// text is a string that must be Unicode, so that two different keys never become one.
type text string

func (t *text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	quoted, err := dec.ReadValue()
	if err != nil || quoted.Kind() == jsontext.KindNull {
		return err
	}
	var buffer [64]byte
	unquoted, err := jsontext.AppendUnquote(buffer[:0], quoted)
	*t = text(unquoted)
	if err != nil {
		return errWrongType
	}
	return nil
}

var errWrongType = errors.New("wrong type")

// A list stops reading at its limit, so that an oversized one costs no memory.
type list[T any] struct {
	items      []T // nil if absent
	max        int
	overflowed bool
}

func (l *list[T]) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	opening, err := dec.ReadToken()
	if err != nil || opening.Kind() == jsontext.KindNull {
		return err
	}
	if opening.Kind() != jsontext.KindBeginArray {
		return errWrongType
	}
	for l.items = []T{}; dec.PeekKind() != jsontext.KindEndArray; {
		if l.overflowed = len(l.items) == l.max; l.overflowed {
			return errors.New("too many items")
		}
		l.items = append(l.items, *new(T))
		if err := json.UnmarshalDecode(dec, &l.items[len(l.items)-1]); err != nil {
			return err
		}
	}
	_, err = dec.ReadToken()
	return err
}

// action reads the request of the given type, or returns nil if there is none such.
func (f *fields) action(kind string, limits *document.Limits) (document.Action, *document.Refusal) {
	switch kind {
	case "lock":
		return f.lock(limits)
	case "unlock":
		keys, refusal := f.keys(limits)
		return document.Unlock{Keys: keys, Force: f.Force}, refusal
	case "renew":
		return document.Renew{}, nil
	case "write":
		return f.write(limits)
	}
	return nil, document.Refuse(document.Invalid, "%.40q is not a type of message", kind)
}

func (f *fields) lock(limits *document.Limits) (document.Lock, *document.Refusal) {
	keys, refusal := f.keys(limits)
	claim := document.Lock{Keys: keys, Takeover: f.Takeover}
	if refusal == nil && len(keys) == 0 {
		return claim, document.Refuse(document.Invalid, "a lock needs keys")
	}
	if f.TTL != nil {
		if shortest, longest := lock.MinTTL.Milliseconds(), lock.MaxTTL.Milliseconds(); *f.TTL < shortest || *f.TTL > longest {
			return claim, document.Refuse(document.Invalid, "ttl must be from %d to %d milliseconds", shortest, longest)
		}
		claim.TTL = time.Duration(*f.TTL) * time.Millisecond
	}
	return claim, refusal
}

func (f *fields) keys(limits *document.Limits) ([]string, *document.Refusal) {
	if f.Keys.items == nil {
		return nil, nil
	}
	keys := make([]string, len(f.Keys.items))
	for i, key := range f.Keys.items {
		if key == "" {
			return nil, document.Refuse(document.Invalid, "a key cannot be empty")
		}
		if refusal := checkLength("a key", key, limits.KeyBytes); refusal != nil {
			return nil, refusal
		}
		keys[i] = string(key)
	}
	return keys, nil
}

func (f *fields) write(limits *document.Limits) (document.Write, *document.Refusal) {
	if f.Base == nil || *f.Base < 0 {
		return document.Write{}, document.Refuse(document.Invalid, "a write needs a base: the seq that you had seen when the edit began")
	}
	if f.Ops.items == nil {
		return document.Write{}, document.Refuse(document.Invalid, "a write needs ops")
	}
	w := document.Write{Base: *f.Base, Epoch: f.Epoch, Unlock: f.Unlock, Ops: make([]document.Op, len(f.Ops.items))}
	for i := range f.Ops.items {
		o := &f.Ops.items[i]
		if refusal := checkLength("a key", o.Key, limits.KeyBytes); refusal != nil {
			return w, refusal
		}
		if refusal := checkValue("a value", &o.Value, limits.ValueBytes, limits.ValueDepth); refusal != nil {
			return w, refusal
		}
		w.Ops[i] = document.Op{Name: o.Name, Key: string(o.Key), Value: o.Value}
	}
	return w, nil
}

func checkLength[T ~string | ~[]byte](what string, value T, limit int) *document.Refusal {
	if len(value) > limit {
		return document.Refuse(document.TooLarge, "%s may have %d bytes, and this one has %d", what, limit, len(value))
	}
	return nil
}

// checkValue also drops the white space between tokens, because the log keeps a change on one line.
func checkValue(what string, value *jsontext.Value, maxBytes, maxDepth int) *document.Refusal {
	if kind := value.Kind(); kind == jsontext.KindBeginObject || kind == jsontext.KindBeginArray {
		if err := value.Compact(); err != nil {
			return refuseSyntax(err)
		}
		if nestsDeeper(*value, maxDepth) {
			return document.Refuse(document.TooLarge, "%s may be nested %d levels deep", what, maxDepth)
		}
	}
	return checkLength(what, *value, maxBytes)
}

func nestsDeeper(value []byte, limit int) bool {
	if bytes.Count(value, []byte{'['})+bytes.Count(value, []byte{'{'}) <= limit {
		return false
	}
	for dec := lenientDecoder(value); dec.StackDepth() <= limit; {
		if _, err := dec.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func lenientDecoder(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
