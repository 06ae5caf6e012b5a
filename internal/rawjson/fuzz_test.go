package rawjson

import (
	"bytes"
	"encoding/json"
	"testing"
	"unicode/utf8"
)

func FuzzValuesAndStringsPassThrough(f *testing.F) {
	for _, seed := range []string{`{"a": 1.0, "a":[12345678901234567890123,1e999]}`, `"\ud800\u0041\/<` + "\u2028" + `"`, "null", "a\n\xff"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var unquoted string
		if quoted := AppendString(nil, string(text)); json.Unmarshal(quoted, &unquoted) != nil || !utf8.Valid(quoted) || unquoted != string([]rune(string(text))) {
			t.Fatalf("as a string it became %q", quoted)
		}

		var value Value
		var compact bytes.Buffer
		valid := json.Compact(&compact, text) == nil
		if err := Unmarshal(text, &value); (err == nil) != valid {
			t.Fatalf("got %v, and encoding/json finds it valid: %v", err, valid)
		}
		if valid && utf8.Valid(text) && !bytes.Equal(Marshal(value), compact.Bytes()) {
			t.Fatalf("as a value it became %q", Marshal(value))
		}
	})
}
