package embedded

import (
	"context"

	bolt "go.etcd.io/bbolt"
)

// EachDocument visits the documents in order of their ids, outside any transaction.
func (s *Store) EachDocument(ctx context.Context, visit func(doc string) error) error {
	for last := ""; ; {
		var docs []string
		err := s.db.View(func(tx *bolt.Tx) error {
			cursor := tx.Bucket(docsBucket).Cursor()
			for key, _ := cursor.Seek([]byte(last + "\x00")); key != nil && len(docs) < scanPage; key, _ = cursor.Next() {
				docs = append(docs, string(key))
			}
			return ctx.Err()
		})
		if err != nil || len(docs) == 0 {
			return err
		}
		for _, last = range docs {
			if err := visit(last); err != nil {
				return err
			}
		}
	}
}
