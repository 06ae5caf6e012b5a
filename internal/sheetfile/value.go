package sheetfile

import (
	"bytes"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/collabhub/collabhub/internal/rawjson"
	"github.com/collabhub/collabhub/internal/sheet"
)

// An errorCode is a formula's result such as #DIV/0!. As a cell's Value it is
// {"error":"#DIV/0!"}, so that it differs from text that reads the same.
type errorCode string

var errorCodes = []errorCode{"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A"}

type errorValue struct {
	Code errorCode `json:"error"`
}

// decode returns a string, a float64, a bool, an errorCode, or nil for no value.
func decode(value rawjson.Value) any {
	switch value.Kind() {
	case jsontext.KindString:
		return textOf(value)
	case jsontext.KindNumber:
		number, _ := strconv.ParseFloat(string(value), 64) // a cell's number is in range
		return number
	case jsontext.KindTrue, jsontext.KindFalse:
		return value.Kind() == jsontext.KindTrue
	case jsontext.KindBeginObject:
		var result errorValue
		_ = rawjson.Unmarshal(value, &result) // only encode makes objects
		return result.Code
	}
	return nil
}

// encode is the reverse of decode.
func encode(value any) rawjson.Value {
	switch value := value.(type) {
	case string:
		return rawjson.AppendString(make([]byte, 0, len(value)+2), value)
	case errorCode:
		return rawjson.Marshal(errorValue{value})
	}
	return rawjson.Marshal(value)
}

func textOf(value rawjson.Value) string {
	if !bytes.ContainsRune(value, '\\') {
		return string(value[1 : len(value)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, value) // a lone surrogate is replaced
	return string(text)
}

func hasContent(cell *sheet.Cell) bool { return cell.Value != nil || cell.Formula != "" }

// stylesOf returns what gives a cell its properties, the strongest first. Any may be nil.
func stylesOf(s *sheet.Sheet, cell *sheet.Cell) [3]*sheet.Style {
	return [3]*sheet.Style{cell.Style, s.Rows[cell.Row], s.Columns[cell.Column]}
}

func formatOf(s *sheet.Sheet, cell *sheet.Cell) string {
	for _, style := range stylesOf(s, cell) {
		if format, set := propsOf(style)["format"].(string); set {
			return format
		}
	}
	return ""
}

func propsOf(style *sheet.Style) sheet.Props {
	if style == nil {
		return nil
	}
	return style.Props
}
