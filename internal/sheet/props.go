package sheet

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/collabhub/collabhub/internal/rawjson"
)

// Props are the properties of a cell, a row, a column or a sheet. Each is a
// bool, a float64 or a string. In a change to them, nil removes one.
type Props map[string]any

// A Schema lists the properties that something may have, each with the test of its value.
type Schema map[string]func(value any) bool

const (
	colorPattern = `#[0-9a-f]{6}`
	// BorderStyles are named as in XLSX.
	BorderStyles = "thin|medium|thick|dashed|dotted|double|hair|mediumDashed|dashDot|mediumDashDot|dashDotDot|mediumDashDotDot|slantDashDot"
)

var border = matching("(" + BorderStyles + ") " + colorPattern)

// The schemas of a workbook. A cell takes its row's and column's style where it has none of its own.
var (
	CellStyle = Schema{
		"bold": isBool, "italic": isBool, "underline": isBool, "strike": isBool, "wrap": isBool,
		"color": matching(colorPattern), "fill": matching(colorPattern),
		"font": upTo(64, `[\pL\pM\pN _.+&-]`), "size": between(1, 409),
		"align": matching("left|center|right|justify"), "valign": matching("top|middle|bottom"), "rotation": between(-90, 90),
		"format":    upTo(255, `\PC`),
		"borderTop": border, "borderRight": border, "borderBottom": border, "borderLeft": border,
	}
	RowStyle        = CellStyle.with(Schema{"height": between(1, 2000), "hidden": isBool})
	ColumnStyle     = CellStyle.with(Schema{"width": between(1, 2000), "hidden": isBool})
	SheetProperties = Schema{
		"name": func(value any) bool { name, _ := value.(string); return IsName(name) },
		// The last frozen row and column, by id.
		"frozenRow": isLineID, "frozenColumn": isLineID,
		"hidden": isBool, "hideGridlines": isBool, "color": matching(colorPattern),
	}
)

func (s Schema) with(more Schema) Schema {
	maps.Copy(more, s)
	return more
}

// StyleSchema returns the schema of the style that a key names.
func StyleSchema(k Key) Schema {
	switch {
	case k.Column == Whole:
		return RowStyle
	case k.Row == Whole:
		return ColumnStyle
	}
	return CellStyle
}

func isBool(value any) bool {
	_, ok := value.(bool)
	return ok
}

func isLineID(value any) bool {
	id, _ := value.(float64)
	return between(0, maxID)(value) && id == float64(int(id))
}

func between(low, high float64) func(any) bool {
	return func(value any) bool {
		n, ok := value.(float64)
		return ok && low <= n && n <= high
	}
}

// upTo counts the characters itself, because a counted Unicode class compiles to megabytes.
func upTo(length int, class string) func(any) bool {
	matches := matching(class + "+")
	return func(value any) bool {
		text, _ := value.(string)
		return utf8.RuneCountInString(text) <= length && matches(value)
	}
}

func matching(pattern string) func(any) bool {
	whole := regexp.MustCompile("^(" + pattern + ")$")
	return func(value any) bool {
		text, ok := value.(string)
		return ok && whole.MatchString(text)
	}
}

const maxNameUnits = 31

// IsName reports whether Excel would take name for a sheet.
func IsName(name string) bool {
	return strings.TrimSpace(name) != "" && len(utf16.Encode([]rune(name))) <= maxNameUnits && strings.Trim(name, "'") == name &&
		!strings.ContainsAny(name, `:\/?*[]`) && !strings.ContainsFunc(name, unicode.IsControl)
}

// Check refuses properties that the schema does not allow.
func (s Schema) Check(props Props) error {
	for _, name := range slices.Sorted(maps.Keys(props)) {
		switch allows, known := s[name]; {
		case !known:
			return fmt.Errorf("%.40q is not a property here; use one of: %s", name, strings.Join(slices.Sorted(maps.Keys(s)), ", "))
		case props[name] != nil && !allows(props[name]):
			return fmt.Errorf("the property %q has a value that it cannot take", name)
		}
	}
	return nil
}

// ParseProps reads stored properties, of which there may be none.
func ParseProps(stored []byte) (Props, error) {
	props := Props{}
	if stored == nil {
		return props, nil
	}
	return props, rawjson.Unmarshal(stored, &props)
}

// With returns p after a change.
func (p Props) With(change Props) Props {
	changed := Props{}
	maps.Copy(changed, p)
	maps.Copy(changed, change)
	maps.DeleteFunc(changed, func(_ string, value any) bool { return value == nil })
	return changed
}

// Encode returns properties that a schema allows as they are stored, or nil for none.
func (p Props) Encode() []byte {
	if len(p) == 0 {
		return nil
	}
	text, _ := json.Marshal(p, json.Deterministic(true)) // they hold nothing that could fail
	return text
}
