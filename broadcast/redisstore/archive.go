package redisstore

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/broadcast"
)

func (k keys) archive() string { return k.named("archive") }

// The arguments end with keys and values in turn. An empty value removes its row.
var archiveScript = redis.NewScript(`#!lua
local guard, expected, erase, keep_until = unpack(ARGV, 1, 4)
if (redis.call('HGET', KEYS[1], guard) or '') ~= expected then
  return 0
end
if erase == '1' then
  redis.call('UNLINK', KEYS[1])
end
for i = 5, #ARGV, 2 do
  if ARGV[i + 1] == '' then
    redis.call('HDEL', KEYS[1], ARGV[i])
  else
    redis.call('HSET', KEYS[1], ARGV[i], ARGV[i + 1])
  end
end
redis.call('PEXPIREAT', KEYS[1], keep_until)
return 1`)

// Meta returns a document's meta.
func (s *Store) Meta(ctx context.Context, doc string) ([]byte, error) {
	rows, err := s.fields(ctx, keysOf(doc).head(), "meta")
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

// ReadArchive returns the row of each key, or nil.
func (s *Store) ReadArchive(ctx context.Context, doc string, keys ...string) ([][]byte, error) {
	return s.fields(ctx, keysOf(doc).archive(), keys...)
}

func (s *Store) fields(ctx context.Context, hash string, fields ...string) ([][]byte, error) {
	values, err := s.client.HMGet(ctx, hash, fields...).Result()
	rows := make([][]byte, len(values))
	for i, value := range values {
		if text, found := value.(string); found {
			rows[i] = []byte(text)
		}
	}
	return rows, err
}

// WriteArchive makes all of an update, if its guard holds.
func (s *Store) WriteArchive(ctx context.Context, doc string, u broadcast.ArchiveUpdate) (bool, error) {
	args := []any{u.Guard.Key, u.Guard.Value, u.Erase, u.KeepUntil.UnixMilli()}
	for _, row := range u.Rows {
		args = append(args, row.Key, row.Value)
	}
	written, err := archiveScript.Run(ctx, s.client, []string{keysOf(doc).archive()}, args...).Bool()
	if err != nil {
		return false, fmt.Errorf("write the archive: %w", err)
	}
	return written, nil
}
