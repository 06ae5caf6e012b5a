// Package embedded keeps documents in one bbolt file, for a hub that runs as a
// single process.
//
// Commits that arrive while one is being written share the next transaction, and
// each is acknowledged only after that transaction's fsync.
package embedded

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/google/uuid"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/collabhub/collabhub/broadcast"
)

// The file's buckets. Each document has one of its own in docs, with its head,
// its log and a bucket for each table.
var (
	settingsBucket = []byte("settings")
	docsBucket     = []byte("docs")
	listedBucket   = []byte("listed")
	expiryBucket   = []byte("expiry")
	logBucket      = []byte("log")

	formatKey = []byte("format")
	headKey   = []byte("head")
	metaKey   = []byte("meta")
	expiryKey = []byte("expiry")
)

// A Store is an open data directory. It serves one hub.
type Store struct {
	db      *bolt.DB
	replica string
	opened  time.Time

	writes  chan *write
	closing chan struct{}
	stop    func()
	running sync.WaitGroup

	mu       sync.Mutex
	watchers map[string]broadcast.Watcher
	report   []byte
}

var _ broadcast.Store = (*Store)(nil)

// Open opens the store in dir, creating both if need be.
func Open(dir string) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	db, err := bolt.Open(filepath.Join(dir, "collabhub.db"), 0o600, &bolt.Options{
		Timeout:      time.Second,
		FreelistType: bolt.FreelistMapType,
	})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("%s is in use by another collabhub process; stop that one, choose another directory, or share a Redis between them", dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open the store in %s: %w", dir, err)
	}
	if err := db.Update(prepare); err != nil {
		return nil, errors.Join(fmt.Errorf("open the store in %s: %w", dir, err), db.Close())
	}

	s := &Store{
		db: db, replica: uuid.NewString(), opened: time.Now(),
		writes: make(chan *write), closing: make(chan struct{}), watchers: map[string]broadcast.Watcher{},
	}
	s.stop = sync.OnceFunc(func() { close(s.closing) })
	s.running.Go(s.writeGroups)
	s.running.Go(s.keepHouse)
	return s, nil
}

func prepare(tx *bolt.Tx) error {
	// Imports that were under way ended with the process before.
	if err := ignoreMissing(tx.DeleteBucket(stagedBucket)); err != nil {
		return err
	}
	for _, name := range [][]byte{settingsBucket, docsBucket, listedBucket, expiryBucket, stagedBucket, agendasBucket, archivesBucket} {
		if _, err := tx.CreateBucketIfNotExists(name); err != nil {
			return err
		}
	}
	settings := tx.Bucket(settingsBucket)
	if stored := settings.Get(formatKey); stored != nil {
		return broadcast.CheckFormat(string(stored))
	}
	return settings.Put(formatKey, []byte(strconv.Itoa(broadcast.Format)))
}

// Close waits for the commits under way, and releases the file.
func (s *Store) Close() error {
	s.stop()
	s.running.Wait()
	return s.db.Close()
}

// Now returns this machine's time.
func (s *Store) Now() time.Time { return time.Now() }

// Ping fails once the store is closed.
func (s *Store) Ping(context.Context) error {
	return s.db.View(func(*bolt.Tx) error { return nil })
}

// Replica returns an id that is new each time the store is opened.
func (s *Store) Replica() string { return s.replica }

// Dead gives the clients of an earlier process one lease term to resume.
func (s *Store) Dead(_ context.Context, replica string) (bool, error) {
	return replica != s.replica && time.Since(s.opened) >= broadcast.LeaseTerm, nil
}

// Watch marks a document as open. There are no other replicas to hear from.
func (s *Store) Watch(doc string, w broadcast.Watcher) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watchers[doc] = w
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.watchers, doc)
	}
}

// Signal has nobody to tell.
func (s *Store) Signal(string, []byte) {}

// Upsets never yields: the file cannot change under its one process.
func (s *Store) Upsets() <-chan struct{} { return nil }
