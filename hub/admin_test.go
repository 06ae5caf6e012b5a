//go:build unix

package hub_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/testkit"
)

// live returns each live document as "id:members:locks", read in pages.
func (r *replica) live(prefix string, pageSize int) (docs []string) {
	for query := (url.Values{"prefix": {prefix}, "limit": {fmt.Sprint(pageSize)}}); ; {
		var page struct {
			Docs []struct {
				ID             string
				Members, Locks int
			}
			More bool
			Next string
		}
		_ = json.Unmarshal(r.Expect(http.StatusOK, admin, "GET /v1/admin/docs?"+query.Encode(), "").Body, &page)
		for _, doc := range page.Docs {
			docs = append(docs, fmt.Sprint(doc.ID, ":", doc.Members, ":", doc.Locks))
		}
		if !page.More {
			return docs
		}
		query.Set("after", page.Next)
	}
}

func checkLiveDocuments(t *testing.T, r1, r2 *replica) {
	r1.Join("a", ann).Lock("k")
	r2.Join("a", ben)
	r2.Join("b/{ü}", reader)
	r1.Expect(http.StatusOK, ann, "POST /v1/docs/b-expires/lock", `{"keys":["*"],"ttl":60000}`)
	r1.Expect(http.StatusOK, ann, "POST /v1/docs/c/lock", `{"keys":["x","y"],"ttl":600000}`)
	r1.set("d-unused", "k", "1")
	r1.Join("e-deleted", ann).Lock("k")
	r2.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/e-deleted", "")

	equal(t, r2.live("b", 100), []string{"b-expires:0:1", "b/{ü}:1:0"})
	r1.store.ahead.Add(int64(61 * time.Second))
	for _, r := range []*replica{r1, r2} {
		for _, pageSize := range []int{1, 2, 100} {
			equal(t, r.live("", pageSize), []string{"a:2:1", "b/{ü}:1:0", "c:0:2"})
		}
	}
	for _, call := range []string{"docs", "replicas"} {
		r1.Expect(http.StatusForbidden, owner, "GET /v1/admin/"+call, "")
		r1.Expect(http.StatusForbidden, testkit.TokenFor("adam", "a*", "admin", time.Hour), "GET /v1/admin/"+call, "")
	}
}

func TestEveryReplicaListsTheSameLiveDocuments(t *testing.T) { onBothStores(t, checkLiveDocuments) }

func TestLiveDocumentsAreFoundOnEveryShard(t *testing.T) {
	t.Parallel()
	c := &cluster{t: t, url: testkit.StartCluster(t, 2).URL(), patient: true}
	r1, r2 := c.start(), c.start()
	checkLiveDocuments(t, r1, r2)
	equal(t, r1.replicaCount(), 2)
}

func (r *replica) replicaCount() int {
	return strings.Count(r.Expect(http.StatusOK, admin, "GET /v1/admin/replicas", "").Raw, `"started"`)
}

func TestADeadReplicaAndItsMembersLeaveTheOverview(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, drained := c.start(), c.start()
	lost, link := c.startBehindLink()
	lost.Join("doc", ann).Lock("k")
	equal(t, []any{r1.replicaCount(), r1.live("", 10)}, []any{3, []string{"doc:1:1"}})
	testkit.Eventually(t, "the room that was opened to look has gone", func() bool { return r1.metric("open_documents") == 0 })

	equal(t, drained.hub.Shutdown(t.Context()), nil)
	equal(t, r1.replicaCount(), 2)
	link.Refuse()
	testkit.Eventually(t, "the lost replica has gone", func() bool { return r1.replicaCount() == 1 && r1.live("", 10) == nil })
	link.Restore()
}

func TestOneUnreadableDocumentDoesNotHideTheOthers(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r := c.start()
	r.Join("good", ann)
	c.redis.HSet(t.Context(), "collabhub:{bad}:locks", "k", "not JSON")
	equal(t, r.Expect(http.StatusOK, admin, "GET /v1/admin/docs", "").Raw,
		`{"docs":[{"id":"bad","members":0,"locks":0,"unavailable":true},{"id":"good","kind":"plain","members":1,"locks":0}],"more":false}`)
}

// BenchmarkLiveDocuments reads 10,000 live documents from a replica that has none of them open.
func BenchmarkLiveDocuments(b *testing.B) {
	c := &cluster{t: b, url: testkit.StartCluster(b, 2).URL(), patient: true}
	busy, idle := c.start(), c.start()
	for i := range 10_000 {
		busy.Expect(http.StatusOK, ann, fmt.Sprintf("POST /v1/docs/doc%d/lock", i), `{"keys":["*"],"ttl":3600000}`)
	}
	b.Run("a page of 100", func(b *testing.B) {
		for b.Loop() {
			idle.Expect(http.StatusOK, admin, "GET /v1/admin/docs", "")
		}
	})
	b.Run("all", func(b *testing.B) {
		for b.Loop() {
			if found := len(idle.live("", 1000)); found != 10_000 {
				b.Fatal(found)
			}
		}
	})
}
