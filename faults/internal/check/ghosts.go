package check

import (
	"fmt"
	"slices"

	"github.com/collabhub/collabhub/faults/internal/history"
)

// GhostsOf describes the members and locks that should have gone, and the members that should not have.
func GhostsOf(e *history.Ending) (ghosts []string) {
	for _, member := range e.Members {
		if !slices.Contains(e.Present, member.Session) {
			ghosts = append(ghosts, fmt.Sprintf("%s is still shown as session %s", member.User, member.Session))
		}
	}
	for _, l := range e.Locks {
		if !slices.Contains(e.Present, l.Session) {
			ghosts = append(ghosts, fmt.Sprintf("%s still holds %s as %s", l.User, l.Key, l.Owner()))
		}
	}
	for _, session := range e.Present {
		if !slices.ContainsFunc(e.Members, func(member history.Author) bool { return member.Session == session }) {
			ghosts = append(ghosts, fmt.Sprintf("session %s is connected, but not shown", session))
		}
	}
	return ghosts
}
