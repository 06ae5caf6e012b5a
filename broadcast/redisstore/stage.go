package redisstore

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/collabhub/collabhub/internal/document"
)

// stagedFor is how long the parts of an import outlive a replica that dies during it.
const stagedFor = 10 * time.Minute

func (k keys) staged(id string) string { return k.named("staged:" + id) }

// Stage sets parts aside. The commit counts them, in case any have gone since.
func (s *Store) Stage(ctx context.Context, doc, id string, rows []document.Row) error {
	fields := make([]any, 0, 2*len(rows))
	for _, row := range rows {
		fields = append(fields, row.Key, row.Value)
	}
	k := keysOf(doc)
	return s.atomically(ctx, k, func(tx redis.Pipeliner) {
		tx.HSet(ctx, k.staged(id), fields...)
		tx.PExpire(ctx, k.staged(id), stagedFor)
	})
}

// Unstage drops parts that were set aside, if any are left.
func (s *Store) Unstage(ctx context.Context, doc, id string) error {
	return s.client.Unlink(ctx, keysOf(doc).staged(id)).Err()
}
