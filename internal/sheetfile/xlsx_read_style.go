package sheetfile

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/collabhub/collabhub/internal/sheet"
)

// A styleReader turns a file's styles into properties as cells come to use them.
type styleReader struct {
	file    *excelize.File
	remarks *notes
	// plain has the values that need no property, the workbook's usual font among them.
	plain sheet.Props
	props map[int]sheet.Props
	lines map[lineStyle]*sheet.Style
	cells map[cellContext]cellStyle
}

type lineStyle struct {
	id, dimension string
	pixels        float64
	hidden        bool
}

type cellContext struct {
	id          string
	row, column *sheet.Style
}

type cellStyle struct {
	own    *sheet.Style
	isDate bool
}

func newStyleReader(parts *archive, links []link, remarks *notes) (*styleReader, error) {
	r := &styleReader{
		remarks: remarks, props: map[int]sheet.Props{}, lines: map[lineStyle]*sheet.Style{}, cells: map[cellContext]cellStyle{},
		plain: sheet.Props{
			"bold": false, "italic": false, "underline": false, "strike": false, "wrap": false,
			"color": "#000000", "valign": "bottom", "rotation": 0.0, "format": "General",
		},
	}
	packed, err := packStyles(parts, links)
	if err != nil {
		return nil, err
	}
	if err := guarded(func() error { return r.open(packed) }); err != nil {
		return nil, damaged("styles", err)
	}
	return r, nil
}

