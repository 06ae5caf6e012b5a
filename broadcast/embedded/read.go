package embedded

import (
	"bytes"
	"context"

	bolt "go.etcd.io/bbolt"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// scanPage keeps read transactions short, because the file cannot grow during one.
const scanPage = 10_000

// docBucket returns nil for a document that has stored nothing.
func docBucket(tx *bolt.Tx, doc string) *bolt.Bucket {
	return tx.Bucket(docsBucket).Bucket([]byte(doc))
}

func tableName(table document.Table) []byte { return []byte(table.String()) }

// each visits a bucket's rows above a key, until visit returns false.
func each(parent *bolt.Bucket, name, after []byte, visit func(key, value []byte) bool) {
	if parent == nil {
		return
	}
	bucket := parent.Bucket(name)
	if bucket == nil {
		return
	}
	cursor := bucket.Cursor()
	for key, value := cursor.Seek(after); key != nil; key, value = cursor.Next() {
		if !bytes.Equal(key, after) && !visit(key, value) {
			return
		}
	}
}

// get returns a copy of one row of a bucket, or nil.
func get(parent *bolt.Bucket, name []byte, key string) []byte {
	if parent == nil || parent.Bucket(name) == nil {
		return nil
	}
	return bytes.Clone(parent.Bucket(name).Get([]byte(key)))
}

func readHead(bucket *bolt.Bucket) (broadcast.Head, error) {
	if bucket == nil {
		return broadcast.Head{}, nil
	}
	return broadcast.ParseHead(string(bucket.Get(headKey)))
}

func readPage(bucket *bolt.Bucket, after broadcast.Position) (page broadcast.Page, err error) {
	if page.Head, err = readHead(bucket); err != nil {
		return page, err
	}
	each(bucket, logBucket, logKey(after), func(_, value []byte) bool {
		var entry broadcast.Entry
		entry, err = broadcast.ParseEntry(bytes.Clone(value))
		page.Entries = append(page.Entries, entry)
		return err == nil && len(page.Entries) < broadcast.PageEntries
	})
	return page, err
}

// Log returns the entries that are still kept beyond a position.
func (s *Store) Log(_ context.Context, doc string, after broadcast.Position) (page broadcast.Page, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		page, err = readPage(docBucket(tx, doc), after)
		return err
	})
	return page, err
}

// Load returns a document's head and all its tables but the parts.
func (s *Store) Load(_ context.Context, doc string) (broadcast.Loaded, error) {
	loaded := broadcast.Loaded{Rows: map[document.Table][]document.Row{}}
	err := s.db.View(func(tx *bolt.Tx) (err error) {
		bucket := docBucket(tx, doc)
		if bucket == nil {
			return nil
		}
		loaded.Meta = bytes.Clone(bucket.Get(metaKey))
		for _, table := range document.PresenceTables {
			each(bucket, tableName(table), nil, func(key, value []byte) bool {
				loaded.Rows[table] = append(loaded.Rows[table], document.Row{Key: string(key), Value: bytes.Clone(value)})
				return true
			})
		}
		loaded.Head, err = readHead(bucket)
		return err
	})
	return loaded, err
}

// Row returns one row of a table, or nil.
func (s *Store) Row(_ context.Context, doc string, table document.Table, key string) (value []byte, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		value = get(docBucket(tx, doc), tableName(table), key)
		return nil
	})
	return value, err
}

// ScanParts calls row for each part.
func (s *Store) ScanParts(ctx context.Context, doc string, row func(key string, value []byte) error) error {
	var last string
	for seen := scanPage; seen == scanPage; {
		seen = 0
		err := s.db.View(func(tx *bolt.Tx) error {
			err := ctx.Err()
			each(docBucket(tx, doc), tableName(document.Parts), []byte(last), func(key, value []byte) bool {
				if seen++; err == nil {
					last = string(key)
					err = row(last, value)
				}
				return err == nil && seen < scanPage
			})
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// List returns listed documents in order of their ids.
func (s *Store) List(_ context.Context, prefix, after string, limit int) (listings []broadcast.Listing, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		cursor := tx.Bucket(listedBucket).Cursor()
		key, _ := cursor.Seek([]byte(max(prefix, after+"\x00")))
		for ; key != nil && bytes.HasPrefix(key, []byte(prefix)) && len(listings) < limit; key, _ = cursor.Next() {
			doc := string(key)
			listings = append(listings, broadcast.Listing{Doc: doc, Meta: bytes.Clone(docBucket(tx, doc).Get(metaKey))})
		}
		return nil
	})
	return listings, err
}
