package document

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

func op(name, args string, values ...any) Op {
	return Op{Name: name, Args: fmt.Appendf(nil, "{"+args+"}", values...)}
}

func lines(name, axis, args string, values ...any) Op {
	return op(name, `"sheet":"s1","axis":"`+axis+`",`+args, values...)
}

func mergeCells(ids string) Op { return op("merge", `"sheet":"s1","range":%s`, ids) }

func style(target, props string) Op { return op("style", `"targets":[%q],"props":{%s}`, target, props) }

func addSheet(id, name string) Op { return op("addSheet", `"sheet":%q,"props":{"name":%q}`, id, name) }

func (n *team) workbook() *sheet.Workbook {
	n.t.Helper()
	workbook, err := sheet.ReadWorkbook(n.state.Snapshot().All())
	if err != nil {
		n.t.Fatal(err)
	}
	return workbook
}

// shows compares the workbook with a line such as "Sheet1 A1=7 B1==A1 [A2:B2]".
func (n *team) shows(want string) {
	n.t.Helper()
	var words []string
	for _, s := range n.workbook().Sheets {
		words = append(words, s.Name)
		for _, cell := range s.Cells {
			word := sheet.CellName(cell.Row, cell.Column) + "=" + string(cell.Value)
			if cell.Formula != "" {
				word += "=" + cell.Formula
			}
			if cell.Style != nil {
				word += string(cell.Style.Props.Encode())
			}
			words = append(words, word)
		}
		for _, m := range s.Merges {
			words = append(words, "["+sheet.CellName(m[0], m[1])+":"+sheet.CellName(m[2], m[3])+"]")
		}
	}
	if got := strings.Join(words, " "); got != want {
		n.t.Fatalf("the workbook shows\n%s\nwant\n%s", got, want)
	}
}

func TestAnEditFollowsItsCellThroughInserts(t *testing.T) {
	n := newTeam(t, Sheet)
	n.save(n.ben, set("s1:0:0", `{"formula":[{"from":[4,2]},"*2"]}`))
	base := n.do(n.ann, Lock{Keys: []string{"s1:4:2"}}).Seq
	_, changes := n.decide(Request{Author: restAuthor("ben", Editor), Action: Write{Ops: []Op{
		lines("insert", "rows", `"after":1,"count":1`), lines("insert", "columns", `"after":null,"count":1`),
	}}})
	if got := string(changes[0].Set.Get("s1:rows")); len(changes[0].Set) != 2 || got != "[[0,2],[1048576,1],[2,1048574]]" {
		t.Errorf("the inserts set %s", changes[0].Set)
	}
	wantCode(t, n.do(n.ann, Write{Base: base, Ops: []Op{set("s1:4:2", "7")}, Unlock: true}), "")
	n.shows("Sheet1 B1==D6*2 D6=7")
}

func TestStructureRespectsContent(t *testing.T) {
	for _, structural := range []Op{
		lines("remove", "rows", `"ids":[[3,2]]`), lines("remove", "columns", `"ids":[[2,1]]`), mergeCells("[3,1,4,2]"), op("removeSheet", `"sheet":"s1"`),
	} {
		n := newTeam(t, Sheet)
		base := n.save(n.ann, addSheet("s2", "Other"), set("s1:9:9", "1")).Seq
		stale := Write{Base: base, Ops: []Op{structural}}
		n.do(n.ann, Lock{Keys: []string{"s1:4:2", "s2:4:2"}})
		wantCode(t, n.do(n.ben, stale), Locked)
		n.save(n.ann, set("s1:4:2", "7"))
		n.do(n.ann, Unlock{Keys: []string{"s1:4:2"}})
		wantCode(t, n.do(n.ben, stale), Conflict)
		n.shows("Sheet1 C5=7 J10=1 Other")

		// Having seen the value, Ben may do away with it. Nothing can be written there afterwards.
		wantCode(t, n.save(n.ben, structural), "")
		wantCode(t, n.save(n.ann, set("s1:4:2", "8")), Conflict)
		if value := n.state.part("s1:4:2").Value; value != nil {
			t.Errorf("%s left %s", structural.Name, value)
		}
	}
}

