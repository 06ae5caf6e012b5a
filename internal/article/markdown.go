package article

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	// These mean something anywhere in a line.
	inlineSyntax = strings.NewReplacer(
		`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`,
		"#", `\#`, "|", `\|`, "~", `\~`, "&", `\&`, "\n", " ", "\r", " ",
	)
	// These would begin a list, a rule or a heading's underline.
	blockSyntax = regexp.MustCompile(`^(\d*)([-+=.)])`)
	// In brackets, these would be a task's checkbox or a footnote.
	notALink  = regexp.MustCompile(`^([\sxX]$|\^)`)
	urlSyntax = strings.NewReplacer(`\`, `\\`, "<", `\<`, ">", `\>`, "&", `\&`)

	blockPrefixes = map[string]string{"headline": "# ", "subheading": "## ", "quote": "> "}
	delimiters    = map[string]string{"bold": "**", "italic": "*", "strike": "~~"}
)

// Markdown returns the article as CommonMark, with GitHub's strikethrough.
// Where Markdown has no sure way to say something, it uses an HTML tag.
func Markdown(parts []Part) string {
	var blocks []string
	afterList := false
	for _, p := range parts {
		block := markdownBlock(p.node)
		if block == "" {
			continue
		}
		if p.Type == "list" && afterList {
			blocks = append(blocks, "<!-- -->\n") // or the two would be one list
		}
		blocks, afterList = append(blocks, block), p.Type == "list"
	}
	return strings.Join(blocks, "\n")
}

func markdownBlock(n node) string {
	if n.Type == "list" {
		return markdownList(n)
	}
	text := markdownLine(n.Content)
	if text != "" {
		text = blockPrefixes[n.Type] + text + "\n"
	}
	if n.Type != "image" || *n.Attrs.Src == "" {
		return text
	}
	image := "![" + escapeMarkdown(*n.Attrs.Alt) + "]" + destination(*n.Attrs.Src) + "\n"
	if text == "" {
		return image
	}
	return image + "\n" + text
}

func markdownList(list node) string {
	var out strings.Builder
	var numbers [maxIndent + 2]int
	var margins [maxIndent + 2]int
	for depth, item := range list.items() {
		numbers[depth], numbers[depth+1] = numbers[depth]+1, 0
		marker := "- "
		if *list.Attrs.Ordered {
			marker = strconv.Itoa(numbers[depth]) + ". "
		}
		margins[depth+1] = margins[depth] + len(marker)
		text := markdownLine(item.Content)
		if text == "" {
			text = "&nbsp;" // a bare marker could underline the item above
		}
		out.WriteString(strings.Repeat(" ", margins[depth]) + marker + text + "\n")
	}
	return out.String()
}

// markdownLine keeps a block on one line, so that only its start can be mistaken for another block.
func markdownLine(content []node) string {
	var out strings.Builder
	for _, n := range content {
		if n.Type == "hardBreak" {
			out.WriteString("<br>")
		} else {
			out.WriteString(markdownText(n, out.String()))
		}
	}
	line := strings.TrimFunc(out.String(), unicode.IsSpace)
	if line == "<br>" {
		return ""
	}
	return blockSyntax.ReplaceAllString(line, `$1\$2`)
}

func markdownText(n node, before string) string {
	if len(n.Marks) > 0 && n.Marks[0].Type == "link" {
		link := n.Marks[:1]
		n.Marks = n.Marks[1:]
		label := markdownText(n, "")
		if notALink.MatchString(label) {
			return tagged(label, link)
		}
		return "[" + label + "]" + destination(link[0].Attrs.Href)
	}
	core := strings.Trim(n.Text, " ")
	if len(n.Marks) == 0 || core == "" {
		return escapeMarkdown(n.Text)
	}
	start := len(n.Text) - len(strings.TrimLeft(n.Text, " "))
	leading, trailing := n.Text[:start], n.Text[start+len(core):]
	// Delimiters that touch the ones before would run together with them.
	if last, _ := utf8.DecodeLastRuneInString(before); leading == "" && strings.ContainsRune("*~`", last) {
		return tagged(escapeMarkdown(core), n.Marks) + trailing
	}
	return leading + delimited(core, n.Marks) + trailing
}

// delimited uses Markdown's own syntax for the innermost marks, where every reader takes it as meant.
func delimited(text string, marks []mark) string {
	inner := len(marks) - 1
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	delimiter := delimiters[marks[inner].Type]
	switch {
	case marks[inner].Type == "code" && !strings.ContainsAny(text, "`]\r\n"):
		return tagged("`"+text+"`", marks[:inner])
	case delimiter == "" || slices.ContainsFunc([]rune{first, last}, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }):
		return tagged(escapeMarkdown(text), marks)
	case delimiter == "*" && inner > 0 && marks[inner-1].Type == "bold":
		delimiter, inner = "***", inner-1
	}
	return tagged(delimiter+escapeMarkdown(text)+delimiter, marks[:inner])
}

func escapeMarkdown(text string) string {
	text = inlineSyntax.Replace(text)
	if rest, ok := strings.CutSuffix(text, "!"); ok {
		return rest + `\!` // before a link, it would make an image
	}
	return text
}

func destination(url string) string { return "(<" + urlSyntax.Replace(url) + ">)" }
