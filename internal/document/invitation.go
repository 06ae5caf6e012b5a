package document

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/collabhub/collabhub/lock"
)

// The bounds of a document's invitations.
const (
	DefaultInvitationTTL = 7 * 24 * time.Hour
	MaxInvitationTTL     = 90 * 24 * time.Hour
	maxInvitations       = 100
)

// An Invitation lets whoever has its code into one document, as a new user.
type Invitation struct {
	ID      string `json:"id"`
	Role    Role   `json:"role"`
	By      string `json:"by"`
	Created int64  `json:"created"`
	Expires int64  `json:"expires"`
	// Closed is set by a revocation. The code then lets in no more guests.
	Closed bool `json:"closed,omitzero"`
	// Key signs the code and the guests' tokens. It never leaves the hub, and
	// since it is kept with the document, it works on every replica and dies with it.
	Key string `json:"key,omitzero"`
}

// GuestPrefix begins the user id of everyone who came by an invitation.
func GuestPrefix(invitation string) string { return "guest:" + invitation + ":" }

// RefuseUninvited returns the refusal for an invitation that does not hold.
func RefuseUninvited() *Refusal {
	return Refuse(Forbidden, "the invitation has been withdrawn or closed, or has expired, or its document has been deleted")
}

// Uninvited reports whether a guest's invitation has gone. It is false for the empty id of anyone else.
func (s *State) Uninvited(invitation string) bool {
	_, holds := s.invitations.rows[invitation]
	return invitation != "" && !holds
}

// Invitations returns those that hold at a time, the oldest first.
func (s *State) Invitations(now time.Time) []Invitation {
	var current []Invitation
	for _, invitation := range s.invitations.rows {
		if invitation.Expires > now.UnixMilli() {
			current = append(current, invitation)
		}
	}
	slices.SortFunc(current, func(a, b Invitation) int { return cmp.Or(cmp.Compare(a.Created, b.Created), cmp.Compare(a.ID, b.ID)) })
	return current
}

// Invite makes an invitation, with an ID and a Key that the caller has drawn at random.
type Invite struct {
	ID, Key string
	Role    Role
	TTL     time.Duration
}

func (Invite) needs() Role { return Owner }

func (i Invite) decide(d *Draft, by Author) Result {
	if i.Role != Reader && i.Role != Editor {
		return refused(Invalid, `an invitation's role is "reader" or "editor"`)
	}
	if len(d.Invitations(d.now)) >= maxInvitations {
		return refused(TooLarge, "a document may have %d invitations; withdraw one first", maxInvitations)
	}
	for id, old := range d.invitations.rows {
		if old.Expires <= d.at {
			d.invitations.remove(id)
		}
	}
	invitation := Invitation{ID: i.ID, Key: i.Key, Role: i.Role, By: by.Name, Created: d.at, Expires: d.at + i.TTL.Milliseconds()}
	d.invitations.put(i.ID, invitation)
	d.keep(invitation.Expires)
	return Result{Invitation: &invitation}
}

// Uninvite withdraws an invitation, and puts out those who came by it.
type Uninvite struct{ ID string }

func (Uninvite) needs() Role { return Owner }

func (u Uninvite) decide(d *Draft, by Author) Result {
	if u.ID == "" {
		return refused(Invalid, "an invitation's id cannot be empty") // it would match everyone who is no guest
	}
	if d.Uninvited(u.ID) {
		return Result{}
	}
	d.invitations.remove(u.ID)
	for _, session := range d.sessions.rows.filter(func(s Session) bool { return s.Invitation == u.ID && s.Status != Departed }) {
		d.disconnect(session, Departed)
	}
	overREST := slices.DeleteFunc(d.Locks(), func(l lock.Lock) bool { return !strings.HasPrefix(l.User, GuestPrefix(u.ID)) })
	if len(overREST) > 0 {
		d.emit(&Change{Owner: by.Owner, Name: by.Name, Unlocked: lock.End(overREST, lock.Forced)})
	}
	return Result{}
}
