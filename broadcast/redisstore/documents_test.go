package redisstore

import (
	"fmt"
	"testing"

	"github.com/collabhub/collabhub/internal/testkit"
)

func TestADocumentThatMovesToAShardAlreadyScannedIsVisitedOnce(t *testing.T) {
	t.Parallel()
	shards := testkit.StartCluster(t, 2)
	s := open(t, shards.URL())
	other := map[string]string{"a": "b", "b": "a"} // which are on different shards
	for doc := range other {
		testkit.Must(s.client.HSet(t.Context(), keysOf(doc).head(), "at", "").Result())
	}
	var visited []string
	testkit.Must(0, s.EachDocument(t.Context(), func(doc string) error {
		if visited = append(visited, doc); len(visited) == 1 {
			shards.MoveSlot(keysOf(other[doc]).head(), func() {})
		}
		return nil
	}))
	if len(visited) != 2 || visited[0] == visited[1] {
		t.Fatalf("visited %v", visited)
	}
}

func TestNoDocumentIsMissedIfRedisRestartsDuringTheScan(t *testing.T) {
	t.Parallel()
	const docs = 3 * scanKeys
	server := testkit.StartRedis(t)
	pipe := server.Pipeline()
	for i := range docs {
		pipe.HSet(t.Context(), keysOf(fmt.Sprint(i)).head(), "at", "")
	}
	testkit.Must(pipe.Exec(t.Context()))
	visited := map[string]bool{}
	err := open(t, server.URL()).EachDocument(t.Context(), func(doc string) error {
		if len(visited) == 0 {
			server.Kill()
			server.Revive()
		}
		visited[doc] = true
		return nil
	})
	if err == nil && len(visited) != docs {
		t.Fatalf("%d of %d documents were visited, and no error says so", len(visited), docs)
	}
}
