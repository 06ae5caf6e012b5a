package redisstore

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// An agenda is a hash of tasks and a sorted set of their times. No id has a "*", so the tag is no document's.
func tasksKey(agenda string) string { return "collabhub:{*" + agenda + "}:tasks" }
func dueKey(agenda string) string   { return "collabhub:{*" + agenda + "}:due" }

const swapSource = `#!lua flags=allow-oom
local doc, old, task, due = unpack(ARGV)
local current = redis.call('HGET', KEYS[1], doc) or ''
if current ~= old then
  return current
elseif task == '' then
  redis.call('HDEL', KEYS[1], doc)
  redis.call('ZREM', KEYS[2], doc)
else
  redis.call('HSET', KEYS[1], doc, task)
  redis.call('ZADD', KEYS[2], due, doc)
end
return task`

var swapScript = script{source: swapSource, hash: redis.NewScript(swapSource).Hash()}

// SwapTask replaces a document's task if it is old, and returns the one that it has afterwards.
func (s *Store) SwapTask(ctx context.Context, agenda, doc string, old, task []byte, due time.Time) ([]byte, error) {
	// It goes with the commits, so that many documents at once share round trips and do not drain the pool.
	c := call{script: swapScript, keys: []string{tasksKey(agenda), dueKey(agenda)}, args: []any{doc, old, task, due.UnixMilli()}}
	var current string
	err := s.onNode(ctx, c.keys[0], func(n *node) error {
		sent, err := c.evaluate(ctx, n)
		if err == nil {
			current, err = sent.Text()
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("change the agenda: %w", err)
	}
	if current == "" {
		return nil, nil
	}
	return []byte(current), nil
}

// Due returns documents whose tasks are due.
func (s *Store) Due(ctx context.Context, agenda string, by time.Time, limit int) ([]string, error) {
	return s.client.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: dueKey(agenda), ByScore: true, Start: "-inf", Stop: strconv.FormatInt(by.UnixMilli(), 10), Count: int64(limit),
	}).Result()
}

// EachTask calls visit for each task.
func (s *Store) EachTask(ctx context.Context, agenda string, visit func(doc string, task []byte)) error {
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		pairs, next, err := s.client.HScan(ctx, tasksKey(agenda), cursor, "", scanKeys).Result()
		if err != nil {
			return fmt.Errorf("read the agenda: %w", err)
		}
		for pair := range slices.Chunk(pairs, 2) {
			visit(pair[0], []byte(pair[1]))
		}
		cursor = next
	}
	return nil
}
