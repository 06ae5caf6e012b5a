package check

import (
	"encoding/json"
	"slices"
	"testing"
	"time"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// A story builds a history in which one thing happens after another.
type story struct {
	*history.Document
	now    time.Duration
	stream *history.Stream
}

func parse[T any](text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

// change appends to the log. Its time is its seq.
func (s *story) change(session, fields string) int64 {
	s.now++
	m := parse[history.Message](fields)
	m.Session, m.Seq = session, int64(len(s.Log)+1)
	m.At = m.Seq
	s.Log[m.Seq] = history.Change{Message: m, Seen: s.now}
	s.stream.Seqs, s.stream.Digests = append(s.stream.Seqs, m.Seq), append(s.stream.Digests, 0)
	return m.Seq
}

// ask returns a request whose outcome is unknown.
func (s *story) ask(session, request string) *history.Op {
	op := s.Begin(history.Author{User: session, Session: session}, parse[history.Request](request))
	s.now++
	op.Call = s.now
	return op
}

func (s *story) answer(op *history.Op, answer string) {
	s.now++
	op.Answer, op.Return, op.Reached = new(parse[history.Message](answer)), s.now, int64(len(s.Log))
}

// do is a request, its change and its ok.
func (s *story) do(session, request, change string) *history.Op {
	op := s.ask(session, request)
	seq := s.change(session, change)
	s.answer(op, `{}`)
	op.Answer.Seq = seq
	return op
}

const (
	lockA      = `{"type":"lock","keys":["a"]}`
	benWrites  = `{"type":"write","base":3,"ops":[{"op":"set","key":"a","value":"ben"}]}`
	benWritten = `{"set":{"a":"ben"}}`
	annsLock   = `{"key":"a","session":"ann","fence":7,"expires":100}`
	lockedOut  = `{"code":"locked","locks":[` + annsLock + `]}`
)

// begin has Ann lock and write a, in changes 2 and 3.
func begin() *story {
	s := &story{Document: history.New("doc")}
	s.stream = s.Open(history.Stream{User: "ann"})
	s.change("", `{"joined":[{"session":"ann"},{"session":"ben"}]}`)
	s.do("ann", lockA, `{"locked":[`+annsLock+`]}`)
	s.do("ann", `{"type":"write","base":2,"ops":[{"op":"set","key":"a","value":"ann"}]}`, `{"set":{"a":"ann"}}`)
	return s
}

func (s *story) unlock() *story {
	s.do("ann", `{"type":"unlock"}`, `{"unlocked":[{"key":"a","reason":"released"}]}`)
	return s
}

// fork shows Ben a change 4 that Ann's unlock then replaces. He is told when he resumes.
func (s *story) fork() *story {
	s.Replaced[1] = history.Change{Message: history.Message{Seq: 4}, Digest: 1}
	lost := s.Open(history.Stream{Had: 3, From: 3, Seqs: []int64{4}, Digests: []uint64{1}})
	s.Open(history.Stream{Had: 4, From: 4, Snapshot: true, Previous: lost, Refused: true})
	return s.unlock()
}

func (s *story) end(ending string) { s.Ending = new(parse[history.Ending](ending)) }

func TestEachHistoryBreaksJustItsRule(t *testing.T) {
	const none Rule = ""
	for name, c := range map[string]struct {
		breaks Rule
		tell   func(*story)
	}{
		"a refusal, and a write after the unlock": {none, func(s *story) {
			s.answer(s.ask("ben", benWrites), lockedOut)
			s.unlock().do("ben", benWrites, benWritten)
		}},
		"an unanswered write that was applied": {none, func(s *story) { s.unlock().ask("ben", benWrites); s.change("ben", benWritten) }},
		"an unanswered write that was not":     {none, func(s *story) { s.unlock().ask("ben", benWrites) }},
		"a refusal that overlaps the unlock": {none, func(s *story) {
			op := s.ask("ben", lockA)
			s.unlock().answer(op, lockedOut)
		}},
		"a write after the holder has left": {none, func(s *story) {
			s.change("", `{"left":[{"session":"ann"}],"unlocked":[{"key":"a","reason":"left"}]}`)
			s.do("ben", benWrites, benWritten)
		}},

		"an unacknowledged change that a failover lost": {none, func(s *story) { s.fork().FailedOver = true }},

		"a change that is lost without a failover": {Order, func(s *story) { s.fork() }},
		"a session that goes on from a lost change": {Order, func(s *story) {
			s.fork().FailedOver = true
			s.Streams[2].Refused = false
		}},
		"an acknowledged write that a failover lost": {Stored, func(s *story) {
			s.fork().FailedOver = true
			s.answer(s.ask("ben", benWrites), `{"seq":4}`)
		}},
		"a session that ends for no reason": {Order, func(s *story) {
			s.FailedOver = true
			s.Open(history.Stream{Had: 3, From: 3, Snapshot: true, Previous: s.stream, Refused: true})
		}},
		"an answer that nothing called for": {Protocol, func(s *story) { s.answer(s.ask("ben", lockA), `{"code":"invalid"}`) }},
		"a refusal for another key's lock":  {Protocol, func(s *story) { s.answer(s.ask("ben", `{"type":"lock","keys":["b"]}`), lockedOut) }},
		"a gap":                             {Order, func(s *story) { s.stream.Seqs = []int64{1, 3} }},
		"a repeat":                          {Order, func(s *story) { s.stream.Seqs = []int64{1, 2, 2} }},
		"two changes with one seq":          {Order, func(s *story) { s.stream.Digests[1]++ }},
		"a resume that goes back":           {Order, func(s *story) { s.Open(history.Stream{Had: 3, From: 2, Snapshot: true}) }},
		"an ok before its change":           {Order, func(s *story) { s.Ops[1].Reached = 2 }},
		"a second epoch":                    {Order, func(s *story) { s.SeeEpoch("one"); s.SeeEpoch("two") }},
		"a write applied twice":             {Once, func(s *story) { s.change("ann", `{"set":{"a":"ann"}}`) }},
		"an unanswered write applied twice": {Once, func(s *story) {
			s.unlock().ask("ben", benWrites)
			s.change("ben", benWritten)
			s.change("ben", benWritten)
		}},
		"a refused write that was applied": {Once, func(s *story) {
			s.answer(s.ask("ben", benWrites), lockedOut)
			s.unlock().change("ben", benWritten)
		}},
		"an acknowledged write that is lost": {Stored, func(s *story) { s.unlock().answer(s.ask("ben", benWrites), `{"seq":4}`) }},
		"two holders": {OneHolder, func(s *story) {
			s.do("ben", `{"type":"lock","keys":["*"]}`, `{"locked":[{"key":"*","session":"ben","fence":8,"expires":100}]}`)
		}},
		"a write under someone's lock": {OneHolder, func(s *story) { s.do("ben", benWrites, benWritten) }},
		"a write on an old base":       {Overwrite, func(s *story) { s.unlock().do("ben", benWrites, benWritten).Request.Base = 2 }},
		"a fence that does not rise": {Fences, func(s *story) {
			s.unlock().do("ben", lockA, `{"locked":[{"key":"a","session":"ben","fence":7,"expires":100}]}`)
		}},
		"a lock that expires early":  {Expiry, func(s *story) { s.change("", `{"unlocked":[{"key":"a","reason":"expired"}]}`) }},
		"a lock taken from a member": {Expiry, func(s *story) { s.change("", `{"unlocked":[{"key":"a","reason":"left"}]}`) }},
		"a reader who lacks a write": {Convergence, func(s *story) { s.See("ben", &history.State{Seq: 3}) }},
		"a member who has gone":      {Ghosts, func(s *story) { s.end(`{"members":[{"session":"ann"}]}`) }},
		"a lock without a holder":    {Ghosts, func(s *story) { s.end(`{"locks":[` + annsLock + `]}`) }},
		"a member who is not shown":  {Ghosts, func(s *story) { s.end(`{"present":["ann"]}`) }},
		"a refusal after the unlock": {Linearizable, func(s *story) { s.unlock().answer(s.ask("ben", lockA), lockedOut) }},
		"a stale read":               {Linearizable, func(s *story) { s.answer(s.ask("", `{"type":"read"}`), `{"seq":2}`) }},
		"a stale list of locks":      {Linearizable, func(s *story) { s.answer(s.ask("", `{"type":"locks"}`), `{}`) }},
		"an unlock that did nothing": {Linearizable, func(s *story) {
			s.answer(s.ask("ann", `{"type":"unlock"}`), `{"seq":3}`)
			s.answer(s.ask("ben", lockA), lockedOut)
		}},
		"a change before its request": {Linearizable, func(s *story) { s.unlock().change("ben", benWritten); s.ask("ben", benWrites) }},
		"a conflict with nothing": {Linearizable, func(s *story) {
			s.unlock().answer(s.ask("ben", benWrites), `{"code":"conflict","parts":[{"key":"a"}]}`)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := begin()
			c.tell(s)
			violations := Document(s.Document, t.TempDir())
			if (len(violations) == 0) != (c.breaks == none) || slices.ContainsFunc(violations, func(v Violation) bool { return v.Rule != c.breaks }) {
				t.Errorf("got %v, want only %q", violations, c.breaks)
			}
		})
	}
}

func TestAHubThatDoesLittleFails(t *testing.T) {
	var p Progress
	p.Add(begin().Document)
	if p.Writes != 1 || p.Grants != 1 || p.Enough(time.Second) == nil {
		t.Errorf("%s passes", p)
	}
}
