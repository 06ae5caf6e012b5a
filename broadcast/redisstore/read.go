package redisstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// Each step of a scan is kept short, because Redis serves nobody else during it.
// It begins with few rows, since they may be large, and adapts to what it finds.
const (
	minScanRows = 16
	maxScanRows = 2000
	scanBytes   = 1 << 20
)

// Log returns the entries that are still kept beyond a position.
func (s *Store) Log(ctx context.Context, doc string, after broadcast.Position) (broadcast.Page, error) {
	k := keysOf(doc)
	keys := []string{k.head(), k.log(), k.table(document.Members), k.table(document.Locks)}
	read, err := s.run(ctx, k, call{script: s.logScript, keys: keys, args: []any{after.Append(nil)}})
	if err != nil {
		return broadcast.Page{}, fmt.Errorf("read the log: %w", err)
	}
	return read.Missed, nil
}

// atomically runs a transaction on the keys of one document.
func (s *Store) atomically(ctx context.Context, k keys, queue func(redis.Pipeliner)) error {
	return s.onNode(ctx, k.head(), func(n *node) error {
		tx := n.client.TxPipeline()
		queue(tx)
		commands, err := tx.Exec(ctx)
		for _, c := range commands {
			if redirected(c.Err()) { // which aborts the transaction with another error
				return c.Err()
			}
		}
		return err
	})
}

// Load returns a document's head and all its tables but the parts.
func (s *Store) Load(ctx context.Context, doc string) (broadcast.Loaded, error) {
	k := keysOf(doc)
	var head *redis.MapStringStringCmd
	tables := map[document.Table]*redis.MapStringStringCmd{}
	if err := s.atomically(ctx, k, func(tx redis.Pipeliner) {
		head = tx.HGetAll(ctx, k.head())
		for _, table := range document.PresenceTables {
			tables[table] = tx.HGetAll(ctx, k.table(table))
		}
	}); err != nil {
		return broadcast.Loaded{}, fmt.Errorf("load: %w", err)
	}

	loaded := broadcast.Loaded{Meta: []byte(head.Val()["meta"]), Rows: map[document.Table][]document.Row{}}
	for table, rows := range tables {
		recorded, _ := strconv.Atoi(head.Val()[table.String()])
		loaded.Damaged = loaded.Damaged || recorded != len(rows.Val())
		for key, value := range rows.Val() {
			loaded.Rows[table] = append(loaded.Rows[table], document.Row{Key: key, Value: []byte(value)})
		}
	}
	var err error
	loaded.Head, err = broadcast.ParseHead(head.Val()["at"])
	return loaded, err
}

// Row returns one row of a table, or nil.
func (s *Store) Row(ctx context.Context, doc string, table document.Table, key string) ([]byte, error) {
	value, err := s.client.HGet(ctx, keysOf(doc).table(table), key).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return value, err
}

// ScanParts calls row for each part, and fails with broadcast.ErrDamaged if some have gone.
func (s *Store) ScanParts(ctx context.Context, doc string, row func(key string, value []byte) error) error {
	k := keysOf(doc)
	// Redis finds the next page while this one is taken in.
	pages := make(chan []string, 1)
	scanning, stop := context.WithCancel(ctx)
	defer stop()
	var scanErr error
	go func() {
		defer close(pages)
		scanErr = s.scanPages(scanning, k.table(document.Parts), pages)
	}()
	var value []byte
	var err error
	for pairs := range pages {
		for i := 0; i < len(pairs) && err == nil; i += 2 {
			value = append(value[:0], pairs[i+1]...)
			err = row(pairs[i], value)
		}
		if err != nil {
			stop()
		}
	}
	if err := cmp.Or(err, scanErr); err != nil {
		return err
	}

	var recorded *redis.StringCmd
	var actual *redis.IntCmd
	if err := s.atomically(ctx, k, func(tx redis.Pipeliner) {
		recorded, actual = tx.HGet(ctx, k.head(), document.Parts.String()), tx.HLen(ctx, k.table(document.Parts))
	}); err != nil && !errors.Is(err, redis.Nil) {
		return fmt.Errorf("count the parts: %w", err)
	}
	if expected, _ := recorded.Int64(); expected != actual.Val() {
		return fmt.Errorf("%w: it has %d parts, not %d; restore it from a backup, or delete it", broadcast.ErrDamaged, actual.Val(), expected)
	}
	return nil
}

// scanPages sends the fields and values of a hash, in turn.
func (s *Store) scanPages(ctx context.Context, hash string, pages chan<- []string) error {
	rows := int64(minScanRows)
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		var pairs []string
		var err error
		if pairs, cursor, err = s.client.HScan(ctx, hash, cursor, "", rows).Result(); err != nil {
			return fmt.Errorf("scan the parts: %w", err)
		}
		size := int64(1)
		for _, text := range pairs {
			size += int64(len(text))
		}
		rows = max(minScanRows, min(rows*scanBytes/size, rows*8, maxScanRows))
		pages <- pairs
	}
	return nil
}

// List returns listed documents in order of their ids.
func (s *Store) List(ctx context.Context, prefix, after string, limit int) ([]broadcast.Listing, error) {
	docs, err := s.client.ZRangeArgs(ctx, redis.ZRangeArgs{
		Key: listedKey, ByLex: true, Count: int64(limit),
		Start: "[" + max(prefix, after+"\x00"),
		Stop:  "(" + prefix + "\xff", // UTF-8 never has this byte
	}).Result()
	if err != nil {
		return nil, fmt.Errorf("list the documents: %w", err)
	}
	pipe := s.client.Pipeline()
	metas := make([]*redis.SliceCmd, len(docs))
	for i, doc := range docs {
		metas[i] = pipe.HMGet(ctx, keysOf(doc).head(), "meta")
	}
	if _, err := pipe.Exec(ctx); err != nil {
		return nil, fmt.Errorf("list the documents: %w", err)
	}
	var listings []broadcast.Listing
	for i, doc := range docs {
		meta, _ := metas[i].Val()[0].(string)
		listings = append(listings, broadcast.Listing{Doc: doc, Meta: []byte(meta)})
	}
	return listings, nil
}
