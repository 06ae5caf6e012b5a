package lock

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
)

// A Table holds the locks of one document. Its lists are sorted by key.
type Table struct {
	byKey   map[string]Lock
	byOwner map[Owner]map[string]struct{}
	// No lock expires before this, so most calls to Overdue look at none.
	earliest int64
}

// NewTable returns a table with no locks.
func NewTable() *Table {
	return &Table{
		byKey:    map[string]Lock{},
		byOwner:  map[Owner]map[string]struct{}{},
		earliest: math.MaxInt64,
	}
}

// Get returns the lock on exactly this key.
func (t *Table) Get(key string) (Lock, bool) {
	l, ok := t.byKey[key]
	return l, ok
}

// Put records a lock, replacing any on its key.
func (t *Table) Put(l Lock) {
	if old, ok := t.byKey[l.Key]; ok && old.Owner != l.Owner {
		t.Remove(l.Key)
	}
	t.byKey[l.Key] = l
	if t.byOwner[l.Owner] == nil {
		t.byOwner[l.Owner] = map[string]struct{}{}
	}
	t.byOwner[l.Owner][l.Key] = struct{}{}
	t.earliest = min(t.earliest, l.Expires)
}

// Remove forgets the lock on key, if there is one.
func (t *Table) Remove(key string) {
	l, ok := t.byKey[key]
	if !ok {
		return
	}
	delete(t.byKey, key)
	delete(t.byOwner[l.Owner], key)
	if len(t.byOwner[l.Owner]) == 0 {
		delete(t.byOwner, l.Owner)
	}
}

// Len returns the number of locks.
func (t *Table) Len() int { return len(t.byKey) }

// Count returns the number of locks that owner holds.
func (t *Table) Count(owner Owner) int { return len(t.byOwner[owner]) }

// All returns every lock.
func (t *Table) All() []Lock {
	return t.filter(func(Lock) bool { return true })
}

// Keys yields the keys of all locks, in no order.
func (t *Table) Keys() iter.Seq[string] { return maps.Keys(t.byKey) }

// HeldBy returns owner's locks.
func (t *Table) HeldBy(owner Owner) []Lock {
	locks := make([]Lock, 0, t.Count(owner))
	for key := range t.byOwner[owner] {
		locks = append(locks, t.byKey[key])
	}
	return sorted(locks)
}

// On returns the locks on exactly these keys.
func (t *Table) On(keys []string) []Lock {
	var locks []Lock
	for _, key := range keys {
		if l, ok := t.byKey[key]; ok {
			locks = append(locks, l)
		}
	}
	return slices.Compact(sorted(locks))
}

func (t *Table) filter(keep func(Lock) bool) []Lock {
	locks := []Lock{}
	for _, l := range t.byKey {
		if keep(l) {
			locks = append(locks, l)
		}
	}
	return sorted(locks)
}

func sorted(locks []Lock) []Lock {
	slices.SortFunc(locks, func(a, b Lock) int { return cmp.Compare(a.Key, b.Key) })
	return locks
}