// packStyles makes a workbook with no sheets, and the two parts that excelize is to see.
func packStyles(parts *archive, links []link) (_ *bytes.Buffer, err error) {
	contents := map[string][]byte{
		"_rels/.rels": []byte(`<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
			`<Relationship Type="` + excelize.SourceRelationshipOfficeDocument + `" Target="xl/workbook.xml"/></Relationships>`),
		"xl/workbook.xml": []byte(`<workbook xmlns="` + excelize.NameSpaceSpreadSheet.Value + `"/>`),
	}
	for kind, name := range map[string]string{"styles": "xl/styles.xml", "theme": "xl/theme/theme1.xml"} {
		if source := partOfKind(links, kind); parts.parts[source] != nil {
			if contents[name], err = parts.read(source); err != nil {
				return nil, err
			}
		}
	}
	var packed bytes.Buffer
	out := zip.NewWriter(&packed)
	for name, content := range contents {
		part, err := out.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = part.Write(content)
		}
		if err != nil {
			return nil, err
		}
	}
	return &packed, out.Close()
}

func (r *styleReader) open(packed *bytes.Buffer) (err error) {
	if r.file, err = excelize.OpenReader(packed); err != nil {
		return err
	}
	r.file.Theme = cmp.Or(r.file.Theme, excelize.NewFile().Theme) // without one it finds no colours at all
	if r.count() == 0 {
		return nil
	}
	for i := range r.file.Styles.CellXfs.Xf { // excelize obeys these flags, and spreadsheets do not
		xf := &r.file.Styles.CellXfs.Xf[i]
		xf.ApplyFont, xf.ApplyFill, xf.ApplyBorder, xf.ApplyAlignment = nil, nil, nil, nil
	}
	usual, err := r.file.GetStyle(0)
	if err == nil && usual.Font != nil {
		r.plain["font"], r.plain["size"] = usual.Font.Family, usual.Font.Size
	}
	return err
}

func (r *styleReader) count() int {
	if r.file.Styles.CellXfs == nil {
		return 0
	}
	return len(r.file.Styles.CellXfs.Xf)
}

// guarded turns a panic in excelize into an error.
func guarded(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}

// propsOf returns the properties in which a style differs from a plain cell. They are shared.
func (r *styleReader) propsOf(id string) (sheet.Props, error) {
	index, _ := strconv.Atoi(id) // the default is 0
	if props, known := r.props[index]; known || index < 0 || index >= r.count() {
		return props, nil
	}
	var props sheet.Props
	err := guarded(func() error {
		style, err := r.file.GetStyle(index)
		if err == nil {
			props = r.convert(style)
		}
		return err
	})
	if err != nil {
		return nil, damaged("styles", err)
	}
	for _, name := range slices.Sorted(maps.Keys(props)) {
		if value := props[name]; value == r.plain[name] || value == "" {
			delete(props, name)
		} else if !sheet.CellStyle[name](value) {
			delete(props, name)
			r.remarks.add(fmt.Sprintf("A %s that cells cannot have here was not kept", name))
		}
	}
	r.props[index] = props
	return props, nil
}

func (r *styleReader) ofLine(line lineStyle) (*sheet.Style, error) {
	if style, known := r.lines[line]; known {
		return style, nil
	}
	props, err := r.propsOf(line.id)
	if props = props.With(nil); line.pixels > 0 {
		props[line.dimension] = line.pixels
	}
	if line.hidden {
		props["hidden"] = true
	}
	r.lines[line] = styleOf(props)
	return r.lines[line], err
}

// ofCell makes a cell look as it does in the file, where it takes nothing from its row and column.
func (r *styleReader) ofCell(id string, row, column *sheet.Style) (cellStyle, error) {
	key := cellContext{id, row, column}
	if style, known := r.cells[key]; known {
		return style, nil
	}
	props, err := r.propsOf(id)
	format, _ := props["format"].(string)
	own := props.With(nil)
	for name, inherited := range propsOf(column).With(propsOf(row)) {
		switch allows := sheet.CellStyle[name]; {
		case allows == nil:
		case props[name] == inherited:
			delete(own, name)
		case props[name] != nil:
		case name == "fill":
			own[name] = "#ffffff"
		case allows(r.plain[name]):
			own[name] = r.plain[name]
		default:
			r.remarks.add("Some cells took an alignment or a border from their row or column")
		}
	}
	r.cells[key] = cellStyle{styleOf(own), parseCalendarFormat(format).date}
	return r.cells[key], err
}

func styleOf(props sheet.Props) *sheet.Style {
	if len(props) == 0 {
		return nil
	}
	return &sheet.Style{Props: props}
}

func (r *styleReader) convert(style *excelize.Style) sheet.Props {
	props := sheet.Props{"format": builtInFormat(style.NumFmt)}
	if style.CustomNumFmt != nil && !strings.EqualFold(*style.CustomNumFmt, "General") {
		props["format"] = *style.CustomNumFmt
	}
	if font := style.Font; font != nil {
		props["bold"], props["italic"], props["strike"] = font.Bold, font.Italic, font.Strike
		props["underline"], props["font"] = font.Underline != "" && font.Underline != "none", font.Family
		if font.Size > 0 {
			props["size"] = font.Size
		}
		props["color"] = r.color(font.Color, font.ColorIndexed, font.ColorTheme, font.ColorTint)
	}
	if fill := style.Fill; len(fill.Color) > 0 && (fill.Pattern > 0 || fill.Type == "gradient") {
		if props["fill"] = webColor(fill.Color[0]); fill.Pattern != solidPattern {
			r.remarks.add("Gradients and patterns became plain fills")
		}
	}
	for _, border := range style.Border {
		if name := borderProps[border.Type]; name != "" && border.Style > 0 {
			props[name] = borderStyles[border.Style] + " " + cmp.Or(webColor(border.Color), "#000000")
		}
	}
	if a := style.Alignment; a != nil {
		props["align"], props["valign"], props["wrap"] = alignments[a.Horizontal], verticalAlignments[a.Vertical], a.WrapText
		if props["rotation"] = float64(a.TextRotation); a.TextRotation > rightAngle {
			props["rotation"] = float64(rightAngle - a.TextRotation)
		}
	}
	return props
}

func (r *styleReader) colorOf(e element) string {
	var theme *int
	if index, err := strconv.Atoi(e.attr("theme")); err == nil {
		theme = &index
	}
	return r.color(e.attr("rgb"), int(e.number("indexed")), theme, e.number("tint"))
}

// color returns "" for the automatic one.
func (r *styleReader) color(rgb string, indexed int, theme *int, tint float64) string {
	if rgb == "" && theme == nil && (indexed <= 0 || indexed >= paletteSize) {
		return ""
	}
	base := webColor(r.file.GetBaseColor(rgb, max(indexed, 0), theme))
	if base == "" {
		return ""
	}
	return webColor(excelize.ThemeColor(base[1:], tint))
}

// webColor turns RRGGBB or AARRGGBB into #rrggbb, and anything else into "".
func webColor(hex string) string {
	color := "#" + strings.ToLower(hex[max(0, len(hex)-len("rrggbb")):])
	if !sheet.CellStyle["color"](color) {
		return ""
	}
	return color
}
