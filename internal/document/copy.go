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
		b.Rows[name] = s.Rows(name)
	}
	return b
}

// Rows returns one of the PresenceTables as it is stored.
func (s *State) Rows(name Table) []Row { return s.table(name).all() }

// Patches reports whether a document's parts at an earlier seq lack only what PartsSince yields.
func (s *State) Patches(earlier Meta, seq int64) bool {
	// What an earlier server has beyond the move is the lost side of a fork.
	onTheWay := earlier.Moves == s.Moves || earlier.Moves+1 == s.Moves && seq <= s.MovedAt
	return onTheWay && earlier.Epoch == s.Epoch && earlier.Deletions == s.Deletions && earlier.Floor == s.Floor
}

// PartsSince yields the rows of the parts that were set or deleted after a seq. They must be loaded.
func (s *State) PartsSince(seq int64) iter.Seq[Row] { return s.content.since(seq) }

func (c *content) all() []Row { return slices.Collect(c.since(-1)) }

func (c *content) since(seq int64) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for key, r := range c.rows.byKey.All() {
			if r.version > seq && !yield(Row{key, r.encode()}) {
				return
			}
		}
	}
}
