package broadcast_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.uber.org/goleak"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/broadcast/embedded"
	"github.com/collabhub/collabhub/broadcast/redisstore"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// Each of these prepares empty storage, and returns what opens it.
var stores = map[string]func(*testing.T) func() broadcast.Store{
	"embedded": func(t *testing.T) func() broadcast.Store {
		dir := t.TempDir()
		return func() broadcast.Store { return testkit.Must(embedded.Open(dir)) }
	},
	"redis": func(t *testing.T) func() broadcast.Store {
		return onRedis(t, testkit.StartRedis(t).URL())
	},
}

func onRedis(t *testing.T, url string) func() broadcast.Store {
	return func() broadcast.Store {
		return testkit.Must(redisstore.Open(t.Context(), redisstore.Options{URL: url}))
	}
}

// TestConformance runs every check against every store.
func TestConformance(t *testing.T) {
	for storeName, prepare := range stores {
		for name, check := range map[string]func(*fixture){
			"an unused document is empty":            unusedIsEmpty,
			"a commit survives reopening":            commitSurvives,
			"only the expected head is extended":     onlyExpectedHead,
			"one of many racing commits wins":        oneRacerWins,
			"a repeated commit finds itself":         repeatFindsItself,
			"the log is read by seq and in pages":    logBySeq,
			"the log is capped by bytes":             logIsCapped,
			"a large batch is stored whole":          largeBatch,
			"a wipe empties tables and log":          wipes,
			"a copy is put back over its beginning":  puttingBack,
			"a commit switches to staged parts":      staging,
			"documents are listed by prefix":         listing,
			"ids and bytes are opaque":               opaque,
			"a replica lives, and knows of the time": ownReplica,
		} {
			t.Run(storeName+"/"+name, func(t *testing.T) {
				t.Parallel()
				f := &fixture{T: t, open: prepare(t)}
				f.store = f.open()
				defer func() { f.equal(f.store.Close(), nil) }()
				check(f)
			})
		}
	}
}

type fixture struct {
	*testing.T
	open  func() broadcast.Store
	store broadcast.Store
}

type rows = map[string]string

