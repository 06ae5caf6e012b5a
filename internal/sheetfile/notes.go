package sheetfile

import (
	"fmt"

	"github.com/collabhub/collabhub/internal/sheet"
)

const maxNotes = 30

// notes gathers remarks. Each is told once, with its first place and the number of others.
type notes struct {
	order []string
	seen  map[string]*occurrence
}

type occurrence struct {
	first place
	count int
}

// A place is a cell. The zero place is the file as a whole.
type place struct {
	sheet       string
	row, column int
}

func (p place) String() string { return p.sheet + "!" + sheet.CellName(p.row, p.column) }

func (n *notes) add(remark string) { n.addAt(remark, place{}) }

func (n *notes) addAt(remark string, at place) {
	if n.seen == nil {
		n.seen = map[string]*occurrence{}
	}
	if n.seen[remark] == nil {
		n.seen[remark] = &occurrence{first: at}
		n.order = append(n.order, remark)
	}
	n.seen[remark].count++
}

func (n *notes) list() (list []string) {
	for i, remark := range n.order {
		if i == maxNotes-1 && len(n.order) > maxNotes {
			return append(list, fmt.Sprintf("There are %d more notes.", len(n.order)-i))
		}
		switch seen := n.seen[remark]; {
		case seen.first == place{}:
			list = append(list, remark+".")
		case seen.count == 1:
			list = append(list, fmt.Sprintf("%s (%s).", remark, seen.first))
		default:
			list = append(list, fmt.Sprintf("%s (%s and %d more).", remark, seen.first, seen.count-1))
		}
	}
	return list
}
