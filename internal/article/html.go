package article

import (
	"cmp"
	"html"
	"iter"
	"slices"
	"strings"
)

// Read returns stored parts in their order. They pass the allow-list once more on their way out.
func Read(stored iter.Seq2[string, []byte]) ([]Part, error) {
	var parts []Part
	for _, value := range stored {
		part, err := Parse(value)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Compare(a.Pos, b.Pos) })
	return parts, nil
}

var (
	blockTags = map[string][2]string{
		"headline":   {"<h1>", "</h1>"},
		"teaser":     {`<p class="teaser">`, "</p>"},
		"subheading": {"<h2>", "</h2>"},
		"paragraph":  {"<p>", "</p>"},
		"quote":      {"<blockquote><p>", "</p></blockquote>"},
	}
	markTags = map[string]string{"link": "a", "underline": "u", "strike": "s", "bold": "strong", "italic": "em", "code": "code"}
)

// HTML returns a page with the article and no style. Parts with nothing in them are left out.
func HTML(title string, parts []Part) string {
	var out strings.Builder
	out.WriteString("<!doctype html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n<title>" + html.EscapeString(title) + "</title>\n</head>\n<body>\n<article>\n")
	for _, p := range parts {
		switch {
		case p.Type == "list":
			writeHTMLList(&out, p.node)
		case p.Type == "image":
			writeHTMLFigure(&out, p.node)
		case len(p.Content) > 0:
			out.WriteString(blockTags[p.Type][0] + inlineHTML(p.Content) + blockTags[p.Type][1] + "\n")
		}
	}
	return out.String() + "</article>\n</body>\n</html>\n"
}

func writeHTMLFigure(out *strings.Builder, image node) {
	var inside string
	if src := *image.Attrs.Src; src != "" {
		inside = `<img src="` + html.EscapeString(src) + `" alt="` + html.EscapeString(*image.Attrs.Alt) + `">`
	}
	if len(image.Content) > 0 {
		inside += "<figcaption>" + inlineHTML(image.Content) + "</figcaption>"
	}
	if inside != "" {
		out.WriteString(`<figure class="` + *image.Attrs.Size + `">` + inside + "</figure>\n")
	}
}

// items yields a list's items with their depth, which grows by one at most, as nesting needs.
func (n node) items() iter.Seq2[int, node] {
	return func(yield func(int, node) bool) {
		depth := -1
		for _, item := range n.Content {
			if depth = min(*item.Attrs.Indent, depth+1); !yield(depth, item) {
				return
			}
		}
	}
}

func writeHTMLList(out *strings.Builder, list node) {
	tag := "ul"
	if *list.Attrs.Ordered {
		tag = "ol"
	}
	closeLevel := "</li>\n</" + tag + ">"
	current := -1
	for depth, item := range list.items() {
		if depth > current {
			out.WriteString("<" + tag + ">\n")
		} else {
			out.WriteString(strings.Repeat(closeLevel, current-depth) + "</li>\n")
		}
		out.WriteString("<li>" + inlineHTML(item.Content))
		current = depth
	}
	out.WriteString(strings.Repeat(closeLevel, current+1) + "\n")
}

func inlineHTML(content []node) string {
	var out strings.Builder
	for _, n := range content {
		if n.Type == "hardBreak" {
			out.WriteString("<br>")
		} else {
			out.WriteString(tagged(html.EscapeString(n.Text), n.Marks))
		}
	}
	return out.String()
}

func tagged(text string, marks []mark) string {
	for _, m := range slices.Backward(marks) {
		tag, attributes := markTags[m.Type], ""
		if m.Type == "link" {
			attributes = ` href="` + html.EscapeString(m.Attrs.Href) + `"`
		}
		text = "<" + tag + attributes + ">" + text + "</" + tag + ">"
	}
	return text
}
