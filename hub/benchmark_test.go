package hub_test

import (
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

// These time single large operations. The load generator in bench/ measures steady traffic.

// onEachStore gives a benchmark a replica, and a way to another that has nothing loaded.
func onEachStore(b *testing.B, run func(b *testing.B, r *replica, another func() *replica), options ...option) {
	replacing := func(b *testing.B, start func() *replica) {
		r := start()
		run(b, r, func() *replica {
			_, _ = r.hub.Shutdown(b.Context()), r.store.Close()
			r = start()
			runtime.GC() // or the new one would pay for what the old one held
			return r
		})
	}
	b.Run("embedded", func(b *testing.B) {
		dir := b.TempDir()
		replacing(b, func() *replica { return startEmbeddedIn(b, dir, options...) })
	})
	b.Run("redis", func(b *testing.B) {
		c := newCluster(b)
		replacing(b, func() *replica { return c.start(options...) })
	})
}

func fill(r *replica, parts int) {
	for i := 0; i < parts; i += 50_000 {
		r.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", "{"+paste(0, fmt.Sprint(i, ":"), min(parts, 50_000), `"twenty bytes of text"`)+"}")
	}
}

func download(b *testing.B, r *replica, path string) {
	request := testkit.Must(http.NewRequestWithContext(b.Context(), http.MethodGet, r.URL+path, nil))
	request.Header.Set("Authorization", "Bearer "+reader)
	response := testkit.Must(r.HTTP.Do(request))
	testkit.Must(io.Copy(io.Discard, response.Body))
	if _ = response.Body.Close(); response.StatusCode != http.StatusOK {
		b.Fatal(response.Status)
	}
}

func BenchmarkPasteOf100000Parts(b *testing.B) {
	onEachStore(b, func(b *testing.B, r *replica, _ func() *replica) {
		fields := paste(0, "k", 100_000, `"twenty bytes of text"`)
		for i := 0; b.Loop(); i++ {
			a := r.Join(fmt.Sprint("doc", i), ann)
			a.Post("%s", fields)
			a.Skim(`{"type":"ok"`)
		}
	})
}

// History costs a write most when it has to keep every value that is replaced.
func BenchmarkReplacing100000Parts(b *testing.B) {
	for _, history := range []time.Duration{hub.NoHistory, hub.DefaultHistory} {
		b.Run(fmt.Sprint("history=", history > 0), func(b *testing.B) {
			onEachStore(b, func(b *testing.B, r *replica, _ func() *replica) {
				a, fields := r.Join("doc", ann), paste(0, "k", 100_000, `"twenty bytes of text"`)
				write := func() {
					a.Post("%s", fields)
					a.Skim(`{"type":"ok"`)
				}
				for write(); b.Loop(); {
					write()
				}
			}, func(c *hub.Config) { c.History = history })
		})
	}
}

func BenchmarkPasteOf100000CellsToAnotherReplica(b *testing.B) {
	c := newCluster(b)
	first, second := c.start(), c.start()
	ops := make([]string, 100_000)
	for i := range ops {
		ops[i] = fmt.Sprintf(`{"op":"set","key":"s1:%d:%d","value":"text %d"}`, i/20, i%20, i)
	}
	fields := `"type":"write","base":1,"ops":[` + strings.Join(ops, ",") + "]"
	for i := 0; b.Loop(); i++ {
		b.StopTimer()
		doc := fmt.Sprint("doc", i)
		first.Expect(http.StatusOK, owner, "PUT /v1/docs/"+doc, `{"kind":"sheet"}`)
		a, other := first.Join(doc, ann), second.Join(doc, ben)
		b.StartTimer()
		a.Post("%s", fields)
		other.Skim(`"set":{"s1:`)
	}
}

func BenchmarkOpen(b *testing.B) {
	for _, parts := range []int{100, 100_000, 1_000_000} {
		b.Run(fmt.Sprint(parts, " parts"), func(b *testing.B) {
			onEachStore(b, func(b *testing.B, r *replica, another func() *replica) {
				fill(r, parts)
				written := 0
				for _, operation := range []struct {
					name string
					do   func()
				}{
					{"join", func() {
						c := r.Hello("doc", reader)
						c.Skim(`{"type":"ready"}`)
						c.Close(1000)
					}},
					{"REST read", func() { download(b, r, "/v1/docs/doc") }},
					{"REST lock", func() { r.Expect(http.StatusOK, ann, "POST /v1/docs/doc/lock", `{"keys":["a"]}`) }},
					{"REST write", func() {
						written++
						r.Expect(http.StatusOK, ben, "POST /v1/docs/doc/write", "{"+paste(0, fmt.Sprint("new", written), 1, "1")+"}")
					}},
				} {
					b.Run(operation.name, func(b *testing.B) {
						for operation.do(); b.Loop(); {
							operation.do()
						}
					})
					b.Run("cold "+operation.name, func(b *testing.B) {
						for b.Loop() {
							b.StopTimer()
							r = another()
							b.StartTimer()
							operation.do()
						}
					})
				}
			})
		})
	}
}

func thousandKeys(row int) string {
	keys := make([]string, 1000)
	for i := range keys {
		keys[i] = fmt.Sprintf(`"%d:%d"`, row, i)
	}
	return strings.Join(keys, ",")
}

func BenchmarkHolding1000Locks(b *testing.B) {
	onEachStore(b, func(b *testing.B, r *replica, _ func() *replica) {
		a := r.Join("doc", ann)
		a.Answer(a.Post(`"type":"lock","keys":[%s]`, thousandKeys(0)))
		for name, fields := range map[string]string{"renew": `"type":"renew"`, "write": paste(0, "0:", 1, "1")} {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					a.Post("%s", fields)
					a.Skim(`{"type":"ok"`)
				}
			})
		}
	})
}

