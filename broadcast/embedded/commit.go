package embedded

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// maxGroup bounds a transaction, so that the first in it is not kept waiting.
const maxGroup = 256

type write struct {
	apply func(*bolt.Tx) error
	done  chan error
}

// update runs apply in the next transaction, and returns when that is on disk.
func (s *Store) update(ctx context.Context, apply func(*bolt.Tx) error) error {
	w := &write{apply: apply, done: make(chan error, 1)}
	select {
	case s.writes <- w:
		return <-w.done
	case <-ctx.Done():
		return ctx.Err()
	case <-s.closing:
		return bolterrors.ErrDatabaseNotOpen
	}
}

// writeGroups replaces bbolt's own Batch, which delays a lone write by 10 ms.
func (s *Store) writeGroups() {
	for {
		select {
		case first := <-s.writes:
			s.writeGroup(s.gather(first))
		case <-s.closing:
			return
		}
	}
}

func (s *Store) gather(first *write) []*write {
	group := []*write{first}
	for len(group) < maxGroup {
		select {
		case next := <-s.writes:
			group = append(group, next)
		default:
			return group
		}
	}
	return group
}

func (s *Store) writeGroup(group []*write) {
	err := s.db.Update(func(tx *bolt.Tx) error {
		for _, w := range group {
			if err := w.apply(tx); err != nil {
				return err
			}
		}
		return nil
	})
	for i, w := range group {
		if err != nil && len(group) > 1 {
			s.writeGroup(group[i : i+1]) // one document's failure is not the others'
		} else {
			w.done <- err
		}
	}
}

// Commit appends a batch if the head is the expected one.
func (s *Store) Commit(ctx context.Context, doc string, c *broadcast.Commit) (broadcast.Outcome, error) {
	var outcome broadcast.Outcome
	entry := c.Entry.Encode()
	err := s.update(ctx, func(tx *bolt.Tx) error {
		bucket := docBucket(tx, doc)
		head, err := readHead(bucket)
		if err != nil {
			return err
		}
		if head.ID != c.Expected().ID {
			outcome.Missed, err = readPage(bucket, c.Expected().Position)
			return err
		}
		outcome.Stored = true
		return store(tx, doc, c, entry)
	})
	if err != nil {
		return broadcast.Outcome{}, fmt.Errorf("commit: %w", err)
	}
	return outcome, nil
}

func store(tx *bolt.Tx, doc string, c *broadcast.Commit, entry []byte) error {
	bucket, err := tx.Bucket(docsBucket).CreateBucketIfNotExists([]byte(doc))
	if err != nil {
		return err
	}
	if c.Batch.Wiped != document.WipeNothing {
		if err := wipe(bucket, c.Batch.Wiped.Tables(), c.WipesLog()); err != nil {
			return err
		}
	}
	if id := c.Batch.Staged.ID; id != "" {
		if err := switchToStaged(tx, bucket, id); err != nil {
			return err
		}
	}
	for table, rows := range c.Batch.Rows {
		if err := putRows(bucket, document.Table(table), rows); err != nil {
			return err
		}
	}
	if c.Batch.Meta != nil {
		if err := bucket.Put(metaKey, c.Batch.Meta); err != nil {
			return err
		}
	}
	if c.Batch.Listed {
		if err := tx.Bucket(listedBucket).Put([]byte(doc), nil); err != nil {
			return err
		}
	}
	if c.Batch.Retained {
		if err := scheduleExpiry(tx, doc, c); err != nil {
			return err
		}
	}
	if c.Over == nil {
		err = appendLog(bucket, c.Entry, entry)
	}
	for _, missing := range c.Missing {
		err = errors.Join(err, appendLog(bucket, missing, missing.Encode()))
	}
	return errors.Join(err, bucket.Put(headKey, c.Entry.Append(nil)))
}

func wipe(bucket *bolt.Bucket, tables []document.Table, withLog bool) error {
	var names [][]byte
	if withLog {
		names = append(names, logBucket)
	}
	for _, table := range tables {
		names = append(names, tableName(table))
	}
	for _, name := range names {
		if err := ignoreMissing(bucket.DeleteBucket(name)); err != nil {
			return err
		}
	}
	return nil
}

func putRows(bucket *bolt.Bucket, table document.Table, rows []document.Row) error {
	if len(rows) == 0 {
		return nil
	}
	target, err := bucket.CreateBucketIfNotExists(tableName(table))
	if err != nil {
		return err
	}
	return put(target, rows)
}

func put(target *bolt.Bucket, rows []document.Row) (err error) {
	for i := 0; i < len(rows) && err == nil; i++ {
		if row := rows[i]; row.Value == nil {
			err = target.Delete([]byte(row.Key))
		} else {
			err = target.Put([]byte(row.Key), row.Value)
		}
	}
	return err
}

func appendLog(bucket *bolt.Bucket, entry broadcast.Entry, encoded []byte) error {
	log, err := bucket.CreateBucketIfNotExists(logBucket)
	if err != nil {
		return err
	}
	log.FillPercent = 1 // it only grows at its end
	if entry.Checkpoint() {
		cursor := log.Cursor()
		for key, _ := cursor.First(); key != nil && offsetOf(key) < entry.Start()-broadcast.LogBytes; key, _ = cursor.Seek(key) {
			if err := cursor.Delete(); err != nil {
				return err
			}
		}
	}
	return log.Put(logKey(entry.Position), encoded)
}

func logKey(p broadcast.Position) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(make([]byte, 0, 16), uint64(p.Seq)), uint64(p.Offset))
}

func offsetOf(logKey []byte) int64 { return int64(binary.BigEndian.Uint64(logKey[8:])) }
