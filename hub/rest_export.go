package hub

import (
	"cmp"
	"mime"
	"strings"
	"unicode"

	"github.com/collabhub/collabhub/internal/article"
	"github.com/collabhub/collabhub/internal/document"
)

func (h *Hub) export(c *restCall) *document.Refusal {
	format := c.URL.Query().Get("format")
	doc, refusal := h.readContent(c)
	if refusal != nil {
		return refusal
	}
	if doc.Kind != document.Article || format != "html" && format != "md" {
		return document.Refuse(document.Invalid, "an article can be exported with format=html or format=md; this document's kind is %s", doc.Kind)
	}
	parts, err := article.Read(func(yield func([]byte) bool) {
		for _, part := range doc.snapshot.Parts {
			if !yield(part.Value) {
				return
			}
		}
	})
	if err != nil {
		return document.Refuse(document.Invalid, "this version of collabhub cannot export the article: %v", err)
	}

	title := cmp.Or(doc.Title, c.doc)
	header := c.ResponseWriter.Header()
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": fileName(title) + "." + format}))
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	if format == "html" {
		setContentType(c.ResponseWriter, "text/html; charset=utf-8")
		write(c.ResponseWriter, []byte(article.HTML(title, parts)))
	} else {
		setContentType(c.ResponseWriter, "text/markdown; charset=utf-8")
		write(c.ResponseWriter, []byte(article.Markdown(parts)))
	}
	return nil
}

const maxFileNameRunes = 60

// fileName keeps of a title what every file system takes as a name, and no shell as syntax.
func fileName(title string) string {
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	name := []rune(strings.Join(words, "-"))
	return cmp.Or(string(name[:min(len(name), maxFileNameRunes)]), "document")
}
