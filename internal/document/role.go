package document

import "slices"

// A Role says what a user may do in a document.
type Role string

// Each role includes those before it.
const (
	Reader Role = "reader"
	Editor Role = "editor"
	Owner  Role = "owner"
	Admin  Role = "admin"
)

var ranking = []Role{Reader, Editor, Owner, Admin}

// Includes reports whether r may do all that other may. An unknown role may do nothing.
func (r Role) Includes(other Role) bool {
	return slices.Index(ranking, r) >= slices.Index(ranking, other)
}

// Check refuses what needs more than r.
func (r Role) Check(needed Role) *Refusal {
	if !r.Includes(needed) {
		return Refuse(Forbidden, "this needs the role %s, and the token gives %s", needed, r)
	}
	return nil
}
