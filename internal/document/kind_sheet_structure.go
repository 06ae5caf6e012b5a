package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// maxScanned bounds the time that one write spends finding what its removals and merges cover.
const maxScanned = 20_000_000

// clear deletes the cells and styles of a sheet that an op does away with, and
// guards the cells that it affects, whether they hold something, once did, or are only locked.
// They all lie within the block.
func (w *sheetWrite) clear(id string, within sheet.Block, fate func(sheet.Key) (affected, erased bool)) error {
	rows := &w.content.rows.byKey
	if w.scanned += int(min(within.Size(), int64(rows.Len()))) + len(w.values) + w.locks.rows.Len(); w.scanned > maxScanned {
		return excess("this write has too many removals and merges for a workbook of this size; send them in several")
	}
	prefix := id + ":"
	visit := func(key string) {
		if !strings.HasPrefix(key, prefix) {
			return
		}
		k, ok := sheet.ParseKey(key)
		if !ok {
			return
		}
		affected, erased := fate(k)
		if affected && !k.Style {
			w.guarded = append(w.guarded, key)
		}
		if erased {
			w.put(key, nil)
		}
	}
	for key := range w.values {
		visit(key)
	}
	if within.Size() < int64(rows.Len()) {
		for key := range within.Keys(id) {
			if _, stored := rows.Get(key); stored {
				visit(key)
			}
		}
	} else {
		for key := range rows.All() {
			visit(key)
		}
	}
	for key := range w.locks.rows.Keys() {
		visit(key)
	}
	return nil
}

// changeAxis replaces a sheet's rows or columns, and fits its merges to them.
func (w *sheetWrite) changeAxis(args sheetArgs, change func(*sheet.Axis) (*sheet.Axis, error)) error {
	grid, err := w.grid(args.Sheet)
	if err != nil {
		return err
	}
	axis := map[string]**sheet.Axis{sheet.Rows: &grid.Rows, sheet.Columns: &grid.Columns}[args.Axis]
	if axis == nil {
		return errors.New(`"axis" is "rows" or "columns"`)
	}
	changed, err := change(*axis)
	if err != nil {
		return err
	}
	*axis = changed
	w.put(sheet.PartKey(args.Sheet, args.Axis), changed.Encode())
	w.setMerges(args.Sheet, grid.Merges)
	return nil
}

func (w *sheetWrite) setMerges(id string, merges []sheet.Range) {
	grid := w.grids[id]
	var value []byte
	if grid.SetMerges(merges); len(grid.Merges) > 0 {
		value = rawjson.Marshal(grid.Merges)
	}
	w.put(sheet.PartKey(id, sheet.Merges), value)
}

func (w *sheetWrite) insertLines(args sheetArgs) error {
	after := sheet.Start
	if string(args.After) != "null" && (rawjson.Unmarshal(args.After, &after) != nil || after < 0) {
		return errors.New(`"after" is the id of a row or column, or null for the start`)
	}
	return w.changeAxis(args, func(a *sheet.Axis) (*sheet.Axis, error) { return a.Insert(after, args.Count) })
}

func (w *sheetWrite) restoreLines(args sheetArgs) error {
	return w.changeAxis(args, func(a *sheet.Axis) (*sheet.Axis, error) { return a.Mark(args.IDs, true) })
}

func (w *sheetWrite) removeLines(args sheetArgs) error {
	var before sheet.Grid
	err := w.changeAxis(args, func(a *sheet.Axis) (*sheet.Axis, error) {
		before = *w.grids[args.Sheet]
		return a.Mark(args.IDs, false)
	})
	if err != nil {
		return err
	}
	after, removed := w.grids[args.Sheet], before.Everywhere()
	if args.Axis == sheet.Rows {
		removed.Rows = args.IDs
	} else {
		removed.Columns = args.IDs
	}
	return w.clear(args.Sheet, removed, func(k sheet.Key) (affected, erased bool) {
		if _, _, live := after.Locate(k); live {
			return false, false
		}
		_, _, wasLive := before.Locate(k)
		return wasLive, wasLive
	})
}

// area returns the indexes of an op's range, whose corners must be there still.
func (w *sheetWrite) area(args sheetArgs) (*sheet.Grid, sheet.Range, error) {
	grid, err := w.grid(args.Sheet)
	if err != nil {
		return nil, sheet.Range{}, err
	}
	r := args.Range
	if r == nil || !grid.Rows.Has(r[0]) || !grid.Columns.Has(r[1]) || !grid.Rows.Has(r[2]) || !grid.Columns.Has(r[3]) {
		return nil, sheet.Range{}, errors.New(`"range" is the ids of its top row, left column, bottom row and right column`)
	}
	area, ok := grid.Area(*r)
	if !ok {
		err = outdated{sheet.PartKey(args.Sheet, sheet.Rows), "the range has been deleted, or its corners are the wrong way round"}
	}
	return grid, area, err
}

