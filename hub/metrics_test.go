package hub_test

import (
	"net/http"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/collabhub/collabhub/hub"
	"github.com/collabhub/collabhub/internal/testkit"
)

// metric returns a series, given its label values in the order of their names. Of a histogram it returns the count.
func (r *replica) metric(name string, labels ...string) int {
	r.T.Helper()
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(r.hub.Metrics())
	for _, family := range testkit.Must(registry.Gather()) {
		for _, m := range family.GetMetric() {
			var values []string
			for _, label := range m.GetLabel() {
				values = append(values, label.GetValue())
			}
			if family.GetName() == "collabhub_"+name && slices.Equal(values, labels) {
				return int(m.GetCounter().GetValue()+m.GetGauge().GetValue()) + int(m.GetHistogram().GetSampleCount())
			}
		}
	}
	r.T.Fatalf("there is no %s %v", name, labels)
	return 0
}

func TestEachHubCountsItsOwnRequests(t *testing.T) {
	t.Parallel()
	r, other := startEmbedded(t, func(c *hub.Config) { c.Limits.Ops, c.Limits.UserConnections = 1, 1 }), startEmbedded(t)
	a := r.Join("doc", ann)
	a.Lock("a")
	a.Write("a", "1")
	a.Expect("too_large", "%s", paste(a.Seq, "k", 2, "1"))
	r.Hello("doc", ann).ExpectClose("rate_limited", 1013)
	r.Expect(http.StatusLocked, ben, "POST /v1/docs/doc/lock", `{"keys":["a"]}`)
	r.Expect(http.StatusOK, ben, "GET /v1/docs/doc", "")

	equal(t, []int{
		r.metric("requests_total", "ok", "websocket"), r.metric("requests_total", "too_large", "websocket"),
		r.metric("requests_total", "ok", "rest"), r.metric("requests_total", "locked", "rest"),
		r.metric("limit_refusals_total", "ops"), r.metric("limit_refusals_total", "user-connections"), r.metric("limit_refusals_total", "other"),
		r.metric("dismissals_total", "rate_limited"), r.metric("commit_duration_seconds"), r.metric("open_documents"),
	}, []int{2, 1, 1, 1, 1, 1, 0, 1, 4, 1})
	equal(t, r.metric("open_bytes") > 0, true)
	equal(t, other.metric("requests_total", "ok", "websocket")+other.metric("open_bytes"), 0)

	shared := prometheus.NewRegistry()
	for name, each := range map[string]*replica{"one": r, "other": other} {
		equal(t, prometheus.WrapRegistererWith(prometheus.Labels{"hub": name}, shared).Register(each.hub.Metrics()), nil)
	}
	testkit.Must(shared.Gather())
}

func TestMetricsShowALostRaceAnOutageAndAPutBack(t *testing.T) {
	t.Parallel()
	c := newPatientCluster(t)
	empty := c.keepRedisData()
	r1, r2 := c.start(), c.start()
	a := r1.Join("doc", ann)
	r1.store.onNextCommit(func(commit commitFunc) (outcome, error) {
		r2.Call(ben, "POST /v1/docs/doc/lock", `{"keys":["b"]}`)
		return commit()
	})
	a.Write("a", "1")
	equal(t, []int{r1.metric("commit_races_lost_total"), r1.metric("store_up")}, []int{1, 1})

	c.redis.Kill()
	equal(t, r1.metric("store_up"), 0)
	a.Expect("unavailable", `"type":"renew"`)
	equal(t, r1.metric("commit_errors_total") > 0, true)
	empty()
	testkit.Eventually(t, "the document is put back", func() bool { return r1.metric("put_backs_total")+r2.metric("put_backs_total") > 0 })
	equal(t, r1.metric("forks_total"), 0)
}

func TestAClientWhoseQueueOverflowsIsCountedOnce(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, r *replica) {
		laggard, writer := r.Join("doc", editor("ben")), r.Join("doc", editor("ann"))
		synctest.Wait()
		laggard.Pause()
		for range 10 {
			writer.Write("a", text(100_000))
		}
		equal(t, r.metric("slow_clients_total", "queue-bytes"), 1)
		laggard.Unpause()
		laggard.Await("closed")
	}, limits(hub.Limits{QueueBytes: 250_000}))
}
