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
)

type script struct{ source, hash string }

// newScript adds a shebang, with which a full Redis refuses a script before it starts and not half way.
func (s *Store) newScript(flags, body string) script {
	lastKey := "#KEYS"
	if s.cluster != nil {
		lastKey += " - 1"
	}
	source := fmt.Sprintf("#!lua %s\nlocal PAGE_ENTRIES, MAX_PUBLISHED, PUBLISH, LAST_KEY = %d, %d, '%s', %s\n%s\n%s",
		flags, broadcast.PageEntries, maxPublished, s.publishCommand(), lastKey, pageSource, body)
	return script{source: source, hash: redis.NewScript(source).Hash()}
}

// A call is a script's keys and arguments, and how it is to be sent.
type call struct {
	script
	keys []string
	args []any
	// These two are as in a command.
	server     string
	replicated bool
	large      bool
}

// run calls a script. Unless it replies with 1, its reply is a page of the log.
func (s *Store) run(ctx context.Context, k keys, c call) (outcome broadcast.Outcome, err error) {
	if s.cluster != nil {
		// Redis refuses a call that names a missing key while its slot is being moved. Without
		// one, the script would start, and then fail half way on a hash that it had just emptied.
		c.keys = append(c.keys, k.named("absent"))
	}
	err = s.onNode(ctx, c.keys[0], func(n *node) error {
		sent, err := c.evaluate(ctx, n)
		if err != nil {
			return err
		}
		if outcome.Stored = sent.Val() == int64(1); !outcome.Stored {
			outcome.Missed, outcome.Wait, err = parsePage(sent.Val())
			outcome.Missed.Server, outcome.Missed.Settling = sent.server, n.settling()
			outcome.Missed.Replicated = n.latest().replicas > 0
		}
		return err
	})
	return outcome, err
}

func (c *call) evaluate(ctx context.Context, n *node) (*command, error) {
	sent, err := c.send(ctx, n, "evalsha", c.hash)
	if err != nil && redis.HasErrorPrefix(err, "NOSCRIPT") {
		return c.send(ctx, n, "eval", c.source)
	}
	return sent, err
}

func (c *call) send(ctx context.Context, n *node, name, script string) (*command, error) {
	args := append(make([]any, 0, 3+len(c.keys)+len(c.args)), name, script, len(c.keys))
	for _, key := range c.keys {
		args = append(args, key)
	}
	sent := &command{Cmd: redis.NewCmd(ctx, append(args, c.args...)...), server: c.server, replicated: c.replicated}
	if c.large {
		return sent, n.large.do(ctx, sent)
	}
	return sent, n.usual.do(ctx, sent)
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
