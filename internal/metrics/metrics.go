// Package metrics counts what one hub does, for Prometheus.
//
// Nothing is registered globally, and no label holds a user's text. Any goroutine may call it.
package metrics

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/collabhub/collabhub/internal/document"
)

const (
	namespace = "collabhub"
	granted   = "ok"
	delivered = "delivered"
	failed    = "failed"
	// otherLimit stands for the fixed limits, and those on the size of a key, a value or a file's content.
	otherLimit = "other"
)

// A Set is one hub's metrics, as a prometheus.Collector.
type Set struct {
	SocketRequests, RESTRequests Outcomes
	// Dismissals are the WebSockets that the hub ends with an error.
	Dismissals Outcomes

	CommitErrors, PutBacks, Forks prometheus.Counter
	// Slow clients are cut off because their own queue is full, or because the heap is.
	QueueOverflows, Sheds prometheus.Counter

	webhooks   *prometheus.CounterVec
	commits    prometheus.Histogram
	lostRaces  prometheus.Counter
	collectors []prometheus.Collector
}

// New returns a set in which every series exists and is zero, so that its first rise can be seen.
func New() *Set {
	s := &Set{}
	limits := s.counters("limit_refusals_total", "Requests and connections refused for a limit, by the name of its flag.", "limit")
	for _, limit := range append([]document.Limit{otherLimit}, document.NamedLimits...) {
		limits.WithLabelValues(string(limit))
	}
	requests := s.counters("requests_total", "Requests answered, by outcome.", "transport", "code")
	s.SocketRequests = newOutcomes(requests.MustCurryWith(prometheus.Labels{"transport": "websocket"}), limits, true)
	s.RESTRequests = newOutcomes(requests.MustCurryWith(prometheus.Labels{"transport": "rest"}), limits, true)
	s.Dismissals = newOutcomes(s.counters("dismissals_total", "WebSockets that the hub has refused or ended with an error.", "code"), limits, false)

	slow := s.counters("slow_clients_total", "Clients cut off for reading too slowly, by the limit that was reached.", "limit")
	s.QueueOverflows, s.Sheds = slow.WithLabelValues("queue-bytes"), slow.WithLabelValues("heap-bytes")

	s.webhooks = s.counters("webhook_attempts_total", "Requests to the webhook receiver, by outcome.", "outcome")
	s.webhooks.WithLabelValues(delivered)
	s.webhooks.WithLabelValues(failed)

	s.lostRaces = s.counter("commit_races_lost_total", "Batches decided again because another replica was first.")
	s.CommitErrors = s.counter("commit_errors_total", "Batches to which the store gave an error or no reply.")
	s.PutBacks = s.counter("put_backs_total", "Documents of which the store had lost changes, and which this replica has put back.")
	s.Forks = s.counter("forks_total", "Documents of which the store has lost changes that could not be put back.")
	s.commits = prometheus.NewHistogram(prometheus.HistogramOpts{
		Namespace: namespace, Name: "commit_duration_seconds", Help: "How long the store took for each batch that it stored.",
		Buckets: []float64{.00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5},
	})
	s.collectors = append(s.collectors, s.commits)
	return s
}

func (s *Set) counters(name, help string, labels ...string) *prometheus.CounterVec {
	vector := prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help}, labels)
	s.collectors = append(s.collectors, vector)
	return vector
}

func (s *Set) counter(name, help string) prometheus.Counter {
	return s.counters(name, help).WithLabelValues()
}

// Gauge adds a value that is read at each scrape, and costs nothing in between. It must be called before the set is registered.
func (s *Set) Gauge(name, help string, read func() int) {
	options := prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}
	s.collectors = append(s.collectors, prometheus.NewGaugeFunc(options, func() float64 { return float64(read()) }))
}

// Commit records the store's reply to a batch.
func (s *Set) Commit(stored bool, took time.Duration) {
	if stored {
		s.commits.Observe(took.Seconds())
	} else {
		s.lostRaces.Inc()
	}
}

// Webhook records one request to the receiver.
func (s *Set) Webhook(accepted bool) {
	outcome := failed
	if accepted {
		outcome = delivered
	}
	s.webhooks.WithLabelValues(outcome).Inc()
}

// Describe is for Prometheus.
func (s *Set) Describe(to chan<- *prometheus.Desc) {
	for _, c := range s.collectors {
		c.Describe(to)
	}
}

// Collect is for Prometheus.
func (s *Set) Collect(to chan<- prometheus.Metric) {
	for _, c := range s.collectors {
		c.Collect(to)
	}
}

// Outcomes counts answers by their code, and refusals also by their limit.
type Outcomes struct {
	granted       prometheus.Counter // looked up once, so that the usual case is one atomic add
	codes, limits *prometheus.CounterVec
}

func newOutcomes(codes, limits *prometheus.CounterVec, grants bool) Outcomes {
	o := Outcomes{codes: codes, limits: limits}
	if grants {
		o.granted = codes.WithLabelValues(granted)
	}
	for _, code := range document.Codes {
		codes.WithLabelValues(string(code))
	}
	return o
}

// Count takes nil for a request that was granted.
func (o *Outcomes) Count(refusal *document.Refusal) {
	if refusal == nil {
		o.granted.Inc()
		return
	}
	o.codes.WithLabelValues(string(refusal.Code)).Inc()
	if refusal.Limit != "" || refusal.Code == document.TooLarge || refusal.Code == document.RateLimited {
		o.limits.WithLabelValues(string(cmp.Or(refusal.Limit, otherLimit))).Inc()
	}
}
