package document

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// A world runs the rules as a hub does. After each batch it checks that the
// deciding replica, one that only applies the log, and one that loads the stored
// rows all agree, and that discarding the same batch would have left no trace.
type world struct {
	t        testing.TB
	settings Settings
	now      time.Time
	batches  int

	state, follower *State
	meta            []byte
	rows            [tableCount]map[string][]byte
}

func newWorld(t testing.TB) *world {
	meta, _ := ParseMeta(nil)
	w := &world{
		t: t, settings: Settings{Limits: DefaultLimits(), LockTTL: 2 * time.Minute}, now: time.Unix(1_800_000_000, 0),
		state: NewState(meta, 0), follower: NewState(meta, 0),
	}
	for table := range tableCount {
		w.rows[table] = map[string][]byte{}
	}
	return w
}

// commit sweeps, runs decide, and returns the changes that clients would get.
func (w *world) commit(decide func(*Draft)) (changes []Change) {
	w.t.Helper()
	w.batches++
	draft := func() *Draft {
		d := w.state.Begin(fmt.Sprintf("batch%d", w.batches), w.now, &w.settings)
		d.Sweep()
		decide(d)
		return d
	}
	rehearsal := draft()
	rehearsal.Batch()
	rehearsal.Discard()
	w.agree("a discarded draft", w.follower)

	due := w.state.Due()
	d := draft()
	if d.Empty() {
		d.Keep()
		return nil
	}
	batch := d.Batch()
	d.Keep()
	w.store(batch)
	if _, err := w.follower.Apply(batch.Entry); err != nil {
		w.t.Fatal(err)
	}
	w.agree("the follower", w.follower)
	w.agree("the stored rows", w.load())

	for _, line := range ChangesOf(batch.Entry) {
		var change Change
		if err := rawjson.Unmarshal(line, &change); err != nil {
			w.t.Fatal(err)
		}
		if len(change.Unlocked) > 0 && change.Unlocked[0].Reason == "expired" && batch.Wiped == WipeNothing && due > w.now.UnixMilli() {
			w.t.Fatalf("a lock expired %d ms before a sweep was due", due-w.now.UnixMilli())
		}
		changes = append(changes, change)
	}
	return changes
}

func (w *world) decide(r Request) (result Result, changes []Change) {
	w.t.Helper()
	changes = w.commit(func(d *Draft) { result = d.Decide(r) })
	return result, changes
}

func (w *world) store(batch *Batch) {
	for _, table := range batch.Wiped.Tables() {
		clear(w.rows[table])
	}
	if batch.Meta != nil {
		w.meta = batch.Meta
	}
	for table, rows := range batch.Rows {
		for _, row := range rows {
			if w.rows[table][row.Key] = row.Value; row.Value == nil {
				delete(w.rows[table], row.Key)
			}
		}
	}
}

func (w *world) load() *State {
	meta, err := ParseMeta(w.meta)
	if err != nil {
		w.t.Fatal(err)
	}
	s := NewState(meta, w.state.Seq)
	s.content = newContent()
	for table, rows := range w.rows {
		for key, value := range rows {
			if err := s.Restore(Table(table), key, value); err != nil {
				w.t.Fatal(err)
			}
		}
	}
	return s
}

func (w *world) agree(what string, other *State) {
	w.t.Helper()
	want, got := contentsOf(w.state), contentsOf(other)
	for _, name := range slices.Sorted(maps.Keys(want)) {
		if !reflect.DeepEqual(want[name], got[name]) {
			w.t.Fatalf("%s disagrees on %s:\n%+v\n%+v", what, name, got[name], want[name])
		}
	}
}

// contentsOf leaves out only what caches and bounds may rightly differ in.
func contentsOf(s *State) map[string]any {
	sessions := *s.sessions.rows
	sessions.earliest = 0
	parts := s.content.rows
	return map[string]any{
		"meta": s.Meta, "seq": s.Seq, "members": s.Members(), "locks": s.Locks(), "sessions": sessions,
		"asks": s.Asks(), "invitations": s.invitations.rows,
		"outcomes": s.outcomes.rows, "receipts": s.receipts.rows.byKey,
		"parts": maps.Collect(parts.byKey.All()), "totals": [2]int{parts.live, parts.bytes},
	}
}

func (w *world) join(user, session string, role Role) Author {
	w.t.Helper()
	result, _ := w.decide(joinRequest(user, session, role))
	if result.Refusal != nil {
		w.t.Fatal(result.Refusal.Message)
	}
	return result.Session.Author()
}

func joinRequest(user, session string, role Role) Request {
	return Request{Author: restAuthor(user, role), Action: Join{Replica: "r1", Fresh: Ticket{Session: session, Secret: session}}}
}

func restAuthor(user string, role Role) Author {
	author := Author{Name: user, Role: role}
	author.User = user
	return author
}

func set(key, value string) Op { return Op{Name: "set", Key: key, Value: rawjson.Value(value)} }

// A team is two editors in a document of some kind.
type team struct {
	*world
	ann, ben Author
	lastID   int64
}

func newTeam(t *testing.T, kind string) *team {
	w := newWorld(t)
	w.decide(Request{Author: restAuthor("ann", Owner), Action: Create{Kind: kind}})
	return &team{world: w, ann: w.join("ann", "ann", Editor), ben: w.join("ben", "ben", Editor)}
}

func (n *team) do(by Author, action Action) Result {
	n.lastID++
	result, _ := n.decide(Request{Author: by, ID: n.lastID, Action: action})
	return result
}

func (n *team) save(by Author, ops ...Op) Result {
	return n.do(by, Write{Base: n.state.Seq, Ops: ops})
}
