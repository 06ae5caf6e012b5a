package document

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/collabhub/collabhub/internal/article"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// shortIDs spares the fuzzer from guessing UUIDs.
var shortIDs = strings.NewReplacer("@", "00000000-0000-4000-8000-00000000000")

// fuzzWrites takes lines of ops, and has two editors write them in turn. The world
// checks that a follower and the stored rows agree after each, and check that the content is sound.
func fuzzWrites(f *testing.F, kind string, check func(*Snapshot) error, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, script string) {
		n := newTeam(t, kind)
		for i, line := range strings.SplitN(shortIDs.Replace(script), "\n", 12) {
			var sent []struct {
				Op    string        `json:"op"`
				Key   string        `json:"key"`
				Value rawjson.Value `json:"value"`
				Args  rawjson.Value `json:",embed"` //nolint:staticcheck // it knows only encoding/json's options
			}
			// This is what a message has been through when it reaches the rules.
			text := rawjson.Value("[" + line + "]")
			if !utf8.Valid(text) || !text.IsValid() || text.Compact() != nil || rawjson.Unmarshal(text, &sent) != nil {
				continue
			}
			ops := make([]Op, len(sent))
			for i, op := range sent {
				ops[i] = Op{Name: op.Op, Key: op.Key, Value: op.Value, Args: op.Args}
			}
			before := n.state.Seq
			if result := n.save([]Author{n.ann, n.ben}[i%2], ops...); result.Refusal != nil && n.state.Seq != before {
				t.Fatalf("a refused write changed the document: %s", line)
			}
			if err := check(n.state.Snapshot()); err != nil {
				t.Fatalf("after %s: %v", line, err)
			}
		}
	})
}

func eachValue(check func([]byte) error) func(*Snapshot) error {
	return func(s *Snapshot) error {
		for _, value := range s.All() {
			if err := check(value); err != nil {
				return err
			}
		}
		return nil
	}
}

func FuzzPlainWrites(f *testing.F) {
	fuzzWrites(f, Plain, eachValue(func(value []byte) error { return json.Unmarshal(value, new(json.RawMessage)) }),
		`{"op":"set","key":"a","value":{"b":"\n"}},{"op":"set","key":"b c","value":null}
{"op":"delete","key":"a"},{"op":"set","key":"a","value":1e999},{"op":"delete","key":"\u0000"}`)
}

func FuzzSheetWrites(f *testing.F) {
	fuzzWrites(f, Sheet, func(s *Snapshot) error {
		_, err := sheet.ReadWorkbook(s.All())
		return err
	}, `{"op":"set","key":"s1:0:0","value":7},{"op":"set","key":"s1:1:1","value":"text"}
{"op":"insert","sheet":"s1","axis":"rows","after":0,"count":2}
{"op":"merge","sheet":"s1","range":[0,0,1,1]}
{"op":"remove","sheet":"s1","axis":"rows","ids":[[1,2]]}
{"op":"restore","sheet":"s1","axis":"rows","ids":[[1,1]]},{"op":"unmerge","sheet":"s1","range":[0,0,1,1]}`,
		`{"op":"addSheet","sheet":"s2","after":null,"props":{"name":"Two"}}
{"op":"style","targets":["s2:0:0","s2::1","s1:2:"],"props":{"bold":true}}
{"op":"setSheet","sheet":"s2","props":{"name":"2"}},{"op":"moveSheet","sheet":"s2","after":"s1"}
{"op":"removeSheet","sheet":"s1"},{"op":"delete","key":"s2:0:0"}`,
		`{"op":"set","key":"s1:0:0","value":{"formula":["SUM(",{"from":[1,0],"to":[9,1],"fixed":7},")+",{"sheet":"s2","from":[-1,1],"to":[-1,2]}]}}
{"op":"remove","sheet":"s1","axis":"columns","ids":[[1,1]]}`)
}

func FuzzArticleWrites(f *testing.F) {
	fuzzWrites(f, Article, eachValue(func(value []byte) error {
		_, err := article.Parse(value)
		return err
	}),
		`{"op":"insert","key":"@1","after":null,"value":{"type":"paragraph","content":[{"type":"text","text":"a😀b","marks":[{"type":"bold"}]},{"type":"hardBreak"}]}}
{"op":"split","key":"@1","at":1,"into":"@2"},{"op":"insert","key":"@3","after":"@1","value":{"type":"headline"}}
{"op":"move","key":"@1","after":"@2"},{"op":"edit","key":"@3","value":{"type":"quote","content":[{"type":"text","text":"x"}]}}
{"op":"merge","key":"@2","from":"@1"},{"op":"delete","key":"@3"}`)
}

// A damaged entry may be refused. One that is taken leaves a state that the rules can go on with.
func FuzzLogEntries(f *testing.F) {
	w := newWorld(f)
	d := w.state.Begin("batch", w.now, &w.settings)
	ann, ben := d.Decide(joinRequest("ann", "ann", Editor)).Session.Author(), d.Decide(joinRequest("ben", "ben", Editor)).Session.Author()
	d.Decide(Request{Author: ann, ID: 1, Action: Lock{Keys: []string{"a"}}})
	d.Decide(Request{Author: ben, ID: 1, Action: Ask{Key: "a"}})
	d.Decide(Request{Author: ann, ID: 2, Action: Write{Ops: []Op{set("a", "1"), {Name: "delete", Key: "b"}}}})
	d.Decide(Request{Author: restAuthor("cem", Owner), Once: &Idempotency{Key: "k", Digest: "d"}, Action: Invite{Role: Reader, TTL: DefaultInvitationTTL}})
	f.Add(d.Batch().Entry)
	f.Add([]byte(`{"wipe":2,"sessions":{"ann":null}}` + "\n" + `{"seq":1,"renewed":true,"left":[{"session":"ann"}]}`))

	f.Fuzz(func(t *testing.T, entry []byte) {
		w := newWorld(t)
		effects, err := w.state.Apply(entry)
		if err != nil {
			return
		}
		if len(effects.Changes) != len(ChangesOf(entry)) {
			t.Fatal("a replay would have other changes")
		}
		d := w.state.Begin("next", w.now.Add(ResumeFor), &w.settings)
		d.Sweep()
		d.Decide(Request{Author: ann, ID: 3, Action: Unlock{}})
		d.Decide(joinRequest("cem", "cem", Editor))
		if _, err := newWorld(t).state.Apply(d.Batch().Entry); err != nil {
			t.Fatalf("the next entry cannot be read: %v", err)
		}
	})
}
