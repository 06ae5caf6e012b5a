package redisstore

import (
	"context"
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
)

// EachDocument visits every document that has a head or parts.
func (s *Store) EachDocument(ctx context.Context, visit func(doc string) error) error {
	return eachDocument(ctx, s.client, visit)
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
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		found, next, err := server.Scan(ctx, cursor, pattern, scanKeys).Result()
		if err != nil {
			return fmt.Errorf("find the documents: %w", err)
		}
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
