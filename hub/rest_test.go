package hub_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func TestAnApplicationThatKeepsItsOwnFilesLocksOverREST(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		const doc = "/v1/docs/report.docx"
		equal(t, r1.Expect(http.StatusOK, ann, "GET "+doc+"/members", "").Raw, `{"members":[]}`)
		equal(t, r1.Expect(http.StatusOK, ann, "GET "+doc+"/locks", "").Raw, `{"locks":[]}`)
		take := `{"keys":["*"],"ttl":60000,"owner":"window 1"}`
		held := r1.Expect(http.StatusOK, ann, "POST "+doc+"/lock", take).Locks[0]
		equal(t, []any{held.Name, held.Owner, held.Session, held.TTL}, []any{"ANN", "window 1", "", int64(60_000)})

		refusal := r2.Expect(http.StatusLocked, ben, "POST "+doc+"/lock", take)
		equal(t, []any{refusal.Code, refusal.Message.Message, refusal.Locks}, []any{"locked", "the document is locked by ANN", []testkit.Lock{held}})
		r2.Expect(http.StatusLocked, ann, "POST "+doc+"/lock", `{"keys":["*"]}`)
		r2.Join("report.docx", ann).Expect("locked", "%s", testkit.Set(0, "a", "1"))
		equal(t, r1.Expect(http.StatusOK, ben, "GET "+doc+"/members", "").Members[0].Name, "ANN")
		r2.Expect(http.StatusOK, ann, "POST "+doc+"/write", `{"owner":"window 1",`+testkit.Set(0, "a", "1")+"}")

		r2.pass("report.docx", 30*time.Second)
		renewed := r2.Expect(http.StatusOK, ann, "POST "+doc+"/lock", take).Locks[0]
		equal(t, []any{renewed.Fence, renewed.Expires >= held.Expires+29_000}, []any{held.Fence, true})
		r1.Expect(http.StatusOK, ann, "POST "+doc+"/unlock", `{"owner":"window 1"}`)
		equal(t, r2.Expect(http.StatusOK, ben, "POST "+doc+"/lock", take).Locks[0].Fence > held.Fence, true)

		r1.Expect(http.StatusForbidden, owner, "POST "+doc+"/unlock", `{"force":true}`)
		r1.Expect(http.StatusOK, admin, "POST "+doc+"/unlock", `{"force":true}`)
		equal(t, len(r2.Expect(http.StatusOK, reader, "GET "+doc+"/locks", "").Locks), 0)
	})
}

func TestWritingAndReadingOverREST(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		const write = "POST /v1/docs/doc/write"
		equal(t, r1.Expect(http.StatusOK, reader, "GET /v1/docs/doc", "").Raw, `{"kind":"plain","epoch":"","seq":0,"parts":[]}`)
		first := r1.Expect(http.StatusOK, ann, write, restSet("a", "1"), "Idempotency-Key", "k")
		equal(t, r2.Expect(http.StatusOK, ann, write, restSet("a", "1"), "Idempotency-Key", "k").Raw, first.Raw)
		r2.Expect(http.StatusBadRequest, ann, write, restSet("a", "2"), "Idempotency-Key", "k")
		contains(t, r2.Expect(http.StatusConflict, ben, write, restSet("a", "1"), "Idempotency-Key", "k").Raw, `"parts":[{"key":"a","version":1,"value":1}]`)

		r2.Expect(http.StatusConflict, ben, write, `{"epoch":"another",`+testkit.Set(1, "a", "2")+"}")
		r2.Expect(http.StatusOK, ben, write, fmt.Sprintf(`{"epoch":%q,%s}`, first.Epoch, testkit.Set(1, "a", "2")))
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"plain","title":"<b>"}`)
		equal(t, r2.Expect(http.StatusOK, reader, "GET /v1/docs/doc", "").Raw,
			`{"kind":"plain","title":"<b>","epoch":"`+first.Epoch+`","seq":3,"parts":[{"key":"a","version":2,"value":2}]}`)
	})
}

func TestRenamingNeverCreates(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		const rename, body = "PATCH /v1/docs/doc", `{"title":"New"}`
		r1.Expect(http.StatusConflict, owner, rename, body)
		r1.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"article","title":"Old"}`)
		a := r2.Join("doc", ann)
		r1.Expect(http.StatusForbidden, ann, rename, body)
		r1.Expect(http.StatusBadRequest, owner, rename, "{}")
		equal(t, r1.Expect(http.StatusOK, owner, rename, body).Kind, "article")
		equal(t, a.Await("change").Title, "New")
		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		r2.Expect(http.StatusGone, owner, rename, body)
	})
}

