package wire

import (
	"bytes"
	"io"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/lock"
)

// action reads the request of the given type.
func (f *requestFields) action(kind string, limits *document.Limits) (document.Action, *document.Refusal) {
	switch kind {
	case "lock":
		return f.lock(limits)
	case "unlock":
		keys, refusal := f.keys(limits)
		return document.Unlock{Keys: keys, Force: f.Force}, refusal
	case "renew":
		return document.Renew{}, nil
	case "ask":
		f.Keys.items = []text{f.Key}
		claim, refusal := f.lock(limits)
		return document.Ask{Key: string(f.Key), TTL: claim.TTL}, refusal
	case "withdraw":
		return document.Withdraw{Key: string(f.Key)}, nil
	case "write":
		return f.write(limits)
	}
	return nil, document.Refuse(document.Invalid, "%.40q is not a type of message", kind)
}

func (f *requestFields) lock(limits *document.Limits) (document.Lock, *document.Refusal) {
	keys, refusal := f.keys(limits)
	claim := document.Lock{Keys: keys, Takeover: f.Takeover}
	if refusal == nil && len(keys) == 0 {
		return claim, document.Refuse(document.Invalid, "a lock needs keys")
	}
	if refusal == nil {
		claim.TTL, refusal = f.ttl(lock.MaxTTL)
	}
	return claim, refusal
}

// ttl returns zero if there is none.
func (f *requestFields) ttl(longest time.Duration) (time.Duration, *document.Refusal) {
	switch {
	case f.TTL == nil:
		return 0, nil
	case *f.TTL < lock.MinTTL.Milliseconds() || *f.TTL > longest.Milliseconds():
		return 0, document.Refuse(document.Invalid, "ttl must be from %d to %d milliseconds", lock.MinTTL.Milliseconds(), longest.Milliseconds())
	}
	return time.Duration(*f.TTL) * time.Millisecond, nil
}

func (f *requestFields) keys(limits *document.Limits) ([]string, *document.Refusal) {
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

func (f *requestFields) write(limits *document.Limits) (document.Write, *document.Refusal) {
	if f.Base == nil || *f.Base < 0 {
		return document.Write{}, document.Refuse(document.Invalid, "a write needs a base: the seq that you had seen when the edit began")
	}
	if f.Ops.items == nil {
		return document.Write{}, document.Refuse(document.Invalid, "a write needs ops")
	}
	w := document.Write{Base: *f.Base, Unlock: f.Unlock, Ops: make([]document.Op, len(f.Ops.items))}
	for i := range f.Ops.items {
		o := &f.Ops.items[i]
		if refusal := checkLength("a key", o.Key, limits.KeyBytes); refusal != nil {
			return w, refusal
		}
		if refusal := checkValue("a value", &o.Value, limits.ValueBytes, limits); refusal != nil {
			return w, refusal
		}
		w.Ops[i] = document.Op{Name: o.Name, Key: string(o.Key), Value: o.Value, Args: o.Args}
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
func checkValue(what string, value *jsontext.Value, maxBytes int, limits *document.Limits) *document.Refusal {
	if kind := value.Kind(); kind == jsontext.KindBeginObject || kind == jsontext.KindBeginArray {
		if err := value.Compact(); err != nil {
			return refuseSyntax(err, limits)
		}
		if nestsDeeper(*value, limits.ValueDepth) {
			return refuseDepth(limits)
		}
	}
	return checkLength(what, *value, maxBytes)
}

func nestsDeeper(value []byte, limit int) bool {
	if bytes.Count(value, []byte{'['})+bytes.Count(value, []byte{'{'}) <= limit {
		return false
	}
	for dec := lenientDecoder(bytes.NewBuffer(value)); dec.StackDepth() <= limit; {
		if _, err := dec.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func lenientDecoder(r io.Reader) *jsontext.Decoder {
	return jsontext.NewDecoder(r, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}
