package embedded

import (
	"bytes"
	"context"
	"errors"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/collabhub/collabhub/broadcast"
)

// archivesBucket has a bucket for each archive, whose sequence is the Unix millisecond of its end.
var archivesBucket = []byte("archives")

// Meta returns a document's meta.
func (s *Store) Meta(_ context.Context, doc string) (meta []byte, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		meta = get(tx.Bucket(docsBucket), []byte(doc), string(metaKey))
		return nil
	})
	return meta, err
}

// ReadArchive returns the row of each key, or nil.
func (s *Store) ReadArchive(_ context.Context, doc string, keys ...string) (rows [][]byte, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		for _, key := range keys {
			rows = append(rows, get(tx.Bucket(archivesBucket), []byte(doc), key))
		}
		return nil
	})
	return rows, err
}

// WriteArchive makes all of an update, if its guard holds.
func (s *Store) WriteArchive(ctx context.Context, doc string, u broadcast.ArchiveUpdate) (written bool, err error) {
	err = s.update(ctx, func(tx *bolt.Tx) error {
		archives, name := tx.Bucket(archivesBucket), []byte(doc)
		if written = bytes.Equal(get(archives, name, u.Guard.Key), u.Guard.Value); !written {
			return nil
		}
		if u.Erase {
			if err := ignoreMissing(archives.DeleteBucket(name)); err != nil || len(u.Rows) == 0 {
				return err
			}
		}
		archive, err := archives.CreateBucketIfNotExists(name)
		if err != nil {
			return err
		}
		return errors.Join(put(archive, u.Rows), archive.SetSequence(uint64(u.KeepUntil.UnixMilli())))
	})
	return written, err
}

func (s *Store) expireArchives(now time.Time) error {
	ended := func(tx *bolt.Tx, doc []byte) bool {
		archive := tx.Bucket(archivesBucket).Bucket(doc)
		return archive != nil && int64(archive.Sequence()) < now.UnixMilli()
	}
	var docs [][]byte
	err := s.db.View(func(tx *bolt.Tx) error {
		return tx.Bucket(archivesBucket).ForEachBucket(func(doc []byte) error {
			if len(docs) < expireAtMost && ended(tx, doc) {
				docs = append(docs, bytes.Clone(doc))
			}
			return nil
		})
	})
	if err != nil || len(docs) == 0 {
		return err
	}
	return s.update(context.Background(), func(tx *bolt.Tx) (err error) {
		for _, doc := range docs {
			if ended(tx, doc) {
				err = errors.Join(err, tx.Bucket(archivesBucket).DeleteBucket(doc))
			}
		}
		return err
	})
}
