// Package cow has a map for millions of small values. Beside Go's own it takes
// little more than half the memory, and it can be frozen without copying them.
package cow

import (
	"hash/maphash"
	"iter"
	"slices"
)

// chunkEntries is how many entries are copied by the first write among them after a Freeze.
const chunkEntries = 512

// A Map belongs to one goroutine. Its zero value is empty.
type Map[V any] struct {
	// The entries lie close together, in the order of their arrival until one is deleted.
	chunks []chunk[V]
	len    int
	// slots finds them, by linear probing. Its length is a power of two.
	slots []slot
}

type chunk[V any] struct {
	entries []entry[V]
	frozen  bool
}

type entry[V any] struct {
	key   string
	value V
}

type slot struct {
	hash uint32
	// number counts the entries from 1, and is 0 in a free slot.
	number uint32
}

// The seed is random, so nobody can choose keys that collide.
var seed = maphash.MakeSeed()

func hashOf(key string) uint32 { return uint32(maphash.String(seed, key)) }

// Len returns the number of keys.
func (m *Map[V]) Len() int { return m.len }

// Get returns the value of a key.
func (m *Map[V]) Get(key string) (value V, ok bool) {
	if m.len == 0 {
		return value, false
	}
	number := m.slots[m.find(key, hashOf(key))].number
	if number == 0 {
		return value, false
	}
	return m.entry(number).value, true
}

// Put sets the value of a key, and returns the one that it had, or else the zero value.
func (m *Map[V]) Put(key string, value V) (old V) {
	if m.len >= len(m.slots)/4*3 {
		m.grow()
	}
	hash := hashOf(key)
	s := &m.slots[m.find(key, hash)]
	if s.number != 0 {
		e := m.writable(s.number)
		old, e.value = e.value, value
		return old
	}
	if m.len%chunkEntries == 0 { // the first chunk grows by steps, since most maps are small
		m.chunks = append(m.chunks, chunk[V]{entries: make([]entry[V], 0, min(m.len, chunkEntries))})
	}
	last := m.thaw(len(m.chunks) - 1)
	last.entries = append(last.entries, entry[V]{key, value})
	m.len++
	*s = slot{hash, uint32(m.len)}
	return old
}

// Delete removes a key, and returns the value that it had, or else the zero value.
func (m *Map[V]) Delete(key string) (old V) {
	old, ok := m.Get(key)
	if !ok {
		return old
	}
	at, last := m.find(key, hashOf(key)), m.writable(uint32(m.len))
	number := m.slots[at].number
	m.slots[m.find(last.key, hashOf(last.key))].number = number
	*m.writable(number) = *last
	*last = entry[V]{}
	m.free(at)

	m.len--
	if end := len(m.chunks) - 1; m.len%chunkEntries == 0 {
		m.chunks = slices.Delete(m.chunks, end, end+1)
	} else {
		m.chunks[end].entries = m.chunks[end].entries[:m.len%chunkEntries]
	}
	return old
}

// All yields each key and value. The map must not change meanwhile.
func (m *Map[V]) All() iter.Seq2[string, V] { return each(m.chunks) }

// Freeze returns what All yields now. Any goroutine may use that, however the map changes.
func (m *Map[V]) Freeze() iter.Seq2[string, V] {
	for i := range m.chunks {
		m.chunks[i].frozen = true
	}
	return each(slices.Clone(m.chunks))
}

func each[V any](chunks []chunk[V]) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, c := range chunks {
			for i := range c.entries {
				if !yield(c.entries[i].key, c.entries[i].value) {
					return
				}
			}
		}
	}
}

func (m *Map[V]) entry(number uint32) *entry[V] {
	return &m.chunks[(number-1)/chunkEntries].entries[(number-1)%chunkEntries]
}

func (m *Map[V]) writable(number uint32) *entry[V] {
	m.thaw(int(number-1) / chunkEntries)
	return m.entry(number)
}

func (m *Map[V]) thaw(i int) *chunk[V] {
	c := &m.chunks[i]
	if c.frozen {
		*c = chunk[V]{entries: slices.Clone(c.entries)}
	}
	return c
}

// find returns the slot of a key, or the free one where it belongs.
func (m *Map[V]) find(key string, hash uint32) uint32 {
	mask := uint32(len(m.slots) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		if s := m.slots[at]; s.number == 0 || s.hash == hash && m.entry(s.number).key == key {
			return at
		}
	}
}

// free empties a slot, and moves up those that a search would no longer reach.
func (m *Map[V]) free(hole uint32) {
	mask := uint32(len(m.slots) - 1)
	for at := (hole + 1) & mask; m.slots[at].number != 0; at = (at + 1) & mask {
		if (at-m.slots[at].hash)&mask >= (at-hole)&mask {
			m.slots[hole], hole = m.slots[at], at
		}
	}
	m.slots[hole] = slot{}
}

func (m *Map[V]) grow() {
	slots := make([]slot, max(8, 2*len(m.slots)))
	mask := uint32(len(slots) - 1)
	for _, s := range m.slots {
		if s.number == 0 {
			continue
		}
		at := s.hash & mask
		for slots[at].number != 0 {
			at = (at + 1) & mask
		}
		slots[at] = s
	}
	m.slots = slots
}
