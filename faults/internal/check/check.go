// Package check judges a document's history by the hub's promises. It shares no code with the hub.
package check

import (
	"fmt"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// A Rule is one thing that must hold.
type Rule string

// Protocol is broken by an answer that no client could expect.
const (
	Protocol     Rule = "protocol"
	Order        Rule = "order"
	Once         Rule = "once"
	Stored       Rule = "stored"
	OneHolder    Rule = "one holder"
	Overwrite    Rule = "overwrite"
	Fences       Rule = "fences"
	Expiry       Rule = "expiry"
	Convergence  Rule = "convergence"
	Ghosts       Rule = "ghosts"
	Linearizable Rule = "linearizable"
)

// A Violation is a place where a rule does not hold.
type Violation struct {
	Rule Rule
	Text string
}

func (v Violation) Error() string { return string(v.Rule) + ": " + v.Text }

type checker struct {
	*history.Document
	// log has the changes up to the first gap. Its index is the seq, so the first is empty.
	log []history.Change
	// causes has the request behind a change, and changeOf the reverse. The request's outcome may be unknown.
	causes   map[int64]*history.Op
	changeOf map[*history.Op]int64

	violations []Violation
}

func (c *checker) fail(rule Rule, format string, args ...any) {
	c.violations = append(c.violations, Violation{rule, c.ID + ": " + fmt.Sprintf(format, args...)})
}

// Document returns all that is wrong with a history, whose log must be whole.
// If a key's history is not linearizable, a picture of it goes to dir.
func Document(doc *history.Document, dir string) []Violation {
	c := &checker{Document: doc, causes: map[int64]*history.Op{}, changeOf: map[*history.Op]int64{}}
	for _, complaint := range doc.Complaints {
		c.fail(Protocol, "%s", complaint)
	}
	c.checkStreams()
	c.checkAnswers()
	c.findCauses()
	c.replay()
	c.checkLinearizable(dir)
	if doc.Ending != nil {
		for _, ghost := range GhostsOf(doc.Ending) {
			c.fail(Ghosts, "%s", ghost)
		}
	}
	return c.violations
}
