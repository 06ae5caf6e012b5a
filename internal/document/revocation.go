package document

import (
	"slices"

	"github.com/collabhub/collabhub/lock"
)

// maxRevocations bounds a table that never shrinks, because a token may last any time.
const maxRevocations = 10_000

// A Revocation is the last Unix second whose tokens are refused for one user.
type Revocation int64

// Covers reports whether it refuses a token that was issued in a Unix second, which is 0 if the token does not say.
func (r Revocation) Covers(issued int64) bool { return issued <= int64(r) }

// RefuseRevoked returns the refusal for a token that a revocation covers.
func RefuseRevoked() *Refusal {
	return Refuse(Forbidden, "access to this document has been revoked; only a token that was issued since, and has an iat, is accepted")
}

// CheckRevoked refuses a user's token if it dates from before their revocation.
func (s *State) CheckRevoked(user string, issued int64) *Refusal {
	if r, revoked := s.revocations.rows[user]; revoked && r.Covers(issued) {
		return RefuseRevoked()
	}
	return nil
}

// RevokedBeyond lists the users of whose latest revocation another state does not know.
func (s *State) RevokedBeyond(other *State) (users []string) {
	for user, r := range s.revocations.rows {
		if r > other.revocations.rows[user] {
			users = append(users, user)
		}
	}
	return users
}

// Revoke puts a user out, and refuses the tokens that they have been given so far.
type Revoke struct{ User string }

func (Revoke) needs() Role { return Owner }

func (r Revoke) decide(d *Draft, by Author) Result {
	if _, again := d.revocations.rows[r.User]; !again && len(d.revocations.rows) >= maxRevocations {
		return refused(TooLarge, "a document keeps the revocations of %d users", maxRevocations)
	}
	d.revoke(r.User, Revocation(d.now.Unix()))
	// Whoever has a code comes in as a new user, so any of them could undo this.
	for id, invitation := range d.invitations.rows {
		invitation.Closed = true
		d.invitations.put(id, invitation)
	}

	sessions := d.sessions.rows.filter(func(s Session) bool { return s.User == r.User && s.Status != Departed })
	held := slices.DeleteFunc(d.Locks(), func(l lock.Lock) bool { return l.User != r.User })
	change := &Change{Owner: by.Owner, Name: by.Name, Unlocked: lock.End(held, lock.Forced)}
	for _, session := range sessions {
		change.Unasked = append(change.Unasked, d.wishesOf(session.Session)...) // or a key would pass to their other tab
	}
	if len(change.Unlocked)+len(change.Unasked) > 0 {
		d.emit(change)
	}
	for _, session := range sessions {
		session.Revoked = true
		d.disconnect(session, Departed)
	}
	return Result{}
}

// revoke never lowers a revocation.
func (d *Draft) revoke(user string, r Revocation) {
	d.revocations.put(user, max(r, d.revocations.rows[user]))
	d.Revokes, d.Permanent = true, true
}

// carryRevocations takes them past a wipe.
func (d *Draft) carryRevocations(old map[string]Revocation) {
	for user, r := range old {
		d.revoke(user, r)
	}
}
