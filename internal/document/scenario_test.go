package document

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/collabhub/collabhub/lock"
)

var update = flag.Bool("update", false, "rewrite the scenarios' outcomes")

// Each file in testdata is a transcript. A line is "WHO VERB ARGUMENTS", "clock
// +DURATION" or "evict REPLICA". The indented lines under it are the changes that
// everyone sees, and the answer. "ann/2" is Ann's second tab, and "ann@tag" is
// Ann over REST. A blank line begins a new story in a new document.
func TestScenarios(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("no scenarios")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			stories := strings.Split(strings.TrimSpace(string(text)), "\n\n")
			for i, want := range stories {
				if stories[i] = tell(t, want); stories[i] != want && !*update {
					t.Errorf("expected:\n%s\n\nhappened:\n%s", want, stories[i])
				}
			}
			if *update {
				if err := os.WriteFile(path, []byte(strings.Join(stories, "\n\n")+"\n"), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

type story struct {
	*world
	start   time.Time
	authors map[string]Author
	lastID  map[string]int64
	fences  []int64
}

func tell(t *testing.T, script string) string {
	s := &story{world: newWorld(t), authors: map[string]Author{}, lastID: map[string]int64{}}
	s.start = s.now
	var transcript []string
	for line := range strings.SplitSeq(script, "\n") {
		if strings.HasPrefix(line, " ") {
			continue
		}
		transcript = append(transcript, line)
		if !strings.HasPrefix(line, "#") {
			for _, outcome := range s.play(strings.Fields(line)) {
				transcript = append(transcript, "  "+outcome)
			}
		}
	}
	return strings.Join(transcript, "\n")
}

func (s *story) play(words []string) []string {
	switch words[0] {
	case "clock":
		elapsed, _ := time.ParseDuration(words[1])
		s.now = s.now.Add(elapsed)
		return s.describeChanges(s.commit(func(*Draft) {}))
	case "evict":
		return s.describeChanges(s.commit(func(d *Draft) { d.Evict(words[1]) }))
	}
	who := words[0]
	request := s.request(who, words[1], parseArguments(words[2:]))
	result, changes := s.decide(request)
	if _, joined := request.Action.(Join); joined && result.Refusal == nil {
		s.authors[who] = result.Session.Author()
	}
	return append(s.describeChanges(changes), "-> "+s.describeResult(result))
}

// arguments are "--name=value" options, and the other words.
type arguments struct {
	words   []string
	options map[string]string
}

func parseArguments(words []string) arguments {
	a := arguments{options: map[string]string{}}
	for _, word := range words {
		if option, ok := strings.CutPrefix(word, "--"); ok {
			name, value, _ := strings.Cut(option, "=")
			a.options[name] = cmp.Or(value, "true")
		} else {
			a.words = append(a.words, word)
		}
	}
	return a
}

func (a arguments) number(name string, fallback int64) int64 {
	if n, err := strconv.ParseInt(a.options[name], 10, 64); err == nil {
		return n
	}
	return fallback
}

func (s *story) request(who, verb string, a arguments) Request {
	role := Role(cmp.Or(a.options["role"], "editor"))
	r := Request{Author: s.authors[who], ID: a.number("id", s.lastID[who]+1)}
	r.Author.Generation = int(a.number("connection", int64(r.Author.Generation)))
	s.lastID[who] = max(s.lastID[who], r.ID)
	if user, tag, rest := strings.Cut(who, "@"); rest {
		r.Author = restAuthor(user, role)
		r.Author.Tag = tag
	}
	if key := a.options["once"]; key != "" {
		r.Once = &Idempotency{Key: key, Digest: strings.Join(a.words, " ")}
	}

	switch verb {
	case "join", "resume":
		user, _, _ := strings.Cut(who, "/")
		join := Join{Replica: cmp.Or(a.options["on"], "r1"), Fresh: Ticket{Session: who, Secret: "secret"}}
		if verb == "resume" {
			join.Fresh.Session += "'"
			join.Resume = &Ticket{Session: cmp.Or(a.options["session"], who), Secret: cmp.Or(a.options["secret"], "secret")}
		}
		r.Author, r.Action = restAuthor(user, role), join
	case "token":
		r.Action = Reauthorize{Name: cmp.Or(a.options["name"], r.Author.Name), Role: role}
	case "close", "break", "move":
		r.Action = Leave{As: map[string]Status{"close": Departed, "break": Broken, "move": Moving}[verb]}
	case "lock":
		ttl, _ := time.ParseDuration(a.options["ttl"])
		r.Action = Lock{Keys: a.words, TTL: ttl, Takeover: a.options["takeover"] != ""}
	case "unlock":
		r.Action = Unlock{Keys: a.words, Force: a.options["force"] != ""}
	case "ask":
		ttl, _ := time.ParseDuration(a.options["ttl"])
		r.Action = Ask{Key: a.words[0], TTL: ttl}
	case "withdraw":
		r.Action = Withdraw{Key: strings.Join(a.words, "")}
	case "renew":
		r.Action = Renew{}
	case "write":
		r.Action = s.write(a)
	case "create":
		r.Action = Create{Kind: a.options["kind"], Title: new(strings.Join(a.words, " "))}
	case "delete":
		r.Action = Delete{}
	default:
		s.t.Fatalf("unknown verb %q", verb)
	}
	return r
}

// write takes "key=value" to set and "-key" to delete. Its base is the current seq unless given.
func (s *story) write(a arguments) Write {
	w := Write{Base: a.number("base", s.state.Seq), Epoch: a.options["epoch"], Unlock: a.options["unlock"] != ""}
	for _, word := range a.words {
		if key, value, sets := strings.Cut(word, "="); sets {
			w.Ops = append(w.Ops, set(key, value))
		} else {
			w.Ops = append(w.Ops, Op{Name: "delete", Key: strings.TrimPrefix(word, "-")})
		}
	}
	return w
}

func (s *story) describeChanges(changes []Change) (lines []string) {
	for _, c := range changes {
		var effects []string
		add := func(format string, args ...any) { effects = append(effects, fmt.Sprintf(format, args...)) }
		for _, row := range c.Set {
			add("%s=%s", row.Key, row.Value)
		}
		for _, key := range c.Deleted {
			add("%s deleted", key)
		}
		for _, release := range c.Unlocked {
			add("%s unlocked (%s)", release.Key, release.Reason)
		}
		for _, l := range c.Locked {
			add("%s", s.describeLock(l))
		}
		if c.Renewed {
			add("renewed")
		}
		for _, asker := range c.Asked {
			add("%s asks for %s", asker.Session, asker.Key)
		}
		for _, wish := range c.Unasked {
			add("%s no longer waits for %s", wish.Session, wish.Key)
		}
		for _, departure := range c.Left {
			add("%s left", departure.Session)
		}
		for _, member := range c.Joined {
			add("%s joined as %s %s", member.Session, member.Role, member.Name)
		}
		if c.Title != nil {
			add("titled %q", *c.Title)
		}
		if c.Name != "" {
			add("by %s", c.Name)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%d: %s", c.Seq, strings.Join(effects, ", "))))
	}
	return lines
}

// describeLock numbers fences by their rank, and fails if a new one is not the highest.
func (s *story) describeLock(l lock.Lock) string {
	if !slices.Contains(s.fences, l.Fence) {
		if s.fences = append(s.fences, l.Fence); !slices.IsSorted(s.fences) {
			s.t.Errorf("fences fell: %v", s.fences)
		}
	}
	holder := cmp.Or(l.Session, l.User+"@"+l.Tag)
	return fmt.Sprintf("%s locked by %s (fence %d, until %s)", l.Key, holder, slices.Index(s.fences, l.Fence)+1, time.UnixMilli(l.Expires).Sub(s.start))
}

func (s *story) describeResult(r Result) string {
	switch {
	case r.Stale:
		return "dropped"
	case r.Resumed:
		return "resumed"
	case r.Refusal != nil:
		var text strings.Builder
		fmt.Fprintf(&text, "%s: %s", r.Refusal.Code, r.Refusal.Message)
		for _, part := range r.Refusal.Parts {
			fmt.Fprintf(&text, " [%s=%s at %d]", part.Key, string(part.Value), part.Version)
		}
		return text.String()
	}
	var text strings.Builder
	fmt.Fprintf(&text, "ok at %d", r.Seq)
	for _, l := range r.Locks {
		text.WriteString(" [" + l.Key + "]")
	}
	return text.String()
}
