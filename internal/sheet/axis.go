// Package sheet defines the content of a workbook: its keys, cells, styles and
// formulas, and the ids by which rows and columns keep their identity when
// others are inserted or deleted. It is pure, and knows nothing of locks or versions.
package sheet

import (
	"cmp"
	"errors"
	"slices"
	"sort"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// A new sheet has as many rows and columns as Excel's. Each one's id is its index.
const (
	MaxRows    = 1 << 20
	MaxColumns = 1 << 14
)

// A Run is consecutive ids: the first, and their number. In an Axis, a negative number marks them as deleted.
type Run [2]int

func (r Run) size() int  { return max(r[1], -r[1]) }
func (r Run) end() int   { return r[0] + r.size() }
func (r Run) live() bool { return r[1] > 0 }

// An Axis is the order of a sheet's rows or columns. Deleted ones keep their
// place, so that a range still knows what lay between its ends. It never changes.
type Axis struct {
	runs []Run
	// before counts the live ids before each run, and then all of them.
	before []int
	// byID lists the runs' indexes in order of their ids, which have no gaps.
	byID []int
}

// ParseAxis reads a stored axis. Without one, it returns that of a new sheet of this size.
func ParseAxis(stored []byte, size int) (*Axis, error) {
	if stored == nil {
		return newAxis([]Run{{0, size}}), nil
	}
	var runs []Run
	if err := rawjson.Unmarshal(stored, &runs); err != nil {
		return nil, err
	}
	return newAxis(runs), nil
}

func newAxis(runs []Run) *Axis {
	a := &Axis{before: []int{0}}
	for _, r := range runs {
		last := len(a.runs) - 1
		switch {
		case r[1] == 0:
		case last >= 0 && a.runs[last].end() == r[0] && a.runs[last].live() == r.live():
			a.runs[last][1] += r[1]
		default:
			a.runs = append(a.runs, r)
		}
	}
	for i, r := range a.runs {
		a.before, a.byID = append(a.before, a.before[i]+max(r[1], 0)), append(a.byID, i)
	}
	slices.SortFunc(a.byID, func(i, j int) int { return cmp.Compare(a.runs[i][0], a.runs[j][0]) })
	return a
}

// Encode returns the axis as it is stored.
func (a *Axis) Encode() []byte { return rawjson.Marshal(a.runs) }

// Len returns the number of live ids.
func (a *Axis) Len() int { return a.before[len(a.runs)] }

// Has reports whether id has ever been given out.
func (a *Axis) Has(id int) bool { return id >= 0 && id < a.next() }

func (a *Axis) next() int { return a.runs[a.byID[len(a.byID)-1]].end() }

func (a *Axis) runOf(id int) int {
	return a.byID[sort.Search(len(a.byID), func(i int) bool { return a.runs[a.byID[i]].end() > id })]
}

// Index returns the number of live ids before id, and whether id is live itself.
func (a *Axis) Index(id int) (index int, live bool) {
	if !a.Has(id) {
		return 0, false
	}
	i := a.runOf(id)
	if r := a.runs[i]; r.live() {
		return a.before[i] + id - r[0], true
	}
	return a.before[i], false
}

// ID returns the live id at an index below Len.
func (a *Axis) ID(index int) int {
	i := sort.Search(len(a.runs), func(i int) bool { return a.before[i+1] > index })
	return a.runs[i][0] + index - a.before[i]
}

// Span returns the first and last index that are live from one id to another, if any are.
func (a *Axis) Span(from, to int) (first, last int, ok bool) {
	first, _ = a.Index(from)
	last, live := a.Index(to)
	if !live {
		last--
	}
	return first, last, a.Has(from) && a.Has(to) && first <= last
}

// Start stands for the place before the first id.
const Start = -1

// maxID keeps ids, and sums of them, well within what JavaScript holds exactly.
const maxID = 1 << 30

// Insert adds count new ids right after one, which may have been deleted.
func (a *Axis) Insert(after, count int) (*Axis, error) {
	if after != Start && !a.Has(after) || count < 1 || count > MaxRows || a.next()+count > maxID {
		return nil, errors.New(`an insert needs "after", an id or null, and a count from 1 to 1048576`)
	}
	fresh := Run{a.next(), count}
	if after == Start {
		return newAxis(slices.Concat([]Run{fresh}, a.runs)), nil
	}
	i := a.runOf(after)
	head, tail := a.runs[i].cut(after + 1)
	return newAxis(slices.Concat(a.runs[:i], []Run{head, fresh, tail}, a.runs[i+1:])), nil
}

// cut divides a run before an id, which is at most its end.
func (r Run) cut(id int) (head, tail Run) {
	sign := r[1] / r.size()
	return Run{r[0], sign * (id - r[0])}, Run{id, sign * (r.end() - id)}
}

// Mark deletes ids, or with live brings them back where they were.
func (a *Axis) Mark(ids []Run, live bool) (*Axis, error) {
	ids = slices.SortedFunc(slices.Values(ids), func(a, b Run) int { return cmp.Compare(a[0], b[0]) })
	for i, r := range ids {
		if r[1] < 1 || r[1] > maxID || !a.Has(r[0]) || !a.Has(r.end()-1) || i > 0 && ids[i-1].end() > r[0] {
			return nil, errors.New(`"ids" lists runs of ids that exist, as [first, count], which do not overlap`)
		}
	}
	var runs []Run
	for _, rest := range a.runs {
		i := sort.Search(len(ids), func(i int) bool { return ids[i].end() > rest[0] })
		for ; i < len(ids) && rest[1] != 0 && ids[i][0] < rest.end(); i++ {
			var kept, marked Run
			kept, rest = rest.cut(max(ids[i][0], rest[0]))
			marked, rest = rest.cut(min(ids[i].end(), rest.end()))
			if marked.live() != live {
				marked[1] = -marked[1]
			}
			runs = append(runs, kept, marked)
		}
		runs = append(runs, rest)
	}
	result := newAxis(runs)
	if result.Len() == 0 {
		return nil, errors.New("a sheet keeps at least one row and one column")
	}
	return result, nil
}
