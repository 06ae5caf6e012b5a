package document

import (
	"github.com/collabhub/collabhub/lock"
)

// A Change is one atomic step of a document, exactly as clients receive it.
// It holds effects, not intentions, so applying it needs no rules.
type Change struct {
	Type string `json:"type"`
	Seq  int64  `json:"seq"`
	At   int64  `json:"at"`
	// The author is empty where the hub acted, or several people at once.
	lock.Owner
	// Name is the author's, given when the change ends someone else's lock.
	Name string `json:"name,omitzero"`

	Set      Values         `json:"set,omitzero"`
	Deleted  []string       `json:"deleted,omitempty"`
	Unlocked []lock.Release `json:"unlocked,omitempty"`
	Locked   []lock.Lock    `json:"locked,omitempty"`
	Renewed  bool           `json:"renewed,omitzero"`
	Asked    []Asker        `json:"asked,omitempty"`
	Unasked  []Wish         `json:"unasked,omitempty"`
	Left     []Departure    `json:"left,omitempty"`
	Joined   []Member       `json:"joined,omitempty"`
	Unlisted *int           `json:"unlisted,omitzero"`
	Kind     string         `json:"kind,omitzero"`
	Title    *string        `json:"title,omitzero"`
}

// A Departure names a member who has left.
type Departure struct {
	Session string `json:"session"`
	User    string `json:"user"`
}

func (s *State) apply(c *Change) {
	s.Seq = c.Seq
	if s.content != nil {
		s.content.write(c, s.Floor)
	}
	for _, release := range c.Unlocked {
		s.locks.remove(release.Key)
	}
	for _, l := range c.Locked {
		s.locks.put(l.Key, l)
	}
	if c.Renewed {
		for _, l := range s.locks.rows.Renewed(c.Owner, c.At) {
			s.locks.put(l.Key, l)
		}
	}
	for _, asker := range c.Asked {
		s.asks.put(asker.rowKey(), asker)
	}
	for _, wish := range c.Unasked {
		s.asks.remove(wish.rowKey())
	}
	for _, departure := range c.Left {
		s.members.remove(departure.Session)
	}
	for _, member := range c.Joined {
		s.members.put(member.Session, member)
	}
}
