package article

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markdownhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

func TestExportsReadWell(t *testing.T) {
	text := func(s string) string { return `"content":[{"type":"text","text":"` + s + `"}]` }
	parts, err := Read(maps.All(map[string][]byte{
		"2": []byte(`{"pos":"2","type":"teaser",` + text("Short & sweet") + `}`),
		"1": []byte(`{"pos":"1","type":"headline",` + text("<News>") + `}`),
		"3": []byte(`{"pos":"3","type":"paragraph","content":[{"type":"text","text":"Very ","marks":[{"type":"bold"}]},{"type":"text","text":"good! See "},
			{"type":"text","text":"this","marks":[{"type":"link","attrs":{"href":"https://example.com"}}]}]}`),
		"4": []byte(`{"pos":"4","type":"paragraph"}`),
		"5": []byte(`{"pos":"5","type":"list","attrs":{"ordered":true},"content":[{"type":"listItem",` + text("a") + `},
			{"type":"listItem","attrs":{"indent":2},` + text("b") + `},{"type":"listItem",` + text("c") + `}]}`),
		"6": []byte(`{"pos":"6","type":"image","attrs":{"src":"https://example.com/a.png","alt":"A \"cat\""},` + text("Caption") + `}`),
		"7": []byte(`{"pos":"7","type":"quote",` + text("1. Said") + `}`),
	}))
	if err != nil {
		t.Fatal(err)
	}

	if got := Markdown(parts); got != `# \<News\>

Short \& sweet

**Very** good! See [this](<https://example.com>)

1. a
   1. b
2. c

![A "cat"](<https://example.com/a.png>)

Caption

> 1\. Said
` {
		t.Error(got)
	}
	if got := HTML("</title>", parts); !strings.Contains(got, `<title>&lt;/title&gt;</title>`) || !strings.Contains(got, `<article>
<h1>&lt;News&gt;</h1>
<p class="teaser">Short &amp; sweet</p>
<p><strong>Very </strong>good! See <a href="https://example.com">this</a></p>
<ol>
<li>a<ol>
<li>b</li>
</ol></li>
<li>c</li>
</ol>
<figure class="normal"><img src="https://example.com/a.png" alt="A &#34;cat&#34;"><figcaption>Caption</figcaption></figure>
<blockquote><p>1. Said</p></blockquote>
</article>`) {
		t.Error(got)
	}
}

var troublesome = strings.Split("a|é|中|。|1|1.|2)| |  |    |\t|\n|\u00a0|*|**|_|`|``|~|~~|#|-|+|=|---|>|!|[|]|(|)|:|\\|&|&amp;|\"|'|<b>|<script>|</a>|<!--|[a](b)|[a]:", "|")

func randomText(random *rand.Rand) (text string) {
	for range 1 + random.IntN(3) {
		text += troublesome[random.IntN(len(troublesome))]
	}
	return text
}

func randomInline(random *rand.Rand) (content []node) {
	for range random.IntN(5) {
		n := node{Type: "text", Text: randomText(random)}
		for _, name := range markOrder {
			if m := (mark{Type: name}); random.IntN(4) == 0 {
				if name == "link" {
					m.Attrs.Href = `https://example.com/(a)"><b>&amp;`
				}
				n.Marks = append(n.Marks, m)
			}
		}
		if random.IntN(8) == 0 {
			n = node{Type: "hardBreak"}
		}
		content = append(content, n)
	}
	return content
}

func randomPart(t *testing.T, random *rand.Rand) Part {
	types := []string{"headline", "teaser", "subheading", "paragraph", "quote", "image", "list", "list"}
	p := Part{node: node{Type: types[random.IntN(len(types))], Content: randomInline(random)}}
	switch p.Type {
	case "image":
		p.Attrs = attrs{Src: new(`https://example.com/"onerror="x`), Alt: new(randomText(random))}
	case "list":
		p.Content, p.Attrs.Ordered = nil, new(random.IntN(2) == 0)
		for range 1 + random.IntN(4) {
			p.Content = append(p.Content, node{Type: "listItem", Attrs: attrs{Indent: new(random.IntN(3))}, Content: randomInline(random)})
		}
	}
	return mustParse(t, string(p.Encode()))
}

// meaning lists each visible character and image of a page, with the elements around it.
func meaning(t *testing.T, page string) (seen []string) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		var around []string
		for parent := range n.Ancestors() {
			if tag := strings.NewReplacer("del", "s").Replace(parent.Data); !slices.Contains([]string{"", "html", "body", "article", "p", "figure", "figcaption"}, tag) {
				around = append(around, tag)
			}
		}
		slices.Sort(around)
		if n.Data == "img" && n.Type == html.ElementNode {
			seen = append(seen, "image")
		}
		for _, r := range n.Data {
			if n.Type == html.TextNode && !unicode.IsSpace(r) {
				seen = append(seen, fmt.Sprint(string(r), around))
			}
		}
	}
	return seen
}

func plainText(content []node) (text string) {
	for _, n := range content {
		text += cmp.Or(strings.Join(strings.Fields(n.Text), ""), plainText(n.Content))
	}
	return text
}

// An independent Markdown reader must find the same text, with the same marks, as is in the HTML.
func TestTextStaysTextInBothExports(t *testing.T) {
	reader := goldmark.New(goldmark.WithExtensions(extension.Strikethrough, extension.Table, extension.TaskList), goldmark.WithRendererOptions(markdownhtml.WithUnsafe()))
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 0))
		parts := []Part{randomPart(t, random), randomPart(t, random)}
		fromHTML := meaning(t, HTML("", parts))
		var text []rune
		for _, entry := range fromHTML {
			if entry != "image" {
				text = append(text, []rune(entry)[0])
			}
		}
		if want := plainText([]node{parts[0].node, parts[1].node}); string(text) != want {
			t.Fatalf("seed %d: the HTML says %q, not %q", seed, string(text), want)
		}

		var rendered bytes.Buffer
		if err := reader.Convert([]byte(Markdown(parts)), &rendered); err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(meaning(t, rendered.String()), fromHTML) {
			t.Fatalf("seed %d:\n%s\nreads as\n%s\nnot as\n%s", seed, Markdown(parts), &rendered, HTML("", parts))
		}
	}
}