func (w *sheetWrite) merge(args sheetArgs) error {
	grid, area, err := w.area(args)
	if err != nil {
		return err
	}
	// This comes before the test for overlaps, so that the writer hears of a lock first.
	err = w.clear(args.Sheet, grid.Block(area), func(k sheet.Key) (affected, erased bool) {
		row, column, live := grid.Locate(k)
		inside := live && !k.Style && area.Contains(row, column)
		return inside, inside && (row != area[0] || column != area[1])
	})
	switch {
	case err != nil:
		return err
	case slices.ContainsFunc(grid.Areas(), area.Overlaps):
		return outdated{sheet.PartKey(args.Sheet, sheet.Merges), "the range overlaps a merge"}
	case len(grid.Merges) >= sheet.MaxMerges:
		return excess(fmt.Sprintf("a sheet may have %d merges", sheet.MaxMerges))
	}
	w.setMerges(args.Sheet, append(grid.Merges, *args.Range))
	return nil
}

func (w *sheetWrite) unmerge(args sheetArgs) error {
	grid, area, err := w.area(args)
	if err != nil {
		return err
	}
	// Only the very same merge goes, so that nobody undoes one that they have not seen.
	if i := slices.Index(grid.Areas(), area); i >= 0 {
		w.setMerges(args.Sheet, slices.Delete(grid.Merges, i, i+1))
	}
	return nil
}

func (w *sheetWrite) addSheet(args sheetArgs) error {
	switch {
	case !sheet.IsID(args.Sheet):
		return errSheetID
	case args.Props["name"] == nil:
		return errors.New(`a new sheet needs "props" with a "name"`)
	case slices.Contains(w.order, args.Sheet):
		return outdated{sheet.OrderKey, fmt.Sprintf("there is a sheet %s already", args.Sheet)}
	case len(w.order) >= sheet.MaxSheets:
		return excess(fmt.Sprintf("a workbook may have %d sheets", sheet.MaxSheets))
	}
	if err := w.placeSheet(args); err != nil {
		return err
	}
	return w.setSheet(args)
}

func (w *sheetWrite) moveSheet(args sheetArgs) error {
	if _, err := w.grid(args.Sheet); err != nil {
		return err
	}
	return w.placeSheet(args)
}

// placeSheet puts a sheet at the end if the one that it should follow is not there.
func (w *sheetWrite) placeSheet(args sheetArgs) error {
	var after string
	if args.After != nil && rawjson.Unmarshal(args.After, &after) != nil {
		return errors.New(`"after" is the id of a sheet, or null for the start`)
	}
	order := slices.DeleteFunc(w.order, func(id string) bool { return id == args.Sheet })
	at := slices.Index(order, after) + 1
	if at == 0 && string(args.After) != "null" {
		at = len(order)
	}
	w.setOrder(slices.Insert(order, at, args.Sheet))
	return nil
}

func (w *sheetWrite) setOrder(order []string) {
	w.order = order
	w.put(sheet.OrderKey, rawjson.Marshal(order))
}

func (w *sheetWrite) setSheet(args sheetArgs) error {
	if _, err := w.grid(args.Sheet); err != nil {
		return err
	}
	key := sheet.PartKey(args.Sheet, sheet.Properties)
	value, err := changeProps(w.get(key), args.Props, sheet.SheetProperties)
	if err != nil {
		return err
	}
	w.put(key, value)
	if _, renames := args.Props["name"]; !renames {
		return nil
	}

	name := w.foldedName(args.Sheet)
	if name == "" {
		return errors.New("a sheet needs a name")
	}
	for _, id := range w.order {
		if id != args.Sheet && w.foldedName(id) == name {
			return outdated{sheet.PartKey(id, sheet.Properties), "another sheet has that name"}
		}
	}
	return nil
}

func (w *sheetWrite) foldedName(id string) string {
	props, _ := sheet.ParseProps(w.get(sheet.PartKey(id, sheet.Properties))) // without them it has no name to clash with
	name, _ := props["name"].(string)
	return sheet.FoldName(name)
}

// removeSheet keeps the sheet's axes, so that adding it again gives its ids their meaning back.
func (w *sheetWrite) removeSheet(args sheetArgs) error {
	grid, err := w.grid(args.Sheet)
	if err != nil {
		return err
	}
	if len(w.order) == 1 {
		return outdated{sheet.OrderKey, "a workbook keeps at least one sheet"}
	}
	w.setOrder(slices.DeleteFunc(w.order, func(id string) bool { return id == args.Sheet }))
	w.put(sheet.PartKey(args.Sheet, sheet.Properties), nil)
	w.put(sheet.PartKey(args.Sheet, sheet.Merges), nil)
	delete(w.grids, args.Sheet)
	return w.clear(args.Sheet, grid.Everywhere(), func(sheet.Key) (affected, erased bool) { return true, true })
}
