package document

import "github.com/collabhub/collabhub/internal/rawjson"

// Plain is the kind of document that takes any keys.
const Plain = "plain"

// An Op is one operation of a write. Its kind of document gives it meaning.
type Op struct {
	Name  string
	Key   string
	Value rawjson.Value // nil if absent
	// Args is an object of its other fields, or nil if it has none.
	Args rawjson.Value
}

// An edit is what a write's operations come to.
type edit struct {
	// guarded keys must be free of other owners' locks, and unchanged since the write's base.
	guarded []string
	// values holds the new values, and nil for a part to delete.
	values map[string]rawjson.Value
}

// A kind adds rules to a document by turning operations into an edit. Locks,
// conflicts and limits are then checked in the same way for all kinds.
//
// A refusal that may be due to someone else's change comes with the guarded
// keys, so that the writer hears of the lock or the conflict instead.
type kind func(d *Draft, ops []Op) (edit, *Refusal)

var kinds = map[string]kind{Plain: editPlain, Article: editArticle, Sheet: editSheet}

func editPlain(_ *Draft, ops []Op) (edit, *Refusal) {
	e := edit{guarded: make([]string, 0, len(ops)), values: make(map[string]rawjson.Value, len(ops))}
	for i, op := range ops {
		switch {
		case op.Name != "set" && op.Name != "delete":
			return edit{}, Refuse(Invalid, `op %d: a plain document knows "set" and "delete", not %.40q`, i, op.Name)
		case op.Key == "" || op.Key == "*":
			return edit{}, Refuse(Invalid, `op %d needs a key, which cannot be empty or "*"`, i)
		case op.Name == "set" && op.Value == nil:
			return edit{}, Refuse(Invalid, `op %d: "set" needs a value`, i)
		case op.Name == "delete":
			op.Value = nil
		}
		e.guarded, e.values[op.Key] = append(e.guarded, op.Key), op.Value
	}
	return e, nil
}
