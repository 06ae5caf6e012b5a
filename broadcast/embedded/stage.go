package embedded

import (
	"context"
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/collabhub/collabhub/internal/document"
)

// stagedBucket has a bucket for each import under way, shaped like a document's.
var stagedBucket = []byte("staged")

// Stage sets parts aside.
func (s *Store) Stage(ctx context.Context, _, id string, rows []document.Row) error {
	return s.update(ctx, func(tx *bolt.Tx) error {
		stage, err := tx.Bucket(stagedBucket).CreateBucketIfNotExists([]byte(id))
		if err != nil {
			return err
		}
		return putRows(stage, document.Parts, rows)
	})
}

// Unstage drops parts that were set aside, if any are left.
func (s *Store) Unstage(ctx context.Context, _, id string) error {
	return s.update(ctx, func(tx *bolt.Tx) error { return ignoreMissing(tx.Bucket(stagedBucket).DeleteBucket([]byte(id))) })
}

func switchToStaged(tx *bolt.Tx, bucket *bolt.Bucket, id string) error {
	stage := tx.Bucket(stagedBucket).Bucket([]byte(id))
	if stage == nil {
		return fmt.Errorf("nothing is staged as %s", id)
	}
	return stage.MoveBucket(tableName(document.Parts), bucket)
}

func ignoreMissing(err error) error {
	if errors.Is(err, bolterrors.ErrBucketNotFound) {
		return nil
	}
	return err
}
