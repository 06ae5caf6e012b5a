package document

import (
	"maps"

	"github.com/collabhub/collabhub/internal/article"
	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// Revert gives a part a value that it once had, by a write of the document's kind.
type Revert struct {
	Base  int64
	Epoch string
	Key   string
	Value rawjson.Value // nil if it had none
}

func (Revert) needs() Role { return Editor }

func (r Revert) decide(d *Draft, by Author) Result {
	write := Write{Base: r.Base, Epoch: r.Epoch, Ops: []Op{{Name: "set", Key: r.Key, Value: r.Value}}}
	if r.Value == nil {
		write.Ops[0].Name = "delete"
	}
	switch k, onGrid := sheet.ParseKey(r.Key); {
	case d.Kind == Article:
		write.Ops = r.inArticle(d)
	case d.Kind == Sheet && !onGrid:
		return refused(Invalid, "in a workbook, cells and styles can be restored; its structure has ops of its own")
	case d.Kind == Sheet && k.Style:
		write.Ops = r.restyle(d)
	}
	return write.decide(d, by)
}

// inArticle leaves a part where it is, and puts a deleted one back where it was.
func (r Revert) inArticle(d *Draft) []Op {
	switch exists := d.part(r.Key).Value != nil; {
	case exists && r.Value == nil:
		return []Op{{Name: "delete", Key: r.Key}}
	case exists:
		return []Op{{Name: "edit", Key: r.Key, Value: r.Value}}
	case r.Value == nil:
		return nil
	}
	var after *string
	own, nearest := article.PosOf(r.Value), ""
	for id, value := range d.Snapshot().All() {
		if pos := article.PosOf(value); pos < own && pos > nearest {
			after, nearest = &id, pos
		}
	}
	return []Op{{Name: "insert", Key: r.Key, Value: r.Value, Args: rawjson.Marshal(map[string]any{"after": after})}}
}

func (r Revert) restyle(d *Draft) []Op {
	// Both have been stored, and so are valid.
	current, _ := sheet.ParseProps(d.part(r.Key).Value)
	wanted, _ := sheet.ParseProps(r.Value)
	props := sheet.Props{}
	for name := range current {
		props[name] = nil
	}
	maps.Copy(props, wanted)
	target := r.Key[:len(r.Key)-len(":style")]
	return []Op{{Name: "style", Args: rawjson.Marshal(map[string]any{"targets": []string{target}, "props": props})}}
}