// In a large workbook, the cells of a row or a merge are looked up, and not searched for.
func TestStructureRespectsContentAmongManyCells(t *testing.T) {
	n := newTeam(t, Sheet)
	others := []Op{addSheet("s2", "Other")}
	for row := range 70_000 {
		others = append(others, set(fmt.Sprint("s2:", row, ":0"), "1"))
	}
	n.save(n.ann, others...)
	n.save(n.ann, lines("insert", "columns", `"after":0,"count":1`), set("s1:3:0", "1"), set("s1:4:16384", "2"), set("s1:4:16383", "3"),
		set("s1:5:0", "4"), set("s1:6:16384", "5"), set("s1:6:2", "6"), style("s1:4:", `"height":40`), style("s1:4:7", `"bold":true`), style("s1::7", `"bold":true`))
	for cell, structural := range map[string]Op{"s1:4:9": lines("remove", "rows", `"ids":[[4,1]]`), "s1:6:1": mergeCells("[5,0,6,1]")} {
		stale := Write{Base: n.state.Seq, Ops: []Op{structural}}
		n.save(n.ann, set(cell, "7"))
		n.save(n.ann, Op{Name: "delete", Key: cell})
		wantCode(t, n.do(n.ben, stale), Conflict)
		wantCode(t, n.save(n.ben, structural), "")
	}
	var left []string
	for key := range n.state.Snapshot().All() {
		if k, ok := sheet.ParseKey(key); ok && k.Sheet == "s1" {
			left = append(left, key)
		}
	}
	if slices.Sort(left); !slices.Equal(left, []string{"s1:3:0", "s1:5:0", "s1:6:2", "s1::7:style"}) {
		t.Errorf("left %v", left)
	}
}

func TestOverlappingMergesCannotBothWin(t *testing.T) {
	n := newTeam(t, Sheet)
	base := n.save(n.ann, set("s1:0:0", "1"), set("s1:0:1", "2"), set("s1:2:2", "3")).Seq
	wantCode(t, n.save(n.ann, mergeCells("[0,0,1,1]")), "")
	wantCode(t, n.do(n.ben, Write{Base: base, Ops: []Op{mergeCells("[1,1,2,2]")}}), Conflict)
	wantCode(t, n.save(n.ben, op("unmerge", `"sheet":"s1","range":[0,0,2,2]`), set("s1:0:0", "4")), "")
	n.shows("Sheet1 A1=4 C3=3 [A1:B2]")

	n.save(n.ben, lines("insert", "rows", `"after":0,"count":1`), lines("remove", "columns", `"ids":[[1,1]]`))
	n.shows("Sheet1 A1=4 B4=3 [A1:A3]")
	n.save(n.ben, lines("remove", "rows", `"ids":[[1,1],[1048576,1]]`))
	n.shows("Sheet1 A1=4 B2=3")
}

func TestLayoutIsLastWriterWinsForEachProperty(t *testing.T) {
	n := newTeam(t, Sheet)
	n.do(n.ann, Lock{Keys: []string{"s1:0:0"}})
	stale := func(by Author, ops ...Op) Result { return n.do(by, Write{Ops: ops}) }
	stale(n.ann, style("s1:0:0", `"bold":true,"fill":"#ff0000","size":9`), op("setSheet", `"sheet":"s1","props":{"name":"Ann","frozenRow":1}`))
	wantCode(t, stale(n.ben, style("s1:0:0", `"fill":"#0000ff","size":null`), style("s1:0:", `"height":40`), style("gone:0:0", `"bold":true`),
		op("setSheet", `"sheet":"s1","props":{"name":"Ben"}`), addSheet("s2", "Two"), op("moveSheet", `"sheet":"s2","after":null`)), "")
	n.shows(`Two Ben A1={"bold":true,"fill":"#0000ff"}`)
	if s := n.workbook().Sheets[1]; s.FrozenRows != 2 || s.Rows[0].Props["height"] != 40.0 {
		t.Errorf("got %+v", s)
	}

	n.do(n.ann, Lock{Keys: []string{"*"}})
	wantCode(t, stale(n.ben, style("s1:5:5", `"bold":true`)), Locked)
}

