// Package rawjson encodes the hub's own records, whose embedded user values
// must pass through unchanged: big numbers, escapes and lone surrogates included.
package rawjson

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Value is one JSON value, kept as its text.
type Value = jsontext.Value

// Input was checked where it entered, so these checks would only cost time.
var trusted = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	jsontext.AllowDuplicateNames(true),
	jsontext.PreserveRawStrings(true),
)

// Marshal returns v as one line of JSON. It panics on a type that JSON cannot
// express, which no input can cause.
func Marshal(v any) []byte {
	text, err := json.Marshal(v, trusted)
	if err != nil {
		panic(fmt.Sprintf("encode %T: %v", v, err))
	}
	return text
}

// Unmarshal decodes what Marshal wrote. Its errors quote none of the text,
// because they end up in logs.
func Unmarshal(text []byte, v any) error {
	if json.Unmarshal(text, v, trusted) != nil {
		return fmt.Errorf("%d bytes are not a valid %T", len(text), v)
	}
	return nil
}

// Valid reports whether Marshal can write v.
func Valid(v Value) bool { return v.IsValid(trusted) }

// AppendString appends s as a JSON string.
func AppendString(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // invalid UTF-8 is replaced, and the result is still JSON
	return dst
}
