package redisstore

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/broadcast"
)

// maxPublished keeps a large batch from overflowing a subscriber's buffer. Rooms read it from the stream instead.
const maxPublished = 64 << 10

var (
	//go:embed page.lua
	pageSource string
	//go:embed log.lua
	logSource string
	//go:embed commit.lua
	commitSource string

	logScript    = newScript("flags=no-writes", logSource)
	commitScript = newScript("", commitSource)
)

type script struct{ source, hash string }

// newScript adds a shebang, with which a full Redis refuses a script before it starts and not half way.
func newScript(flags, body string) script {
	source := fmt.Sprintf("#!lua %s\nlocal PAGE_ENTRIES, MAX_PUBLISHED = %d, %d\n%s\n%s",
		flags, broadcast.PageEntries, maxPublished, pageSource, body)
	return script{source: source, hash: redis.NewScript(source).Hash()}
}

// run calls a script. A large call takes a connection of its own, so that other documents do not queue behind it.
func (s *Store) run(ctx context.Context, sc script, keys []string, args []any, large bool) (any, error) {
	send := func(command, script string) (any, error) {
		call := append(make([]any, 0, 3+len(keys)+len(args)), command, script, len(keys))
		for _, key := range keys {
			call = append(call, key)
		}
		call = append(call, args...)
		if large {
			return s.client.Do(ctx, call...).Result()
		}
		return s.pipeline.do(ctx, call...)
	}
	reply, err := send("evalsha", sc.hash)
	if err != nil && redis.HasErrorPrefix(err, "NOSCRIPT") {
		return send("eval", sc.source)
	}
	return reply, err
}

// parsePage reads the reply of page.lua.
func parsePage(reply any) (page broadcast.Page, wait time.Duration, err error) {
	fields, _ := reply.([]any)
	if len(fields) < 3 {
		return page, 0, errors.New("unexpected reply from a script")
	}
	head, _ := fields[0].(string)
	waitMillis, _ := fields[2].(int64)
	page.Damaged = fields[1] != int64(0)
	if page.Head, err = broadcast.ParseHead(head); err != nil {
		return page, 0, err
	}
	for _, field := range fields[3:] {
		text, _ := field.(string)
		entry, err := broadcast.ParseEntry([]byte(text))
		if err != nil {
			return page, 0, err
		}
		page.Entries = append(page.Entries, entry)
	}
	return page, time.Duration(waitMillis) * time.Millisecond, nil
}
