package document

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/collabhub/collabhub/lock"
)

// A Member is a session that the others can see.
type Member struct {
	Session string `json:"session"`
	User    string `json:"user"`
	Name    string `json:"name"`
	Role    Role   `json:"role"`
	Since   int64  `json:"since"`
}

// A Status is the stage that a session has reached.
type Status string

// A session that is not connected moves on when its time is up: a moving or
// broken one departs, and a departed one is forgotten.
const (
	Connected Status = "connected"
	Moving    Status = "moving"   // between replicas: still seen, keeps its locks
	Broken    Status = "broken"   // no longer seen, keeps its locks
	Departed  Status = "departed" // holds nothing, can still be resumed
)

// A Session is one client's stay in a document, across its connections.
type Session struct {
	Member
	// Secret is the digest of what resumes the session.
	Secret string `json:"secret"`
	// Generation counts connections. Only the latest one speaks for the session.
	Generation int    `json:"generation"`
	Status     Status `json:"status"`
	Replica    string `json:"replica,omitzero"`
	Until      int64  `json:"until,omitzero"`
	Unlisted   bool   `json:"unlisted,omitzero"`
	// Invitation is the one that a guest came by.
	Invitation string `json:"invitation,omitzero"`
	// Revoked says why it has departed.
	Revoked bool `json:"revoked,omitzero"`
	// Horizon, unless zero, is the first seq after a move to another server that the client has not
	// been seen to follow. If it knows that seq, it knows it from a history that was lost.
	Horizon int64 `json:"horizon,omitzero"`
}

// Holds reports whether the connection of this generation speaks for the session.
func (s Session) Holds(generation int) bool {
	return s.Status == Connected && s.Generation == generation
}

// Author returns the session's current connection as the author of a request.
func (s Session) Author() Author {
	return Author{Owner: s.owner(), Generation: s.Generation, Name: s.Name, Role: s.Role}
}

func (s Session) present() bool { return s.Status == Connected || s.Status == Moving }
func (s Session) listed() bool  { return s.present() && !s.Unlisted }

func (s Session) owner() lock.Owner { return lock.Owner{User: s.User, Session: s.Session} }

// sessionRows holds the sessions and the counts that joining depends on.
type sessionRows struct {
	byID          map[string]*Session // a map of values would take 1.6 KiB for the first
	byReplica     map[string]int
	present       int
	listedReaders int
	unlisted      int
	departed      int
	// No session's time is up before this.
	earliest int64
}

func newSessionRows() *sessionRows {
	return &sessionRows{byID: map[string]*Session{}, byReplica: map[string]int{}, earliest: math.MaxInt64}
}

func (r *sessionRows) get(id string) (Session, bool) {
	if s := r.byID[id]; s != nil {
		return *s, true
	}
	return Session{}, false
}

func (r *sessionRows) keys() iter.Seq[string] { return maps.Keys(r.byID) }

func (r *sessionRows) put(id string, s Session) {
	r.remove(id)
	r.byID[id] = &s
	r.count(s, +1)
	if s.Status != Connected {
		r.earliest = min(r.earliest, s.Until)
	}
}

func (r *sessionRows) remove(id string) {
	if s, ok := r.byID[id]; ok {
		delete(r.byID, id)
		r.count(*s, -1)
	}
}

func (r *sessionRows) count(s Session, sign int) {
	if s.Status == Connected {
		if r.byReplica[s.Replica] += sign; r.byReplica[s.Replica] == 0 {
			delete(r.byReplica, s.Replica)
		}
	}
	if s.present() {
		r.present += sign
	}
	switch {
	case s.Status == Departed:
		r.departed += sign
	case s.present() && s.Unlisted:
		r.unlisted += sign
	case s.present() && s.Role == Reader:
		r.listedReaders += sign
	}
}

// filter returns sessions in a fixed order, so that the rules stay deterministic.
func (r *sessionRows) filter(keep func(Session) bool) []Session {
	var sessions []Session
	for _, s := range r.byID {
		if keep(*s) {
			sessions = append(sessions, *s)
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int {
		return cmp.Or(cmp.Compare(a.Until, b.Until), cmp.Compare(a.Session, b.Session))
	})
	return sessions
}

func (r *sessionRows) overdue(at int64) []Session {
	if at < r.earliest {
		return nil
	}
	r.earliest = math.MaxInt64
	return r.filter(func(s Session) bool {
		if s.Status == Connected {
			return false
		}
		r.earliest = min(r.earliest, s.Until)
		return s.Until <= at
	})
}

// Members returns who is listed, in order of arrival.
func (s *State) Members() []Member {
	members := slices.AppendSeq(make([]Member, 0, len(s.members.rows)), maps.Values(s.members.rows))
	slices.SortFunc(members, func(a, b Member) int {
		return cmp.Or(cmp.Compare(a.Since, b.Since), cmp.Compare(a.Session, b.Session))
	})
	return members
}

// Present returns the number of members and unlisted readers.
func (s *State) Present() int { return s.sessions.rows.present }

// Unlisted returns the number of readers who are only counted.
func (s *State) Unlisted() int { return s.sessions.rows.unlisted }

// IsMember reports whether the others can see this session.
func (s *State) IsMember(session string) bool {
	_, ok := s.members.rows[session]
	return ok
}

// Session returns the session with this id, or a zero one that holds no connection.
func (s *State) Session(id string) Session {
	session, _ := s.sessions.rows.get(id)
	return session
}

// Replicas yields the replicas to which someone is connected.
func (s *State) Replicas() iter.Seq[string] { return maps.Keys(s.sessions.rows.byReplica) }

// ConnectedTo returns the sessions whose connection is on replica.
func (s *State) ConnectedTo(replica string) []Session {
	return s.sessions.rows.filter(func(s Session) bool { return s.Status == Connected && s.Replica == replica })
}
