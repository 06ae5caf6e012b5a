package workload

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"time"
)

// A value is a stamp in hexadecimal, and then padding.
const (
	valueBytes  = 100
	stampBytes  = 16
	stampDigits = 2 * stampBytes
)

var padding = bytes.Repeat([]byte{'x'}, valueBytes-stampDigits)

// A stamp travels in an edit's value, so that a receiver needs no look-up.
type stamp struct {
	edit int64
	// due is when the edit should have been sent, from the start of the run.
	due time.Duration
}

func (s stamp) value() []byte {
	return fmt.Appendf(make([]byte, 0, valueBytes), "%016x%016x%s", s.edit, int64(s.due), padding)
}

func parseStamp(value []byte) (stamp, error) {
	if len(value) == valueBytes && bytes.Equal(value[stampDigits:], padding) {
		var raw [stampBytes]byte
		if _, err := hex.Decode(raw[:], value[:stampDigits]); err == nil {
			edit, due := binary.BigEndian.Uint64(raw[:8]), binary.BigEndian.Uint64(raw[8:])
			return stamp{int64(edit), time.Duration(due)}, nil //nolint:gosec // they were signed when sent
		}
	}
	return stamp{}, fmt.Errorf("a value is not as it was sent: %.200q", value)
}
