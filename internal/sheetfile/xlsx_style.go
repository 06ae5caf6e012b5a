package sheetfile

// The terms of XLSX's styles, as excelize has them.
const (
	solidPattern = 1
	paletteSize  = 64
	// Text turned down by some degrees is stored as this many more.
	rightAngle = 90
)

var (
	borderStyles = []string{
		"none", "thin", "medium", "dashed", "dotted", "thick", "double", "hair",
		"mediumDashed", "dashDot", "mediumDashDot", "dashDotDot", "mediumDashDotDot", "slantDashDot",
	}
	borderSides = []string{"left", "right", "top", "bottom"}
	borderProps = map[string]string{"left": "borderLeft", "right": "borderRight", "top": "borderTop", "bottom": "borderBottom"}
	alignments  = map[string]string{
		"left": "left", "center": "center", "centerContinuous": "center", "right": "right", "justify": "justify", "distributed": "justify",
	}
	verticalAlignments = map[string]string{"top": "top", "center": "middle", "bottom": "bottom"}
)

// builtInFormats are those that a file names by number. The short date, which
// Excel shows in the reader's own order, becomes the one that all read alike.
var builtInFormats = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??",
	14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss",
	22: "yyyy-mm-dd hh:mm", 32: "h:mm", 33: "h:mm:ss",
	37: "#,##0 ;(#,##0)", 38: "#,##0 ;[Red](#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;[Red](#,##0.00)",
	41: `_(* #,##0_);_(* \(#,##0\);_(* "-"_);_(@_)`, 42: `_("$"* #,##0_);_("$"* \(#,##0\);_("$"* "-"_);_(@_)`,
	43: `_(* #,##0.00_);_(* \(#,##0.00\);_(* "-"??_);_(@_)`, 44: `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`,
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "##0.0E+0", 49: "@",
}

func builtInFormat(id int) string {
	if eastAsianDate := 27 <= id && id <= 36 || 50 <= id && id <= 58; eastAsianDate && builtInFormats[id] == "" {
		return "yyyy-mm-dd"
	}
	return builtInFormats[id]
}
