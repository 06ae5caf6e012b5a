package document

import (
	"slices"
	"time"

	"github.com/collabhub/collabhub/lock"
)

// Lock asks for keys, all or none.
type Lock struct {
	Keys     []string
	TTL      time.Duration // zero if the author named none
	Takeover bool
}

func (Lock) needs() Role { return Editor }

func (l Lock) decide(d *Draft, by Author) Result {
	table := d.locks.rows
	fence := lock.NextFence(d.Fence, d.now)
	grant, blockers := table.Acquire(lock.Claim{
		Owner: by.Owner, Name: by.Name, Keys: l.Keys,
		TTL: l.TTL, DefaultTTL: d.settings.LockTTL, Takeover: l.Takeover, Fence: fence,
	}, d.now)
	held := table.Count(by.Owner) + grant.New
	switch {
	case len(blockers) > 0:
		return Result{Refusal: refuseLocked(blockers)}
	case held > d.settings.LockKeys:
		return Result{Refusal: Refuse(TooLarge, "an owner may hold %d lock keys, and this would make %d", d.settings.LockKeys, held).Past(LockKeysLimit)}
	case table.Len()+grant.New-len(grant.Taken) > maxLocks:
		return refused(TooLarge, "a document may have %d locks", maxLocks)
	}

	if grant.New > 0 {
		d.Fence = fence
	}
	change := &Change{Owner: by.Owner, Unlocked: grant.Taken, Locked: grant.Locks, Renewed: held > len(grant.Locks)}
	if len(grant.Taken) > 0 {
		change.Name = by.Name
	}
	d.emit(change)
	return Result{Locks: grant.Locks}
}

// Unlock releases the author's locks or, with Force, anyone's.
type Unlock struct {
	Keys  []string // nil for all of them
	Force bool
}

func (u Unlock) needs() Role {
	if u.Force {
		return Admin
	}
	return Editor
}

func (u Unlock) decide(d *Draft, by Author) Result {
	var ending []lock.Lock
	switch {
	case u.Force && u.Keys == nil:
		ending = d.locks.rows.All()
	case u.Force:
		ending = d.locks.rows.On(u.Keys)
	case u.Keys == nil:
		ending = d.locks.rows.HeldBy(by.Owner)
	default:
		ending = d.ownLocks(by.Owner, u.Keys)
	}
	if len(ending) == 0 {
		return Result{}
	}

	change := &Change{Owner: by.Owner, Unlocked: lock.End(ending, lock.Released)}
	for i, l := range ending {
		if l.Owner != by.Owner {
			change.Unlocked[i].Reason, change.Name = lock.Forced, by.Name
		}
	}
	d.emit(change)
	return Result{}
}

// Renew restarts the TTL of all the author's locks.
type Renew struct{}

func (Renew) needs() Role { return Editor }

func (Renew) decide(d *Draft, by Author) Result {
	if d.locks.rows.Count(by.Owner) > 0 {
		d.emit(&Change{Owner: by.Owner, Renewed: true})
	}
	return Result{Locks: d.locks.rows.HeldBy(by.Owner)}
}

func (s *State) ownLocks(owner lock.Owner, keys []string) []lock.Lock {
	return slices.DeleteFunc(s.locks.rows.On(keys), func(l lock.Lock) bool { return l.Owner != owner })
}

func (s *State) releaseAll(owner lock.Owner, reason lock.Reason) []lock.Release {
	return lock.End(s.locks.rows.HeldBy(owner), reason)
}
