package sheet

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"unicode/utf16"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Excel's limits, so that every workbook can be exported.
const (
	MaxTextUnits    = 32_767
	MaxFormulaUnits = 8192
)

// A Formula is text and references in turn, without the "=" that begins it.
type Formula []Token

// A Token is a Ref if it has one, and otherwise Text.
type Token struct {
	Text string
	Ref  *Ref
}

// A Ref names cells by their ids, so it follows them.
type Ref struct {
	// Sheet is empty for the formula's own.
	Sheet string `json:"sheet,omitzero"`
	// From is a row and a column, of which one may be Whole. So is To, which a single cell lacks.
	From [2]int  `json:"from"`
	To   *[2]int `json:"to,omitzero"`
	// Fixed has the bits 1, 2, 4 and 8 for a "$" before From's row and column, and To's.
	Fixed int `json:"fixed,omitzero"`
}

func (r *Ref) valid() bool {
	to := r.From
	if r.To != nil {
		to = *r.To
	}
	rows, columns := r.From[0] == Whole, r.From[1] == Whole
	return (r.Sheet == "" || IsID(r.Sheet)) && r.Fixed >= 0 && r.Fixed < 16 &&
		min(r.From[0], r.From[1], to[0], to[1]) >= Whole && rows == (to[0] == Whole) && columns == (to[1] == Whole) &&
		(!rows || !columns) && (r.To != nil || !rows && !columns)
}

// MarshalJSONTo writes a string or an object.
func (t Token) MarshalJSONTo(enc *jsontext.Encoder) error {
	if t.Ref != nil {
		return json.MarshalEncode(enc, t.Ref)
	}
	return enc.WriteToken(jsontext.String(t.Text))
}

// UnmarshalJSONFrom reads what MarshalJSONTo wrote.
func (t *Token) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == jsontext.KindString {
		return json.UnmarshalDecode(dec, &t.Text)
	}
	t.Ref = &Ref{From: [2]int{Whole, Whole}}
	if err := json.UnmarshalDecode(dec, t.Ref); err != nil || !t.Ref.valid() {
		return errors.New("malformed reference")
	}
	return nil
}

type formulaCell struct {
	Formula Formula `json:"formula"`
}

var strict = json.JoinOptions(json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))

// ParseFormula reads a cell whose value is an object.
func ParseFormula(value []byte) (Formula, error) {
	var cell formulaCell
	if json.Unmarshal(value, &cell, strict) != nil || len(cell.Formula) == 0 {
		return nil, errors.New(`a formula is {"formula":[…]}, a list of text and references`)
	}
	length := 0
	for _, token := range cell.Formula {
		if length += Units(token.Text); token.Ref != nil {
			length += len("A1")
		}
	}
	if length > MaxFormulaUnits {
		return nil, fmt.Errorf("a formula may have %d characters", MaxFormulaUnits)
	}
	return cell.Formula, nil
}

// CheckCell refuses what a cell cannot hold.
func CheckCell(value jsontext.Value) error {
	switch value.Kind() {
	case jsontext.KindTrue, jsontext.KindFalse:
		return nil
	case jsontext.KindNumber:
		if n, _ := strconv.ParseFloat(string(value), 64); math.IsInf(n, 0) {
			return errors.New("the number is too large for a spreadsheet")
		}
		return nil
	case jsontext.KindString:
		if len(value) <= MaxTextUnits {
			return nil
		}
		if text, _ := jsontext.AppendUnquote(nil, value); Units(string(text)) > MaxTextUnits {
			return fmt.Errorf("a cell may have %d characters", MaxTextUnits)
		}
		return nil
	case jsontext.KindBeginObject:
		_, err := ParseFormula(value)
		return err
	}
	return errors.New("a cell holds text, a number, a boolean or a formula; delete it to clear it")
}

// Units returns the length of text as spreadsheets count it, in UTF-16.
func Units(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}
