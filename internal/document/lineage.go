package document

// A Lineage says which of the store's servers a document's history has come by. A
// restart or a failover may lose the end of a history, and a different end may then
// be written in its place. The first batch on each server records the move, so that
// whoever saw a lost end can be told from those who did not.
type Lineage struct {
	// Origin is the id of the document's first batch. It outlasts epochs and deletions.
	Origin string `json:"origin,omitzero"`
	Server string `json:"server,omitzero"`
	// Moves counts the changes of server. The last came after the seq MovedAt.
	Moves   int   `json:"moves,omitzero"`
	MovedAt int64 `json:"movedAt,omitzero"`
	// Successor is an epoch that is the same history as Former up to MovedAt.
	Former    string `json:"former,omitzero"`
	Successor string `json:"successor,omitzero"`
}

// MayLeadTo reports whether a history with this lineage may be the beginning of one with another.
func (l Lineage) MayLeadTo(later Lineage) bool {
	return l.Origin == later.Origin && (l.Server == later.Server || l.Moves < later.Moves)
}

// Move records that the document goes on on another server. Witnessed says that the caller's copy dates from the one before.
func (d *Draft) Move(server string, witnessed bool) {
	d.Lineage = Lineage{Origin: d.Origin, Server: server, Moves: d.Moves + 1, MovedAt: d.Seq}
	for _, session := range d.sessions.rows.filter(func(s Session) bool { return s.Horizon == 0 }) {
		session.Horizon = d.Seq + 1
		d.sessions.put(session.Session, session)
	}
	// Nobody will be able to say whether anything was lost, so a base from REST can be trusted only this far.
	if !witnessed && len(d.sessions.rows.byID) == 0 {
		d.Former, d.Successor, d.Epoch = d.Epoch, d.id, d.id
	}
}

// Vouch records that a session's client has seen this history and no other.
func (d *Draft) Vouch(id string) {
	if session := d.Session(id); session.Horizon != 0 {
		session.Horizon = 0
		d.sessions.put(id, session)
	}
}

// Fork begins a new epoch, because someone has seen changes that this history lacks. Sessions and locks go on.
func (d *Draft) Fork() { d.Epoch = d.id }

// checkHorizon reports whether a session may be resumed, and ends it if its edits may rest on lost changes.
func (d *Draft) checkHorizon(session Session, j Join) bool {
	if session.Horizon == 0 || j.Seen != nil && *j.Seen < session.Horizon {
		return true
	}
	if j.Seen != nil && j.Epoch == d.Epoch {
		d.Fork()
	}
	if session.Status != Departed {
		d.disconnect(session, Departed)
	}
	d.forget(session)
	return false
}

// continues reports whether the history up to a seq of an epoch is this one.
func (s *State) continues(epoch string, seq int64) bool {
	return epoch == s.Epoch || epoch == s.Former && s.Successor == s.Epoch && seq <= s.MovedAt
}
