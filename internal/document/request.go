package document

import "github.com/collabhub/collabhub/lock"

// An Author is whoever sends a request.
type Author struct {
	// Owner has no Session over REST, and before a join.
	lock.Owner
	// Generation identifies the session's connection.
	Generation int
	// Name and Role come from the token. A session's own take their place.
	Name string
	Role Role
	// Invitation is the one that a guest's token depends on.
	Invitation string
	// Issued is the token's iat, or 0. A session needs none, since a revocation ends it.
	Issued int64
}

// A Request is one thing that an author asks of a document.
type Request struct {
	Author Author
	// ID rises within a session, and makes a repeated request harmless.
	ID int64
	// Once does the same for a request that has no session.
	Once   *Idempotency
	Action Action
}

// An Action is what a request asks for: one of the types in this package.
type Action interface {
	// needs returns the least role that may do this.
	needs() Role
	decide(d *Draft, by Author) Result
}

// A Result answers a request, once its draft is stored.
type Result struct {
	Refusal *Refusal
	// Seq is that of the request's change, or the current one if it made none.
	Seq int64
	// Locks is not nil for a granted Lock or Renew.
	Locks []lock.Lock
	// Session is set by Join and Reauthorize.
	Session Session
	Resumed bool
	// Invitation is set by Invite.
	Invitation *Invitation
	// Stale marks a request from a connection that no longer speaks for its
	// session. It was not decided, and gets no answer.
	Stale bool
}

func refused(code Code, format string, args ...any) Result {
	return Result{Refusal: Refuse(code, format, args...)}
}

// NeedsContent reports whether the parts must be loaded to decide r.
func (s *State) NeedsContent(r Request) bool {
	switch action := r.Action.(type) {
	case Write, Revert, Import:
		return true
	case Create:
		return action.Kind != "" && action.Kind != s.Kind
	}
	return false
}

// Exclusive reports whether r may wipe the document, and so needs a draft of its own.
func (r Request) Exclusive() bool {
	switch r.Action.(type) {
	case Create, Delete, Import, FromBackup:
		return true
	}
	return false
}

// Decide applies the rules to one request.
func (d *Draft) Decide(r Request) Result {
	if r.Author.Session == "" {
		_, restores := r.Action.(FromBackup) // which is the operator's, and no owner's to prevent
		if refusal := d.CheckRevoked(r.Author.User, r.Author.Issued); refusal != nil && !restores {
			return Result{Refusal: refusal}
		}
		if r.Once != nil {
			return d.decideWithReceipt(r)
		}
		return d.perform(r.Action, r.Author)
	}

	session := d.Session(r.Author.Session)
	if !session.Holds(r.Author.Generation) {
		return Result{Stale: true}
	}
	r.Author = session.Author()
	if leave, ok := r.Action.(Leave); ok {
		return d.perform(leave, r.Author)
	}
	return d.decideWithOutcome(r)
}

func (d *Draft) perform(action Action, by Author) Result {
	if refusal := by.Role.Check(action.needs()); refusal != nil {
		return Result{Refusal: refusal}
	}
	_, creates := action.(Create)
	_, imports := action.(Import)
	_, restores := action.(FromBackup)
	if d.Deleted && !creates && !imports && !restores {
		return Result{Refusal: RefuseDeleted()}
	}
	if d.Uninvited(by.Invitation) {
		return Result{Refusal: RefuseUninvited()}
	}
	d.authorName = by.Name
	result := action.decide(d, by)
	result.Seq = d.Seq
	return result
}

// Rejected stands for a request that was refused before it reached the rules.
// It passes through them so that it is answered in order, and remembered.
type Rejected struct {
	Refusal *Refusal
	// Action is what it asked for, if that is known.
	Action Action
}

func (Rejected) needs() Role { return Reader }

func (r Rejected) decide(*Draft, Author) Result { return Result{Refusal: r.Refusal} }
