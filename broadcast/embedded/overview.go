package embedded

import (
	"bytes"
	"context"

	bolt "go.etcd.io/bbolt"

	"github.com/collabhub/collabhub/internal/document"
)

// Occupied looks at each document in the range.
func (s *Store) Occupied(ctx context.Context, prefix, after string) (docs []string, err error) {
	for seen := scanPage; seen == scanPage && err == nil; {
		seen = 0
		err = s.db.View(func(tx *bolt.Tx) error {
			cursor := tx.Bucket(docsBucket).Cursor()
			key, _ := cursor.Seek([]byte(max(prefix, after+"\x00")))
			for ; key != nil && bytes.HasPrefix(key, []byte(prefix)) && seen < scanPage; key, _ = cursor.Next() {
				after, seen = string(key), seen+1
				if bucket := docBucket(tx, after); hasRows(bucket, document.Members) || hasRows(bucket, document.Locks) {
					docs = append(docs, after)
				}
			}
			return ctx.Err()
		})
	}
	return docs, err
}

func hasRows(bucket *bolt.Bucket, table document.Table) (found bool) {
	each(bucket, tableName(table), nil, func(_, _ []byte) bool {
		found = true
		return false
	})
	return found
}

// Report keeps it in memory, since there is no other replica to read it.
func (s *Store) Report(_ context.Context, report []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report = report
	return nil
}

// Reports returns this replica's.
func (s *Store) Reports(context.Context) ([][]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.report == nil {
		return nil, nil
	}
	return [][]byte{s.report}, nil
}
