package history

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/broadcast/embedded"
	"github.com/collabhub/collabhub/broadcast/redisstore"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/testkit"
)

// A writer commits to one document as a room would, and archives at once.
type writer struct {
	*Keeper
	t     testing.TB
	state *document.State
	head  broadcast.Head
}

// A countingStore counts the segments that are read.
type countingStore struct {
	broadcast.Store
	segments int
}

func (s *countingStore) ReadArchive(ctx context.Context, doc string, keys ...string) ([][]byte, error) {
	if strings.HasPrefix(keys[0], "segment") {
		s.segments++
	}
	return s.Store.ReadArchive(ctx, doc, keys...)
}

func newWriter(t testing.TB, store broadcast.Store) *writer {
	k := Start(store, 30*24*time.Hour, zap.NewNop())
	t.Cleanup(func() {
		k.Stop(context.Background())
		_ = store.Close()
	})
	return &writer{Keeper: k, t: t, state: document.NewState(testkit.Must(document.ParseMeta(nil)), 0)}
}

func cell(n int) string { return fmt.Sprintf("s1:%d:%d", n/20, n%20) }

// fill sets a run of cells, as of some time ago.
func (w *writer) fill(first, count int, ago time.Duration) {
	random := rand.New(rand.NewPCG(uint64(w.state.Seq), 1))
	write := document.Write{Base: w.state.Seq}
	for n := range count {
		write.Ops = append(write.Ops, document.Op{Name: "set", Key: cell(first + n), Value: fmt.Append(nil, random.IntN(1e6))})
	}
	now := time.Now().Add(-ago)
	id := w.head.NextID(now)
	draft := w.state.Begin(id, now, &document.Settings{Limits: document.DefaultLimits(), History: w.keepFor})
	draft.Decide(document.Request{Author: document.Author{Name: "Ann", Role: document.Editor}, Action: write})
	batch := draft.Batch()
	draft.Keep()
	commit := &broadcast.Commit{Entry: w.head.Next(id, draft.Seq, batch.Entry), Batch: batch, KeepUntil: time.Now().Add(time.Hour), Permanent: true}
	testkit.Must(w.store.Commit(w.t.Context(), "doc", commit))
	w.head = commit.Entry.Head
	if err := w.Archive(w.t.Context(), "doc"); err != nil {
		w.t.Fatal(err)
	}
}

func (w *writer) count(n int) int {
	query := Query{Doc: "doc", Meta: w.state.Meta, Keys: []string{cell(n)}, Before: w.state.Seq + 1}
	return len(testkit.Must(w.Read(w.t.Context(), query, 100)).Records)
}

func (w *writer) index() index {
	ix, _, err := w.readIndex(w.t.Context(), "doc")
	return testkit.Must(ix, err)
}

func TestTheOldestRecordsMakeRoom(t *testing.T) {
	w := newWriter(t, testkit.Must(embedded.Open(t.TempDir())))
	w.maxBytes = 50 << 10
	for i := range 20 {
		w.fill(i*1000, 1000, 0)
	}
	ix, stored := w.index(), 0
	for n := range ix.Next {
		for _, row := range testkit.Must(w.store.ReadArchive(t.Context(), "doc", summaryKey(n), segmentKey(n))) {
			stored += len(row)
		}
	}
	if int64(stored) != ix.Stored || ix.Stored > w.maxBytes || ix.Stored < w.maxBytes/2 || w.count(0) != 0 || w.count(19_999) != 1 {
		t.Fatalf("%d bytes are stored, and the index is %+v", stored, ix)
	}
}

func TestAQuietDocumentHasASegmentADayAndDropsOldOnes(t *testing.T) {
	const day = 24 * time.Hour
	w := newWriter(t, testkit.Must(embedded.Open(t.TempDir())))
	for _, ago := range []time.Duration{9 * day, 9 * day, 9 * day, 2 * day, 2 * day} {
		w.fill(0, 1, ago)
	}
	if ix := w.index(); ix.Next-ix.First != 2 || w.count(0) != 5 {
		t.Fatalf("%d records in %+v", w.count(0), ix)
	}
	w.keepFor = 5 * day
	w.fill(0, 1, 0)
	if ix := w.index(); ix.First != 1 || w.count(0) != 3 {
		t.Fatalf("%d records in %+v", w.count(0), ix)
	}
}

func TestACellsHistoryReadsFewSegments(t *testing.T) {
	store := &countingStore{Store: testkit.Must(embedded.Open(t.TempDir()))}
	w := newWriter(t, store)
	w.fill(0, 50_000, 0)
	w.fill(777, 1, 0)
	if records := w.count(777); records != 2 || store.segments > 4 || w.index().Next < 40 {
		t.Fatalf("%d records took %d segments of %d", records, store.segments, w.index().Next)
	}
}

// BenchmarkCellOfAMillion reads the history of a cell that has been edited 20 times, far apart, in a sheet of a million pasted cells.
func BenchmarkCellOfAMillion(b *testing.B) {
	w := newWriter(b, testkit.Must(redisstore.Open(b.Context(), redisstore.Options{URL: testkit.StartRedis(b).URL()})))
	for i := range 20 {
		w.fill(i*50_000, 50_000, 0)
		w.fill(777, 1, 0)
	}
	for b.Loop() {
		w.count(777)
	}
	b.ReportMetric(float64(w.count(777)), "records")
	b.ReportMetric(float64(w.index().Stored)/(1<<20), "MiB-stored")
}