func (f *fixture) equal(got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Fatalf("got %.500s, want %.500s", fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

// next returns a commit with one change, which sets rows in a table. An empty value removes one.
func next(head broadcast.Head, body string, table document.Table, values rows) *broadcast.Commit {
	batch := &document.Batch{Effects: document.Effects{Changes: [][]byte{nil}}, Retained: head.ID == ""}
	for key, value := range values {
		row := document.Row{Key: key}
		if value != "" {
			row.Value = []byte(value)
		}
		batch.Rows[table] = append(batch.Rows[table], row)
	}
	return &broadcast.Commit{Entry: head.Next(uuid.NewString(), head.Seq+1, []byte(body)), Batch: batch, KeepUntil: time.Now().Add(time.Hour)}
}

func (f *fixture) try(doc string, c *broadcast.Commit) broadcast.Outcome {
	return testkit.Must(f.store.Commit(f.Context(), doc, c))
}

func (f *fixture) commit(doc string, c *broadcast.Commit) broadcast.Head {
	f.Helper()
	f.equal(f.try(doc, c).Stored, true)
	return c.Entry.Head
}

func (f *fixture) load(doc string) broadcast.Loaded {
	return testkit.Must(f.store.Load(f.Context(), doc))
}

func (f *fixture) log(doc string, after broadcast.Position) broadcast.Page {
	return testkit.Must(f.store.Log(f.Context(), doc, after))
}

func (f *fixture) table(doc string, table document.Table) rows {
	found := rows{}
	if table == document.Parts {
		f.equal(f.store.ScanParts(f.Context(), doc, func(key string, value []byte) error {
			found[key] = string(value)
			return nil
		}), nil)
	}
	loaded := f.load(doc)
	f.equal(loaded.Damaged, false)
	for _, row := range loaded.Rows[table] {
		found[row.Key] = string(row.Value)
	}
	return found
}

func unusedIsEmpty(f *fixture) {
	f.equal(f.load("a").Head, broadcast.Head{})
	f.equal(len(f.load("a").Meta), 0)
	f.equal(f.log("a", broadcast.Position{}).Head, broadcast.Head{})
	f.equal(f.table("a", document.Parts), rows{})
}

func commitSurvives(f *fixture) {
	first := next(broadcast.Head{}, "one", document.Parts, rows{"a": "1", "b": "2"})
	first.Batch.Meta = []byte("meta")
	second := next(f.commit("a", first), "two", document.Parts, rows{"a": "", "c": "3", "absent": ""})
	third := next(f.commit("a", second), "three", document.Locks, rows{"a": "ann"})
	f.commit("a", third)

	f.equal(f.store.Close(), nil)
	f.store = f.open()
	f.equal(f.load("a").Head, third.Entry.Head)
	f.equal(string(f.load("a").Meta), "meta")
	f.equal(f.table("a", document.Parts), rows{"b": "2", "c": "3"})
	f.equal(f.table("a", document.Locks), rows{"a": "ann"})
	row := func(doc, key string) []byte { return testkit.Must(f.store.Row(f.Context(), doc, document.Locks, key)) }
	f.equal([][]byte{row("a", "a"), row("a", "b"), row("b", "a")}, [][]byte{[]byte("ann"), nil, nil})
	f.equal(f.log("a", broadcast.Position{}).Entries, []broadcast.Entry{first.Entry, second.Entry, third.Entry})
}

func onlyExpectedHead(f *fixture) {
	head := f.commit("a", next(broadcast.Head{}, "one", document.Parts, nil))
	winner := next(head, "winner", document.Parts, rows{"a": "winner"})
	f.commit("a", winner)

	outcome := f.try("a", next(head, "loser", document.Parts, rows{"a": "loser"}))
	f.equal([]any{outcome.Stored, outcome.Missed.Head, outcome.Missed.Entries}, []any{false, winner.Entry.Head, []broadcast.Entry{winner.Entry}})
	// The same position in another history is another head.
	twin := broadcast.Head{Position: winner.Entry.Position, ID: "twin"}
	f.equal(f.try("a", next(twin, "loser", document.Parts, rows{"a": "loser"})).Stored, false)
	f.equal(f.try("b", next(head, "loser", document.Parts, nil)).Stored, false)
	f.equal(f.table("a", document.Parts), rows{"a": "winner"})
}

func oneRacerWins(f *fixture) {
	var wins [5]atomic.Int32
	var racers sync.WaitGroup
	for i := range 100 {
		racers.Go(func() {
			if f.try(fmt.Sprint(i%5), next(broadcast.Head{}, "body", document.Parts, nil)).Stored {
				wins[i%5].Add(1)
			}
		})
	}
	racers.Wait()
	for i := range wins {
		f.equal(wins[i].Load(), int32(1))
	}
}

func repeatFindsItself(f *fixture) {
	c := next(broadcast.Head{}, "one", document.Parts, nil)
	f.commit("a", next(f.commit("a", c), "two", document.Parts, nil))
	outcome := f.try("a", c)
	f.equal(outcome.Stored, false)
	f.equal(outcome.Missed.Entries[0], c.Entry)
}

func logBySeq(f *fixture) {
	var head broadcast.Head
	for i := range broadcast.PageEntries + 10 {
		c := next(head, "body", document.Parts, nil)
		if i%2 == 1 { // a batch without changes
			c.Entry.Seq, c.Batch.Changes = head.Seq, nil
		}
		head = f.commit("a", c)
	}
	first := f.log("a", broadcast.Position{})
	f.equal(len(first.Entries), broadcast.PageEntries)
	rest := f.log("a", first.Entries[broadcast.PageEntries-1].Position)
	f.equal(len(rest.Entries), 10)
	f.equal(rest.Entries[9].Head, head)
	f.equal(f.log("a", broadcast.AfterSeq(head.Seq-1)).Entries, rest.Entries[8:])
}

func logIsCapped(f *fixture) {
	var head broadcast.Head
	const size = broadcast.LogBytes / 8
	for range 40 {
		head = f.commit("a", next(head, strings.Repeat("x", size), document.Parts, nil))
		kept := int64(len(f.log("a", broadcast.Position{}).Entries)) * size
		if kept < min(head.Offset, broadcast.LogBytes) || kept > 2*broadcast.LogBytes+size {
			f.Fatalf("%d of %d bytes are kept", kept, head.Offset)
		}
	}
}

func largeBatch(f *fixture) {
	parts, removed := rows{}, rows{}
	for i := range 25_000 {
		parts[fmt.Sprint("key", i)] = fmt.Sprint(i)
		if i%2 == 0 {
			removed[fmt.Sprint("key", i)] = ""
		}
	}
	head := f.commit("a", next(broadcast.Head{}, "body", document.Parts, parts))
	f.equal(f.table("a", document.Parts), parts)
	f.commit("a", next(head, "body", document.Parts, removed))
	maps.DeleteFunc(parts, func(key, _ string) bool { _, gone := removed[key]; return gone })
	f.equal(f.table("a", document.Parts), parts)
}

func wipes(f *fixture) {
	head := f.commit("a", next(broadcast.Head{}, "one", document.Parts, rows{"a": "1"}))
	for extent, parts := range []rows{document.WipePresence: {"a": "1"}, document.WipeEverything: {}} {
		if parts == nil {
			continue
		}
		wipe := next(f.commit("a", next(head, "join", document.Members, rows{"ann": "1"})), "wipe", document.Parts, nil)
		wipe.Batch.Wiped = document.Wipe(extent)
		head = f.commit("a", wipe)
		f.equal(f.table("a", document.Members), rows{})
		f.equal(f.table("a", document.Parts), parts)
		f.equal(f.log("a", broadcast.Position{}).Entries, []broadcast.Entry{wipe.Entry})
	}
}

func staging(f *fixture) {
	head := f.commit("a", next(broadcast.Head{}, "one", document.Parts, rows{"old": "1"}))
	for _, id := range []string{"kept", "dropped"} {
		for _, key := range []string{"a", "b"} {
			f.equal(f.store.Stage(f.Context(), "a", id, []document.Row{{Key: key, Value: []byte(id)}}), nil)
		}
	}
	f.equal(f.store.Unstage(f.Context(), "a", "dropped"), nil)
	c := next(head, "import", document.Parts, nil)
	c.Batch.Wiped, c.Batch.Staged = document.WipeForStaged, document.Staged{ID: "dropped", Parts: 2}
	_, err := f.store.Commit(f.Context(), "a", c)
	f.equal(err != nil, true)
	f.equal(f.table("a", document.Parts), rows{"old": "1"})

	c.Batch.Staged.ID = "kept"
	head = f.commit("a", c)
	f.equal(f.try("a", c).Missed.Entries[0], c.Entry)
	f.equal(f.store.Unstage(f.Context(), "a", "kept"), nil)
	f.commit("a", next(head, "edit", document.Parts, rows{"c": "3"}))
	f.equal(f.table("a", document.Parts), rows{"a": "kept", "b": "kept", "c": "3"})
}

func listing(f *fixture) {
	for _, doc := range []string{"b:2", "a", "b:1", "b:é", "c", "b:unlisted"} {
		c := next(broadcast.Head{}, "body", document.Parts, nil)
		c.Batch.Meta, c.Batch.Listed = []byte(doc), doc != "b:unlisted"
		f.commit(doc, c)
	}
	list := func(prefix, after string, limit int) (docs []string) {
		for _, l := range testkit.Must(f.store.List(f.Context(), prefix, after, limit)) {
			f.equal(string(l.Meta), l.Doc)
			docs = append(docs, l.Doc)
		}
		return docs
	}
	f.equal(list("", "", 2), []string{"a", "b:1"})
	f.equal(list("b:", "a", 9), []string{"b:1", "b:2", "b:é"})
	f.equal(list("b:", "b:1", 9), []string{"b:2", "b:é"})
	f.equal(list("b:", "c", 9), []string(nil))

	f.commit("{d}:*", next(broadcast.Head{}, "body", document.Parts, rows{"a": "1"}))
	var all []string
	f.equal(f.store.EachDocument(f.Context(), func(doc string) error {
		all = append(all, doc)
		return nil
	}), nil)
	slices.Sort(all)
	f.equal(all, []string{"a", "b:1", "b:2", "b:unlisted", "b:é", "c", "{d}:*"})
}

func opaque(f *fixture) {
	ids := []string{"a", "a}:head", "{a}", "%7Ba%7D", "a\x00b", "a b\n", "预算/2027"}
	for _, doc := range ids {
		f.commit(doc, next(broadcast.Head{}, "\xff\n"+doc, document.Parts, rows{"\x00 " + doc: "12345678901234567890 [] \xff"}))
	}
	for _, doc := range ids {
		f.equal(f.table(doc, document.Parts), rows{"\x00 " + doc: "12345678901234567890 [] \xff"})
		f.equal(string(f.log(doc, broadcast.Position{}).Entries[0].Body), "\xff\n"+doc)
	}
}

func ownReplica(f *fixture) {
	f.equal(f.store.Ping(f.Context()), nil)
	f.equal(testkit.Must(f.store.Dead(f.Context(), f.store.Replica())), false)
	f.equal(time.Since(f.store.Now()).Abs() < time.Hour, true)

	earlier := f.store.Replica()
	f.equal(f.store.Close(), nil)
	f.store = f.open()
	f.equal(f.store.Replica() != earlier, true)
}

func puttingBack(f *fixture) {
	kept := next(broadcast.Head{}, "kept", document.Parts, rows{"a": "1", "b": "1"})
	over := f.commit("a", kept)
	lost := next(over, "lost", document.Parts, rows{"b": "2"})
	lost.Batch.Wiped = document.WipePresence
	back := &broadcast.Commit{Entry: broadcast.Entry{Head: lost.Entry.Head}, Over: &over, Missing: []broadcast.Entry{lost.Entry}, Batch: lost.Batch, KeepUntil: lost.KeepUntil}
	f.commit("a", back)
	f.equal(f.try("a", back).Stored, false)
	f.equal([]any{f.load("a").Head, f.table("a", document.Parts), f.log("a", broadcast.Position{}).Entries},
		[]any{lost.Entry.Head, rows{"a": "1", "b": "2"}, []broadcast.Entry{kept.Entry, lost.Entry}})
}
