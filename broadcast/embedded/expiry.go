package embedded

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
)

// The expiry bucket does what TTLs do in Redis. Its keys are a Unix millisecond
// and a document's id; a value is set if the document's head and parts stay.
const (
	timeBytes    = 8
	expireEvery  = time.Minute
	expireAtMost = 10_000
	// Archives have no schedule, and are looked through once in this many rounds.
	archiveRounds = 60
)

var permanent = []byte{1}

func timeKey(t time.Time) []byte { return binary.BigEndian.AppendUint64(nil, uint64(t.UnixMilli())) }

func scheduleExpiry(tx *bolt.Tx, doc string, c *broadcast.Commit) error {
	schedule, bucket := tx.Bucket(expiryBucket), docBucket(tx, doc)
	if old := bucket.Get(expiryKey); old != nil {
		if err := schedule.Delete(old); err != nil {
			return err
		}
	}
	key := append(timeKey(c.KeepUntil), doc...)
	var value []byte
	if c.Permanent {
		value = permanent
	}
	return errors.Join(schedule.Put(key, value), bucket.Put(expiryKey, key))
}

// keepHouse announces the end of the earlier process's lease, and then removes what has expired.
func (s *Store) keepHouse() {
	timer := time.NewTimer(broadcast.LeaseTerm)
	defer timer.Stop()
	for round := 0; ; round++ {
		select {
		case <-timer.C:
		case <-s.closing:
			return
		}
		if round == 0 {
			s.mu.Lock()
			for _, w := range s.watchers {
				w.ReplicasChanged()
			}
			s.mu.Unlock()
		}
		// A failure only delays the clean-up, and commits will report its cause.
		_ = s.expire(time.Now())
		if round%archiveRounds == 0 {
			_ = s.expireArchives(time.Now())
		}
		timer.Reset(expireEvery)
	}
}

func (s *Store) expire(now time.Time) error {
	var due [][]byte
	err := s.db.View(func(tx *bolt.Tx) error {
		cursor, end := tx.Bucket(expiryBucket).Cursor(), timeKey(now)
		for key, _ := cursor.First(); key != nil && bytes.Compare(key, end) < 0 && len(due) < expireAtMost; key, _ = cursor.Next() {
			due = append(due, bytes.Clone(key))
		}
		return nil
	})
	if err != nil || len(due) == 0 {
		return err
	}
	return s.update(context.Background(), func(tx *bolt.Tx) error {
		for _, key := range due {
			if err := s.expireDocument(tx, key); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Store) expireDocument(tx *bolt.Tx, key []byte) error {
	doc := string(key[timeBytes:])
	schedule, bucket := tx.Bucket(expiryBucket), docBucket(tx, doc)
	s.mu.Lock()
	_, open := s.watchers[doc]
	s.mu.Unlock()
	if open || !bytes.Equal(bucket.Get(expiryKey), key) {
		return nil
	}
	if !bytes.Equal(schedule.Get(key), permanent) {
		return errors.Join(schedule.Delete(key), tx.Bucket(docsBucket).DeleteBucket([]byte(doc)))
	}
	expiring := slices.DeleteFunc(slices.Clone(document.PresenceTables), func(t document.Table) bool { return !t.Expires() })
	return errors.Join(schedule.Delete(key), wipe(bucket, expiring, true))
}
