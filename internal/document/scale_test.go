package document

import (
	"strconv"
	"testing"
	"time"
)

func wantCode(t *testing.T, result Result, code Code) {
	t.Helper()
	var got Code
	if result.Refusal != nil {
		got = result.Refusal.Code
	}
	if got != code {
		t.Fatalf("got %+v, want %q", result.Refusal, code)
	}
}

func TestPruningTombstonesRaisesAFloor(t *testing.T) {
	w := newWorld(t)
	write := func(base int64, ops ...Op) Result {
		result, _ := w.decide(Request{Author: restAuthor("ann", Editor), Action: Write{Base: base, Ops: ops}})
		return result
	}
	write(0, set("kept", "1"))
	deletes := make([]Op, maxTombstones+1)
	for i := range deletes {
		deletes[i] = Op{Name: "delete", Key: strconv.Itoa(i)}
	}
	write(1, deletes...)

	wantCode(t, write(1, set("7", "1")), Conflict)
	if stored := len(w.rows[Parts]); stored != 1 {
		t.Fatalf("%d rows are stored, want only the part", stored)
	}
	wantCode(t, write(1, set("kept", "2")), "")
	wantCode(t, write(2, set("7", "1")), "")
}

func TestACrowdJoinsInOneChangeAndExtraReadersAreCounted(t *testing.T) {
	w := newWorld(t)
	changes := w.commit(func(d *Draft) {
		for i := range ListedReaders + 50 {
			d.Decide(joinRequest("reader", strconv.Itoa(i), Reader))
		}
		d.Decide(joinRequest("editor", "editor", Editor))
	})
	if len(changes) != 1 || len(changes[0].Joined) != ListedReaders+1 || changes[0].User != "" {
		t.Fatalf("got %d changes, the first with %d members", len(changes), len(changes[0].Joined))
	}

	counts := func(after time.Duration) (counts []int) {
		w.now = w.now.Add(after)
		for _, change := range w.commit(func(*Draft) {}) {
			counts = append(counts, *change.Unlisted)
		}
		return counts
	}
	if got := counts(0); len(got) != 1 || got[0] != 50 {
		t.Fatalf("counted %v, want 50", got)
	}
	if _, changes := w.decide(Request{Author: w.state.Session("249").Author(), Action: Leave{As: Departed}}); changes != nil {
		t.Fatalf("an unlisted reader's leave was announced: %+v", changes)
	}
	if got := counts(999 * time.Millisecond); got != nil {
		t.Fatalf("counted %v again within a second", got)
	}
	if got := counts(time.Millisecond); len(got) != 1 || got[0] != 49 {
		t.Fatalf("counted %v, want 49", got)
	}

	_, changes = w.decide(Request{Author: w.state.Session("248").Author(), Action: Reauthorize{Name: "reader", Role: Editor}})
	if len(changes) != 1 || changes[0].Joined[0].Session != "248" {
		t.Fatalf("a promoted reader was not listed: %+v", changes)
	}
}

func TestASessionRemembersAWindowOfOutcomes(t *testing.T) {
	w := newWorld(t)
	ann := w.join("ann", "ann", Editor)
	write := func(id int64) Result {
		result, _ := w.decide(Request{Author: ann, ID: id * 64, Action: Write{Ops: []Op{set("a", "1")}}})
		return result
	}
	for id := range int64(100) {
		write(id)
	}
	for id := int64(100 - Window); id < 100; id++ {
		if result := write(id); result.Seq != id+2 {
			t.Fatalf("request %d again: %+v", id, result)
		}
	}
	wantCode(t, write(99-Window), Invalid)
	if w.state.Seq != 101 || len(w.rows[Outcomes]) != Window {
		t.Fatalf("seq is %d, with %d outcomes", w.state.Seq, len(w.rows[Outcomes]))
	}
}

func TestLimitsOfADocument(t *testing.T) {
	w := newWorld(t)
	w.settings.Parts, w.settings.DocumentBytes, w.settings.LockKeys, w.settings.Connections = 2, 10, 2, 1
	ann := w.join("ann", "ann", Editor)
	for id, step := range []struct {
		action Action
		code   Code
	}{
		{Write{Ops: []Op{set("a", "1"), set("b", "1"), set("c", "1")}}, TooLarge},
		{Write{Ops: []Op{set("a", "1234"), set("b", "1234")}}, ""},
		{Write{Ops: []Op{set("a", "12345")}}, TooLarge},
		{Write{Ops: []Op{{Name: "delete", Key: "a"}, set("c", "1")}}, ""},
		{Lock{Keys: []string{"a", "b", "a"}}, ""},
		{Lock{Keys: []string{"c"}}, TooLarge},
		{Lock{Keys: []string{"b"}}, ""},
	} {
		result, _ := w.decide(Request{Author: ann, ID: int64(id), Action: step.action})
		wantCode(t, result, step.code)
	}
	result, _ := w.decide(joinRequest("ben", "ben", Reader))
	wantCode(t, result, RateLimited)
}

func TestRowsAreKeptLongerThanAnythingInThem(t *testing.T) {
	w := newWorld(t)
	w.decide(Request{Author: restAuthor("ann", Editor), Action: Lock{Keys: []string{"a"}, TTL: 24 * time.Hour}})
	if l := w.state.Locks()[0]; w.state.KeepUntil <= l.Expires {
		t.Fatalf("rows are kept until %d, and the lock until %d", w.state.KeepUntil, l.Expires)
	}

	w = newWorld(t)
	w.join("ann", "ann", Reader)
	for range 10 {
		w.now = time.UnixMilli(w.state.Due())
		if left := time.UnixMilli(w.state.KeepUntil).Sub(w.now); left < ResumeFor {
			t.Fatalf("an idle member's rows have only %s left", left)
		}
		w.commit(func(*Draft) {})
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	if _, err := ParseMeta([]byte(`{"format":2}`)); err == nil {
		t.Fatal("format 2 was accepted")
	}
}
