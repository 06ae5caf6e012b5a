package manual_test

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/collabhub/collabhub/internal/testkit"
)

var repository = os.DirFS("../..")

type page struct{ links, anchors []string }

// notInAnchors is what GitHub drops from a heading.
var notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)

func readPage(name string) (p page) {
	source := testkit.Must(fs.ReadFile(repository, name))
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(node.Destination))
		case *ast.Image:
			p.links = append(p.links, string(node.Destination))
		case *ast.Heading:
			words := notInAnchors.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			p.anchors = append(p.anchors, strings.ReplaceAll(words, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	return p
}

func readPages(t *testing.T) map[string]page {
	pages := map[string]page{}
	if err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if entry != nil && entry.IsDir() && slices.Contains([]string{".git", ".tools", "release", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		if path.Ext(name) == ".md" {
			pages[name] = readPage(name)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return pages
}

func TestEveryLinkResolvesHereAndInAReleaseArchive(t *testing.T) {
	listed := strings.Fields(string(testkit.Must(fs.ReadFile(repository, "scripts/release-files"))))
	released := func(name string) bool {
		return slices.ContainsFunc(listed, func(entry string) bool { return strings.HasPrefix(name+"/", entry+"/") })
	}
	pages := readPages(t)
	for name, p := range pages {
		for _, link := range p.links {
			address := testkit.Must(url.Parse(link))
			if address.IsAbs() {
				continue
			}
			target := name
			if address.Path != "" {
				target = path.Join(path.Dir(name), address.Path)
			}
			switch _, err := fs.Stat(repository, target); {
			case err != nil:
				t.Errorf("%s links to %s: %v", name, link, err)
			case address.Fragment != "" && !slices.Contains(pages[target].anchors, address.Fragment):
				t.Errorf("%s links to %s, which has no such heading", name, link)
			case released(name) && !released(target):
				t.Errorf("%s links to %s, which scripts/release-files lacks", name, link)
			}
		}
	}
	for _, name := range testkit.Must(fs.Glob(repository, "docs/*.md")) {
		if !slices.Contains(pages["README.md"].links, name) {
			t.Errorf("the README does not list %s", name)
		}
	}
}
