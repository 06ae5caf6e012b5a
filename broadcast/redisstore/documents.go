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

const scanKeys = 1000

// EachDocument visits every document that has a head or parts.
func (s *Store) EachDocument(ctx context.Context, visit func(doc string) error) error {
	return eachDocument(ctx, s.client, visit)
}

func eachDocument(ctx context.Context, client redis.UniversalClient, visit func(doc string) error) error {
	cluster, sharded := client.(*redis.ClusterClient)
	if !sharded {
		return scanDocuments(ctx, client, client, visit)
	}
	var oneAtATime sync.Mutex
	return cluster.ForEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		oneAtATime.Lock()
		defer oneAtATime.Unlock()
		return scanDocuments(ctx, master, cluster, visit)
	})
}

// scanDocuments finds the documents on one server, and asks about single keys through client.
func scanDocuments(ctx context.Context, server, client redis.Cmdable, visit func(doc string) error) error {
	for cursor, more := uint64(0), true; more; more = cursor != 0 {
		found, next, err := server.Scan(ctx, cursor, keys("{*}").named("*"), scanKeys).Result()
		var docs []string
		if err == nil {
			docs, err = documentsOf(ctx, client, found)
		}
		if err != nil {
			return fmt.Errorf("find the documents: %w", err)
		}
		for _, doc := range docs {
			if err := visit(doc); err != nil {
				return err
			}
		}
		cursor = next
	}
	return nil
}

// documentsOf names a document for its head, or for its parts if it has lost its head.
func documentsOf(ctx context.Context, client redis.Cmdable, found []string) (docs []string, err error) {
	pipe, heads := client.Pipeline(), map[string]*redis.IntCmd{}
	for _, key := range found {
		_, tag, _ := strings.Cut(key, "{")
		escaped, _, _ := strings.Cut(tag, "}")
		doc, _ := url.PathUnescape(escaped) // a key that is not ours matches nothing below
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
