package embedded

import (
	"strings"
	"testing"
	"time"

	bolt "go.etcd.io/bbolt"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	s := testkit.Must(Open(dir))
	if err := s.db.Update(func(tx *bolt.Tx) error { return tx.Bucket(settingsBucket).Put(formatKey, []byte("2")) }); err != nil {
		t.Fatal(err)
	}
	_ = s.Close()
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Fatalf("got %v", err)
	}
}

func TestExpiryRemovesAllButContentAndOpenDocuments(t *testing.T) {
	s := testkit.Must(Open(t.TempDir()))
	defer s.Close()
	keepUntil := time.Now().Add(time.Hour)
	for _, doc := range []string{"permanent", "passing", "open"} {
		batch := &document.Batch{Retained: true}
		batch.Rows[document.Locks] = []document.Row{{Key: "a", Value: []byte("1")}}
		testkit.Must(s.Commit(t.Context(), doc, &broadcast.Commit{
			Entry: broadcast.Head{}.Next("id", 0, []byte("body")), Batch: batch, KeepUntil: keepUntil, Permanent: doc == "permanent",
		}))
	}
	defer s.Watch("open", nil)()

	for _, step := range []struct {
		now  time.Time
		want map[string]string
	}{
		{keepUntil, map[string]string{"permanent": "head locks log", "passing": "head locks log", "open": "head locks log"}},
		{keepUntil.Add(time.Second), map[string]string{"permanent": "head", "passing": "", "open": "head locks log"}},
	} {
		if err := s.expire(step.now); err != nil {
			t.Fatal(err)
		}
		for doc, want := range step.want {
			loaded := testkit.Must(s.Load(t.Context(), doc))
			got := strings.Repeat("head", min(1, len(loaded.Head.ID))) + strings.Repeat(" locks", len(loaded.Rows[document.Locks])) +
				strings.Repeat(" log", len(testkit.Must(s.Log(t.Context(), doc, broadcast.Position{})).Entries))
			if got != want {
				t.Errorf("%s has %q, want %q", doc, got, want)
			}
		}
	}
}
