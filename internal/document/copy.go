package document

import (
	"iter"
	"slices"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// Copy returns a batch that gives a store everything of the state but its parts.
func (s *State) Copy() *Batch {
	b := &Batch{Effects: Effects{Wiped: WipePresence}, Meta: rawjson.Marshal(&s.Meta), Retained: true, Listed: s.Created, Era: s.Era()}
	for _, name := range PresenceTables {
		b.Rows[name] = s.table(name).all()
	}
	return b
}

// Patches reports whether the parts of an earlier point of this history lack only what PartsSince yields.
func (s *State) Patches(earlier Meta) bool {
	return earlier.Epoch == s.Epoch && earlier.Deletions == s.Deletions && earlier.Floor == s.Floor
}

// PartsSince yields the rows of the parts that were set or deleted after a seq. They must be loaded.
func (s *State) PartsSince(seq int64) iter.Seq[Row] { return s.content.since(seq) }

func (c *content) all() []Row { return slices.Collect(c.since(-1)) }

func (c *content) since(seq int64) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for key, r := range c.rows.byKey {
			if r.version > seq && !yield(Row{key, r.encode()}) {
				return
			}
		}
	}
}