func TestASheetThatComesBackHasItsIDsAgain(t *testing.T) {
	n := newTeam(t, Sheet)
	n.save(n.ann, addSheet("s2", "A1"), lines("insert", "rows", `"after":null,"count":2`), set("s2:0:0", `{"formula":[{"sheet":"s1","from":[1048577,0]}]}`))
	n.shows("Sheet1 A1 A1==Sheet1!A2")
	n.save(n.ann, op("removeSheet", `"sheet":"s1"`))
	n.shows("A1 A1==#REF!")
	n.save(n.ann, addSheet("s1", "Back again"), set("s1:1048577:0", `{"formula":[{"sheet":"s2","from":[5,5]}]}`))
	n.shows("A1 A1=='Back again'!A2 Back again A2=='A1'!F6")
}

func TestSheetOpsThatCannotApply(t *testing.T) {
	n := newTeam(t, Sheet)
	seq := n.state.Seq
	for code, ops := range map[Code][]Op{
		Conflict: {addSheet("s1", "Twin"), addSheet("s2", "SHEET1"), op("removeSheet", `"sheet":"s1"`), set("s2:0:0", "1")},
		Invalid: {
			set("sheets", "[]"), set("s1:rows", "[]"), set("s1:0:0:style", "{}"), set("s1:00:0", "1"), set("s1:0:16384", "1"), set("s 1:0:0", "1"),
			set("s1:0:0", "null"), set("s1:0:0", "[1]"), set("s1:0:0", "1e999"), set("s1:0:0", `{"v":1}`), {Name: "set", Key: "s1:0:0"},
			set("s1:0:0", `{"formula":[{"from":[-1,0]}]}`), set("s1:0:0", `{"formula":[{}]}`), set("s1:0:0", `"`+strings.Repeat("x", 32768)+`"`),
			style("s1:0:0", `"color":"url(x)"`), style("s1:0:0", `"height":10`), style("s1::", `"bold":true`), style("s1:0:0", `"font":"a;b"`),
			addSheet("s2", "a/b"), addSheet("s:2", "Two"), op("setSheet", `"sheet":"s1","props":{"name":null}`), {Name: "insert"}, {Name: "sort"},
			lines("insert", "rows", `"count":1`), lines("insert", "rows", `"after":0,"count":0`), lines("insert", "layers", `"after":0,"count":1`),
			lines("remove", "columns", `"ids":[[0,16384]]`), lines("remove", "rows", `"ids":[[0,2],[1,1]]`), lines("restore", "rows", `"ids":[[0,-1]]`),
			mergeCells("[0,0,1]"), mergeCells("[0,0,1,99999]"),
		},
	} {
		for _, o := range ops {
			t.Run(o.Name+o.Key[:min(len(o.Key), 20)], func(t *testing.T) { wantCode(t, n.save(n.ben, set("s1:9:9", "1"), o), code) })
		}
	}
	wantCode(t, n.save(n.ben, slices.Repeat([]Op{lines("insert", "rows", `"after":0,"count":1`)}, maxRestructures+1)...), TooLarge)
	wantCode(t, n.save(n.ben, Op{Name: "delete", Key: "s1:0:0"}), "")
	if n.state.Seq != seq {
		t.Error("a write that did nothing made a change")
	}
}

