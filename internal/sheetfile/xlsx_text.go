package sheetfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

// XLSX writes a character that XML cannot hold as _x0007_, and so must escape the _ of text that looks like that.
var (
	escapedUnits = regexp.MustCompile(`(_x[0-9A-Fa-f]{4}_)+`)
	escapeAhead  = regexp.MustCompile(`^_x[0-9A-Fa-f]{4}`)
)

func unescapeText(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedUnits.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16) // the pattern has checked it
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

// escapeText returns text as the content of an XML element.
func escapeText(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for i, r := range text {
		switch {
		case r == '<' || r == '>' || r == '&' || r == '\r':
			fmt.Fprintf(&out, "&#%d;", r)
		case r < ' ' && r != '\n' && r != '\t', r == 0xFFFE, r == 0xFFFF, r == '_' && escapeAhead.MatchString(text[i:]):
			fmt.Fprintf(&out, "_x%04X_", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// readString reads the rest of an <si> or <is>. It is rich if its parts have styles of their own.
func readString(stream *xmlStream) (text string, rich bool, err error) {
	var out strings.Builder
	runs := 0
	err = stream.within(func(e element) error {
		switch e.Name.Local {
		case "t":
			run, err := stream.text()
			out.WriteString(unescapeText(run))
			return err
		case "r":
			runs++
		case "rPh": // how to pronounce it
			_, err := stream.text()
			return err
		}
		return nil
	})
	return out.String(), runs > 1, err
}
