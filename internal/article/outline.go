package article

import (
	"cmp"
	"container/list"
	"iter"
	"math/big"
	"slices"
	"strings"
)

// An Outline is the order of an article's parts while a write rearranges them.
// A part that stays where it is keeps its position, and so its version.
type Outline struct {
	order *list.List // of place
	byID  map[string]*list.Element
}

type place struct {
	id  string
	pos string // empty until Positions
}

// NewOutline orders stored parts, by id.
func NewOutline(stored iter.Seq2[string, []byte]) *Outline {
	var places []place
	for id, value := range stored {
		places = append(places, place{id, PosOf(value)})
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.pos, b.pos) })
	o := &Outline{order: list.New(), byID: make(map[string]*list.Element, len(places))}
	for _, p := range places {
		o.byID[p.id] = o.order.PushBack(p)
	}
	return o
}

// Remove takes a part out, if it is there.
func (o *Outline) Remove(id string) {
	if element, ok := o.byID[id]; ok {
		o.order.Remove(element)
		delete(o.byID, id)
	}
}

// Put inserts or moves a part to right after another one, or with "" to the start.
func (o *Outline) Put(id, after string) {
	o.Remove(id)
	if after == "" {
		o.byID[id] = o.order.PushFront(place{id: id})
	} else {
		o.byID[id] = o.order.InsertAfter(place{id: id}, o.byID[after])
	}
}

// Positions returns a position for each part that has been put somewhere.
func (o *Outline) Positions() map[string]string {
	positions := map[string]string{}
	var run []string
	low := ""
	settle := func(high string) {
		for i, pos := range between(low, high, len(run)) {
			positions[run[i]] = pos
		}
		low, run = high, run[:0]
	}
	for element := o.order.Front(); element != nil; element = element.Next() {
		if p := element.Value.(place); p.pos == "" {
			run = append(run, p.id)
		} else {
			settle(p.pos)
		}
	}
	settle("")
	return positions
}

// A position is the digits of a fraction in base 36 with no zero at the end,
// so that text and number order agree and there is always room between two.
const (
	radix = 36
	// Articles grow at their ends, so there a new part takes only this share of the room.
	endShare = 32
)

// between spreads n positions between two others, of which an empty one is an end of the article.
func between(low, high string, n int) []string {
	if n == 0 {
		return nil
	}
	steps := n + 1
	if (low == "") != (high == "") {
		steps += endShare
	}
	var from, to, step big.Int
	digits := max(len(low), len(high), 1) - 1
	for step.Sign() <= 0 {
		digits++
		from.SetString(pad(low, digits), radix)
		if high == "" {
			to.SetString(pad("1", digits+1), radix)
		} else {
			to.SetString(pad(high, digits), radix)
		}
		step.Div(step.Sub(&to, &from), big.NewInt(int64(steps)))
	}
	if low == "" && high != "" {
		from.Sub(&to, new(big.Int).Mul(&step, big.NewInt(int64(n+1))))
	}

	positions := make([]string, n)
	for i := range positions {
		text := from.Add(&from, &step).Text(radix)
		positions[i] = strings.TrimRight(strings.Repeat("0", digits-len(text))+text, "0")
	}
	return positions
}

func pad(digits string, length int) string { return digits + strings.Repeat("0", length-len(digits)) }
