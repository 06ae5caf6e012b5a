package follow

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/collabhub/collabhub/internal/rawjson"
)

const (
	stepTimeout = 10 * time.Second
	// holdFor is how long the others leave a debt to a replica that may have died.
	holdFor = stepTimeout + 5*time.Second
	// linger keeps a debt beyond its burst, for a commit that was still on its way.
	linger = 15 * time.Second

	firstRetry = time.Second
	lastRetry  = 5 * time.Minute
)

// A debt is a document's task on the agenda. Its times are Unix milliseconds. Its
// rules return the debt as it should be, or nil for none.
type debt struct {
	From Cursor `json:"from"`
	// Until is the end of the latest burst.
	Until int64 `json:"until"`
	Due   int64 `json:"due"`
	// Holder names the step under way, whose time is up when the debt is due. Again says that it may not see everything.
	Holder string `json:"holder,omitzero"`
	Again  bool   `json:"again,omitzero"`

	Since    int64  `json:"since,omitzero"`
	Attempts int    `json:"attempts,omitzero"`
	Error    string `json:"error,omitzero"`
}

func (b burst) incur(d *debt) *debt {
	until := b.until.UnixMilli()
	if d == nil {
		return &debt{From: b.from, Until: until, Due: until}
	}
	d.Until = max(d.Until, until)
	return d
}

// claim takes a debt that is due or, in a hurry, one that is neither held nor waiting for a retry.
func (d *debt) claim(holder string, now time.Time, hurry bool) *debt {
	switch {
	case d == nil || d.Holder == holder:
	case d.Due <= now.UnixMilli() || hurry && d.Holder == "" && d.Attempts == 0:
		d.Holder, d.Again, d.Due = holder, false, now.Add(holdFor).UnixMilli()
	case hurry && d.Holder != "":
		d.Again = true
	}
	return d
}

// advance ends a step, which has seen all that was committed before it began unless there is more.
func (d *debt) advance(to Cursor, began time.Time, more bool) *debt {
	next := &debt{From: to, Until: d.Until, Due: d.Until}
	switch seen := began.UnixMilli(); {
	case more || d.Again:
		next.Due = seen
	case seen >= d.Until+linger.Milliseconds():
		return nil
	case seen >= d.Until:
		next.Due += linger.Milliseconds()
	}
	return next
}

// fail ends a step with a wait that doubles each time. Jitter, from 0 to 1, takes up to a quarter off it.
func (d *debt) fail(cause error, now time.Time, jitter float64) *debt {
	wait := min(firstRetry<<min(d.Attempts, 16), lastRetry)
	d.Holder, d.Due = "", now.Add(wait-time.Duration(jitter*float64(wait/4))).UnixMilli()
	d.Since, d.Attempts, d.Error = cmp.Or(d.Since, now.UnixMilli()), d.Attempts+1, cause.Error()
	return d
}

func parseDebt(task []byte) (d *debt, err error) {
	if task != nil {
		err = rawjson.Unmarshal(task, &d)
	}
	return d, err
}

// update applies a rule to a document's debt, and returns the task as stored. A right guess at the task before saves a round trip.
func (f *Follower) update(ctx context.Context, doc string, guess []byte, rule func(*debt) *debt) ([]byte, error) {
	for old, known := guess, false; ; known = true {
		before, err := parseDebt(old)
		if err != nil {
			return nil, err
		}
		var task []byte
		var due time.Time
		if after := rule(before); after != nil {
			task, due = rawjson.Marshal(after), time.UnixMilli(after.Due)
		}
		if known && bytes.Equal(task, old) {
			return task, nil
		}
		if old, err = f.SwapTask(ctx, f.options.Agenda, doc, old, task, due); err != nil || bytes.Equal(old, task) {
			return task, err
		}
	}
}

// A Failure is a document whose job has failed, and has not succeeded since.
type Failure struct {
	Doc string `json:"doc"`
	// Since is the Unix millisecond of the first failed attempt, and Error the cause of the last.
	Since    int64  `json:"since"`
	Attempts int    `json:"attempts"`
	Error    string `json:"error"`
}

// maxFailures bounds their list.
const maxFailures = 1000

// Failures returns the oldest of those on all replicas.
func (f *Follower) Failures(ctx context.Context) ([]Failure, error) {
	var failures []Failure
	trim := func() {
		slices.SortFunc(failures, func(a, b Failure) int { return cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.Doc, b.Doc)) })
		failures = slices.CompactFunc(failures, func(a, b Failure) bool { return a.Doc == b.Doc })
		failures = failures[:min(len(failures), maxFailures)]
	}
	err := f.EachTask(ctx, f.options.Agenda, func(doc string, task []byte) {
		if d, err := parseDebt(task); err == nil && d.Attempts > 0 {
			failures = append(failures, Failure{doc, d.Since, d.Attempts, d.Error})
		}
		if len(failures) > 2*maxFailures {
			trim()
		}
	})
	trim()
	return failures, err
}
