// Package article defines the content of an article: which parts and marks are
// allowed, how parts are ordered, split and merged, and how they are exported.
// It is pure, and knows nothing of locks or versions.
package article

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// MaxParts is far beyond the longest article, and bounds the work of ordering one.
const MaxParts = 10_000

const (
	maxIndent   = 3
	maxURLBytes = 4096
)

// A Part is one block of an article, in ProseMirror's JSON.
type Part struct {
	// Pos orders the parts. It comes first, so that PosOf need not decode the rest.
	Pos string `json:"pos"`
	node
}

type node struct {
	Type    string `json:"type"`
	Attrs   attrs  `json:"attrs,omitzero"`
	Text    string `json:"text,omitzero"`
	Marks   []mark `json:"marks,omitempty"`
	Content []node `json:"content,omitempty"`
}

// attrs has the attributes of all nodes. Each node's are set, and no others.
type attrs struct {
	Ordered *bool   `json:"ordered,omitzero"`
	Indent  *int    `json:"indent,omitzero"`
	Src     *string `json:"src,omitzero"`
	Alt     *string `json:"alt,omitzero"`
	Size    *string `json:"size,omitzero"`
}

type mark struct {
	Type  string `json:"type"`
	Attrs struct {
		Href string `json:"href"`
	} `json:"attrs,omitzero"`
}

// markOrder lists the allowed marks, the outermost first.
var markOrder = []string{"link", "underline", "strike", "bold", "italic", "code"}

var (
	// Browsers skip spaces and control characters in a URL, which could hide its scheme or host.
	webURL   = regexp.MustCompile(`^[hH][tT][tT][pP][sS]?://[^/\\?#\x00-\x20\x7f][^\x00-\x20\x7f]*$`)
	otherURL = regexp.MustCompile(`^([mM][aA][iI][lL][tT][oO]|[tT][eE][lL]):[^\x00-\x20\x7f]+$`)
	uuid     = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
)

// IsID reports whether key can name a part.
func IsID(key string) bool { return uuid.MatchString(key) }

var strict = json.JoinOptions(json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))

// Parse returns a value in its canonical form, or says what in it is not allowed.
func Parse(value []byte) (Part, error) {
	var p Part
	if err := json.Unmarshal(value, &p, strict); err != nil {
		if semantic, ok := errors.AsType[*json.SemanticError](err); ok && semantic.JSONPointer != "" {
			return Part{}, fmt.Errorf("%.100s is not allowed in a part", semantic.JSONPointer)
		}
		return Part{}, errors.New("a part is a JSON object")
	}
	return p, p.checkBlock()
}

// Encode returns the part as it is stored.
func (p Part) Encode() []byte { return rawjson.Marshal(&p) }

// PosOf returns the position in a stored part.
func PosOf(stored []byte) string {
	pos, _, _ := bytes.Cut(bytes.TrimPrefix(stored, []byte(`{"pos":"`)), []byte{'"'})
	return string(pos)
}

func (n *node) checkBlock() error {
	given := n.Attrs
	switch n.Type {
	case "headline", "teaser", "subheading", "paragraph", "quote":
		return errors.Join(n.keepOnly(attrs{}), n.checkInline())
	case "image":
		image := attrs{Src: cmp.Or(given.Src, new("")), Alt: cmp.Or(given.Alt, new("")), Size: cmp.Or(given.Size, new("normal"))}
		if src := *image.Src; src != "" && (len(src) > maxURLBytes || !webURL.MatchString(src)) {
			return errors.New("an image's src must be an http or https URL")
		}
		if !slices.Contains([]string{"small", "normal", "wide"}, *image.Size) {
			return errors.New(`an image's size is "small", "normal" or "wide"`)
		}
		return errors.Join(n.keepOnly(image), n.checkInline())
	case "list":
		return errors.Join(n.keepOnly(attrs{Ordered: cmp.Or(given.Ordered, new(false))}), n.checkItems())
	}
	return fmt.Errorf("%.40q is not a type of part", n.Type)
}

// keepOnly gives a block its own attributes, and refuses anything else on it.
func (n *node) keepOnly(own attrs) error {
	given := n.Attrs
	foreign := given.Ordered != nil && own.Ordered == nil || given.Indent != nil && own.Indent == nil ||
		cmp.Or(given.Src, given.Alt, given.Size) != nil && own.Src == nil
	if n.Attrs = own; foreign || n.Text != "" || len(n.Marks) > 0 {
		return fmt.Errorf("a %s has an attribute, text or marks that it cannot take", n.Type)
	}
	return nil
}

func (n *node) checkItems() error {
	if len(n.Content) == 0 {
		return errors.New("a list needs an item")
	}
	for i := range n.Content {
		item := &n.Content[i]
		indent := cmp.Or(item.Attrs.Indent, new(0))
		if item.Type != "listItem" || *indent < 0 || *indent > maxIndent {
			return fmt.Errorf("a list holds listItem nodes, with an indent from 0 to %d", maxIndent)
		}
		if err := errors.Join(item.keepOnly(attrs{Indent: indent}), item.checkInline()); err != nil {
			return err
		}
	}
	return nil
}

func (n *node) checkInline() error {
	for _, inline := range n.Content {
		isText, isBreak := inline.Type == "text" && inline.Text != "", inline.Type == "hardBreak" && inline.Text == ""
		if !isText && !isBreak || inline.Attrs != (attrs{}) || len(inline.Content) > 0 {
			return fmt.Errorf("a %s holds text that is not empty and hardBreak nodes, not this %.40q", n.Type, inline.Type)
		}
		if err := checkMarks(inline.Marks); err != nil {
			return err
		}
	}
	n.Content = joinText(n.Content)
	return nil
}

func checkMarks(marks []mark) error {
	slices.SortFunc(marks, func(a, b mark) int { return slices.Index(markOrder, a.Type) - slices.Index(markOrder, b.Type) })
	for i, m := range marks {
		switch href := m.Attrs.Href; {
		case !slices.Contains(markOrder, m.Type):
			return fmt.Errorf("%.40q is not a type of mark", m.Type)
		case i > 0 && marks[i-1].Type == m.Type:
			return fmt.Errorf("the mark %s appears twice", m.Type)
		case m.Type != "link" && href != "":
			return fmt.Errorf("the mark %s has no attributes", m.Type)
		case m.Type == "link" && (len(href) > maxURLBytes || !webURL.MatchString(href) && !otherURL.MatchString(href)):
			return errors.New("a link's href must be an http, https, mailto or tel URL")
		}
	}
	return nil
}

// joinText makes one node of neighbours with the same marks.
func joinText(content []node) []node {
	var joined []node
	for len(content) > 0 {
		first, run := content[0], 1
		for first.Type == "text" && run < len(content) && content[run].Type == "text" && slices.Equal(content[run].Marks, first.Marks) {
			run++
		}
		if run > 1 {
			var text strings.Builder
			for _, n := range content[:run] {
				text.WriteString(n.Text)
			}
			first.Text = text.String()
		}
		joined, content = append(joined, first), content[run:]
	}
	return joined
}
