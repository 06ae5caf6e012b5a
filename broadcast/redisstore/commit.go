package redisstore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// chunkRows keeps each command well below the 8,000 values that Lua can unpack.
const chunkRows = 1000

const logKeyIndex = 2

// Commit appends a batch if the head is the expected one and it is not another replica's turn.
func (s *Store) Commit(ctx context.Context, doc string, c *broadcast.Commit) (broadcast.Outcome, error) {
	// The list is not among the document's keys. It is written first, so that it may name too many but never too few.
	if c.Batch.Listed {
		if err := s.onNode(ctx, listedKey, func(n *node) error {
			return n.usual.do(ctx, &command{Cmd: redis.NewCmd(ctx, "zadd", listedKey, 0, doc), replicated: true})
		}); err != nil {
			return broadcast.Outcome{}, fmt.Errorf("list the document: %w", err)
		}
	}
	k := keysOf(doc)
	keys, args := s.commitCall(k, c)
	outcome, err := s.run(ctx, k, call{
		script: s.commitScript, keys: keys, args: args,
		server: c.Server, replicated: true, large: len(c.Entry.Body) > maxPublished || c.Over != nil,
	})
	if errors.Is(err, errOtherServer) {
		outcome.Missed, err = s.Log(ctx, doc, c.Expected().Position)
	}
	if err != nil {
		return broadcast.Outcome{}, fmt.Errorf("commit: %w", err)
	}
	return outcome, nil
}

// commitCall returns the keys and arguments that commit.lua describes.
func (s *Store) commitCall(k keys, c *broadcast.Commit) (keys []string, args []any) {
	var expected []byte
	if head := c.Expected(); head.ID != "" {
		expected = head.Append(nil)
	}
	keys = append(make([]string, 0, 4), k.head(), k.log())
	args = append(make([]any, 0, 24),
		expected, c.Expected().Position.Append(nil), c.Entry.Append(nil),
		s.Replica(), c.Turn.Milliseconds(), k.channel(s.channelPrefix), c.Entry.Encode(),
		commitFlags(c), c.KeepUntil.UnixMilli(), c.Batch.Meta, c.Batch.Staged.Parts)

	wiped := c.Batch.Wiped.Tables()
	for i, rows := range c.Batch.Rows {
		table := document.Table(i)
		wipe := slices.Contains(wiped, table)
		expires := c.Batch.Retained && table.Expires()
		if len(rows) == 0 && !wipe && !expires {
			continue
		}
		keys = append(keys, k.table(table))
		if wipe {
			args = append(args, "UNLINK", len(keys), 0)
		}
		for chunk := range slices.Chunk(rows, chunkRows) {
			args = appendCommand(args, "HSET", len(keys), chunk)
			args = appendCommand(args, "HDEL", len(keys), chunk)
		}
	}
	for _, entry := range c.Missing {
		args = append(args, "XADD", logKeyIndex, 3, entry.Position.Append(nil), "e", entry.Encode())
	}
	if id := c.Batch.Staged.ID; id != "" {
		keys = append(keys, k.staged(id))
	}
	return keys, args
}

func commitFlags(c *broadcast.Commit) (flags string) {
	if c.Batch.Wiped != document.WipeNothing {
		flags += "w"
	}
	if c.WipesLog() {
		flags += "l"
	}
	if c.Entry.Checkpoint() || c.WipesLog() {
		flags += "c"
	}
	if c.Over != nil {
		flags += "o"
	}
	if c.Batch.Retained {
		flags += "r"
	}
	if c.Permanent {
		flags += "p"
	}
	return flags
}

// appendCommand adds the rows that HSET sets, or those that HDEL removes, if there are any.
func appendCommand(args []any, command string, keyIndex int, rows []document.Row) []any {
	start := len(args)
	args = append(args, command, keyIndex, nil)
	for _, row := range rows {
		switch {
		case row.Value != nil && command == "HSET":
			args = append(args, row.Key, row.Value)
		case row.Value == nil && command == "HDEL":
			args = append(args, row.Key)
		}
	}
	count := len(args) - start - 3
	if count == 0 {
		return args[:start]
	}
	args[start+2] = count
	return args
}
