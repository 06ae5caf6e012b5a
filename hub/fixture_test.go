package hub_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/collabhub/collabhub/broadcast"
	"github.com/collabhub/collabhub/internal/backup"
	"github.com/collabhub/collabhub/internal/document"
	"github.com/collabhub/collabhub/internal/testkit"
)

// Each directory in testdata/stored has what one version wrote, and every later
// version must open it. Never change or remove one.

var addFixture = flag.Bool("add-fixture", false, "store a fixture of the current formats; needs Redis 7.0")

const fixtures = "testdata/stored"

var currentFixture = filepath.Join(fixtures, fmt.Sprintf("store%d-document%d-backup%d", broadcast.Format, document.Format, backup.Version))

// contents is what a hub must show of a fixture.
type contents struct {
	Docs    map[string]storedDoc
	Deleted string
	Listed  json.RawMessage
	// Invited is the document that Code leads to.
	Invited, Code string
}

type storedDoc struct {
	Kind, Title string
	Seq         int64
	Parts       []testkit.Part
}

func (r *replica) populate() contents {
	// Presence and logs run out a minute from now, as they will have in any old data.
	r.store.ahead.Store(int64(-74 * time.Minute))
	const uncreated = "not created/{ü}%"
	r.apply(uncreated, `{"op":"set","key":"null","value":null},{"op":"set","key":"odd \n","value":[12345678901234567890.10,"\ud800"]},{"op":"set","key":"x","value":1}`)
	r.apply(uncreated, `{"op":"delete","key":"x"}`)
	r.Expect(http.StatusOK, owner, "POST /v1/docs/sheet/import?title=Prices", "item,price\nGröße,1.5\n", "Content-Type", "text/csv")
	r.set("sheet", "s1:2:1", `{"formula":["SUM(",{"from":[1,1],"to":[1,1]},")"]}`)
	r.Expect(http.StatusOK, owner, "PUT /v1/docs/article", `{"kind":"article","title":"News"}`)
	r.apply("article", fmt.Sprintf(`{"op":"insert","key":%q,"after":null,"value":%s}`, partID, linked("https://example.com")))
	r.Expect(http.StatusOK, owner, "PUT /v1/docs/empty", `{}`)
	r.Expect(http.StatusOK, owner, "PUT /v1/docs/deleted", `{}`)
	r.set("deleted", "a", "1")
	r.Expect(http.StatusNoContent, owner, "DELETE /v1/docs/deleted", "")
	r.Expect(http.StatusOK, ann, "POST /v1/docs/only-locked/lock", `{"keys":["*"]}`)

	// This one is written a century ahead, so that its invitation, session, lock and log stay.
	r.store.ahead.Store(int64(100 * 365 * 24 * time.Hour))
	r.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"title":"Plan"}`)
	c := contents{Docs: map[string]storedDoc{}, Deleted: "deleted", Invited: "doc", Code: r.invite(owner, `{"role":"editor"}`).Code}
	r.Join("doc", ann).Write("a", `{"b":true}`)
	r.Expect(http.StatusOK, ann, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
	r.store.ahead.Store(int64(-74 * time.Minute))

	for _, doc := range []string{uncreated, "sheet", "article", "empty", "doc"} {
		got := r.read(doc)
		c.Docs[doc] = storedDoc{got.Kind, got.Title, got.Seq, got.Parts}
	}
	c.Listed = r.Expect(http.StatusOK, reader, "GET /v1/docs", "").Docs
	return c
}

func (c contents) check(t *testing.T, r *replica) {
	t.Helper()
	equal(t, string(r.Expect(http.StatusOK, reader, "GET /v1/docs", "").Docs), string(c.Listed))
	r.Expect(http.StatusGone, reader, "GET /v1/docs/"+c.Deleted, "")
	r.Join(c.Invited, r.accept(http.StatusOK, invitation{Code: c.Code}, "Gil").Token)
	for doc, want := range c.Docs {
		got := r.read(doc)
		equal(t, storedDoc{got.Kind, got.Title, min(got.Seq, want.Seq), got.Parts}, want)
		r.Expect(http.StatusOK, owner, "PUT /v1/docs/"+url.PathEscape(doc), `{"title":"It can still be changed"}`)
	}
}

func TestStoredDataOfEveryFormatOpens(t *testing.T) {
	if *addFixture {
		storeFixture(t)
	}
	if _, err := os.Stat(currentFixture); err != nil {
		t.Fatalf("%v; add it with go test ./hub -run EveryFormat -add-fixture", err)
	}
	t.Parallel()
	for _, entry := range testkit.Must(os.ReadDir(fixtures)) {
		file := func(name string) []byte {
			return testkit.Must(os.ReadFile(filepath.Join(fixtures, entry.Name(), name)))
		}
		// Each is opened, and also moved by a backup into the other store.
		test := func(name, want string, open, other func(t *testing.T) *replica) {
			t.Run(entry.Name()+"/"+name, func(t *testing.T) {
				var c contents
				equal(t, json.Unmarshal(file(want), &c), nil)
				r, target := open(t), other(t)
				contains(t, target.restore(r.backup(), ""), totals(len(c.Docs)+1, 0, 0))
				c.check(t, r)
				c.check(t, target)
			})
		}
		embedded := func(t *testing.T) *replica { return startEmbedded(t) }
		test("embedded", "embedded.json", func(t *testing.T) *replica {
			db := testkit.Must(io.ReadAll(testkit.Must(gzip.NewReader(bytes.NewReader(file("collabhub.db.gz"))))))
			return startEmbeddedIn(t, writeFile(t, t.TempDir(), "collabhub.db", db))
		}, func(t *testing.T) *replica { return newCluster(t).start() })
		test("redis", "redis.json", func(t *testing.T) *replica {
			// With AOF on, Redis ignores dump.rdb, but takes the same bytes as the beginning of an AOF.
			dir := writeFile(t, t.TempDir(), "appendonly.aof", file("redis.rdb"))
			return (newCluster(t, "--dir", dir)).start()
		}, embedded)
		test("backup", "embedded.json", func(t *testing.T) *replica {
			r := embedded(t)
			contains(t, r.restore(file("backup.gz"), ""), `"failed":0}}`)
			return r
		}, embedded)
	}
}

func writeFile(t *testing.T, dir, name string, data []byte) string {
	equal(t, os.WriteFile(filepath.Join(dir, name), data, 0o644), nil)
	return dir
}

func storeFixture(t *testing.T) {
	files := map[string][]byte{}
	describe := func(name string, c contents) {
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		equal(t, encoder.Encode(c), nil)
		files[name] = text.Bytes()
	}

	dir := t.TempDir()
	r := startEmbeddedIn(t, dir)
	describe("embedded.json", r.populate())
	files["backup.gz"] = r.backup()
	var db bytes.Buffer
	compressor := gzip.NewWriter(&db)
	testkit.Must(compressor.Write(testkit.Must(os.ReadFile(filepath.Join(dir, "collabhub.db")))))
	equal(t, compressor.Close(), nil)
	files["collabhub.db.gz"] = db.Bytes()

	c := newCluster(t, "--dir", dir)
	describe("redis.json", c.start().populate())
	equal(t, c.redis.Save(t.Context()).Err(), nil)
	files["redis.rdb"] = testkit.Must(os.ReadFile(filepath.Join(dir, "dump.rdb")))
	equal(t, string(files["redis.rdb"][:9]), "REDIS0010") // the newest that Redis 7.0 reads

	equal(t, os.Mkdir(currentFixture, 0o755), nil)
	for name, data := range files {
		writeFile(t, currentFixture, name, data)
	}
}
