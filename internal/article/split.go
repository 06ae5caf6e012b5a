package article

import (
	"errors"
	"slices"
	"unicode/utf16"
)

// Split cuts a list before an item, and any other part at an offset in UTF-16
// units, as editors count them. What follows in an image's caption becomes a paragraph.
func (p Part) Split(at int) (before, after Part, err error) {
	before, after = p, Part{node: node{Type: p.Type, Attrs: p.Attrs}}
	switch p.Type {
	case "list":
		if at < 1 || at >= len(p.Content) {
			return Part{}, Part{}, errors.New("a list is split between two of its items")
		}
		before.Content, after.Content = p.Content[:at:at], p.Content[at:]
		return before, after, nil
	case "image":
		after.node = node{Type: "paragraph"}
	}
	before.Content, after.Content, err = splitInline(p.Content, at)
	return before, after, err
}

func splitInline(content []node, at int) (before, after []node, err error) {
	for i, n := range content {
		if at == 0 {
			return content[:i:i], content[i:], nil
		}
		if n.Type == "hardBreak" {
			at--
		}
		for offset, r := range n.Text {
			if at == 0 {
				left, right := n, n
				left.Text, right.Text = n.Text[:offset], n.Text[offset:]
				return append(content[:i:i], left), append([]node{right}, content[i+1:]...), nil
			}
			at -= utf16.RuneLen(r)
		}
	}
	if at != 0 {
		return nil, nil, errors.New("the offset is outside the part, or inside a character")
	}
	return content, nil, nil
}

// Merge appends other's content. It refuses where that would drop an image, or a list's items.
func (p Part) Merge(other Part) (Part, error) {
	switch {
	case other.Type == "image":
		return Part{}, errors.New("an image cannot be merged into another part")
	case other.Type == "list" && p.Type != "list":
		return Part{}, errors.New("a list can only be merged into a list")
	case p.Type != "list":
		p.Content = joinText(slices.Concat(p.Content, other.Content))
	case other.Type == "list":
		p.Content = slices.Concat(p.Content, other.Content)
	default:
		p.Content = slices.Concat(p.Content, []node{{Type: "listItem", Attrs: attrs{Indent: new(0)}, Content: other.Content}})
	}
	return p, nil
}
