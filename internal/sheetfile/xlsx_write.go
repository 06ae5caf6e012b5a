package sheetfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/collabhub/collabhub/internal/sheet"
)

// WriteXLSX writes a workbook, with the results that Calculate gave its
// formulas. If it fails with ErrTooLarge, it has written nothing.
//
// Excelize makes all but the sheets, which are streamed here because it cannot
// give a formula a result of every type.
func WriteXLSX(w io.Writer, workbook *sheet.Workbook) error {
	file := excelize.NewFile()
	defer file.Close()
	styles := styleWriter{file: file, ids: map[[3]*sheet.Style]int{}, byLook: map[string]int{"": 0}}
	sheets := map[string]*sheet.Sheet{}
	for i, s := range workbook.Sheets {
		if err := cmp.Or(addSheet(file, i, s.Name), styles.addAll(s)); err != nil {
			return err
		}
		if s.Props["hidden"] == true && i != firstVisible(workbook) {
			file.WorkBook.Sheets.Sheet[i].State = "hidden"
		}
		sheets[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = s
	}
	file.SetActiveSheet(firstVisible(workbook))
	if err := file.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}); err != nil {
		return err
	}
	frame, err := file.WriteToBuffer()
	if err != nil {
		return err
	}
	return replaceSheets(w, frame.Bytes(), sheets, styles.ids)
}

func addSheet(file *excelize.File, index int, name string) error {
	if index == 0 {
		return file.SetSheetName(file.GetSheetName(0), name)
	}
	if at, err := file.NewSheet(name); err != nil || at != index {
		return fmt.Errorf("%q cannot be the name of a sheet in XLSX; rename it", name)
	}
	return nil
}

// replaceSheets copies an archive, with these sheets in place of its empty ones.
func replaceSheets(w io.Writer, frame []byte, sheets map[string]*sheet.Sheet, styleIDs map[[3]*sheet.Style]int) error {
	parts, err := zip.NewReader(bytes.NewReader(frame), int64(len(frame)))
	if err != nil {
		return err
	}
	out := zip.NewWriter(w)
	for _, part := range parts.File {
		var content io.Writer
		if s := sheets[part.Name]; s == nil {
			err = out.Copy(part)
		} else if content, err = out.Create(part.Name); err == nil {
			err = writeSheet(content, s, styleIDs)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// A styleWriter gives each look an id. In XLSX a cell's style is complete, so it includes its row's and column's.
type styleWriter struct {
	file   *excelize.File
	ids    map[[3]*sheet.Style]int // by stylesOf
	byLook map[string]int
}

func (w styleWriter) addAll(s *sheet.Sheet) (err error) {
	for _, lines := range []map[int]*sheet.Style{s.Columns, s.Rows} {
		for _, index := range sortedKeys(lines) {
			err = cmp.Or(err, w.add([3]*sheet.Style{lines[index]}))
		}
	}
	for i := 0; i < len(s.Cells) && err == nil; i++ {
		err = w.add(stylesOf(s, &s.Cells[i]))
	}
	if errors.Is(err, excelize.ErrCellStyles) {
		return tooLarge("the workbook has more styles than XLSX can hold; clear some formatting")
	}
	return err
}

func (w styleWriter) add(styles [3]*sheet.Style) (err error) {
	if _, known := w.ids[styles]; known {
		return nil
	}
	props := propsOf(styles[2]).With(propsOf(styles[1])).With(propsOf(styles[0])).With(sheet.Props{"width": nil, "height": nil, "hidden": nil})
	look := string(props.Encode())
	if _, known := w.byLook[look]; !known {
		w.byLook[look], err = w.file.NewStyle(excelizeStyle(props))
	}
	w.ids[styles] = w.byLook[look]
	return err
}

func excelizeStyle(props sheet.Props) *excelize.Style {
	text := func(name string) string { value, _ := props[name].(string); return value }
	number := func(name string) float64 { value, _ := props[name].(float64); return value }
	style := &excelize.Style{
		Font: &excelize.Font{
			Bold: props["bold"] == true, Italic: props["italic"] == true, Strike: props["strike"] == true, Color: text("color"),
			Family: fmt.Sprintf("%.*s", excelize.MaxFontFamilyLength, cmp.Or(text("font"), "Calibri")), Size: cmp.Or(number("size"), 11),
		},
		Alignment: &excelize.Alignment{
			Horizontal: text("align"), Vertical: strings.Replace(text("valign"), "middle", "center", 1),
			WrapText: props["wrap"] == true, TextRotation: int(number("rotation")),
		},
	}
	if style.Alignment.TextRotation < 0 {
		style.Alignment.TextRotation = rightAngle - style.Alignment.TextRotation
	}
	if props["underline"] == true {
		style.Font.Underline = "single"
	}
	if fill := text("fill"); fill != "" {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: solidPattern, Color: []string{fill}}
	}
	if format := text("format"); format != "" && format != "General" {
		style.CustomNumFmt = &format
	}
	for _, side := range borderSides {
		if line, color, set := strings.Cut(text(borderProps[side]), " "); set {
			style.Border = append(style.Border, excelize.Border{Type: side, Color: color, Style: slices.Index(borderStyles, line)})
		}
	}
	return style
}
