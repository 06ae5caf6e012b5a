package history

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// A record is one key's share of one change. Its line is the JSON that readers get, which begins with the seq, the time and the key.
type record struct {
	seq, at int64
	key     []byte // as JSON
	line    []byte
}

var errMalformed = errors.New("a stored record of history is malformed")

// parseRecord keeps line.
func parseRecord(line []byte) (record, error) {
	seqText, rest, _ := bytes.Cut(bytes.TrimPrefix(line, []byte(`{"seq":`)), []byte(`,"at":`))
	atText, rest, _ := bytes.Cut(rest, []byte(`,"key":`))
	key, _, complete := bytes.Cut(rest, []byte(`,"user":"`)) // within a string, the quotes would be escaped
	seq, seqErr := strconv.ParseInt(string(seqText), 10, 64)
	at, atErr := strconv.ParseInt(string(atText), 10, 64)
	if !complete || seqErr != nil || atErr != nil {
		return record{}, errMalformed
	}
	return record{seq: seq, at: at, key: key, line: line}, nil
}

// eachRecord visits the records that the log has after a seq, the oldest first, and returns the position
// that it has reached. A record is only valid during the call.
func eachRecord(ctx context.Context, store broadcast.Store, doc string, after int64, visit func(record)) (broadcast.Position, error) {
	for position, end := broadcast.AfterSeq(after), int64(-1); ; {
		page, err := store.Log(ctx, doc, position)
		if err != nil {
			return position, err
		}
		for _, entry := range page.Entries {
			if err := recordsOf(entry, visit); err != nil {
				return position, err
			}
			position = entry.Position
		}
		if end < 0 {
			end = page.Head.Seq
		}
		if len(page.Entries) == 0 || position.Seq >= end {
			return position, nil
		}
	}
}

func recordsOf(entry broadcast.Entry, visit func(record)) error {
	if !bytes.Contains(entry.Body, []byte(`"notes":`)) {
		return nil
	}
	aside, err := document.AsideOf(entry.Body)
	if err != nil {
		return err
	}
	changes := document.ChangesOf(entry.Body)
	for _, note := range aside.Notes {
		i := int64(len(changes)) - 1 - (entry.Seq - note.Seq)
		var change struct {
			At      int64           `json:"at"`
			User    string          `json:"user"`
			Set     document.Values `json:"set"`
			Deleted []string        `json:"deleted"`
		}
		if i < 0 || i >= int64(len(changes)) || rawjson.Unmarshal(changes[i], &change) != nil {
			return errMalformed
		}

		line := strconv.AppendInt(append(make([]byte, 0, 512), `{"seq":`...), note.Seq, 10)
		line = append(strconv.AppendInt(append(line, `,"at":`...), change.At, 10), `,"key":`...)
		start := len(line)
		emit := func(key string, fields ...field) {
			line = rawjson.AppendString(line[:start], key)
			end := len(line)
			line = rawjson.AppendString(append(line, `,"user":`...), change.User)
			line = rawjson.AppendString(append(line, `,"name":`...), note.Name)
			for _, f := range fields {
				if f.value != nil {
					line = append(append(append(append(line, `,"`...), f.name...), `":`...), f.value...)
				}
			}
			line = append(line, '}')
			visit(record{seq: note.Seq, at: change.At, key: line[start:end], line: line})
		}
		rows := change.Set
		for _, key := range change.Deleted {
			rows = append(rows, document.Row{Key: key})
		}
		slices.SortFunc(rows, func(a, b document.Row) int { return strings.Compare(a.Key, b.Key) })
		for _, row := range rows {
			previous := field{"previous", note.Previous.Get(row.Key)}
			if previous.value == nil && note.Partial {
				previous = field{"partial", []byte("true")}
			}
			emit(row.Key, field{"value", row.Value}, previous)
		}
		for _, key := range slices.Sorted(maps.Keys(note.Broken)) {
			emit(key, field{"unlocked", rawjson.Marshal(note.Broken[key])})
		}
	}
	return nil
}

type field struct {
	name  string
	value []byte
}
