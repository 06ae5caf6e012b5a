package redisstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/internal/document"
)

const reportPrefix = "collabhub:report:"

// Occupied scans the names of all keys, since Redis has no empty hashes. An index would
// be on another shard than the documents, where a commit could not keep it true.
func (s *Store) Occupied(ctx context.Context, prefix, after string) (docs []string, err error) {
	err = scan(ctx, s.client, anyDocument.named("[lm]*"), func(found []string) error {
		for _, key := range found {
			doc := documentOf(key)
			if k := keysOf(doc); doc > after && strings.HasPrefix(doc, prefix) && (key == k.table(document.Locks) || key == k.table(document.Members)) {
				docs = append(docs, doc)
			}
		}
		return nil
	})
	slices.Sort(docs)
	return slices.Compact(docs), err
}

// Report keeps what this replica says of itself.
func (s *Store) Report(ctx context.Context, report []byte) error {
	if report == nil {
		return s.client.Del(ctx, reportPrefix+s.Replica()).Err()
	}
	return s.client.Set(ctx, reportPrefix+s.Replica(), report, s.term).Err()
}

// Reports returns those of the replicas that hold a lease.
func (s *Store) Reports(ctx context.Context) (reports [][]byte, err error) {
	replicas, err := s.client.HKeys(ctx, replicasKey).Result()
	if err != nil {
		return nil, fmt.Errorf("list the replicas: %w", err)
	}
	for _, replica := range replicas {
		switch report, err := s.client.Get(ctx, reportPrefix+replica).Bytes(); {
		case err == nil:
			reports = append(reports, report)
		case !errors.Is(err, redis.Nil):
			return nil, fmt.Errorf("read a replica's report: %w", err)
		}
	}
	return reports, nil
}
