package document

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// Sheet is the kind of document that is a workbook.
const Sheet = "sheet"

// maxRestructures bounds the ops of a write that are small to send, yet each rebuild a sheet's structure.
const maxRestructures = 1000

func blankWorkbook() map[string]rawjson.Value {
	return map[string]rawjson.Value{
		sheet.OrderKey:                        rawjson.Value(`["s1"]`),
		sheet.PartKey("s1", sheet.Properties): rawjson.Value(`{"name":"Sheet1"}`),
	}
}

// sheetArgs is what the ops other than set and delete may say.
type sheetArgs struct {
	Sheet   string        `json:"sheet"`
	Targets []string      `json:"targets"`
	Props   sheet.Props   `json:"props"`
	Axis    string        `json:"axis"`
	After   rawjson.Value `json:"after"`
	Count   int           `json:"count"`
	IDs     []sheet.Run   `json:"ids"`
	Range   *sheet.Range  `json:"range"`
}

var sheetOps = map[string]func(*sheetWrite, sheetArgs) error{
	"style":   (*sheetWrite).style,
	"insert":  (*sheetWrite).insertLines,
	"remove":  (*sheetWrite).removeLines,
	"restore": (*sheetWrite).restoreLines,
	"merge":   (*sheetWrite).merge,
	"unmerge": (*sheetWrite).unmerge,

	"addSheet":    (*sheetWrite).addSheet,
	"setSheet":    (*sheetWrite).setSheet,
	"moveSheet":   (*sheetWrite).moveSheet,
	"removeSheet": (*sheetWrite).removeSheet,
}

// A sheetWrite is a workbook as it is after some of a write's operations.
type sheetWrite struct {
	*Draft
	edit
	order        []string
	grids        map[string]*sheet.Grid
	restructures int
	// scanned counts the parts that removals and merges have looked through.
	scanned int
}

// An outdated op would have been fine, had the workbook's structure not changed.
type outdated struct {
	key, message string
}

func (o outdated) Error() string { return o.message }

// An excess is an op that goes past a limit.
type excess string

func (e excess) Error() string { return string(e) }

func editSheet(d *Draft, ops []Op) (edit, *Refusal) {
	w := &sheetWrite{Draft: d, grids: map[string]*sheet.Grid{}}
	w.guarded, w.values = make([]string, 0, len(ops)), make(map[string]rawjson.Value, len(ops))
	var err error
	if w.order, err = sheet.ParseOrder(w.get(sheet.OrderKey)); err != nil {
		return edit{}, Refuse(Invalid, "this version of collabhub cannot edit the workbook: %v", err)
	}
	for i, op := range ops {
		if err := w.apply(op); err != nil {
			return w.edit, w.refuse(i, err)
		}
	}
	return w.edit, nil
}

func (w *sheetWrite) refuse(i int, err error) *Refusal {
	refusal := Refuse(Invalid, "op %d: %v", i, err)
	if stale, ok := errors.AsType[outdated](err); ok {
		refusal.Code, refusal.Parts = Conflict, []Part{w.part(stale.key)}
	}
	if _, ok := errors.AsType[excess](err); ok {
		refusal.Code = TooLarge
	}
	return refusal
}

func (w *sheetWrite) apply(op Op) error {
	if op.Name == "set" || op.Name == "delete" {
		return w.writeCell(op)
	}
	perform, known := sheetOps[op.Name]
	if !known {
		return fmt.Errorf("a workbook has no op %.40q", op.Name)
	}
	var args sheetArgs
	if err := json.Unmarshal(op.Args, &args); err != nil {
		return fmt.Errorf("%q lacks its fields, or one has a value that it cannot take", op.Name)
	}
	if op.Name != "style" {
		if w.restructures++; w.restructures > maxRestructures {
			return excess(fmt.Sprintf("a write may have %d ops on structure and sheets", maxRestructures))
		}
	}
	return perform(w, args)
}

func (w *sheetWrite) get(key string) []byte {
	if value, written := w.values[key]; written {
		return value
	}
	return w.part(key).Value
}

// put sets a part, or with nil deletes it, unless that would change nothing.
func (w *sheetWrite) put(key string, value []byte) {
	if w.values[key] = value; slices.Equal(w.part(key).Value, value) {
		delete(w.values, key)
	}
}

func (w *sheetWrite) grid(id string) (*sheet.Grid, error) {
	if grid := w.grids[id]; grid != nil {
		return grid, nil
	}
	if !sheet.IsID(id) {
		return nil, errSheetID
	}
	if !slices.Contains(w.order, id) {
		return nil, outdated{sheet.OrderKey, fmt.Sprintf("the sheet %s does not exist, or has been deleted", id)}
	}
	grid, err := sheet.ParseGrid(id, w.get)
	w.grids[id] = grid
	return grid, err
}

var errSheetID = errors.New("a sheet's id has up to 36 letters, digits, - and _")

func (w *sheetWrite) writeCell(op Op) error {
	k, ok := sheet.ParseKey(op.Key)
	if !ok || k.Style {
		return errors.New(`a cell's key is "sheet:row:column"`)
	}
	if op.Name == "delete" {
		op.Value = nil
	} else if err := sheet.CheckCell(op.Value); err != nil {
		return err
	}
	w.guarded = append(w.guarded, op.Key)
	grid, err := w.grid(k.Sheet)
	if err != nil {
		return err
	}
	switch row, column, live := grid.Locate(k); {
	case !grid.Rows.Has(k.Row) || !grid.Columns.Has(k.Column):
		return fmt.Errorf("there is no cell %s", op.Key)
	case op.Value == nil && w.get(op.Key) == nil:
		// Clearing what is empty leaves no trace, so that untouched cells cost nothing.
	case !live:
		return outdated{op.Key, fmt.Sprintf("the row or column of %s has been deleted", op.Key)}
	case grid.Covered(row, column):
		return outdated{sheet.PartKey(k.Sheet, sheet.Merges), fmt.Sprintf("%s has been merged into another cell", op.Key)}
	default:
		w.values[op.Key] = op.Value
	}
	return nil
}

// style skips what has been deleted, since the last writer wins.
func (w *sheetWrite) style(args sheetArgs) error {
	// Most targets look alike before, and so after.
	restyled := map[[2]string][]byte{}
	for _, target := range args.Targets {
		k, ok := sheet.ParseKey(target + ":style")
		if !ok {
			return errors.New(`a target is "sheet:row:column", with the row or the column left empty for a whole one`)
		}
		grid, err := w.grid(k.Sheet)
		if _, deleted := errors.AsType[outdated](err); deleted {
			continue
		} else if err != nil {
			return err
		}
		if _, _, live := grid.Locate(k); !live {
			continue
		}
		key := k.String()
		before := w.get(key)
		look := [2]string{string(before), fmt.Sprint(k.Row == sheet.Whole, k.Column == sheet.Whole)}
		after, seen := restyled[look]
		if !seen {
			if after, err = changeProps(before, args.Props, sheet.StyleSchema(k)); err != nil {
				return err
			}
			restyled[look] = after
		}
		w.put(key, after)
	}
	return nil
}

func changeProps(stored []byte, change sheet.Props, schema sheet.Schema) ([]byte, error) {
	props, err := sheet.ParseProps(stored)
	return props.With(change).Encode(), errors.Join(err, schema.Check(change))
}
