package testkit

import "encoding/json"

// A Message is anything that the hub sends. It shares no type and no JSON
// library with the hub, so that a slip in a field's name shows.
type Message struct {
	Raw string `json:"-"`

	Type, Code, Message                  string
	Session, User, Name, Role            string
	Key, Epoch, Kind, Title, Next, Token string
	ID, Unlisted                         *int64
	Seq, At                              int64

	Resumed, Snapshot, Renewed, More, Truncated bool

	Members, Joined, Left []Member
	Locks, Locked         []Lock
	Unlocked              []struct{ Key, Reason string }
	Parts                 []Part
	Set                   map[string]json.RawMessage
	Deleted               []string
	State                 json.RawMessage
	Changes               []Message
	Docs                  json.RawMessage
}

// A Member is the protocol's MEMBER.
type Member struct {
	Session, User, Name, Role string
	Since                     int64
}

// A Lock is the protocol's LOCK.
type Lock struct {
	Key, User, Name, Session, Owner string
	Fence, Since, TTL, Expires      int64
}

// A Part is one value of a document.
type Part struct {
	Key     string
	Version int64
	Value   json.RawMessage
}

// A View is a document as its messages describe it.
type View struct {
	Seq     int64
	Values  map[string]string
	Members map[string]Member // by session
	Locks   map[string]Lock
	// Changes holds those since the last snapshot.
	Changes []Message
}

func (v *View) apply(m Message) {
	if m.Type == "welcome" && m.Snapshot {
		*v = View{Seq: m.Seq, Values: map[string]string{}, Members: map[string]Member{}, Locks: map[string]Lock{}}
		m.Joined, m.Locked = m.Members, m.Locks
	}
	switch m.Type {
	case "parts":
		for _, part := range m.Parts {
			v.Values[part.Key] = string(part.Value)
		}
	case "change":
		v.Seq, v.Changes = m.Seq, append(v.Changes, m)
	}
	for key, value := range m.Set {
		v.Values[key] = string(value)
	}
	for _, key := range m.Deleted {
		delete(v.Values, key)
	}
	for _, release := range m.Unlocked {
		delete(v.Locks, release.Key)
	}
	for _, l := range m.Locked {
		v.Locks[l.Key] = l
	}
	for _, member := range m.Left {
		delete(v.Members, member.Session)
	}
	for _, member := range m.Joined {
		v.Members[member.Session] = member
	}
}
