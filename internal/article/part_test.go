package article

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

func mustParse(t *testing.T, value string) Part {
	t.Helper()
	p, err := Parse([]byte(value))
	if err != nil {
		t.Fatalf("%s: %v", value, err)
	}
	return p
}

// The browser's check reads the same file, so the two lists cannot drift apart.
func TestTheAllowListHoldsForPartsAndDrafts(t *testing.T) {
	var cases []struct {
		Name    string
		Allowed bool
		Value   json.RawMessage
	}
	text, err := os.ReadFile("testdata/values.json")
	if err != nil || json.Unmarshal(text, &cases) != nil || len(cases) == 0 {
		t.Fatal("no cases", err)
	}
	for _, c := range cases {
		p, err := Parse(c.Value)
		_, draftErr := CheckDrafts(fmt.Appendf(nil, `{"drafts":[{"key":"00000000-0000-0000-0000-000000000001","value":%s}]}`, c.Value))
		if (err == nil) != c.Allowed || (draftErr == nil) != c.Allowed {
			t.Errorf("%s: got %v, and as a draft %v", c.Name, err, draftErr)
		}
		if stored := p.Encode(); c.Allowed && string(mustParse(t, string(stored)).Encode()) != string(stored) {
			t.Errorf("%s: %s is not canonical", c.Name, stored)
		}
	}
}

func TestPartsAreStoredInOneForm(t *testing.T) {
	got := mustParse(t, `{"content":[{"marks":[{"type":"italic"},{"type":"bold"}],"type":"text","text":"a"},
		{"type":"text","text":"\ud800<","marks":[{"type":"bold"},{"type":"italic"}]}],"type":"image","pos":"i"}`).Encode()
	want := `{"pos":"i","type":"image","attrs":{"src":"","alt":"","size":"normal"},"content":[{"type":"text","text":"a` + "\ufffd" + `<","marks":[{"type":"bold"},{"type":"italic"}]}]}`
	if string(got) != want || PosOf(got) != "i" {
		t.Errorf("got %s", got)
	}
}

func TestMergeUndoesASplitAtAnyCharacter(t *testing.T) {
	p := mustParse(t, `{"type":"quote","content":[{"type":"text","text":"aé😀"},{"type":"hardBreak"},{"type":"text","text":"中b","marks":[{"type":"bold"}]}]}`)
	var halves []string
	for at := -1; at <= 8; at++ {
		before, after, err := p.Split(at)
		if err != nil {
			continue
		}
		halves = append(halves, fmt.Sprint(at, ":", inlineHTML(before.Content)))
		if merged, err := before.Merge(after); err != nil || string(merged.Encode()) != string(p.Encode()) {
			t.Errorf("at %d: %s, %v", at, merged.Encode(), err)
		}
	}
	if got := strings.Join(halves, " "); got != "0: 1:a 2:aé 4:aé😀 5:aé😀<br> 6:aé😀<br><strong>中</strong> 7:aé😀<br><strong>中b</strong>" {
		t.Error(got)
	}
}

func TestSplittingAndMergingLoseNoImageOrItem(t *testing.T) {
	list := mustParse(t, `{"type":"list","content":[{"type":"listItem"},{"type":"listItem"}]}`)
	image := mustParse(t, `{"type":"image","content":[{"type":"text","text":"ab"}]}`)
	paragraph := mustParse(t, `{"type":"paragraph","content":[{"type":"text","text":"c"}]}`)

	if before, after, _ := image.Split(1); before.Type != "image" || string(after.Encode()) != `{"pos":"","type":"paragraph","content":[{"type":"text","text":"b"}]}` {
		t.Errorf("an image split into %s and %s", before.Encode(), after.Encode())
	}
	if before, after, _ := list.Split(1); len(before.Content) != 1 || len(after.Content) != 1 {
		t.Errorf("a list split into %s and %s", before.Encode(), after.Encode())
	}
	if merged, _ := list.Merge(paragraph); len(mustParse(t, string(merged.Encode())).Content) != 3 {
		t.Errorf("a list and a paragraph made %s", merged.Encode())
	}
	_, _, emptied := list.Split(0)
	_, droppedImage := paragraph.Merge(image)
	_, droppedItems := paragraph.Merge(list)
	if emptied == nil || droppedImage == nil || droppedItems == nil {
		t.Error(emptied, droppedImage, droppedItems)
	}
}

func TestPositionsKeepTheOrderAndStayShort(t *testing.T) {
	for name, c := range map[string]struct {
		where   func(random *rand.Rand, length int) int
		longest int
	}{
		"at the end":   {func(_ *rand.Rand, length int) int { return length }, 12},
		"at the start": {func(*rand.Rand, int) int { return 0 }, 12},
		"anywhere":     {func(random *rand.Rand, length int) int { return random.IntN(length + 1) }, 12},
		"in one place": {func(_ *rand.Rand, length int) int { return min(1, length) }, 200},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		order, stored := []string{""}, map[string]string{}
		for write := range 500 {
			outline := NewOutline(func(yield func(string, []byte) bool) {
				for id, pos := range stored {
					yield(id, []byte(`{"pos":"`+pos+`"}`))
				}
			})
			at, count := c.where(random, len(order)-1), 1+random.IntN(2)
			for i := range count {
				id := fmt.Sprint(write, ".", i)
				outline.Put(id, order[at+i])
				order = slices.Insert(order, at+i+1, id)
			}
			for id, pos := range outline.Positions() {
				if _, old := stored[id]; old || len(pos) > c.longest {
					t.Fatalf("%s: %s moved to %s", name, id, pos)
				}
				stored[id] = pos
			}
		}
		for i := 1; i < len(order); i++ {
			if stored[order[i-1]] >= stored[order[i]] {
				t.Fatalf("%s: %q is before %q", name, stored[order[i-1]], stored[order[i]])
			}
		}
	}
}
