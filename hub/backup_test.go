package hub_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

func (r *replica) backup() []byte {
	r.T.Helper()
	return r.Expect(http.StatusOK, admin, "GET /v1/backup", "").Body
}

// restore returns the report, whose lines come in no order.
func (r *replica) restore(file []byte, query string) string {
	r.T.Helper()
	return r.Expect(http.StatusOK, admin, "POST /v1/restore?"+query, string(file)).Raw
}

func totals(restored, skipped, failed int) string {
	return fmt.Sprintf(`{"totals":{"restored":%d,"skipped":%d,"failed":%d}}`, restored, skipped, failed)
}

func (r *replica) read(doc string) testkit.Response {
	r.T.Helper()
	return r.Expect(http.StatusOK, reader, "GET /v1/docs/"+url.PathEscape(doc), "")
}

// apply writes over whatever a document holds.
func (r *replica) apply(doc, ops string) {
	r.T.Helper()
	at := r.read(doc)
	r.Expect(http.StatusOK, ann, "POST /v1/docs/"+url.PathEscape(doc)+"/write", fmt.Sprintf(`{"epoch":%q,"base":%d,"ops":[%s]}`, at.Epoch, at.Seq, ops))
}

func (r *replica) set(doc, key, value string) {
	r.T.Helper()
	r.apply(doc, fmt.Sprintf(`{"op":"set","key":%q,"value":%s}`, key, value))
}

// fill writes enough parts that the document is not a small one.
func (r *replica) fill(doc string) {
	r.T.Helper()
	r.Expect(http.StatusOK, ann, "POST /v1/docs/"+doc+"/write", "{"+strings.TrimPrefix(paste(0, "k", 1500, text(1000)), `"type":"write",`)+"}")
}

func TestARestoreLeavesWhatTheHubKnowsUnlessToldToReplace(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		r1.set("doc", "a", "1")
		r1.set("gone", "a", "1")
		withdrawn := r1.invite(owner, `{"role":"reader"}`)
		file := r2.backup()

		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc/invitations/"+withdrawn.ID, "")
		newer := r1.invite(owner, `{"role":"reader"}`)
		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/gone", "")
		a := r1.Join("doc", ann)
		held := a.Lock("a")
		a.Write("b", "2")
		report := r2.restore(file, "")
		contains(t, report, `{"doc":"doc","skipped":"the hub has it already"}`)
		contains(t, report, `{"doc":"gone","skipped":"the hub knows that it was deleted"}`)
		contains(t, report, totals(0, 2, 0))
		last := a.Write("c", "3")

		report = r2.restore(file, "replace=true&doc=doc&doc=other")
		contains(t, report, `{"doc":"other","failed":"it is not in the backup"}`)
		contains(t, report, totals(1, 0, 1))
		r1.Expect(http.StatusGone, reader, "GET /v1/docs/gone", "")
		b := r1.Join("doc", ben)
		equal(t, b.Values, values{"a": "1"})
		equal(t, []bool{b.Welcome.Epoch != a.Welcome.Epoch, b.Seq > last.Seq, b.Lock("a").Fence > held.Fence}, []bool{true, true, true})
		r1.accept(http.StatusForbidden, withdrawn, "Gil")
		r1.accept(http.StatusOK, newer, "Gil")

		contains(t, r2.restore(file, "replace=true&doc=gone"), totals(1, 0, 0))
		equal(t, r1.Values("gone"), values{"a": "1"})
	})
}