func BenchmarkLockWith10000Held(b *testing.B) {
	onEachStore(b, func(b *testing.B, r *replica, _ func() *replica) {
		for owner := range 10 {
			r.Expect(http.StatusOK, ben, "POST /v1/docs/doc/lock", fmt.Sprintf(`{"owner":"%d","keys":[%s]}`, owner, thousandKeys(owner)))
		}
		for b.Loop() {
			r.Expect(http.StatusOK, ann, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
		}
	})
}

func Benchmark5000ReadersJoin(b *testing.B) {
	readers := make([]string, 5000)
	for i := range readers {
		readers[i] = testkit.Token(fmt.Sprint("reader", i), hub.Reader)
	}
	onEachStore(b, func(b *testing.B, r *replica, _ func() *replica) {
		for i := 0; b.Loop(); i++ {
			crowd := make([]*testkit.Client, len(readers))
			for j := range crowd {
				crowd[j] = r.Hello(fmt.Sprint("doc", i), readers[j])
			}
			for _, c := range crowd {
				c.Skim(`{"type":"ready"}`)
			}
			for _, c := range crowd {
				c.Break()
			}
		}
	})
}

func BenchmarkArticle(b *testing.B) {
	insert := func(n int) string {
		return fmt.Sprintf(`{"op":"insert","key":"00000000-0000-0000-0000-%012d","after":null,"value":{"type":"paragraph","content":[{"type":"text","text":%s}]}}`, n, text(500))
	}
	for _, parts := range []int{500, 9000} {
		b.Run(fmt.Sprint(parts, " parts"), func(b *testing.B) {
			onEachStore(b, func(b *testing.B, r *replica, _ func() *replica) {
				save := func(ops ...string) {
					r.Expect(http.StatusOK, ann, "POST /v1/docs/doc/write", `{"base":0,"ops":[`+strings.Join(ops, ",")+"]}")
				}
				r.Expect(http.StatusOK, owner, "PUT /v1/docs/doc", `{"kind":"article"}`)
				ops := make([]string, parts)
				for i := range ops {
					ops[i] = insert(i)
				}
				save(ops...)
				b.Run("insert", func(b *testing.B) {
					for i := 0; b.Loop(); i++ {
						save(insert(parts + i))
					}
				})
				for _, format := range []string{"html", "md"} {
					b.Run("export "+format, func(b *testing.B) {
						for b.Loop() {
							r.Expect(http.StatusOK, reader, "GET /v1/docs/doc/export?format="+format, "")
						}
					})
				}
			})
		})
	}
}

func BenchmarkMillionCells(b *testing.B) {
	var csv strings.Builder
	for row := range 50_000 {
		for column := range 10 {
			fmt.Fprintf(&csv, "item %d,%d.5%c", row, row*column, ",\n"[column/9])
		}
	}
	onEachStore(b, func(b *testing.B, r *replica, another func() *replica) {
		b.Run("import csv", func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				r.importCSV(http.StatusOK, fmt.Sprint("doc", i), csv.String())
			}
		})
		a := r.Hello("doc0", ann)
		a.Skim(`{"type":"ready"}`)
		for _, name := range []string{"insert", "remove"} {
			b.Run(name+" a row", func(b *testing.B) {
				for row := 0; b.Loop(); row++ {
					a.Post(`"type":"write","base":1,"ops":[{"op":%q,"sheet":"s1","axis":"rows","after":0,"count":1,"ids":[[%d,1]]}]`, name, row)
					a.Skim(`{"type":"ok"`)
				}
			})
		}
		for _, format := range []string{"csv", "xlsx"} {
			b.Run("export "+format, func(b *testing.B) {
				for b.Loop() {
					download(b, r, "/v1/docs/doc0/export?format="+format)
				}
			})
		}
		a.Close(1000)
		b.Run("cold export csv", func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				r = another()
				b.StartTimer()
				download(b, r, "/v1/docs/doc0/export?format=csv")
			}
		})
	})
}
