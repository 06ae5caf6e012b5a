package document

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/article"
	"github.com/collabhub/collabhub/internal/rawjson"
)

// id names an article's parts by numbers.
func id(n int) string { return fmt.Sprintf("00000000-0000-0000-0000-%012d", n) }

func paragraph(text string) rawjson.Value {
	return fmt.Appendf(nil, `{"type":"paragraph","content":[{"type":"text","text":%q}]}`, text)
}

// after takes 0 for the start.
func after(n int) rawjson.Value {
	if n == 0 {
		return rawjson.Value(`{"after":null}`)
	}
	return fmt.Appendf(nil, `{"after":%q}`, id(n))
}

func insert(n, anchor int, text string) Op {
	return Op{Name: "insert", Key: id(n), Value: paragraph(text), Args: after(anchor)}
}
func retype(n int, text string) Op { return Op{Name: "edit", Key: id(n), Value: paragraph(text)} }
func move(n, anchor int) Op        { return Op{Name: "move", Key: id(n), Args: after(anchor)} }
func remove(n int) Op              { return Op{Name: "delete", Key: id(n)} }
func merge(n, from int) Op {
	return Op{Name: "merge", Key: id(n), Args: fmt.Appendf(nil, `{"from":%q}`, id(from))}
}

func split(n, at, into int) Op {
	return Op{Name: "split", Key: id(n), Args: fmt.Appendf(nil, `{"at":%d,"into":%q}`, at, id(into))}
}

func (n *team) reads(want string) {
	n.t.Helper()
	parts := slices.SortedFunc(n.state.Snapshot().Parts(), func(a, b Part) int {
		return cmp.Compare(article.PosOf(a.Value), article.PosOf(b.Value))
	})
	var texts []string
	for _, part := range parts {
		_, rest, _ := strings.Cut(string(part.Value), `"text":"`)
		text, _, _ := strings.Cut(rest, `"`)
		texts = append(texts, text)
	}
	if got := strings.Join(texts, "|"); got != want {
		n.t.Fatalf("the article reads %q, want %q", got, want)
	}
}

func TestTwoPeopleInsertingAtOnePlaceBothKeepTheirPart(t *testing.T) {
	n := newTeam(t, Article)
	base := n.save(n.ann, insert(1, 0, "first"), insert(2, 1, "last")).Seq
	n.do(n.ann, Lock{Keys: []string{id(1), id(2)}})
	wantCode(t, n.save(n.ann, retype(1, "First"), insert(3, 1, "ann")), "")
	wantCode(t, n.do(n.ben, Write{Base: base, Ops: []Op{insert(4, 1, "ben")}}), "")
	n.reads("First|ben|ann|last")
	if version := n.state.part(id(2)).Version; version != base {
		t.Errorf("a neighbour's version moved from %d to %d", base, version)
	}
}

func TestEachArticleOpChecksLocksAndBaseOnAllThatItTouches(t *testing.T) {
	for _, op := range []Op{retype(2, "x"), move(2, 0), remove(2), split(2, 3, 9), split(1, 1, 2), merge(1, 2), merge(2, 1), insert(2, 0, "x")} {
		n := newTeam(t, Article)
		base := n.save(n.ann, insert(1, 0, "one"), insert(2, 1, "two")).Seq
		stale := Write{Base: base, Ops: []Op{insert(3, 0, "rides along"), op}}

		n.do(n.ann, Lock{Keys: []string{id(2)}})
		wantCode(t, n.do(n.ben, stale), Locked)
		n.do(n.ann, Write{Base: base, Ops: []Op{retype(2, "2")}, Unlock: true})
		wantCode(t, n.do(n.ben, stale), Conflict)
		n.save(n.ann, remove(2))
		wantCode(t, n.do(n.ben, stale), Conflict)
		n.reads("one")
	}
}

func TestArticleOpsThatCannotApply(t *testing.T) {
	n := newTeam(t, Article)
	n.settings.ValueBytes = 200
	n.save(n.ann, insert(1, 0, strings.Repeat("a", 100)), insert(2, 1, strings.Repeat("b", 100)), insert(3, 2, "gone"))
	n.save(n.ann, remove(3))
	seq := n.state.Seq
	for code, writes := range map[Code][][]Op{
		Conflict: {{insert(4, 3, "x")}, {retype(3, "x")}, {merge(1, 3)}},
		TooLarge: {{merge(1, 2)}, slices.Repeat([]Op{split(1, 0, 4), remove(4)}, maxReshapes+1)},
		Invalid: {
			{set(id(1), `{"type":"paragraph"}`)}, {{Name: "edit", Key: "title", Value: paragraph("x")}}, {{Name: "edit", Key: id(1)}},
			{{Name: "edit", Key: id(1), Value: rawjson.Value(`{"type":"script"}`)}}, {{Name: "move", Key: id(1)}}, {{Name: "split", Key: id(1)}},
			{insert(1, 0, "x")}, {insert(4, 9, "x")}, {retype(9, "x")}, {move(1, 1)}, {merge(1, 1)}, {split(1, 101, 4)}, {remove(1), move(2, 1)},
		},
	} {
		for _, ops := range writes {
			wantCode(t, n.save(n.ben, ops...), code)
		}
	}
	tooMany := make([]Op, article.MaxParts)
	for i := range tooMany {
		tooMany[i] = insert(10+i, 0, "x")
	}
	wantCode(t, n.save(n.ben, tooMany...), TooLarge)
	if n.state.Seq != seq {
		t.Error("a refused write made a change")
	}
	wantCode(t, n.save(n.ben, insert(3, 0, "back")), "")
}

func TestRandomSavesMatchAPlainList(t *testing.T) {
	for seed := range uint64(10) {
		random, n := rand.New(rand.NewPCG(seed, 0)), newTeam(t, Article)
		order, texts, fresh := []int{0}, map[int]string{}, 0
		place := func(part, anchor int) {
			order = slices.DeleteFunc(order, func(other int) bool { return other == part })
			if anchor >= 0 {
				order = slices.Insert(order, slices.Index(order, anchor)+1, part)
			}
		}
		randomOp := func() Op {
			fresh++
			a, b := order[random.IntN(len(order))], order[random.IntN(len(order))]
			switch choice := random.IntN(7); {
			case a == 0 || choice == 0:
				texts[fresh] = fmt.Sprint("t", fresh)
				place(fresh, b)
				return insert(fresh, b, texts[fresh])
			case choice <= 2:
				at := random.IntN(len(texts[a]) + 1)
				texts[a], texts[fresh] = texts[a][:at], texts[a][at:]
				place(fresh, a)
				return split(a, at, fresh)
			case choice == 3 && a != b:
				place(a, b)
				return move(a, b)
			case choice == 4 && a != b && b != 0:
				texts[a] += texts[b]
				place(b, -1)
				return merge(a, b)
			case choice == 5:
				place(a, -1)
				return remove(a)
			}
			texts[a] += "e"
			return retype(a, texts[a])
		}

		for range 40 {
			ops := make([]Op, 1+random.IntN(6))
			for i := range ops {
				ops[i] = randomOp()
			}
			wantCode(t, n.save(n.ann, ops...), "")
			var want []string
			for _, part := range order[1:] {
				want = append(want, texts[part])
			}
			n.reads(strings.Join(want, "|"))
		}
	}
}
