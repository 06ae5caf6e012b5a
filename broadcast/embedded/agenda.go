package embedded

import (
	"bytes"
	"context"
	"errors"
	"time"

	bolt "go.etcd.io/bbolt"
)

// An agenda has two buckets in agendasBucket. In one, each document's task follows its time. The other's keys are a time and an id.
var agendasBucket = []byte("agendas")

func tasksName(agenda string) []byte { return []byte(agenda + " tasks") }
func dueName(agenda string) []byte   { return []byte(agenda + " due") }

// SwapTask replaces a document's task if it is old, and returns the one that it has afterwards.
func (s *Store) SwapTask(ctx context.Context, agenda, doc string, old, task []byte, due time.Time) (current []byte, err error) {
	// A swap that changes nothing is spared the fsync.
	err = s.db.View(func(tx *bolt.Tx) error {
		if stored := get(tx.Bucket(agendasBucket), tasksName(agenda), doc); stored != nil {
			current = stored[timeBytes:]
		}
		return nil
	})
	if err != nil || !bytes.Equal(current, old) || bytes.Equal(old, task) {
		return current, err
	}
	err = s.update(ctx, func(tx *bolt.Tx) error {
		tasks, tasksErr := tx.Bucket(agendasBucket).CreateBucketIfNotExists(tasksName(agenda))
		times, timesErr := tx.Bucket(agendasBucket).CreateBucketIfNotExists(dueName(agenda))
		if err := errors.Join(tasksErr, timesErr); err != nil {
			return err
		}
		var before []byte
		current = nil
		if stored := bytes.Clone(tasks.Get([]byte(doc))); stored != nil {
			before, current = stored[:timeBytes:timeBytes], stored[timeBytes:]
		}
		if !bytes.Equal(current, old) {
			return nil
		}
		err := times.Delete(append(before, doc...))
		if current = task; task == nil {
			return errors.Join(err, tasks.Delete([]byte(doc)))
		}
		return errors.Join(err, tasks.Put([]byte(doc), append(timeKey(due), task...)), times.Put(append(timeKey(due), doc...), nil))
	})
	return current, err
}

// Due returns documents whose tasks are due.
func (s *Store) Due(_ context.Context, agenda string, by time.Time, limit int) (docs []string, err error) {
	end := timeKey(by)
	err = s.db.View(func(tx *bolt.Tx) error {
		each(tx.Bucket(agendasBucket), dueName(agenda), nil, func(key, _ []byte) bool {
			due := len(docs) < limit && bytes.Compare(key[:timeBytes], end) <= 0
			if due {
				docs = append(docs, string(key[timeBytes:]))
			}
			return due
		})
		return nil
	})
	return docs, err
}

// EachTask calls visit for each task, which is only valid during the call.
func (s *Store) EachTask(_ context.Context, agenda string, visit func(doc string, task []byte)) error {
	return s.db.View(func(tx *bolt.Tx) error {
		each(tx.Bucket(agendasBucket), tasksName(agenda), nil, func(doc, stored []byte) bool {
			visit(string(doc), stored[timeBytes:])
			return true
		})
		return nil
	})
}
