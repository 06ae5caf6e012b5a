package history

import (
	"cmp"
	"maps"
)

// Everything is the lock key that covers a whole document.
const Everything = "*"

// A Request is what a client asks, over the WebSocket or REST. The types "read" and "locks" are REST's two GETs.
type Request struct {
	ID     int64    `json:"id,omitzero"`
	Type   string   `json:"type"`
	Keys   []string `json:"keys,omitzero"`
	TTL    int64    `json:"ttl,omitzero"`
	Epoch  string   `json:"epoch,omitzero"`
	Base   int64    `json:"base"`
	Edits  []Edit   `json:"ops,omitzero"`
	Unlock bool     `json:"unlock,omitzero"`
	Tag    string   `json:"owner,omitzero"`
}

// An Edit sets or deletes a key. A write's first edit sets a value that no other write has.
type Edit struct {
	Op    string `json:"op"`
	Key   string `json:"key"`
	Value string `json:"value,omitzero"`
}

// A Message is anything that the hub sends. It shares no code with the hub.
type Message struct {
	Author
	ID    int64  `json:",omitzero"`
	Type  string `json:",omitzero"`
	Code  string `json:",omitzero"`
	Text  string `json:"message,omitzero"`
	Key   string `json:",omitzero"`
	Epoch string `json:",omitzero"`
	Seq   int64  `json:",omitzero"`
	At    int64  `json:",omitzero"`

	Resumed, Snapshot, Renewed, More, Truncated bool `json:",omitzero"`

	Members, Joined, Left []Author          `json:",omitzero"`
	Locks, Locked         []Lock            `json:",omitzero"`
	Unlocked              []Release         `json:",omitzero"`
	Parts                 []Part            `json:",omitzero"`
	Set                   map[string]string `json:",omitzero"`
	Deleted               []string          `json:",omitzero"`
}

// An Author is a session, or a user and tag over REST.
type Author struct {
	User    string `json:",omitzero"`
	Session string `json:",omitzero"`
	Tag     string `json:"owner,omitzero"`
}

// Owner names the author as a holder of locks. No two users share a tag.
func (a Author) Owner() string { return cmp.Or(a.Session, a.Tag) }

// A Lock is the protocol's LOCK.
type Lock struct {
	Author
	Key                 string
	Fence, TTL, Expires int64
}

// A Release is the end of a lock.
type Release struct{ Key, Reason string }

// A Part is one value of a document.
type Part struct {
	Key     string
	Version int64
	Value   string
}

// A State is a document as its messages describe it. What is not known is nil.
type State struct {
	Seq     int64
	Parts   map[string]Part
	Locks   map[string]Lock
	Members map[string]bool // by session
}

// NewState returns the state that a welcome with a snapshot begins.
func NewState(welcome Message) *State {
	s := &State{Parts: map[string]Part{}, Locks: map[string]Lock{}, Members: map[string]bool{}}
	s.Apply(Message{Seq: welcome.Seq, Joined: welcome.Members, Locked: welcome.Locks})
	return s
}

// Load adds a page of a snapshot.
func (s *State) Load(parts []Part) {
	for _, part := range parts {
		s.Parts[part.Key] = part
	}
}

// Apply takes in a change.
func (s *State) Apply(change Message) {
	s.Seq = change.Seq
	for key, value := range change.Set {
		s.Parts[key] = Part{key, change.Seq, value}
	}
	for _, key := range change.Deleted {
		delete(s.Parts, key)
	}
	for _, release := range change.Unlocked {
		delete(s.Locks, release.Key)
	}
	for _, l := range change.Locked {
		s.Locks[l.Key] = l
	}
	for key, l := range s.Locks {
		if change.Renewed && l.Owner() == change.Owner() {
			l.Expires = change.At + l.TTL
			s.Locks[key] = l
		}
	}
	for _, member := range change.Left {
		delete(s.Members, member.Session)
	}
	for _, member := range change.Joined {
		s.Members[member.Session] = true
	}
}

func (s *State) clone() State {
	return State{s.Seq, maps.Clone(s.Parts), maps.Clone(s.Locks), maps.Clone(s.Members)}
}