// Two editors send random ops on stale bases. No value may go unless its remover had seen it, nor be left where it cannot show.
func TestRandomSheetEditsLoseNoUnseenValue(t *testing.T) {
	for seed := range uint64(12) {
		random, n := rand.New(rand.NewPCG(seed, 0)), newTeam(t, Sheet)
		n.save(n.ann, addSheet("s2", "Two"))
		applied := 0
		for range 250 {
			grid, _ := sheet.ParseGrid("s1", func(key string) []byte { return n.state.part(key).Value })
			by, base := []Author{n.ann, n.ben}[random.IntN(2)], max(0, n.state.Seq-random.Int64N(6))
			if random.IntN(6) == 0 {
				n.do(by, Unlock{})
				n.do(by, Lock{Keys: []string{randomSheetOp(random, grid, 0).Key}})
			}
			before, locks := slices.Collect(n.state.Snapshot().Parts()), n.state.Locks()
			writers := map[string]revision{}
			for _, part := range before {
				writers[part.Key], _ = n.state.content.rows.get(part.Key)
			}
			if n.do(by, Write{Base: base, Ops: []Op{randomSheetOp(random, grid, random.IntN(14)), randomSheetOp(random, grid, random.IntN(14))}}).Refusal != nil {
				continue
			}
			applied++

			for _, part := range before {
				k, isCell := sheet.ParseKey(part.Key)
				if isCell && !k.Style && n.state.part(part.Key).Version != part.Version && writers[part.Key].lastByOthers(by.Session) > base {
					t.Fatalf("seed %d: %s was replaced unseen", seed, part.Key)
				}
			}
			after, _ := sheet.ParseGrid("s1", func(key string) []byte { return n.state.part(key).Value })
			for _, l := range locks {
				if k, _ := sheet.ParseKey(l.Key); l.Owner != by.Owner && shows(grid, k) && !shows(after, k) {
					t.Fatalf("seed %d: the locked cell %s has gone", seed, l.Key)
				}
			}
			checkSheet(t, n.state, after)
		}
		if applied < 50 {
			t.Errorf("seed %d: only %d writes applied, which proves little", seed, applied)
		}
	}
}

func shows(grid *sheet.Grid, k sheet.Key) bool {
	row, column, live := grid.Locate(k)
	return live && (k.Style || !grid.Covered(row, column))
}

func checkSheet(t *testing.T, state *State, grid *sheet.Grid) {
	for i, area := range grid.Areas() {
		if slices.ContainsFunc(grid.Areas()[:i], area.Overlaps) {
			t.Fatalf("merges overlap: %v", grid.Areas())
		}
	}
	for part := range state.Snapshot().Parts() {
		if k, ok := sheet.ParseKey(part.Key); ok && !shows(grid, k) {
			t.Fatalf("%s is stored, and cannot show", part.Key)
		}
	}
}

func randomSheetOp(random *rand.Rand, grid *sheet.Grid, choice int) Op {
	top, left := random.IntN(6), random.IntN(6)
	row, column := grid.Rows.ID(top), grid.Columns.ID(left)
	axis, id := sheet.Rows, row
	if random.IntN(2) == 0 {
		axis, id = sheet.Columns, column
	}
	key := sheet.Key{Sheet: "s1", Row: row, Column: column}.String()
	switch choice {
	case 6:
		return Op{Name: "delete", Key: key}
	case 7:
		return style(key, `"bold":true`)
	case 8:
		return lines("insert", axis, `"after":%d,"count":2`, id)
	case 9:
		return lines("remove", axis, `"ids":[[%d,1]]`, id)
	case 10:
		return lines("restore", axis, `"ids":[[%d,2]]`, random.IntN(6))
	case 11, 12:
		return mergeCells(string(rawjson.Marshal(sheet.Range{row, column, grid.Rows.ID(top + random.IntN(2)), grid.Columns.ID(left + 1)})))
	case 13:
		if len(grid.Merges) > 0 {
			return op("unmerge", `"sheet":"s1","range":%s`, rawjson.Marshal(grid.Merges[0]))
		}
	}
	return set(key, fmt.Sprint(random.IntN(1000)))
}
