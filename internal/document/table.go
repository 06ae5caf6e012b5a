package document

import (
	"iter"
	"maps"
	"slices"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// A Table is one keyed collection of a document's stored rows.
type Table int

// The tables of a document.
const (
	Parts Table = iota
	Members
	Locks
	Asks
	Sessions
	Outcomes
	Receipts
	Invitations
	Revocations
	tableCount
)

// PresenceTables lists every table but the parts. They are small, and loaded together.
var PresenceTables = []Table{Members, Locks, Asks, Sessions, Outcomes, Receipts, Invitations, Revocations}

// privateTables are those that no change describes, so log entries carry their rows.
var privateTables = []Table{Sessions, Outcomes, Receipts, Invitations, Revocations}

// Expires reports whether the table ends when its document falls out of use.
func (t Table) Expires() bool { return t != Parts && t != Revocations }

func (t Table) String() string {
	return [...]string{"parts", "members", "locks", "asks", "sessions", "outcomes", "receipts", "invitations", "revocations"}[t]
}

// A Row is one stored record. A nil Value removes it.
type Row struct {
	Key   string
	Value []byte
}

// table is what storing and undoing need of any table, whatever its rows hold.
type table interface {
	restore(key string, value []byte) error
	changed() []Row
	all() []Row
	rollback()
	settle()
}

// table returns nil for parts that are not loaded.
func (s *State) table(name Table) table {
	switch name {
	case Members:
		return &s.members
	case Locks:
		return &s.locks
	case Asks:
		return &s.asks
	case Invitations:
		return &s.invitations
	case Revocations:
		return &s.revocations
	case Sessions:
		return &s.sessions
	case Outcomes:
		return &s.outcomes
	case Receipts:
		return &s.receipts
	}
	if s.content == nil {
		return nil
	}
	return s.content
}

func (s *State) eachTable(do func(Table, table)) {
	for name := range tableCount {
		if t := s.table(name); t != nil {
			do(name, t)
		}
	}
}

// rows is a keyed collection that keeps its own indexes.
type rows[V any] interface {
	get(key string) (V, bool)
	put(key string, value V)
	remove(key string)
	keys() iter.Seq[string]
}

// plainRows need no index.
type plainRows[V any] map[string]V

func (r plainRows[V]) get(key string) (V, bool) { //nolint:unused // it is, through rows
	value, ok := r[key]
	return value, ok
}
func (r plainRows[V]) put(key string, value V) { r[key] = value }      //nolint:unused // it is, through rows
func (r plainRows[V]) keys() iter.Seq[string]  { return maps.Keys(r) } //nolint:unused // it is, through rows
func (r plainRows[V]) remove(key string)       { delete(r, key) }      //nolint:unused // it is, through rows

// A journal records the changes made to its rows, so that a draft can be
// stored, or undone when another replica has committed first.
type journal[V any, R rows[V]] struct {
	rows R
	undo []undo[V]
}

type undo[V any] struct {
	key     string
	value   V
	existed bool
}

func (j *journal[V, R]) put(key string, value V) {
	j.remember(key)
	j.rows.put(key, value)
}

func (j *journal[V, R]) remove(key string) {
	j.remember(key)
	j.rows.remove(key)
}

func (j *journal[V, R]) remember(key string) {
	value, existed := j.rows.get(key)
	j.undo = append(j.undo, undo[V]{key, value, existed})
}

func (j *journal[V, R]) rollback() {
	for _, u := range slices.Backward(j.undo) {
		if u.existed {
			j.rows.put(u.key, u.value)
		} else {
			j.rows.remove(u.key)
		}
	}
	j.settle()
}

func (j *journal[V, R]) settle() { j.undo = nil }

func (j *journal[V, R]) changed() []Row {
	return j.encodeChanged(func(value V) []byte { return rawjson.Marshal(&value) })
}

func (j *journal[V, R]) all() (rows []Row) {
	for key := range j.rows.keys() {
		value, _ := j.rows.get(key)
		rows = append(rows, Row{key, rawjson.Marshal(&value)})
	}
	return rows
}

func (j *journal[V, R]) encodeChanged(encode func(V) []byte) []Row {
	if len(j.undo) == 0 {
		return nil
	}
	keys := make([]string, len(j.undo))
	for i := range j.undo {
		keys[i] = j.undo[i].key
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)

	changed := make([]Row, len(keys))
	for i, key := range keys {
		changed[i].Key = key
		if value, ok := j.rows.get(key); ok {
			changed[i].Value = encode(value)
		}
	}
	return changed
}

func (j *journal[V, R]) restore(key string, text []byte) error {
	if text == nil {
		j.rows.remove(key)
		return nil
	}
	var value V
	if err := rawjson.Unmarshal(text, &value); err != nil {
		return err
	}
	j.rows.put(key, value)
	return nil
}
