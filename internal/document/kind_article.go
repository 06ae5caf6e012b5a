package document

import (
	"errors"
	"fmt"

	"github.com/collabhub/collabhub/internal/article"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// Article is the kind of document that is an ordered list of content parts.
const Article = "article"

// maxReshapes bounds the ops of a write that are small to send, yet each copy a whole part.
const maxReshapes = 100

type articleOp struct {
	Op
	part article.Part // of an edit or an insert
	// after is empty for the start of the article.
	after string
	// other is the part that a split makes, or a merge ends.
	other string
	at    int
}

func parseArticleOp(op Op) (parsed articleOp, err error) {
	var args struct {
		After rawjson.Value `json:"after"`
		At    *int          `json:"at"`
		Into  string        `json:"into"`
		From  string        `json:"from"`
	}
	if op.Args != nil && rawjson.Unmarshal(op.Args, &args) != nil {
		return parsed, errors.New(`"at" is an integer, and "into" and "from" are ids`)
	}
	parsed.Op = op
	ids := []string{op.Key}
	switch op.Name {
	case "edit", "insert":
		parsed.part, err = article.Parse(op.Value)
	case "move", "delete":
	case "split":
		if args.At == nil {
			return parsed, errors.New(`a split needs "at"`)
		}
		parsed.at, parsed.other, ids = *args.At, args.Into, append(ids, args.Into)
	case "merge":
		parsed.other, ids = args.From, append(ids, args.From)
	default:
		return parsed, fmt.Errorf("an article knows edit, insert, move, delete, split and merge, not %.40q", op.Name)
	}
	if placed := op.Name == "insert" || op.Name == "move"; placed && string(args.After) != "null" {
		if rawjson.Unmarshal(args.After, &parsed.after) != nil {
			return parsed, errors.New(`"after" is the id of a part, or null for the start`)
		}
		ids = append(ids, parsed.after)
	}
	for i, id := range ids {
		if !article.IsID(id) || i > 0 && id == op.Key {
			return parsed, errors.New("an op names each of its parts once, by a UUID in lower case")
		}
	}
	return parsed, err
}

func editArticle(d *Draft, ops []Op) (edit, *Refusal) {
	parsed := make([]articleOp, len(ops))
	var e edit
	reshapes := 0
	for i, op := range ops {
		var err error
		if parsed[i], err = parseArticleOp(op); err != nil {
			return edit{}, Refuse(Invalid, "op %d: %v", i, err)
		}
		// The part that something goes after is not touched, so people can insert at one place at once.
		if e.guarded = append(e.guarded, op.Key); parsed[i].other != "" {
			e.guarded, reshapes = append(e.guarded, parsed[i].other), reshapes+1
		}
	}
	if reshapes > maxReshapes {
		return edit{}, Refuse(TooLarge, "a write may have %d splits and merges", maxReshapes)
	}

	w := &articleWrite{Draft: d, touched: map[string]*article.Part{}, count: d.content.rows.live}
	for i, op := range parsed {
		if refusal := w.apply(op); refusal != nil {
			refusal.Message = fmt.Sprintf("op %d: %s", i, refusal.Message)
			return e, refusal
		}
	}
	e.values = w.values()
	return e, nil
}

// An articleWrite is an article as it is after some of a write's operations.
type articleWrite struct {
	*Draft
	touched map[string]*article.Part // nil for a deleted one
	count   int
	order   *article.Outline // nil until something is rearranged
}

func (w *articleWrite) apply(op articleOp) *Refusal {
	if op.Name == "insert" {
		return w.insert(op.Key, op.after, op.part)
	}
	part, refusal := w.get(op.Key)
	if refusal != nil {
		return refusal
	}
	switch op.Name {
	case "edit":
		op.part.Pos = part.Pos
		*part = op.part
	case "move":
		return w.place(op.Key, op.after)
	case "delete":
		w.remove(op.Key)
	case "split":
		before, after, err := part.Split(op.at)
		if err != nil {
			return Refuse(Invalid, "%v", err)
		}
		*part = before
		return w.insert(op.other, op.Key, after)
	case "merge":
		other, refusal := w.get(op.other)
		if refusal != nil {
			return refusal
		}
		merged, err := part.Merge(*other)
		if err != nil {
			return Refuse(Invalid, "%v", err)
		}
		*part = merged
		w.remove(op.other)
	}
	return nil
}

func (w *articleWrite) exists(id string) bool {
	if part, touched := w.touched[id]; touched {
		return part != nil
	}
	return w.part(id).Value != nil
}

// missing explains why a part is not there.
func (w *articleWrite) missing(id string) *Refusal {
	stored := w.part(id)
	if _, touched := w.touched[id]; touched || stored.Version == 0 {
		return Refuse(Invalid, "there is no part %s", id)
	}
	refusal := Refuse(Conflict, "the part %s has been deleted", id)
	refusal.Parts = []Part{stored}
	return refusal
}

// get returns a part for the write to change.
func (w *articleWrite) get(id string) (*article.Part, *Refusal) {
	if !w.exists(id) {
		return nil, w.missing(id)
	}
	if w.touched[id] == nil {
		part, err := article.Parse(w.part(id).Value)
		if err != nil {
			return nil, Refuse(Invalid, "this version of collabhub cannot edit the part %s: %v", id, err)
		}
		w.touched[id] = &part
	}
	return w.touched[id], nil
}

func (w *articleWrite) insert(id, after string, part article.Part) *Refusal {
	if w.exists(id) {
		return Refuse(Invalid, "there is a part %s already", id)
	}
	if w.count++; w.count > article.MaxParts {
		return Refuse(TooLarge, "an article may have %d parts", article.MaxParts)
	}
	w.touched[id] = &part
	return w.place(id, after)
}

func (w *articleWrite) place(id, after string) *Refusal {
	if after != "" && !w.exists(after) {
		return w.missing(after)
	}
	w.outline().Put(id, after)
	return nil
}

func (w *articleWrite) remove(id string) {
	w.touched[id] = nil
	w.count--
	w.outline().Remove(id)
}

func (w *articleWrite) outline() *article.Outline {
	if w.order == nil {
		w.order = article.NewOutline(w.Snapshot().All())
	}
	return w.order
}

func (w *articleWrite) values() map[string]rawjson.Value {
	if w.order != nil {
		for id, pos := range w.order.Positions() {
			w.touched[id].Pos = pos
		}
	}
	values := make(map[string]rawjson.Value, len(w.touched))
	for id, part := range w.touched {
		if values[id] = nil; part != nil {
			values[id] = part.Encode()
		}
	}
	return values
}

// CheckCursor refuses a cursor that the document's kind does not allow others to see.
func (s *State) CheckCursor(session string, state rawjson.Value) *Refusal {
	if s.Kind != Article {
		return nil
	}
	drafts, err := article.CheckDrafts(state)
	switch {
	case err != nil:
		return Refuse(Invalid, "the cursor was not shown: %v", err)
	case drafts > 0 && !s.Session(session).Role.Includes(Editor):
		return Refuse(Forbidden, "the cursor was not shown: only an editor has drafts")
	}
	return nil
}
