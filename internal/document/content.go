package document

import (
	"bytes"
	"errors"
	"iter"
	"slices"
	"strconv"
	"unique"

	"github.com/collabhub/collabhub/internal/cow"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// A Part is one value of a document. A deleted part has no Value.
type Part struct {
	Key     string        `json:"key"`
	Version int64         `json:"version"`
	Value   rawjson.Value `json:"value,omitzero"`
}

// A revision is a part's latest value, or its tombstone, and who wrote it.
type revision struct {
	value   rawjson.Value
	version int64
	writer  unique.Handle[string] // a session, or "" for REST
	// earlier is the last version by anyone but writer.
	earlier int64
}

// lastByOthers returns the last version that session did not write itself.
func (r revision) lastByOthers(session string) int64 {
	if session != "" && r.writer.Value() == session {
		return r.earlier
	}
	return r.version
}

// encode writes "version earlier writer value".
func (r revision) encode() []byte {
	text := make([]byte, 0, len(r.value)+64)
	text = append(strconv.AppendInt(text, r.version, 10), ' ')
	text = append(strconv.AppendInt(text, r.earlier, 10), ' ')
	text = append(append(text, r.writer.Value()...), ' ')
	return append(text, r.value...)
}

var errMalformedPart = errors.New("a stored part is malformed")

// A revisionParser remembers the last revision's stamp, which all parts of one paste or import share.
type revisionParser struct {
	stamp []byte
	last  revision
}

func (p *revisionParser) parse(text []byte) (revision, error) {
	if p.stamp == nil || !bytes.HasPrefix(text, p.stamp) {
		if err := p.parseStamp(text); err != nil {
			return revision{}, err
		}
	}
	r := p.last
	if value := text[len(p.stamp):]; len(value) > 0 {
		r.value = bytes.Clone(value)
	}
	return r, nil
}

func (p *revisionParser) parseStamp(text []byte) error {
	space := []byte{' '}
	versionText, rest, _ := bytes.Cut(text, space)
	earlierText, rest, _ := bytes.Cut(rest, space)
	writer, value, complete := bytes.Cut(rest, space)
	version, versionErr := strconv.ParseInt(string(versionText), 10, 64)
	earlier, earlierErr := strconv.ParseInt(string(earlierText), 10, 64)
	if !complete || versionErr != nil || earlierErr != nil {
		return errMalformedPart
	}
	p.stamp = append(p.stamp[:0], text[:len(text)-len(value)]...)
	p.last = revision{version: version, earlier: earlier, writer: unique.Make(string(writer))}
	return nil
}

// partRows holds the revisions and their totals.
type partRows struct {
	byKey cow.Map[revision]
	live  int
	bytes int
}

func (p *partRows) get(key string) (revision, bool) { return p.byKey.Get(key) }

func (p *partRows) keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		p.byKey.All()(func(key string, _ revision) bool { return yield(key) })
	}
}

func (p *partRows) put(key string, r revision) {
	p.count(key, p.byKey.Put(key, r), -1)
	p.count(key, r, +1)
}

func (p *partRows) remove(key string) { p.count(key, p.byKey.Delete(key), -1) }

func (p *partRows) count(key string, r revision, sign int) {
	if r.value != nil {
		p.live += sign
		p.bytes += sign * (len(key) + len(r.value))
	}
}

func (p *partRows) tombstones() int { return p.byKey.Len() - p.live }

type content struct {
	journal[revision, *partRows]
	parser revisionParser
}

func newContent() *content {
	c := &content{}
	c.rows = &partRows{}
	return c
}

func (c *content) changed() []Row { return c.encodeChanged(revision.encode) }

func (c *content) restore(key string, text []byte) error {
	r, err := c.parser.parse(text)
	if err == nil {
		c.rows.put(key, r)
	}
	return err
}

// write applies the parts of a change. A paged load may have seen a part at a
// later version already, which then stays.
func (c *content) write(change *Change, floor int64) {
	count := len(change.Set) + len(change.Deleted)
	if count == 0 {
		return
	}
	c.undo = slices.Grow(c.undo, count)
	writer := unique.Make(change.Session)
	write := func(key string, value rawjson.Value) {
		old, existed := c.rows.get(key)
		r := revision{value: value, version: change.Seq, writer: writer, earlier: floor}
		if existed {
			if old.version >= change.Seq {
				return
			}
			r.earlier = old.lastByOthers(change.Session)
		}
		c.undo = append(c.undo, undo[revision]{key, old, existed})
		c.rows.put(key, r)
	}
	for _, row := range change.Set {
		write(row.Key, row.Value)
	}
	for _, key := range change.Deleted {
		write(key, nil)
	}
}

// medianTombstone returns the floor that would prune half of the tombstones.
func (c *content) medianTombstone() int64 {
	versions := make([]int64, 0, c.rows.tombstones())
	for _, r := range c.rows.byKey.All() {
		if r.value == nil {
			versions = append(versions, r.version)
		}
	}
	slices.Sort(versions)
	return versions[len(versions)/2]
}

func (c *content) prune(floor int64) {
	for key, r := range c.rows.byKey.Freeze() {
		if r.value == nil && r.version <= floor {
			c.remove(key)
		}
	}
}

// HasContent reports whether the parts are loaded.
func (s *State) HasContent() bool { return s.content != nil }

// LoadContent fills the parts from scan. They may be newer than s.Seq, so the
// caller applies the log up to the store's head before using them, or else
// calls DropContent.
func (s *State) LoadContent(scan func(row func(key string, value []byte) error) error) error {
	loaded := newContent()
	if err := scan(loaded.restore); err != nil {
		return err
	}
	s.content = loaded
	return nil
}

// DropContent unloads the parts.
func (s *State) DropContent() { s.content = nil }

// A Snapshot is a document's parts at one seq, in no order. It never changes,
// so any goroutine may read it.
type Snapshot struct {
	Len       int
	revisions iter.Seq2[string, revision]
}

// Parts yields each part that has a value.
func (s *Snapshot) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		s.revisions(func(key string, r revision) bool {
			return r.value == nil || yield(Part{Key: key, Version: r.version, Value: r.value})
		})
	}
}

// All yields each key and value.
func (s *Snapshot) All() iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		s.Parts()(func(part Part) bool { return yield(part.Key, part.Value) })
	}
}

// Snapshot returns the current parts, which must be loaded. It copies none of them.
func (s *State) Snapshot() *Snapshot {
	return &Snapshot{Len: s.content.rows.live, revisions: s.content.rows.byKey.Freeze()}
}

// part returns a key's current value, or the version at which it was last known to be absent.
func (s *State) part(key string) Part {
	if r, ok := s.content.rows.get(key); ok {
		return Part{Key: key, Version: r.version, Value: r.value}
	}
	return Part{Key: key, Version: s.Floor}
}

// changedSince reports whether anyone but session may have written key after base.
func (s *State) changedSince(key string, base int64, session string) bool {
	if r, ok := s.content.rows.get(key); ok {
		return r.lastByOthers(session) > base
	}
	return s.Floor > base
}
