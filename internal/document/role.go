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
