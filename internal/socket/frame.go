package socket

import (
	"encoding/binary"
	"io"
)

// The first byte of a final frame, with its opcode (RFC 6455, section 5.2).
const (
	finalText = 0x81
	finalPing = 0x89
	finalPong = 0x8a
)

var (
	pingFrame = []byte{finalPing, 0}
	comma     = []byte{','}
	arrayEnd  = []byte{']'}
)

// arraySize returns the length of the JSON array of one or more messages.
func arraySize(messages [][]byte) int {
	size := len(messages) + 1
	for _, m := range messages {
		size += len(m)
	}
	return size
}

// frameWriter is a bytes.Buffer or a bufio.Writer, whose first error comes again with its last write.
type frameWriter interface {
	io.Writer
	AvailableBuffer() []byte
}

// writeFrame writes one or more messages as a text frame that holds their array.
func writeFrame(w frameWriter, messages [][]byte) error {
	header := append(w.AvailableBuffer(), finalText)
	switch size := arraySize(messages); {
	case size < 126:
		header = append(header, byte(size))
	case size < 1<<16:
		header = binary.BigEndian.AppendUint16(append(header, 126), uint16(size))
	default:
		header = binary.BigEndian.AppendUint64(append(header, 127), uint64(size))
	}
	header = append(header, '[')
	separator := header
	for _, m := range messages {
		_, _ = w.Write(separator)
		_, _ = w.Write(m)
		separator = comma
	}
	_, err := w.Write(arrayEnd)
	return err
}
