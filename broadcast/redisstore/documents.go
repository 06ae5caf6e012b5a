package redisstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/internal/document"
)

const (
	scanKeys    = 1000
	anyDocument = keys("{*}")
	// maxPasses ends the scanning of a cluster in which documents are being created all the time.
	maxPasses = 3
)

// EachDocument visits every document that has a head or parts.
func (s *Store) EachDocument(ctx context.Context, visit func(doc string) error) error {
	if s.cluster == nil {
		return eachDocument(ctx, s.client, visit)
	}
	// A slot may move to a shard that has been scanned already, so all are scanned until nothing new turns up.
	visited := map[string]struct{}{}
	for pass, before := 0, -1; pass < maxPasses && len(visited) > before; pass++ {
		before = len(visited)
		if err := eachDocument(ctx, s.client, func(doc string) error {
			if _, again := visited[doc]; again {
				return nil
			}
			visited[doc] = struct{}{}
			return visit(doc)
		}); err != nil {
			return err
		}
	}
	return nil
}

func eachDocument(ctx context.Context, client redis.UniversalClient, visit func(doc string) error) error {
	return scan(ctx, client, anyDocument.named("*"), func(found []string) error {
		docs, err := documentsOf(ctx, client, found)
		if err != nil {
			return fmt.Errorf("find the documents: %w", err)
		}
		for _, doc := range docs {
			if err := visit(doc); err != nil {
				return err
			}
		}
		return nil
	})
}

// scan visits the matching keys of every shard, one page at a time.
func scan(ctx context.Context, client redis.UniversalClient, pattern string, visit func(found []string) error) error {
	cluster, sharded := client.(*redis.ClusterClient)
	if !sharded {
		return scanServer(ctx, client, pattern, visit)
	}
	var oneAtATime sync.Mutex
	return cluster.ForEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return scanServer(ctx, master, pattern, visit)
	})
}

func scanServer(ctx context.Context, server redis.Cmdable, pattern string, visit func(found []string) error) error {
	var began string
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		// A cursor means something else to another server, so each page says where it is from.
		pipe, info := server.Pipeline(), redis.NewInfoCmd(ctx, "info", "server")
		_ = pipe.Process(ctx, info) // only queues it
		page := pipe.Scan(ctx, cursor, pattern, scanKeys)
		if _, err := pipe.Exec(ctx); err != nil {
			return fmt.Errorf("find the documents: %w", err)
		}
		run := info.Item("Server", "run_id")
		if began = cmp.Or(began, run); run != began {
			return errors.New("find the documents: Redis has restarted or failed over meanwhile; try again")
		}
		found, next := page.Val()
		if err := visit(found); err != nil {
			return err
		}
		cursor = next
	}
	return nil
}

// documentOf returns the document of a key. If the key is not ours, it is none of that document's either.
func documentOf(key string) string {
	_, tag, _ := strings.Cut(key, "{")
	escaped, _, _ := strings.Cut(tag, "}")
	doc, _ := url.PathUnescape(escaped)
	return doc
}

// documentsOf names a document for its head, or for its parts if it has lost its head.
func documentsOf(ctx context.Context, client redis.Cmdable, found []string) (docs []string, err error) {
	pipe, heads := client.Pipeline(), map[string]*redis.IntCmd{}
	for _, key := range found {
		doc := documentOf(key)
		switch k := keysOf(doc); key {
		case k.head():
			docs = append(docs, doc)
		case k.table(document.Parts):
			heads[doc] = pipe.Exists(ctx, k.head())
		}
	}
	_, err = pipe.Exec(ctx)
	for doc, head := range heads {
		if head.Val() == 0 {
			docs = append(docs, doc)
		}
	}
	return docs, err
}