func TestChangesComeInPages(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		a := r1.Join("doc", ann)
		for i := range 1200 {
			a.Post("%s", testkit.Set(1, "a", fmt.Sprint(i)))
		}
		a.Answer(1200)

		var polled []int64
		for more := true; more; {
			page := r2.Expect(http.StatusOK, reader, fmt.Sprint("GET /v1/docs/doc/changes?after=", len(polled)), "")
			for _, change := range page.Changes {
				polled = append(polled, change.Seq)
				equal(t, change.Seq, int64(len(polled)))
			}
			more = page.More
		}
		equal(t, len(polled), 1201)
		equal(t, r2.Expect(http.StatusOK, reader, "GET /v1/docs/doc/changes?after=1201", "").Raw,
			`{"epoch":"`+a.Welcome.Epoch+`","changes":[],"more":false}`)
	}, limits(hub.Limits{Rate: 2000}))
}

func TestTheListHasTheCreatedDocumentsThatTheTokenMayRead(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		for _, doc := range []string{"/", "a", "ab", "team:1", "team:2", "team:3", "team:gone", "team:private:1", "z"} {
			r1.Expect(http.StatusOK, owner, "PUT /v1/docs/"+url.PathEscape(doc), fmt.Sprintf(`{"title":%q}`, strings.ToUpper(doc)))
		}
		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/team:gone", "")
		r1.Expect(http.StatusOK, owner, "POST /v1/docs/team:uncreated/write", restSet("a", "1"))
		token := testkit.Must(hub.Auth{Secret: []byte(testkit.Secret)}.Sign(hub.Identity{User: "ann", Expires: time.Now().Add(time.Hour), Docs: map[string]hub.Role{
			"/": hub.Reader, "a": hub.Owner, "b": hub.Owner, "team:*": hub.Reader, "team:2": hub.Editor, "team:private:*": "none", "z": hub.Reader,
		}}))

		for _, limit := range []int{1, 2, 100} {
			var listed []string
			for after, more := "", true; more; {
				page := r2.Expect(http.StatusOK, token, fmt.Sprintf("GET /v1/docs?limit=%d&after=%s", limit, url.QueryEscape(after)), "")
				var docs []struct{ Title, Role string }
				equal(t, json.Unmarshal(page.Docs, &docs), nil)
				for _, doc := range docs {
					listed = append(listed, doc.Title+" "+doc.Role)
				}
				after, more = page.Next, page.More
			}
			equal(t, listed, []string{"/ reader", "A owner", "TEAM:1 reader", "TEAM:2 editor", "TEAM:3 reader", "Z reader"})
		}
		equal(t, r2.Expect(http.StatusOK, testkit.TokenFor("ben", "none", hub.Reader, time.Hour), "GET /v1/docs", "").Raw, `{"docs":[],"more":false}`)
		r2.Join("/", token)
	})
}

func TestPagesAreServedUnderThePrefix(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	for _, path := range []string{"/", "/example", "/example/"} {
		page := r.Expect(http.StatusOK, "", "GET "+path, "")
		contains(t, page.Raw, "<html")
		contains(t, page.Header.Get("Content-Security-Policy"), "default-src 'self'")
		r.Expect(http.StatusNotModified, "", "GET "+path, "", "If-None-Match", page.Header.Get("ETag"))
	}
	plain := r.Expect(http.StatusOK, "", "GET /client.js", "", "Accept-Encoding", "identity")
	contains(t, plain.Header.Get("Content-Type"), "javascript")
	equal(t, len(r.Expect(http.StatusOK, "", "GET /client.js", "", "Accept-Encoding", "gzip").Raw) < len(plain.Raw)/2, true)
	r.Expect(http.StatusNotFound, "", "GET /missing", "")
}

func TestTheApplicationCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t, func(c *hub.Config) { c.NoApp = true })
	for path, status := range map[string]int{"/": 404, "/index.html": 404, "/example": 404, "/example/": 404, "/client.js": 200, "/v1/me": 200} {
		r.Expect(status, ann, "GET "+path, "")
	}
}
