package document

import (
	"time"

	"github.com/collabhub/collabhub/lock"
)

// A Ticket identifies a session, and proves the right to resume it.
type Ticket struct {
	Session string
	Secret  string // a digest
	// Deletions is the document's count when the session began.
	Deletions int
}

// Join starts a session, or resumes one.
type Join struct {
	Replica string
	// Fresh is used unless Resume is usable.
	Fresh  Ticket
	Resume *Ticket
	// Epoch and Seen are where the client says that it has got to. Seen may be nil.
	Epoch string
	Seen  *int64
}

func (Join) needs() Role { return Reader }

func (j Join) decide(d *Draft, by Author) Result {
	session := Session{Member: Member{Session: j.Fresh.Session, User: by.User}, Secret: j.Fresh.Secret, Invitation: by.Invitation}
	resumed := false
	if j.Resume != nil {
		if j.Resume.Deletions < d.Deletions {
			return Result{Refusal: RefuseDeleted()}
		}
		if old := d.Session(j.Resume.Session); old.User == by.User && old.Secret == j.Resume.Secret && d.checkHorizon(old, j) {
			session, resumed = old, true
		}
	}
	if !session.present() && d.sessions.rows.present >= d.settings.Connections {
		return Result{Refusal: Refuse(RateLimited, "a document takes %d connections", d.settings.Connections).Past(ConnectionsLimit)}
	}

	before := session
	if !session.present() {
		session.Since = d.at
		session.Unlisted = d.sessions.rows.listedReaders >= ListedReaders
	}
	session.Generation++
	session.Revoked = false
	session.Status, session.Replica, session.Until, session.Horizon = Connected, j.Replica, 0, 0
	return Result{Session: d.identify(before, session, by.Name, by.Role), Resumed: resumed}
}

// Reauthorize gives a session the name and role of a fresh token.
type Reauthorize struct {
	Name   string
	Role   Role
	Issued int64
}

func (Reauthorize) needs() Role { return Reader }

func (r Reauthorize) decide(d *Draft, by Author) Result {
	if refusal := d.CheckRevoked(by.User, r.Issued); refusal != nil {
		return Result{Refusal: refusal}
	}
	session := d.Session(by.Session)
	return Result{Session: d.identify(session, session, r.Name, r.Role)}
}

// identify stores a connected session under a name and role, and tells the others what is new to them.
func (d *Draft) identify(before, session Session, name string, role Role) Session {
	session.Name, session.Role = name, role
	session.Unlisted = session.Unlisted && role == Reader
	if session != before {
		d.sessions.put(session.Session, session)
	}

	change := &Change{Owner: session.owner()}
	if !role.Includes(Editor) {
		change.Unlocked, change.Unasked = d.releaseAll(session.owner(), lock.Forced), d.wishesOf(session.Session)
	}
	if session.listed() && (!before.listed() || session.Member != before.Member) {
		change.Joined = []Member{session.Member}
	}
	d.announce(change)
	return session
}

// Leave ends a session's connection.
type Leave struct {
	// As is Departed after a close frame, Broken without one, and Moving when the hub sends the client elsewhere.
	As Status
}

func (Leave) needs() Role { return Reader }

func (l Leave) decide(d *Draft, by Author) Result {
	d.disconnect(d.Session(by.Session), l.As)
	return Result{}
}

// Evict removes everyone who was connected to a replica that has died.
func (d *Draft) Evict(replica string) {
	for _, session := range d.ConnectedTo(replica) {
		d.disconnect(session, Departed)
	}
}

func (d *Draft) disconnect(session Session, as Status) {
	change := &Change{Owner: session.owner()}
	if session.listed() && as != Moving {
		change.Left = []Departure{{Session: session.Session, User: session.User}}
	}
	if as != Moving {
		change.Unasked = d.wishesOf(session.Session)
	}
	session.Status, session.Replica = as, ""
	if as == Departed {
		change.Unlocked = d.releaseAll(session.owner(), lock.Left)
		session.Until = d.deadline(ResumeFor, time.Minute)
	} else {
		session.Until = d.deadline(Grace, 100*time.Millisecond)
	}
	d.sessions.put(session.Session, session)
	d.announce(change)
}

// announce emits a change of presence, merged into the one before where it can
// be, so that a crowd arriving or leaving makes few changes.
func (d *Draft) announce(change *Change) {
	if len(change.Joined)+len(change.Left)+len(change.Unlocked)+len(change.Unasked) == 0 {
		return
	}
	// Clients apply left before joined, so one change cannot say "joined, then left".
	if d.arrivals == nil || len(change.Left) > 0 && d.arrivals[change.Session] {
		d.open(change)
		d.arrivals = map[string]bool{}
	} else {
		if last := d.changes[len(d.changes)-1]; last.Owner != change.Owner {
			last.Owner = lock.Owner{}
		}
		d.amend(change)
	}
	if len(change.Joined) > 0 {
		d.arrivals[change.Session] = true
	}
	if len(change.Unlocked) > 0 {
		d.handOver()
	}
}