func TestThoseWhoOpenedALostDocumentGetItsContent(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		lost := startEmbedded(t)
		lost.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		lost.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"title":"Plan"}`)
		for i := range 10 {
			lost.set("doc", "a", fmt.Sprint(i))
		}
		lost.apply("doc", `{"op":"delete","key":"b"}`)
		lost.store.ahead.Add(int64(time.Hour)) // its fences are ahead of the other hub's clock
		held := lost.Join("doc", ben).Lock("a")
		seq := lost.read("doc").Seq

		a := r1.Join("doc", ann)
		a.Lock("a")
		contains(t, r2.restore(lost.backup(), ""), totals(1, 0, 0))
		a.ExpectClose("unavailable", 1013)
		a = r1.Resume(a)
		equal(t, []any{a.Values, a.Welcome.Title, a.Seq > seq, a.Lock("a").Fence > held.Fence}, []any{values{"a": "9"}, "Plan", true, true})
		r2.Expect(http.StatusConflict, ben, "POST /v1/docs/doc/write", `{"base":0,"ops":[{"op":"set","key":"b","value":1}]}`)
	})
}

func TestABackupHasEachDocumentAtOneSeq(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r1, r2 := c.start(), c.start()
	a := r1.Join("doc", ann)
	a.Expect("ok", "%s", paste(0, "k", 600, "1"))
	a.Write("removed", "1")
	// The scan's first step has been read by now, and the others have not.
	r2.store.scanned.Store(new(func() {
		a.Expect("ok", "%s", paste(0, "k", 700, "2"))
		r1.apply("doc", `{"op":"delete","key":"removed"}`)
	}))
	target := startEmbedded(t)
	contains(t, target.restore(r2.backup(), ""), totals(1, 0, 0))
	equal(t, target.read("doc").Parts, r1.read("doc").Parts)
	equal(t, len(target.Values("doc")), 700)

	r2.store.scanned.Store(new(func() {
		r1.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/doc", "")
		r1.importCSV(http.StatusOK, "doc", "anew")
	}))
	contains(t, target.restore(r2.backup(), "replace=true"), totals(1, 0, 0))
	equal(t, target.read("doc").Parts, r1.read("doc").Parts)
}

func TestAnInterruptedRestoreLeavesNoHalfDocumentAndCanBeRunAgain(t *testing.T) {
	onBothStores(t, func(t *testing.T, r1, r2 *replica) {
		source := startEmbedded(t)
		source.set("a", "k", "1")
		source.fill("large")
		file := source.backup()

		contains(t, r1.restore(file[:len(file)-200], ""), `"error":"the backup is cut short, in document \"large\""`)
		equal(t, r2.Values("large"), values{})
		contains(t, r1.restore(file, ""), `"failed":0}}`)
		equal(t, r2.read("large").Parts, source.read("large").Parts)
		equal(t, r2.Values("a"), values{"k": "1"})
	})
}

func TestDamagedDocumentsAreNamedAndTheRestAreSaved(t *testing.T) {
	t.Parallel()
	c := newCluster(t)
	r := c.start()
	for _, doc := range []string{"whole", "partless", "headless", "garbled"} {
		r.set(doc, "a", "1")
	}
	good := r.backup()
	c.redis.Del(t.Context(), "collabhub:{partless}:parts", "collabhub:{headless}:head")
	c.redis.HSet(t.Context(), "collabhub:{garbled}:parts", "a", "1 0  {")

	file := r.backup()
	report := startEmbedded(t).restore(file, "")
	for _, doc := range []string{"partless", "headless", "garbled"} {
		contains(t, report, `{"doc":"`+doc+`","failed":"it was damaged when the backup was taken: `)
	}
	contains(t, report, totals(1, 0, 3))

	fresh := c.start()
	contains(t, fresh.restore(good, "replace=true&doc=partless&doc=garbled"), totals(2, 0, 0))
	equal(t, []values{fresh.Values("partless"), fresh.Values("garbled")}, []values{{"a": "1"}, {"a": "1"}})
}

func TestADocumentBeyondTheHubsLimitsIsNotRestored(t *testing.T) {
	t.Parallel()
	source, target := startEmbedded(t), startEmbedded(t, func(c *hub.Config) { c.Limits.Parts = 1 })
	source.fill("large")
	source.apply("small", `{"op":"set","key":"a","value":1},{"op":"delete","key":"b"}`)
	report := target.restore(source.backup(), "")
	contains(t, report, `{"doc":"large","failed":"a document may have 1 parts"}`)
	contains(t, report, totals(1, 0, 1))
}

func TestBackupsAreForAnAdminOfEverything(t *testing.T) {
	t.Parallel()
	r := startEmbedded(t)
	withException := testkit.Must(hub.Auth{Secret: []byte(testkit.Secret)}.Sign(hub.Identity{
		User: "adam", Docs: map[string]hub.Role{"*": hub.Admin, "payroll": hub.Reader}, Expires: time.Now().Add(time.Hour),
	}))
	for _, call := range []string{"GET /v1/backup", "POST /v1/restore"} {
		r.Expect(http.StatusUnauthorized, "", call, "")
		for _, token := range []string{owner, withException, testkit.TokenFor("adam", "team:*", hub.Admin, time.Hour)} {
			r.Expect(http.StatusForbidden, token, call, "")
		}
	}
	r.Expect(http.StatusBadRequest, admin, "POST /v1/restore", "not a backup")
	r.Expect(http.StatusBadRequest, admin, "POST /v1/restore?replace=no", string(r.backup()))
}

func TestABackupHasAllPartsOfADocumentThatMovesMeanwhile(t *testing.T) {
	t.Parallel()
	shards := testkit.StartCluster(t, 2)
	r1 := (&cluster{t: t, url: shards.URL(), patient: true}).start()
	r1.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", "{"+strings.TrimPrefix(paste(0, "k", 1000, "1"), `"type":"write",`)+"}")
	r1.store.skipped.Store(100)
	r1.store.scanned.Store(new(func() { shards.MoveSlot("collabhub:{doc}:head", func() {}) }))
	restored := startEmbedded(t)
	restored.restore(r1.backup(), "")
	equal(t, len(restored.Values("doc")), 1000)
}
