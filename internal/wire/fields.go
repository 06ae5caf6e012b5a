// Package wire reads what clients send, over WebSocket and REST alike, and
// writes the server's messages. It checks form and size; meaning is left to the rules.
package wire

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/document"
)

// requestFields is what a request says, over WebSocket and REST alike.
type requestFields struct {
	Key      text       `json:"key"`
	Keys     list[text] `json:"keys"`
	TTL      *int64     `json:"ttl"`
	Takeover bool       `json:"takeover"`
	Force    bool       `json:"force"`

	Base   *int64   `json:"base"`
	Ops    list[op] `json:"ops"`
	Unlock bool     `json:"unlock"`
}

type op struct {
	Name  string         `json:"op"`
	Key   text           `json:"key"`
	Value jsontext.Value `json:"value"`
	Args  jsontext.Value `json:",embed"` //nolint:staticcheck // it knows only encoding/json's options
}

// Bytes are checked to be UTF-8 first, so this only lets a value hold a lone
// surrogate escape, as JavaScript strings can.
var loneSurrogates = jsontext.AllowInvalidUTF8(true)

// decode fills message, a struct that embeds f.
func (f *requestFields) decode(data []byte, message any, limits *document.Limits) *document.Refusal {
	if !utf8.Valid(data) {
		return document.Refuse(document.Invalid, "the message is not valid UTF-8")
	}
	f.Keys.max, f.Ops.max = limits.LockKeys, limits.Ops
	err := json.Unmarshal(data, message, loneSurrogates)
	semantic, wellFormed := errors.AsType[*json.SemanticError](err)
	switch {
	case err == nil:
		return nil
	case f.Keys.overflowed:
		return document.Refuse(document.TooLarge, "a request may name %d lock keys", limits.LockKeys).Past(document.LockKeysLimit)
	case f.Ops.overflowed:
		return document.Refuse(document.TooLarge, "a write may have %d ops", limits.Ops).Past(document.OpsLimit)
	case !wellFormed:
		return refuseSyntax(err, limits)
	case semantic.JSONPointer == "":
		return document.Refuse(document.Invalid, "a message is a JSON object")
	}
	return document.Refuse(document.Invalid, "%.100s has a value that it cannot take", semantic.JSONPointer)
}

func refuseSyntax(err error, limits *document.Limits) *document.Refusal {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return document.Refuse(document.Invalid, "invalid JSON: %.100v", err)
	case strings.Count(string(syntax.JSONPointer), "/") > limits.ValueDepth+envelopeDepth:
		return refuseDepth(limits) // the decoder has a limit of its own
	}
	return document.Refuse(document.Invalid, "invalid JSON at byte %d: %.100v", syntax.ByteOffset, syntax.Err)
}

// envelopeDepth is how deep a value lies in a frame: array, message, ops, op.
const envelopeDepth = 4

func refuseDepth(limits *document.Limits) *document.Refusal {
	return document.Refuse(document.TooLarge, "a value or cursor may be nested %d levels deep", limits.ValueDepth)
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
